//! Starts the app on the page's launch target: a ruleset, a share link or a room.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_app::{App, AppEvent, GameConfig, MatchLaunch, UserFiles, load_player_name};
use luamino_engine::escape_control_characters;
use luamino_mods::Pack;
use luamino_mods::rulesets::{self, find_builtin};
use luamino_render::Playback;
use luamino_script::{OptionValues, Origin, Sources, StartError};
use luamino_versus::Invitation;
use serde::Deserialize;

use crate::platform::WebPlatform;
use crate::share_link::ShareLink;

/// The data directory while a share link is open. The page does not persist its contents.
pub(crate) const LINK_DATA_DIRECTORY: &str = "shared";
/// The directory into which the mod of a share link or of an exported site is extracted. The name of such a mod's
/// progress file is derived from its path, so this value must not change.
pub(crate) const SHARED_RULES_DIRECTORY: &str = "visitors";

/// The app, and the requested options if the rules failed to start with them.
type LaunchedApp = (App, OptionValues);

/// What the page starts with. It is deserialized from JSON by name.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum LaunchTarget {
    /// `ruleset` is a built-in name, or the path of a script or a pack. An unknown name selects the default ruleset.
    Ruleset {
        ruleset: String,
        options: OptionValues,
        /// A user script to start instead of `ruleset`. A pack is still extracted, so that the menu lists it.
        own: Option<PathBuf>,
    },
    Link {
        text: String,
    },
    Room {
        invitation: String,
    },
}

impl LaunchTarget {
    pub(crate) fn is_share_link(&self) -> bool {
        matches!(self, Self::Link { .. })
    }

    pub(crate) fn launch_app(self, platform: WebPlatform) -> Result<LaunchedApp, String> {
        match self {
            Self::Ruleset {
                ruleset,
                options,
                own: user_script,
            } => {
                let path = Path::new(&ruleset);
                let sources = match path.extension().filter(|_| path.is_file()) {
                    Some(extension) if extension == "zip" => {
                        extract_pack(&Pack::read_zip(path)?, &platform)?
                    }
                    Some(_) => platform.files.open_ruleset_file(path),
                    None => find_builtin(&ruleset).unwrap_or_else(get_default_ruleset),
                };
                match user_script {
                    Some(user_script) => launch_game(
                        platform.clone(),
                        platform.files.open_ruleset_file(&user_script),
                        OptionValues::new(),
                    ),
                    None => launch_game(platform, sources, options),
                }
            }
            Self::Link { text } => launch_share_link(ShareLink::parse(&text)?, platform),
            Self::Room { invitation } => {
                let invitation = invitation
                    .parse::<Invitation>()
                    .map_err(|error| error.to_string())?;
                let match_launch =
                    MatchLaunch::join_room(&invitation, load_player_name(&platform), &platform);
                let app = App::from_match_launch(
                    platform,
                    get_default_ruleset(),
                    GameConfig::default(),
                    match_launch,
                )
                .map_err(|error| error.to_string())?;
                Ok((app, OptionValues::new()))
            }
        }
    }
}

fn get_default_ruleset() -> Arc<dyn Sources> {
    find_builtin(rulesets::DEFAULT).expect("the default ruleset is built in")
}

fn launch_share_link(link: ShareLink, platform: WebPlatform) -> Result<LaunchedApp, String> {
    match link {
        ShareLink::BuiltIn { name, options } => {
            let format_not_found =
                || escape_control_characters(&format!("This page has no ruleset \"{name:.80}\"."));
            launch_game(
                platform,
                find_builtin(&name).ok_or_else(format_not_found)?,
                options,
            )
        }
        ShareLink::Mod {
            main,
            files,
            options,
        } => {
            let files = files
                .iter()
                .map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
            let pack = Pack::from_files(&main, files);
            let pack = pack.map_err(|error| {
                escape_control_characters(&format!("This link contains an invalid mod: {error}"))
            })?;
            let sources = extract_pack(&pack, &platform)?;
            launch_game(platform, sources, options)
        }
        ShareLink::Replay(bytes) => {
            let path = Path::new(LINK_DATA_DIRECTORY).join("linked.replay");
            let write_result = std::fs::create_dir_all(LINK_DATA_DIRECTORY)
                .and_then(|()| std::fs::write(&path, &bytes));
            write_result.map_err(|error| error.to_string())?;
            let viewer_result = Playback::from_bytes(&path, &bytes)
                .and_then(|replay| App::from_replay(platform, replay));
            Ok((
                viewer_result.map_err(|error| error.to_string())?,
                OptionValues::new(),
            ))
        }
    }
}

fn extract_pack(pack: &Pack, platform: &WebPlatform) -> Result<Arc<dyn Sources>, String> {
    let directory = Path::new(SHARED_RULES_DIRECTORY).join(pack.name());
    pack.unpack_into(&directory)
        .map_err(|error| error.to_string())?;
    Ok(platform
        .files
        .open_ruleset_file(&directory.join(&pack.main_script)))
}

/// Starts a game of `sources`. If a user script fails to start, this starts the default ruleset and shows the script's
/// error over it, so that the user can fix the script.
fn launch_game(
    platform: WebPlatform,
    sources: Arc<dyn Sources>,
    options: OptionValues,
) -> Result<LaunchedApp, String> {
    let config = GameConfig {
        options: options.clone(),
        ..GameConfig::default()
    };
    match App::from_ruleset(platform.clone(), sources.clone(), config) {
        Err(StartError::Script(_)) if sources.main_script_id().origin == Origin::User => {
            let (mut app, _) = launch_game(platform, get_default_ruleset(), OptionValues::new())?;
            app.handle_event(AppEvent::FileDropped(
                sources.label(&sources.main_script_id()).into(),
            ));
            Ok((app, options))
        }
        result => Ok((
            result.map_err(|error| error.to_string())?,
            OptionValues::new(),
        )),
    }
}
