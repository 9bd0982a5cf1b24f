//! A room participant without a window: a bot plays one series, and then the process leaves the room.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use luamino_engine::escape_control_characters;
use luamino_mods::data_directory;
use luamino_script::{Game, LoadOptions};
use luamino_storage::{DiskStorage, MatchRecorder, UserData};
use luamino_tools::game_report;
use luamino_tools::output_guard::OutputFile;
use luamino_tools::stdio::{stderr, stdout};
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::{
    Controller, Lobby, LobbyPlayer, Match, MatchReplay, Room, RoomStatus, RulesetPackage,
};

use super::bot_player::{BotSpec, HeadlessBot, TimingMode};

/// The interval at which the room is polled: a quarter of a tick.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// The minimum interval between ready messages. After a match, this lets spectators see the result.
const READY_INTERVAL: Duration = Duration::from_millis(500);
/// How long a host waits for the last result to reach all clients.
const LINGER_TIMEOUT: Duration = Duration::from_secs(5);
/// This many consecutive draws end a series, because under some rules nobody can win.
const MAX_CONSECUTIVE_DRAWS: u32 = 3;

/// The state of the current match of the series.
struct ActiveMatch {
    number: u64,
    bot: HeadlessBot,
    is_reported: bool,
}

pub(super) struct HeadlessClient {
    bot_spec: BotSpec,
    /// The external bot for the first match, which is started early to verify that it can be started.
    prestarted_bot: Option<HeadlessBot>,
    as_json: bool,
    replay_file: Option<OutputFile>,
    user_data: Option<UserData>,
    recorder: Option<MatchRecorder>,
    start_time: Instant,
    active_match: Option<ActiveMatch>,
    consecutive_draws: u32,
    is_series_over: bool,
    next_ready_time: Instant,
    /// The status that was last printed to standard error.
    status_line: String,
    /// An error that sets the exit status, but does not justify leaving in the middle of a series.
    deferred_error: Option<CommandError>,
}

impl HeadlessClient {
    pub(super) fn new(
        bot_spec: BotSpec,
        as_json: bool,
        replay_file: Option<OutputFile>,
    ) -> CommandResult<Self> {
        let prestarted_bot = bot_spec
            .is_external()
            .then(|| bot_spec.start(0, TimingMode::RealTime));
        let user_data = data_directory::get_path()
            .map(|data_directory| UserData::new(Arc::new(DiskStorage::new(data_directory))));
        Ok(Self {
            prestarted_bot: prestarted_bot.transpose().map_err(CommandError::Runtime)?,
            bot_spec,
            as_json,
            replay_file,
            recorder: user_data.clone().map(MatchRecorder::new),
            user_data,
            start_time: Instant::now(),
            active_match: None,
            consecutive_draws: 0,
            is_series_over: false,
            next_ready_time: Instant::now(),
            status_line: String::new(),
            deferred_error: None,
        })
    }

    /// Plays one series in `room`. `on_rules` is called once, as soon as the room's rules are known.
    pub(super) fn run(
        mut self,
        room: &mut dyn Room,
        on_rules: impl FnOnce(&RulesetPackage) -> CommandResult,
    ) -> CommandResult {
        let result = self.run_series(room, on_rules);
        if let Some(user_data) = &self.user_data {
            user_data.wait_for_writes();
            while let Some(message) = user_data.take_write_error() {
                writeln!(stderr(), "warning: {}", escape_control_characters(&message))?;
            }
        }
        result.and(self.deferred_error.map_or(Ok(()), Err))
    }

