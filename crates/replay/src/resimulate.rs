//! Resimulates an input log and verifies it against the recorded blocks, to open, resume or take over a replay.

use luamino_engine::{Edition, TICKS_PER_SECOND};
use luamino_script::{Input, ScriptError};

use crate::error::ReplayError;
use crate::format::{BlockEnd, BlockSummary};
use crate::input_log::{InputLog, LogPosition, LogStep};
use crate::time::format_ticks;
use crate::timeline::{ReloadResult, Timeline, load_with_print_disabled};

/// The work that takes about one second, in the unit of `Game::total_work`.
const WORK_PER_SECOND: u64 = 1_000_000_000;
const WORK_PER_TICK: u64 = WORK_PER_SECOND / TICKS_PER_SECOND as u64;
/// How much more work than real-time play a resimulation may take before it is aborted.
const MAX_WORK_DEFICIT: u64 = 3 * WORK_PER_SECOND;

pub struct Resimulation {
    /// The timeline as far as the log could be simulated. It is committed, and has printing disabled.
    pub timeline: Timeline,
    /// Why the input log did not play to its end as recorded: a difference, or the script error that
    /// the file was saved to show.
    pub mismatch: Option<String>,
}

/// Simulates `input_log` up to `end`, and compares the game with each of `blocks` on the way.
pub fn resimulate(
    input_log: &InputLog,
    end: LogPosition,
    blocks: &[BlockEnd],
) -> Result<Resimulation, ReplayError> {
    resimulate_with_budget(MAX_WORK_DEFICIT, input_log, end, blocks)
}

fn resimulate_with_budget(
    max_deficit: u64,
    input_log: &InputLog,
    end: LogPosition,
    blocks: &[BlockEnd],
) -> Result<Resimulation, ReplayError> {
    let game =
        load_with_print_disabled(&input_log.scripts, &input_log.load_options).map_err(Into::into);
    let timeline = game.and_then(|game| Timeline::begin(game, &input_log.start));
    let mut timeline = timeline.map_err(ReplayError::Start)?;
    let mut verifier = BlockVerifier {
        blocks,
        compared_count: 0,
        difference: None,
    };
    // Each step is within the sandbox's limits, but a small file can hold millions of steps.
    let mut work_budget = timeline.total_work() + max_deficit;
    let mut last_position = LogPosition::default();
    let mut failure = verifier
        .verify_blocks_at(&mut timeline, last_position)
        .err();
    let mut is_last_step_input = false;
    let mut steps = input_log.iter_steps(last_position, end);
    while failure.is_none()
        && let Some((step, position)) = steps.next()
    {
        if timeline.total_work() > work_budget {
            return Err(ReplayError::WorkBudgetExceeded);
        }
        // An event, such as an edit, may cost more than a tick, but events are rarer.
        let is_tick = matches!(step, LogStep::Input(Input::Tick));
        work_budget += if is_tick {
            WORK_PER_TICK
        } else {
            3 * WORK_PER_TICK
        };
        last_position = position;
        is_last_step_input = matches!(step, LogStep::Input(_));
        let result = apply_step(&mut timeline, step);
        failure = result
            .and_then(|()| verifier.verify_blocks_at(&mut timeline, position))
            .err();
    }
    let commit_failure = timeline
        .commit_checkpoint()
        .err()
        .map(ResimulationError::Script);
    let failure = failure.or(commit_failure);
    if let Some(ResimulationError::Script(error)) = &failure
        && is_last_step_input
        && verifier.is_recorded_fault(&mut timeline, last_position)
    {
        let tick = format_position(timeline.input_log().end());
        let message = format!("this replay ends in the recorded script error, at {tick}\n{error}");
        return Ok(Resimulation {
            timeline,
            mismatch: Some(message),
        });
    }
    let mut messages = Vec::from_iter(verifier.difference);
    messages.extend(failure.map(|reason| reason.format_message(last_position)));
    let mismatch = (!messages.is_empty()).then(|| {
        format!(
            "{}\n{}",
            messages.join("\n"),
            format_likely_causes(input_log.load_options.edition)
        )
    });
    Ok(Resimulation { timeline, mismatch })
}

/// The reason why a resimulation cannot continue.
enum ResimulationError {
    /// The next step has no effect in the current state, so no real game would have logged it.
    InvalidStep,
    Script(ScriptError),
}

impl From<ScriptError> for ResimulationError {
    fn from(error: ScriptError) -> Self {
        Self::Script(error)
    }
}

impl ResimulationError {
    fn format_message(&self, position: LogPosition) -> String {
        let prefix = format!("this replay stops at {}", format_position(position));
        match self {
            Self::InvalidStep => {
                format!("{prefix}: it goes on with something that the game cannot do")
            }
            Self::Script(error) => format!("{prefix}\n{error}"),
        }
    }
}

