//! Plays many matches between bots on several threads. Each match loads its own rules, so no result depends
//! on the thread that played it.

use std::sync::Arc;

use std::time::Duration;

use cpu_time::ThreadTime;
use luamino_bot::run_in_parallel;
use luamino_script::{Game, Input, LoadOptions, OptionValues, ScriptError, Sources};
use luamino_versus::{
    Board, BotFailure, Controller, DisplayName, Match, MatchReplay, Participant, SharedStart,
};

use crate::commands::bot_player::{BotSpec, HeadlessBot, TimingMode};

/// The bot and the ruleset of one `--seat` flag.
pub(super) struct TournamentEntry {
    pub label: String,
    pub bot: BotSpec,
    pub sources: Arc<dyn Sources>,
    pub options: OptionValues,
}

pub(super) struct Tournament {
    pub entries: Vec<TournamentEntry>,
    pub match_count: u64,
    pub seed: u64,
    pub max_ticks: u64,
}

/// The result of one match of the tournament.
pub(super) struct MatchReport {
    /// The winner's index in `Tournament::entries`, regardless of its seat in this match.
    pub winner: Option<usize>,
    pub ticks: u64,
    pub error: Option<Box<ScriptError>>,
    /// The replay, which is kept for the first match only.
    pub replay: Option<Box<MatchReplay>>,
    /// The statistics of each entry, in entry order. It is empty unless an external bot plays.
    pub bot_stats: Vec<BotStats>,
}

/// The statistics of one bot in one match.
pub(super) struct BotStats {
    pub piece_count: u64,
    /// The CPU time that the bot used, if the platform reports it.
    pub cpu_time: Option<Duration>,
    pub failure: Option<BotFailure>,
}

/// A bot, and the CPU time that this thread has spent polling it.
struct TimedBot {
    bot: HeadlessBot,
    /// The total so far, or `None` if the bot is not timed.
    poll_time: Option<Duration>,
}

impl TimedBot {
    fn get_cpu_time(&self) -> Option<Duration> {
        match &self.bot {
            HeadlessBot::Builtin { .. } => self.poll_time,
            HeadlessBot::External(frontend) => frontend.cpu_time(),
        }
    }
}

impl Controller for TimedBot {
    fn poll_inputs(&mut self, board: &Board) -> Vec<Input> {
        let Some(poll_time) = &mut self.poll_time else {
            return self.bot.poll_inputs(board);
        };
        let start_time = ThreadTime::now();
        let inputs = self.bot.poll_inputs(board);
        *poll_time += start_time.elapsed();
        inputs
    }

    fn failure(&self) -> Option<&BotFailure> {
        self.bot.failure()
    }
}

impl Tournament {
    /// Returns the entry index for each seat of the match at `index`.
    pub(super) fn get_seat_order(&self, index: u64) -> Vec<usize> {
        let count = self.entries.len();
        Vec::from_iter((0..count).map(|seat| (seat + index as usize) % count))
    }

    pub(super) fn has_external_bot(&self) -> bool {
        self.entries.iter().any(|entry| entry.bot.is_external())
    }

    /// Plays all matches on up to `thread_count` threads, and returns their reports in order. `on_match` is called after
    /// each match, from any thread.
    pub(super) fn play_all(
        &self,
        thread_count: usize,
        on_match: impl Fn() + Sync,
    ) -> Result<Vec<MatchReport>, String> {
        let play_match = |index| {
            let result = self.play_match(index);
            on_match();
            result
        };
        run_in_parallel(self.match_count, thread_count, || play_match)
    }

    fn play_match(&self, index: u64) -> Result<MatchReport, String> {
        let (seed, seat_order) = (self.seed + index, self.get_seat_order(index));
        let shared_start = SharedStart {
            tick_limit: self.max_ticks,
            ..SharedStart::from_seed(seed)
        };
        // Reading the clock costs as much as a fast tick, and only a comparison with an external bot needs it.
        let is_timed = self.has_external_bot();
        let mut participants = Vec::new();
        let mut bots = Vec::new();
        for (seat, entry) in seat_order
            .iter()
            .map(|entry| &self.entries[*entry])
            .enumerate()
        {
            participants.push(
                entry
                    .create_participant()
                    .map_err(|error| error.to_string())?,
            );
            let bot_seed = shared_start.derive_bot_seed(seat);
            bots.push(TimedBot {
                bot: entry.bot.start(bot_seed, TimingMode::Blocking)?,
                poll_time: is_timed.then_some(Duration::ZERO),
            });
        }
        let mut match_state =
            Match::start(participants, shared_start).map_err(|error| error.to_string())?;
        let match_result = loop {
            if let Some(match_result) = match_state.result() {
                break match_result;
            }
            for (seat, bot) in bots.iter_mut().enumerate() {
                match_state.poll_controller(seat, bot);
            }
            match_state.tick();
        };
        let error = match_state
            .boards()
            .iter()
            .find_map(|board| board.script_error().cloned());
        let error = error.or_else(|| bots.iter().find_map(|timed| timed.bot.error().cloned()));
        let collect_stats = |seat: usize| BotStats {
            piece_count: match_state.boards()[seat].game().engine().lock_count(),
            cpu_time: bots[seat].get_cpu_time(),
            failure: bots[seat].failure().cloned(),
        };
        let mut seats_by_entry = Vec::from_iter((0..seat_order.len()).filter(|_| is_timed));
        seats_by_entry.sort_by_key(|seat| seat_order[*seat]);
        Ok(MatchReport {
            winner: match_result.winner.map(|seat| seat_order[seat]),
            ticks: match_result.tick,
            error: error.map(Box::new),
            replay: (index == 0).then(|| Box::new(MatchReplay::from_match(&match_state))),
            bot_stats: Vec::from_iter(seats_by_entry.into_iter().map(collect_stats)),
        })
    }
}

impl TournamentEntry {
    fn create_participant(&self) -> Result<Participant, ScriptError> {
        let load_options = LoadOptions {
            options: self.options.clone(),
            ..LoadOptions::default()
        };
        let name = if self.bot.is_external() {
            self.bot.name()
        } else {
            DisplayName::new(&self.label)
        };
        Ok(Participant {
            name,
            game: Game::load_with_options(
                self.sources.clone(),
                &load_options.with_print_disabled(),
            )?,
            board: None,
        })
    }
}
