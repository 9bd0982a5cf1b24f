//! Chooses moves under any rules, and plays batches of games.
//!
//! Internal to luamino: this API may change in any release.
//!
//! A [`Bot`] only reads the game that it plays. It searches on bitboards, using the hints in `rules.bot`. Where the
//! rules may do more than the hints declare, it runs rollouts: it simulates moves in a forked game under the real Lua.

mod action_map;
mod action_probe;
mod bag_probe;
mod batch;
mod bot;
mod column_board;
mod eval;
mod move_executor;
mod objective;
mod parallel;
mod path_executor;
mod planner;
mod probe;
mod runner;
mod search;
mod search_engine;
mod simulator;
mod skill;
mod tuner;
mod validation;
mod validation_report;
mod verification;

pub use bag_probe::{BagContents, BagProbe};
pub use batch::Batch;
pub use bot::{Bot, MoveHint, TickInputs};
pub use move_executor::MoveExecutor;
pub use parallel::run_in_parallel;
pub use runner::{EndReason, GameResult, InputSink, play_game};
pub use search::{NamedWeights, Observation, PiecePlacement, Spin};
pub use search_engine::{SearchEngine, SearchEngineError};
pub use simulator::RolloutError;
pub use skill::Skill;
pub use tuner::WeightTuner;
pub use validation_report::{ValidationReport, validate_bot_hints};

/// A set of actions, in which bit `i` is the action with index `i`.
type ActionSet = u64;

/// Returns the positions of the set bits in `word`, lowest first.
#[inline]
fn iterate_set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// Returns whether the processor supports all the target features that the `*_avx2` functions are compiled with.
#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx2_features() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}