    fn run_series(
        &mut self,
        room: &mut dyn Room,
        on_rules: impl FnOnce(&RulesetPackage) -> CommandResult,
    ) -> CommandResult {
        let mut on_rules = Some(on_rules);
        let mut is_compatibility_checked = !self.bot_spec.is_external();
        loop {
            self.advance(room);
            if let Some(rules) = room.rules()
                && let Some(on_rules) = on_rules.take()
            {
                self.defer_error(on_rules(rules));
            }
            if !is_compatibility_checked {
                is_compatibility_checked = self.check_compatibility(room)?;
            }
            self.update_match(room)?;
            if self.is_series_over {
                let end_time = Instant::now();
                while !room.is_result_acknowledged() && end_time.elapsed() < LINGER_TIMEOUT {
                    self.advance(room);
                }
                return Ok(());
            }
            if let RoomStatus::Closed(reason) = room.status() {
                return Err(self.handle_disconnect(room, reason));
            }
            self.send_ready_if_due(room);
            let status_line = format_status_line(room);
            if status_line != self.status_line && !status_line.is_empty() {
                writeln!(stderr(), "{}", escape_control_characters(&status_line))?;
            }
            self.status_line = status_line;
        }
    }

    fn advance(&mut self, room: &mut dyn Room) {
        std::thread::sleep(POLL_INTERVAL);
        // The next match can start during this call, and the previous match's bot must not play or forfeit it.
        let active_match = self
            .active_match
            .as_mut()
            .filter(|active_match| !active_match.is_reported);
        let controller =
            active_match.map(|active_match| &mut active_match.bot as &mut dyn Controller);
        room.advance(self.start_time.elapsed(), controller);
    }

    /// Checks that the bot can play the room's rules. Returns false if it has no seat yet. A guest's own ruleset is
    /// not checked, because only the host has it before the match.
    fn check_compatibility(&self, room: &dyn Room) -> CommandResult<bool> {
        let (Some(local_player), Some(rules)) = (get_local_player(room), room.rules()) else {
            return Ok(false);
        };
        if local_player.ruleset.is_none() {
            let load_options = LoadOptions {
                options: rules.snapshot.options.clone(),
                ..LoadOptions::default()
            };
            self.bot_spec.check_compatibility(&Game::load_with_options(
                rules.to_sources(),
                &load_options.with_print_disabled(),
            )?)?;
        }
        Ok(true)
    }

    /// Prints any error in `result` now, and defers its exit status until the end of the series.
    fn defer_error(&mut self, result: CommandResult) {
        if let Some(message) = result.err().and_then(|error| error.message()) {
            let _ = writeln!(stderr(), "{message}");
            self.deferred_error = Some(CommandError::Reported);
        }
    }

    fn update_match(&mut self, room: &dyn Room) -> CommandResult {
        let Some(match_state) = room.match_state() else {
            return Ok(());
        };
        let active_match = match self
            .active_match
            .take()
            .filter(|active_match| active_match.number == room.round())
        {
            Some(active_match) => active_match,
            None => {
                let seed = match_state
                    .config()
                    .shared_start
                    .derive_bot_seed(room.seat().unwrap_or(0));
                let start_bot = || self.bot_spec.start(seed, TimingMode::RealTime);
                let bot = self.prestarted_bot.take().map_or_else(start_bot, Ok);
                ActiveMatch {
                    number: room.round(),
                    bot: bot.map_err(CommandError::Runtime)?,
                    is_reported: false,
                }
            }
        };
        let active_match = self.active_match.insert(active_match);
        let Some(match_result) = match_state.result() else {
            // A write error recurs at the end of the match, and is reported then.
            let _ = self.record_to_user_data(room, false);
            return Ok(());
        };
        if !active_match.is_reported {
            active_match.is_reported = true;
            if let Some(error) = active_match.bot.error() {
                writeln!(
                    stderr(),
                    "{}",
                    escape_control_characters(&format!("warning: {error}"))
                )?;
            }
            if let Some(bot_failure) = active_match.bot.failure() {
                let warning = format!("warning: {} {bot_failure}", self.bot_spec.name());
                writeln!(stderr(), "{}", escape_control_characters(&warning))?;
            }
            self.consecutive_draws = match_result
                .winner
                .map_or(self.consecutive_draws + 1, |_| 0);
            self.next_ready_time = Instant::now() + READY_INTERVAL;
            self.save_replays(match_state, room);
            self.print_match_result(match_state, room.lobby())?;
        }
        let lobby = room.lobby();
        self.is_series_over = lobby.first_to == 1
            || lobby.series_winner().is_some()
            || lobby.seats.contains(&None)
            || self.consecutive_draws >= MAX_CONSECUTIVE_DRAWS;
        Ok(())
    }

