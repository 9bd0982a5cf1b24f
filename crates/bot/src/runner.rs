//! Runs one complete game with the bot as the player.

use luamino_engine::Outcome;
use luamino_script::{Game, Input, ScriptError};

use crate::Bot;

/// A game is abandoned if no piece locks for this many ticks (half an hour of play).
const STALL_TIMEOUT_TICKS: u32 = 108_000;
/// The maximum number of times per game that a move which failed in a rollout is repeated in the real game.
const MAX_ERROR_REPRODUCTIONS: u32 = 3;

/// The receiver of the bot's inputs: a plain game, or one that is being recorded.
pub trait InputSink {
    fn game(&self) -> &Game;
    fn apply(&mut self, input: Input) -> Result<(), ScriptError>;
}

impl InputSink for Game {
    #[inline]
    fn game(&self) -> &Game {
        self
    }

    #[inline]
    fn apply(&mut self, input: Input) -> Result<(), ScriptError> {
        Self::apply_input(self, input)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndReason {
    Won,
    Lost,
    /// The game reached the maximum number of pieces.
    PieceLimit,
    /// Pieces stopped locking.
    Stalled,
}

/// The result of one game. If the rules restarted the game, the counts are totals over all attempts.
#[derive(Clone, Debug, PartialEq)]
pub struct GameResult {
    pub end_reason: EndReason,
    pub score: i64,
    pub lines: u64,
    pub placed: u64,
    pub ticks: u64,
    /// The value of the ranking stat, if it is a number and this game qualifies for ranking.
    pub rank: Option<f64>,
    /// The number of presses of each action, by action index.
    pub action_counts: Vec<u64>,
    /// The final value of each of the batch's metrics, if it is a number.
    pub metrics: Vec<Option<f64>>,
    /// The first script error that occurred only in a rollout.
    pub rollout_error: Option<ScriptError>,
}

/// Plays a started game until it ends, stalls or has `max_pieces` pieces placed.
///
/// A move that fails in a rollout is repeated in the real game, so that a replay can reproduce the error.
pub fn play_game(
    sink: &mut impl InputSink,
    bot: &mut Bot,
    max_pieces: u64,
) -> Result<GameResult, ScriptError> {
    let mut action_counts = vec![0; sink.game().rules().actions.len()];
    let mut totals = GameTotals::default();
    let mut rollout_error = None;
    let mut reproduction_count = 0;
    let end_reason = loop {
        if let Some(end_reason) = totals.update(sink.game(), max_pieces) {
            break end_reason;
        }
        let inputs = bot.next_inputs(sink.game())?;
        let mut apply = |input| {
            if let Input::Press(action) = input {
                action_counts[action] += 1;
            }
            sink.apply(input)
        };
        if let Some(failed_rollout) = bot.take_rollout_error() {
            rollout_error.get_or_insert(failed_rollout.error);
            if !failed_rollout.inputs.is_empty() && reproduction_count < MAX_ERROR_REPRODUCTIONS {
                reproduction_count += 1;
                failed_rollout.inputs.into_iter().try_for_each(apply)?;
                continue;
            }
        }
        inputs.into_iter().try_for_each(&mut apply)?;
        apply(Input::Tick)?;
    };
    let game = sink.game();
    let rank = &game.rules().rank;
    // State that cannot be copied would break undo and replays, even if no rollout has copied it.
    game.copy_state()?;
    let is_ranked = end_reason == EndReason::Won || !rank.won_only;
    Ok(GameResult {
        end_reason,
        score: totals
            .previous_attempts_score
            .saturating_add(game.engine().score),
        lines: game.engine().clear_stats().line_count,
        placed: totals.lock_count,
        ticks: game.engine().ticks(),
        rank: game
            .get_stat(&rank.by)
            .as_number()
            .filter(|stat| is_ranked && stat.is_finite()),
        action_counts,
        metrics: Vec::new(),
        rollout_error,
    })
}

/// Counters that accumulate across restarts of a game.
#[derive(Default)]
struct GameTotals {
    /// The total score of the attempts before the current one.
    previous_attempts_score: i64,
    previous_attempts_locks: u64,
    lock_count: u64,
    idle_ticks: u32,
}

impl GameTotals {
    /// Updates the totals from `game`, and returns the reason to stop, if there is one.
    #[inline]
    fn update(&mut self, game: &Game, max_pieces: u64) -> Option<EndReason> {
        let engine = game.engine();
        if engine.lock_count() - engine.placed_count() != self.previous_attempts_locks {
            self.previous_attempts_locks = engine.lock_count() - engine.placed_count();
            let not_carried_over = engine.score_at_restart().saturating_sub(engine.score);
            self.previous_attempts_score = self
                .previous_attempts_score
                .saturating_add(not_carried_over);
        }
        self.idle_ticks = if engine.lock_count() == self.lock_count {
            self.idle_ticks + 1
        } else {
            0
        };
        self.lock_count = engine.lock_count();
        match engine.outcome() {
            Some(Outcome::Won) => Some(EndReason::Won),
            Some(Outcome::Lost) => Some(EndReason::Lost),
            // Let the clears of the last piece finish.
            None if self.lock_count >= max_pieces && engine.pending_clear().is_none() => {
                Some(EndReason::PieceLimit)
            }
            None => (self.idle_ticks >= STALL_TIMEOUT_TICKS).then_some(EndReason::Stalled),
        }
    }
}
