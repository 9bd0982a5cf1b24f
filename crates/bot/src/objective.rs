//! An objective that depends on where pieces are placed rather than on clears. The bot optimises it by running a
//! rollout of every placement.

use luamino_engine::Stat;
use luamino_script::Game;

use crate::action_map::ActionMap;
use crate::simulator::Simulator;

/// The number of pieces for which the probe simulates every placement.
const PROBE_PIECE_COUNT: usize = 4;

pub(crate) enum Objective {
    /// Maximise the result of `rules.bot.value`.
    ValueCallback,
    Maximize(Stat),
    Minimize(Stat),
}

impl Objective {
    /// Returns the `game.state` key that wins the game, or else ranks it, if that key depends on where a piece is
    /// placed.
    pub(crate) fn detect(simulator: &mut Simulator, action_map: &mut ActionMap) -> Option<Self> {
        let rank = simulator.game.rules().rank.clone();
        let winning_stat = simulator.game.bot_hints().wins_by.clone();
        let stats = winning_stat.map(|stat| (stat, false)).into_iter();
        let (stat, is_minimized) = stats
            .chain([(rank.by, rank.lowest_first)])
            .filter(|(stat, _)| matches!(stat, Stat::State(_)))
            .find(|(stat, _)| depends_on_placement(simulator, action_map, stat) == Some(true))?;
        Some(match is_minimized {
            true => Self::Minimize(stat),
            false => Self::Maximize(stat),
        })
    }

    /// Returns the objective's value in the game of `simulator` (higher is better), or `None` if a script failed.
    pub(crate) fn evaluate(&self, simulator: &mut Simulator) -> Option<f64> {
        match self {
            Self::ValueCallback => simulator.run_guarded(|game| game.evaluate_bot_value()),
            Self::Maximize(stat) => Some(read_stat(&simulator.game, stat)),
            Self::Minimize(stat) => Some(-read_stat(&simulator.game, stat)),
        }
    }
}

/// Returns the value of `stat` in `game`, or 0 if it is not a number.
pub(crate) fn read_stat(game: &Game, stat: &Stat) -> f64 {
    game.get_stat(stat).as_number().unwrap_or(0.0)
}

/// Returns whether two placements of one piece give different values of `stat` although neither clears a line. Returns
/// `None` if a script failed or no piece is falling.
fn depends_on_placement(
    simulator: &mut Simulator,
    action_map: &mut ActionMap,
    stat: &Stat,
) -> Option<bool> {
    simulator.start_test_game(None)?;
    simulator.advance_to_next_piece()?;
    for _ in 0..PROBE_PIECE_COUNT {
        let rollout_start = simulator.capture_start()?;
        let engine = rollout_start.snapshot.engine();
        let piece = engine.piece().filter(|_| engine.is_falling())?;
        let searcher = action_map.get_searcher(piece.queued_piece.kind, engine.settings(), 0);
        let mut first_value = None;
        for pose in Vec::from(searcher.placements(engine.field().grid(), piece.pose)) {
            simulator.restore_start(&rollout_start)?;
            simulator.place_piece(action_map, Some(pose), 0)?;
            let stat_value = read_stat(&simulator.game, stat);
            if simulator.game.engine().lines() == engine.lines()
                && *first_value.get_or_insert(stat_value) != stat_value
            {
                return Some(true);
            }
        }
    }
    Some(false)
}