    fn print_match_result(&self, match_state: &Match, lobby: &Lobby) -> CommandResult {
        for (board, seat) in match_state.boards().iter().zip(1..) {
            if let Some(error) = board.script_error() {
                let warning = format!("warning: seat {seat} had a script error: {error}");
                writeln!(stderr(), "{}", escape_control_characters(&warning))?;
            }
        }
        let mut output = stdout();
        writeln!(
            output,
            "{}",
            game_report::format_match_result(match_state, self.as_json)
        )?;
        if !self.as_json && lobby.first_to > 1 {
            let wins = Vec::from_iter(lobby.wins.iter().map(u32::to_string)).join(" to ");
            writeln!(output, "wins: {wins}, of {} needed", lobby.first_to)?;
        }
        Ok(output.flush()?)
    }

    fn send_ready_if_due(&mut self, room: &mut dyn Room) {
        let local_player = get_local_player(room);
        let needs_ready = local_player.is_some_and(|player| !player.is_ready) && !is_playing(room);
        if needs_ready && Instant::now() >= self.next_ready_time {
            self.next_ready_time = Instant::now() + READY_INTERVAL;
            room.set_ready(true);
        }
    }

    /// Saves the replay of any match in progress, and returns the error for a room that closed with `reason`.
    fn handle_disconnect(&mut self, room: &dyn Room, reason: String) -> CommandError {
        let Some(match_state) = room.match_state().filter(|_| is_playing(room)) else {
            return CommandError::Runtime(reason);
        };
        self.save_replays(match_state, room);
        let path = self
            .recorder
            .as_ref()
            .and_then(|recorder| recorder.get_path(room.round()));
        CommandError::Runtime(match path {
            Some(path) => format!("{reason}\nThe match so far is in {}", path.display()),
            None => reason,
        })
    }

    fn save_replays(&mut self, match_state: &Match, room: &dyn Room) {
        let store_result = self
            .record_to_user_data(room, true)
            .map_err(CommandError::Runtime);
        self.defer_error(store_result);
        if let Some(replay_file) = &self.replay_file {
            let mut replay = MatchReplay::from_match(match_state);
            replay.summary.local_seat = room.seat();
            let bytes = replay
                .to_bytes()
                .map_err(|error| CommandError::Runtime(error.to_string()));
            let save_result = bytes.and_then(|bytes| replay_file.write(&bytes));
            self.defer_error(save_result);
        }
    }

    /// Updates the current match's replay in the user data directory.
    fn record_to_user_data(&mut self, room: &dyn Room, is_final: bool) -> Result<(), String> {
        match (&mut self.recorder, room.match_state()) {
            (Some(recorder), Some(match_state)) => recorder
                .save_if_due(match_state, room.round(), room.seat(), is_final)
                .map_err(|error| error.to_string()),
            _ => Ok(()),
        }
    }
}

fn get_local_player(room: &dyn Room) -> Option<&LobbyPlayer> {
    room.lobby().seats.get(room.seat()?)?.as_ref()
}

fn is_playing(room: &dyn Room) -> bool {
    room.match_state()
        .is_some_and(|match_state| match_state.result().is_none())
}

/// Formats the connection state and the players as one line for the terminal.
fn format_status_line(room: &dyn Room) -> String {
    match room.status() {
        RoomStatus::Connecting | RoomStatus::Closed(_) => return String::new(),
        RoomStatus::Reconnecting => return "Cut off; trying to come back".into(),
        RoomStatus::Connected => {}
    }
    let seats = room.lobby().seats.iter().map(|seat| match seat {
        Some(player) if player.is_disconnected => format!("{} (cut off)", player.name),
        Some(player) => player.name.to_string(),
        None => "(free)".into(),
    });
    let activity = match (is_playing(room), room.seat()) {
        (false, _) if room.lobby().seats.is_empty() => return String::new(),
        (false, _) => "Waiting",
        (true, Some(_)) => "Playing",
        (true, None) => "Watching",
    };
    format!("{activity}: {}", Vec::from_iter(seats).join(", "))
}
