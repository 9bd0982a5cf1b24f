//! A first-to-N series of matches on this machine, with its bots and hot reload.

use std::collections::BTreeMap;
use std::time::Duration;

use luamino_replay::ReloadResult;
use luamino_script::{Game, ScriptError};
use luamino_tbp::PieceMapping;
use luamino_versus::{Controller, Match, PlayerKind};

use super::LaunchError;
use super::bot_player::BotPlayer;
use super::config::LocalMatchConfig;
use crate::game::countdown::Countdown;
use crate::game::hot_reload::HotReload;
use crate::platform::Platform;

pub(crate) struct LocalSeries {
    pub config: LocalMatchConfig,
    pub match_state: Match,
    pub countdown: Countdown,
    /// The number of matches started so far, including the current one.
    pub round: u64,
    pub hot_reload: HotReload,
    /// The messages about external bots that have forfeited, which have not been shown yet.
    pub forfeit_messages: Vec<String>,
    /// The wins of each seat in this series, excluding the current match.
    previous_wins: Vec<u32>,
    bots: Vec<BotPlayer>,
    /// The external bots, by seat.
    external_bots: BTreeMap<usize, Box<dyn Controller>>,
    /// The first seat that uses each distinct set of script sources. `hot_reload` watches the sources of these seats.
    watched_seats: Vec<usize>,
}

fn create_bot_players(config: &LocalMatchConfig, platform: &dyn Platform) -> Vec<BotPlayer> {
    let seat_configs = config.seats.iter().enumerate();
    seat_configs
        .filter_map(|(seat, seat_config)| match seat_config.kind {
            PlayerKind::Bot(level) => {
                Some(BotPlayer::new(seat, level, platform.create_bot_channel()))
            }
            PlayerKind::Player | PlayerKind::External(_) => None,
        })
        .collect()
}

/// Starts a bot for each external seat in `config`. Fails if a seat's ruleset is incompatible with TBP.
fn start_external_bots(
    config: &LocalMatchConfig,
    match_state: &Match,
    platform: &dyn Platform,
) -> Result<BTreeMap<usize, Box<dyn Controller>>, LaunchError> {
    let mut bots = BTreeMap::new();
    for (seat, seat_config) in config.seats.iter().enumerate() {
        if let PlayerKind::External(command) = &seat_config.kind {
            PieceMapping::from_game(match_state.boards()[seat].game())
                .map_err(LaunchError::IncompatibleRuleset)?;
            let bot = platform
                .start_external_bot(command)
                .map_err(LaunchError::ExternalBot)?;
            bots.insert(seat, bot);
        }
    }
    Ok(bots)
}

impl LocalSeries {
    pub(crate) fn start(
        config: LocalMatchConfig,
        platform: &dyn Platform,
    ) -> Result<Self, LaunchError> {
        let seats = 0..config.seats.len();
        let mut watched_seats = Vec::from_iter(seats.clone());
        watched_seats.retain(|seat| config.find_first_seat_with_same_sources(*seat) == *seat);
        for seat in &watched_seats {
            // Discard changes that predate this load, so that they do not trigger a hot reload.
            config.seats[*seat].ruleset.sources.poll_changes();
        }
        let games: Result<_, ScriptError> =
            seats.clone().map(|seat| config.load_game(seat)).collect();
        let match_state = config.start_match(games?, platform.generate_random_u64())?;
        Ok(Self {
            external_bots: start_external_bots(&config, &match_state, platform)?,
            match_state,
            countdown: Countdown::default(),
            round: 1,
            hot_reload: HotReload::new(watched_seats.len()),
            forfeit_messages: Vec::new(),
            previous_wins: vec![0; seats.len()],
            bots: create_bot_players(&config, platform),
            watched_seats,
            config,
        })
    }

