//! Snapshots along an input log. Any position is reached by simulating forward from an earlier checkpoint.
//!
//! The cost of a snapshot is proportional to the size of `game.state`. A small state is copied whenever that is
//! useful. A large one is copied only once the simulation since the last copy has cost about as much, so that
//! copying never dominates.
//!
//! All recent checkpoints are retained. Older ones are thinned out to a few seconds apart, except those after an
//! undo or an edit. Large ones are thinned further, to fit a fixed memory budget.

use std::collections::BTreeMap;
use std::sync::Arc;

use luamino_engine::Handling;
use luamino_script::{Game, Input, ScriptBundle, ScriptError, Snapshot};

use super::game_cache::run_without_output;
use crate::input_log::{InputLog, LogPosition};

/// The target distance between old checkpoints, in the unit of `LogPosition::distance_from`.
const CHECKPOINT_SPACING: u64 = 500;
const RECENT_CHECKPOINT_COUNT: usize = 48;
/// A state of up to this many values is small, and is exempt from the cost limits.
const SMALL_STATE_VALUE_COUNT: usize = 200;
/// The budget for the values of all large snapshots that are not pinned: about 40 MB.
const MAX_RETAINED_VALUES: usize = 500_000;
/// The cost of copying one value, in the unit of `Game::total_work`.
const WORK_PER_VALUE: u64 = 100;
/// The overhead of one input that the game's own work count omits.
const WORK_PER_INPUT: u64 = 800;

/// How the game reached a checkpoint, which determines whether the checkpoint can be dropped and recomputed.
#[derive(PartialEq)]
pub(super) enum CheckpointOrigin {
    Simulated,
    Undo(Box<UndoJump>),
    /// The state cannot be recomputed from the log, as at the start or after an edit, so it is never dropped.
    Pinned,
}

/// The data needed to repeat an undo: the position that it restored, and the handling at the time.
#[derive(PartialEq)]
pub(super) struct UndoJump {
    pub target: LogPosition,
    pub handling: Handling,
}

impl UndoJump {
    /// Completes the undo once `game` is at `target`: releases all keys and reapplies the handling.
    pub(super) fn finish_undo(&self, game: &mut Game) -> Result<(), ScriptError> {
        game.finish_undo_or_reload();
        game.apply_input(Input::ReleaseAll)?;
        game.apply_input(Input::Handling(self.handling))
    }
}

pub struct Checkpoint {
    pub position: LogPosition,
    /// The snapshot is boxed, because thinning shifts the newest checkpoints within the list.
    pub snapshot: Box<Snapshot>,
    pub scripts: Arc<ScriptBundle>,
    origin: CheckpointOrigin,
    /// The number of values in the snapshot beyond `SMALL_STATE_VALUE_COUNT`.
    excess_value_count: usize,
}

impl Checkpoint {
    /// Returns how many values the checkpoint counts against [`MAX_RETAINED_VALUES`].
    fn budgeted_value_count(&self) -> usize {
        match self.origin {
            CheckpointOrigin::Simulated | CheckpointOrigin::Undo(_) => self.excess_value_count,
            CheckpointOrigin::Pinned => 0,
        }
    }
}

#[derive(Default)]
pub struct Checkpoints {
    list: Vec<Checkpoint>,
    /// The undos whose checkpoints have been dropped, keyed by the position after each.
    undo_jumps: BTreeMap<LogPosition, UndoJump>,
    retained_value_count: usize,
    /// The simulation work since the newest checkpoint.
    work_since_newest: u64,
    /// The total number of values that all snapshots so far have copied.
    copied_value_count: u64,
}

impl Checkpoints {
    /// Snapshots `game` as the checkpoint for `position`, which must be the end of the log.
    pub(super) fn take_checkpoint(
        &mut self,
        game: &Game,
        position: LogPosition,
        origin: CheckpointOrigin,
    ) -> Result<(), ScriptError> {
        let snapshot = Box::new(game.create_snapshot()?);
        let value_count = snapshot.value_count();
        let checkpoint = Checkpoint {
            position,
            snapshot,
            scripts: game.bundle().clone(),
            origin,
            excess_value_count: value_count.saturating_sub(SMALL_STATE_VALUE_COUNT),
        };
        self.copied_value_count += value_count as u64;
        self.work_since_newest = 0;
        self.retained_value_count += checkpoint.budgeted_value_count();
        self.list.push(checkpoint);
        self.thin_out();
        Ok(())
    }

