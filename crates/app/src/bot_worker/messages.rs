//! The kinds of request that the bot worker accepts, their outputs, and how each is computed on its copy of the game.

use std::collections::VecDeque;

use luamino_bot::{MoveHint, TickInputs};
use luamino_engine::{Cell, Engine};
use luamino_script::{Input, ScriptError, StartError, StartOptions};
use serde::{Deserialize, Serialize};

use super::context::BotContext;
use super::fingerprint::StateFingerprint;

/// The ticks in one autoplay plan: more than a slow frame catches up on, but few enough to compute between two ticks.
const PLAN_LENGTH_TICKS: usize = 8;
const MAX_HINT_LOOKAHEAD_PIECES: usize = 3;
/// The game that is simulated for a thumbnail stops at the first of these limits on pieces, ticks and work units.
const THUMBNAIL_MAX_PIECES: u64 = 14;
const THUMBNAIL_MAX_TICKS: u32 = 3000;
const THUMBNAIL_WORK_BUDGET: u64 = 50_000_000;
const THUMBNAIL_SEED: u64 = 1;

/// Each is answered by the finding of its name, and `Continuation` by a course.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum RequestKind {
    /// The inputs for `tick_count` ticks, after one tick for each entry of `queued_inputs`.
    Continuation {
        queued_inputs: Vec<TickInputs>,
        tick_count: u64,
    },
    Plan,
    Hint,
    Thumbnail,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum BotOutput {
    /// The inputs for each of the next [`PLAN_LENGTH_TICKS`] ticks, or for fewer if the game ends or a rollout fails.
    Plan(VecDeque<PlannedTick>),
    Hint(HintResult),
    /// One state of a short simulated game. The engine is serialised without its rules.
    Thumbnail(Box<Engine>),
}

/// The inputs for one tick, which are valid only if the game matches `fingerprint`.
#[derive(Serialize, Deserialize)]
pub(crate) struct PlannedTick {
    pub fingerprint: StateFingerprint,
    pub inputs: TickInputs,
}

/// The bot's suggestion for the decision that `fingerprint` identifies.
#[derive(Serialize, Deserialize)]
pub(crate) struct HintResult {
    pub fingerprint: StateFingerprint,
    pub suggestion: Option<MoveHint>,
    /// The cells of the planned placements of the next pieces, in order.
    pub upcoming_placements: Vec<Vec<Cell>>,
}

impl RequestKind {
    pub(super) fn execute(self, context: &mut BotContext) -> Result<BotOutput, ScriptError> {
        match self {
            Self::Continuation {
                queued_inputs,
                tick_count,
            } => find_continuation(context, &queued_inputs, tick_count),
            Self::Plan => compute_plan(context),
            Self::Hint => compute_hint(context),
            Self::Thumbnail => compute_thumbnail(context),
        }
    }
}

/// Applies `inputs` and then one tick to the copy of the game.
fn play_tick(context: &mut BotContext, inputs: TickInputs) -> Result<(), ScriptError> {
    let mut inputs = inputs.into_iter().chain([Input::Tick]);
    inputs.try_for_each(|input| context.game.apply_input(input))
}

/// A step that raises a script error is the last one, and is returned so that the real board meets
/// the error and reports it.
fn find_continuation(
    context: &mut BotContext,
    queued_inputs: &[TickInputs],
    tick_count: u64,
) -> Result<BotOutput, ScriptError> {
    for inputs in queued_inputs {
        play_tick(context, *inputs)?;
    }
    let mut planned_ticks = VecDeque::new();
    for _ in 0..tick_count {
        let fingerprint = StateFingerprint::from_engine(&context.game.engine());
        let inputs = context.bot.next_inputs(&context.game)?;
        planned_ticks.push_back(PlannedTick {
            fingerprint,
            inputs,
        });
        if play_tick(context, inputs).is_err() {
            break;
        }
    }
    // The copy has no rivals to deliver its messages to.
    context.game.take_sent_messages();
    Ok(BotOutput::Plan(planned_ticks))
}

/// Plans the next ticks by playing them on the copy, so that a move that makes a script run away fails here instead of
/// in the real game.
fn compute_plan(context: &mut BotContext) -> Result<BotOutput, ScriptError> {
    let mut planned_ticks = VecDeque::new();
    for _ in 0..PLAN_LENGTH_TICKS {
        let fingerprint = StateFingerprint::from_engine(&context.game.engine());
        let inputs = context.bot.next_inputs(&context.game)?;
        planned_ticks.push_back(PlannedTick {
            fingerprint,
            inputs,
        });
        play_tick(context, inputs)?;
        if context.poll_rollout_error() || context.game.engine().outcome().is_some() {
            break;
        }
    }
    Ok(BotOutput::Plan(planned_ticks))
}

fn compute_hint(context: &mut BotContext) -> Result<BotOutput, ScriptError> {
    let suggestion = context.bot.get_hint(&context.game)?;
    let planned = context
        .bot
        .planned_placements()
        .iter()
        .take(MAX_HINT_LOOKAHEAD_PIECES);
    Ok(BotOutput::Hint(HintResult {
        fingerprint: StateFingerprint::from_engine(&context.game.engine()),
        upcoming_placements: planned.filter(|_| suggestion.is_some()).cloned().collect(),
        suggestion,
    }))
}

/// Plays a short game, and returns its state with the most tiles on the playfield.
fn compute_thumbnail(context: &mut BotContext) -> Result<BotOutput, ScriptError> {
    if let Err(StartError::Script(error)) =
        context.game.begin(&StartOptions::from_seed(THUMBNAIL_SEED))
    {
        return Err(error);
    }
    let count_tiles = |engine: &Engine| engine.field().cells().count();
    let mut fullest_engine = context.game.engine().clone();
    let work_limit = context.game.total_work() + THUMBNAIL_WORK_BUDGET;
    for _ in 0..THUMBNAIL_MAX_TICKS {
        let inputs = context.bot.next_inputs(&context.game)?;
        if context.poll_rollout_error() {
            break;
        }
        play_tick(context, inputs)?;
        let engine = context.game.engine();
        if engine.outcome().is_some()
            || engine.lock_count() > THUMBNAIL_MAX_PIECES
            || context.game.total_work() > work_limit
        {
            break;
        }
        if engine.is_falling() && count_tiles(&engine) > count_tiles(&fullest_engine) {
            fullest_engine = engine.clone();
        }
    }
    Ok(BotOutput::Thumbnail(Box::new(fullest_engine)))
}