    /// Starts the next match, or restarts an unfinished one. A seat whose script files fail to load keeps the scripts
    /// that are running.
    pub(crate) fn start_next_match(&mut self, platform: &dyn Platform) -> Result<(), LaunchError> {
        let load_game = |seat: usize| {
            let running_game = self.match_state.boards()[seat].game();
            let running_sources = self.config.seats[seat]
                .ruleset
                .create_pinned_sources(running_game.bundle().clone());
            self.config
                .load_game(seat)
                .or_else(|_| Game::load_with_options(running_sources, &running_game.load_options()))
        };
        let seats = 0..self.config.seats.len();
        let games: Result<_, ScriptError> = seats.clone().map(load_game).collect();
        let match_state = self
            .config
            .start_match(games?, platform.generate_random_u64())?;
        self.external_bots = start_external_bots(&self.config, &match_state, platform)?;
        let is_decided = seats
            .clone()
            .any(|seat| self.count_wins(seat) >= self.config.first_to);
        self.previous_wins = seats
            .map(|seat| if is_decided { 0 } else { self.count_wins(seat) })
            .collect();
        self.match_state = match_state;
        self.hot_reload.clear_pending_edit();
        self.bots = create_bot_players(&self.config, platform);
        self.round += 1;
        self.countdown.restart();
        Ok(())
    }

    /// Returns the number of wins of `seat` in this series, including the current match.
    pub(crate) fn count_wins(&self, seat: usize) -> u32 {
        let has_won = self
            .match_state
            .result()
            .is_some_and(|result| result.winner == Some(seat));
        self.previous_wins[seat] + u32::from(has_won)
    }

    pub(super) fn tick(&mut self) {
        if !self.countdown.poll_finished() {
            self.countdown.advance_frame();
            return;
        }
        for bot in &mut self.bots {
            self.match_state.poll_controller(bot.seat, bot);
        }
        for (&seat, bot) in &mut self.external_bots {
            if let Some(failure) = self.match_state.poll_controller(seat, bot.as_mut()) {
                let name = &self.match_state.config().seats[seat].name;
                self.forfeit_messages.push(format!("{name} {failure}"));
            }
        }
        self.match_state.tick();
        for bot in &mut self.bots {
            bot.request_move(&self.match_state);
        }
    }

    /// Takes each bot's first script error from a rollout. Each error is returned only once.
    pub(super) fn take_rollout_errors(&mut self) -> impl Iterator<Item = ScriptError> {
        self.bots
            .iter_mut()
            .filter_map(|bot| bot.rollout_error.take())
    }

    /// Returns whether a debounced edit to any seat's scripts is ready to be reloaded.
    pub(crate) fn poll_reload(&mut self, now: Duration) -> bool {
        let watched = self.watched_seats.iter().map(|seat| {
            (
                &*self.config.seats[*seat].ruleset.sources,
                &**self.match_state.boards()[*seat].game().bundle(),
            )
        });
        self.hot_reload.poll_reload(now, watched)
    }

    /// Hot-reloads the scripts of every board. Returns `None`, and changes nothing, if a script changed during the
    /// load.
    pub(crate) fn reload_scripts(&mut self) -> Option<Result<ReloadResult, ScriptError>> {
        let seat_configs = &self.config.seats;
        let watched_sources = Vec::from_iter(
            self.watched_seats
                .iter()
                .map(|seat| &*seat_configs[*seat].ruleset.sources),
        );
        let games: Result<Vec<_>, _> = self.hot_reload.load_if_stable(&watched_sources, || {
            (0..seat_configs.len())
                .map(|seat| self.config.load_game(seat))
                .collect()
        })?;
        let result = games.and_then(|games| self.apply_reloaded_games(games));
        self.hot_reload.record_result(&result);
        Some(result)
    }

    fn apply_reloaded_games(&mut self, games: Vec<Game>) -> Result<ReloadResult, ScriptError> {
        // An edit applies to every board or to none, so that the seats keep equal rules.
        if !(0..games.len()).all(|seat| self.match_state.can_reload_rules(seat, &games[seat])) {
            return Ok(ReloadResult::DoesNotFit);
        }
        let mut reload_result = ReloadResult::Unchanged;
        for (seat, game) in games.into_iter().enumerate() {
            if game.bundle() != self.match_state.boards()[seat].game().bundle() {
                reload_result = ReloadResult::Applied;
            }
            if !self.match_state.reload_rules(seat, game)? {
                return Ok(ReloadResult::DoesNotFit);
            }
        }
        Ok(reload_result)
    }
}
