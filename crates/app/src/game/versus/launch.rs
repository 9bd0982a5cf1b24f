//! The three ways to enter a match: start it on this machine, host a room, or join a room.

use std::rc::Rc;

use luamino_render::Language;
use luamino_script::Game;
use luamino_versus::{
    DisplayName, Invitation, JoinRequest, PlayerKind, Room, RoomClient, RoomConfig, RoomHost,
    RulesetPackage, Transport,
};

use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::SoloGame;
use crate::game::versus::{
    LaunchError, LocalMatchConfig, LocalSeatConfig, LocalSeries, MatchBackend, RivalConfig,
};
use crate::platform::Platform;
use crate::settings::{MAX_LOCAL_PLAYERS, MissingFilePolicy, SettingsManager};
use crate::ui::notifications::Notifications;

pub enum MatchLaunch {
    /// A series on this machine against `rivals`, which is decided by `first_to` wins.
    Local {
        rivals: Vec<RivalConfig>,
        first_to: u32,
    },
    /// A network room, with its invitation if this machine is the host.
    Network {
        room: Box<dyn Room>,
        invitation: Option<Invitation>,
    },
}

/// Loads the settings, and returns the name that other players see.
pub fn load_player_name(platform: &dyn Platform) -> DisplayName {
    get_player_name(&SettingsManager::load(
        platform,
        MissingFilePolicy::Skip,
        &mut Notifications::default(),
    ))
}

pub(crate) fn get_player_name(settings_manager: &SettingsManager) -> DisplayName {
    let name = settings_manager.settings().name.as_deref();
    DisplayName::new(name.unwrap_or(settings_manager.language().get_text("player")))
}

/// Returns the default display name of a rival of this `kind`.
pub(crate) fn format_seat_name(kind: &PlayerKind, language: Language) -> String {
    match kind {
        PlayerKind::Player => language.format_text("player_number", MAX_LOCAL_PLAYERS),
        PlayerKind::Bot(level) => language.format_text("bot_level", level),
        PlayerKind::External(command) => command.display_name().to_string(),
    }
}

impl MatchLaunch {
    /// Opens a room for the ruleset of `game`, on the transport and address that [`Platform::listen`] returned.
    pub(crate) fn host_room(
        (transport, address): (Box<dyn Transport>, String),
        game: &Game,
        seat_count: usize,
        first_to: u32,
        name: DisplayName,
        platform: &Rc<dyn Platform>,
    ) -> Result<Self, LaunchError> {
        let invitation = Invitation::new(&address, platform.generate_random_u64());
        let mut builtin_rulesets = platform.user_files().list_rulesets();
        builtin_rulesets.retain(|ruleset| !ruleset.is_user_ruleset);
        let platform = platform.clone();
        let config = RoomConfig {
            rules: RulesetPackage::from_game(game),
            seat_count,
            first_to,
            name,
            host_rules: None,
            seed: None,
            resolve_ruleset: Box::new(move |name| {
                let ruleset = builtin_rulesets
                    .iter()
                    .find(|ruleset| luamino_engine::is_same_name(&ruleset.name, name));
                ruleset.map(|ruleset| ruleset.sources.clone())
            }),
            generate_random: Box::new(move || platform.generate_random_u64()),
        };
        let room = Box::new(
            RoomHost::open(transport, invitation.code(), config)
                .map_err(|error| LaunchError::Setup(error.to_string()))?,
        );
        Ok(Self::Network {
            room,
            invitation: Some(invitation),
        })
    }

    pub fn join_room(invitation: &Invitation, name: DisplayName, platform: &dyn Platform) -> Self {
        let join_request = JoinRequest {
            code: invitation.code().into(),
            name,
            ruleset: None,
        };
        let room = Box::new(RoomClient::new(
            platform.create_client_transport(invitation.url()),
            join_request,
        ));
        Self::Network {
            room,
            invitation: None,
        }
    }

    /// Creates the match backend. In a local match, seat 0 has the ruleset and configuration of `solo_game`.
    pub(crate) fn into_backend(
        self,
        solo_game: &SoloGame,
        settings_manager: &SettingsManager,
        platform: &dyn Platform,
    ) -> Result<MatchBackend, LaunchError> {
        let (rivals, first_to) = match self {
            Self::Network { room, invitation } => {
                return Ok(MatchBackend::Network(room, invitation));
            }
            Self::Local { rivals, first_to } => (rivals, first_to),
        };
        let language = settings_manager.language();
        let name = match rivals
            .iter()
            .filter(|rival| rival.kind == PlayerKind::Player)
            .count()
        {
            0 => get_player_name(settings_manager),
            1 => DisplayName::new(&language.format_text("player_number", 1)),
            _ => return Err(LaunchError::TooManyLocalPlayers),
        };
        let mut seat_configs = vec![LocalSeatConfig {
            kind: PlayerKind::Player,
            name,
            ruleset: solo_game.ruleset.clone(),
        }];
        for RivalConfig {
            kind,
            sources: rival_sources,
        } in rivals
        {
            let ruleset = rival_sources.map_or(solo_game.ruleset.clone(), |sources| {
                RulesetRef::new(sources, platform)
            });
            let name = DisplayName::new(&format_seat_name(&kind, language)).into_unique(|name| {
                seat_configs
                    .iter()
                    .any(|seat_config| seat_config.name == *name)
            });
            seat_configs.push(LocalSeatConfig {
                kind,
                name,
                ruleset,
            });
        }
        let match_config = LocalMatchConfig {
            seats: seat_configs,
            game_config: solo_game.config.clone(),
            first_to,
        };
        Ok(MatchBackend::Local(Box::new(LocalSeries::start(
            match_config,
            platform,
        )?)))
    }
}