fn apply_step(timeline: &mut Timeline, step: LogStep) -> Result<(), ResimulationError> {
    let is_applied = match step {
        LogStep::Input(input) => timeline.apply(input)?,
        LogStep::Undo => timeline.undo()?,
        LogStep::Edit(scripts) => {
            let game = load_with_print_disabled(scripts, &timeline.input_log().load_options)?;
            timeline.apply_reload(game)? == ReloadResult::Applied
        }
        LogStep::DisableProgressSaving => {
            timeline.disable_progress_saving();
            true
        }
        LogStep::Practice => {
            timeline.mark_practice();
            true
        }
    };
    if is_applied {
        Ok(())
    } else {
        Err(ResimulationError::InvalidStep)
    }
}

/// Finds the first block whose recorded summary differs from the simulation.
struct BlockVerifier<'a> {
    blocks: &'a [BlockEnd],
    compared_count: usize,
    difference: Option<String>,
}

impl BlockVerifier<'_> {
    /// Compares `timeline` with the blocks that end at `position`.
    #[inline]
    fn verify_blocks_at(
        &mut self,
        timeline: &mut Timeline,
        position: LogPosition,
    ) -> Result<(), ResimulationError> {
        while let Some(block) = self.blocks.get(self.compared_count)
            && block.position == position
            && self.difference.is_none()
        {
            self.compared_count += 1;
            let recorded = block.summary;
            let simulated = compute_standing(timeline, recorded)?;
            if simulated != recorded {
                self.difference = Some(format!(
                    "this replay records a different result than it plays to, first at {}, in block {} of {}\n  recorded: {recorded}\n  played:   {simulated}",
                    format_position(position),
                    self.compared_count,
                    self.blocks.len(),
                ));
            }
        }
        Ok(())
    }

    /// Returns whether the file was saved with the input that failed at `point`. Such a file ends
    /// with that input, and records the state before it, to which `timeline` has been rolled back.
    fn is_recorded_fault(&self, timeline: &mut Timeline, position: LogPosition) -> bool {
        self.difference.is_none()
            && self.blocks.last().is_some_and(|block| {
                block.position == position
                    && compute_standing(timeline, block.summary) == Ok(block.summary)
            })
    }
}

/// Computes the standing of `timeline`, with the same optional fields as `recorded`.
fn compute_standing(
    timeline: &mut Timeline,
    recorded: BlockSummary,
) -> Result<BlockSummary, ScriptError> {
    let is_practice = timeline.is_practice();
    if !recorded.has_digest() {
        return Ok(BlockSummary::from_engine(
            &timeline.game().engine(),
            is_practice,
        ));
    }
    timeline.commit_checkpoint()?;
    let snapshot = &timeline.checkpoints().newest().snapshot;
    let simulated = BlockSummary::from_snapshot(
        snapshot,
        timeline.input_log().load_options.edition,
        is_practice,
    );
    Ok(match recorded.stat() {
        Some(_) => simulated.with_stat_from(snapshot),
        None => simulated,
    })
}

/// Formats `position` as the replay viewer shows it, with undone ticks included.
fn format_position(position: LogPosition) -> String {
    format!("tick {} ({})", position.ticks, format_ticks(position.ticks))
}

fn format_likely_causes(edition: Edition) -> String {
    let mut causes =
        vec!["its rules keep changing data outside game.state, which `luamino check` finds"];
    if edition == Edition::FIRST {
        causes.push(
            "it is from another kind of machine, and in its edition, 1, `^`, the math functions and the text of NaN differ between machines",
        );
    }
    causes.push("the file was changed by another program");
    causes.push("a bug in luamino, if it still plays in the version that recorded it");
    format!("likely causes:\n  - {}", causes.join("\n  - "))
}

#[cfg(test)]
mod tests {
    use luamino_script::{Move, StartOptions};
    use luamino_testkit::variant_sources;

    use super::*;
    use crate::session::Session;

    #[test]
    fn resimulation_aborts_at_exact_work_deficit() {
        let slow_script = "rules:on('tick', function() for _ = 1, 4000000 do end end)";
        let mut session = Session::start(
            variant_sources("default", slow_script),
            &StartOptions::default(),
        )
        .unwrap();
        let work_before = session.timeline().total_work();
        session.play_move(Move::Wait(2)).unwrap();
        let deficit =
            (session.timeline().total_work() - work_before).checked_sub(2 * WORK_PER_TICK);
        let deficit = deficit.expect("these ticks should be slower than live play");
        session.play_move(Move::Wait(1)).unwrap();
        let input_log = session.timeline().input_log();
        let get_error = |max_deficit| {
            resimulate_with_budget(max_deficit, input_log, input_log.end(), &[]).err()
        };
        assert!(get_error(deficit).is_none());
        assert!(matches!(
            get_error(deficit - 1),
            Some(ReplayError::WorkBudgetExceeded)
        ));
    }
}