    fn thin_out(&mut self) {
        if let Some(index) = self.list.len().checked_sub(RECENT_CHECKPOINT_COUNT + 2) {
            if self.list[index].origin == CheckpointOrigin::Simulated
                && self.measure_gap_without(index) <= CHECKPOINT_SPACING
            {
                self.remove(index);
            } else if let [.., earlier, retained] = &mut self.list[..=index]
                && retained.excess_value_count == 0
            {
                retained.snapshot.share_strings_with(&earlier.snapshot);
            }
        }
        while self.retained_value_count > MAX_RETAINED_VALUES {
            // The newest two stay, as the next undo starts from one of them.
            let older_indices = 0..self.list.len().saturating_sub(2);
            let large_indices =
                older_indices.filter(|index| self.list[*index].budgeted_value_count() > 0);
            match large_indices.min_by_key(|index| self.measure_gap_without(*index)) {
                Some(index) => self.remove(index),
                None => break,
            }
        }
    }

    /// Returns the distance between the neighbours of `index`. The first checkpoint is pinned, so `index` is positive.
    fn measure_gap_without(&self, index: usize) -> u64 {
        let before = self.list[index - 1].position;
        self.list[index + 1].position.distance_from(before)
    }

    fn remove(&mut self, index: usize) {
        let removed = self.list.remove(index);
        self.retained_value_count -= removed.budgeted_value_count();
        if let CheckpointOrigin::Undo(jump) = removed.origin {
            self.undo_jumps.insert(removed.position, *jump);
        }
    }

    #[inline]
    pub(super) fn add_input_work(&mut self, work: u64) {
        self.work_since_newest += WORK_PER_INPUT + work;
    }

    /// Returns whether the simulation since the newest checkpoint has cost at least as much as a snapshot.
    #[inline]
    pub(super) fn is_affordable(&self) -> bool {
        self.newest().excess_value_count as u64 * WORK_PER_VALUE <= self.work_since_newest
    }

    #[inline]
    pub(super) fn is_checkpoint_due(&self, end: LogPosition) -> bool {
        end.distance_from(self.newest().position) >= CHECKPOINT_SPACING
    }

    /// Returns the cost of all snapshots so far, in the unit of `Game::total_work`.
    pub(crate) fn total_work(&self) -> u64 {
        self.copied_value_count * WORK_PER_VALUE
    }

    pub fn iter(&self) -> impl Iterator<Item = &Checkpoint> {
        self.list.iter()
    }

    #[inline]
    pub fn newest(&self) -> &Checkpoint {
        let newest = self.list.last();
        newest.expect("a game has a snapshot of its start")
    }

    pub(super) fn find_at_or_before(&self, position: LogPosition) -> &Checkpoint {
        &self.list[self
            .list
            .partition_point(|other| other.position <= position)
            - 1]
    }

    /// Restores `game` to position `to` of `input_log`. The game must run the scripts that were active there.
    pub(super) fn restore_position(
        &self,
        game: &mut Game,
        input_log: &InputLog,
        to: LogPosition,
    ) -> Result<(), ScriptError> {
        // An undo whose checkpoint was dropped is repeated, starting from its target position.
        let mut undos = Vec::new();
        let mut target = to;
        while let Some((&undo_end, jump)) = self
            .undo_jumps
            .range(self.find_at_or_before(target).position..=target)
            .next_back()
        {
            undos.push((jump, undo_end, target));
            target = jump.target;
        }
        let checkpoint = self.find_at_or_before(target);
        run_without_output(game, |game| {
            game.restore(&checkpoint.snapshot)?;
            replay_inputs(game, input_log, checkpoint.position, target)?;
            for (jump, undo_end, target) in undos.into_iter().rev() {
                jump.finish_undo(game)?;
                replay_inputs(game, input_log, undo_end, target)?;
            }
            Ok(())
        })
    }
}

fn replay_inputs(
    game: &mut Game,
    input_log: &InputLog,
    from: LogPosition,
    to: LogPosition,
) -> Result<(), ScriptError> {
    let steps = input_log.iter_steps(from, to);
    let mut inputs = steps.filter_map(|(step, _)| step.as_input());
    inputs.try_for_each(|input| game.apply_input(input))
}
