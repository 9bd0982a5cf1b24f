//! Creates a planner's simulator on first use, and reuses it between games when that is safe.

use luamino_engine::Stat;
use luamino_script::{Game, Input, ScriptError};

use crate::objective::read_stat;
use crate::simulator::{RolloutError, RolloutStart, Simulator};

pub(super) struct LazySimulator {
    /// The simulator. It is loaded on first use, and reloaded after a game that leaked state into it.
    simulator: Option<Simulator>,
    /// Whether a script looped forever during probing, in which case no rollout is run.
    is_disabled: bool,
}

impl LazySimulator {
    pub(super) fn new(is_disabled: bool) -> Self {
        Self {
            simulator: None,
            is_disabled,
        }
    }

    /// Returns the simulator with its seed set to `seed`, forking `game` if there is none yet.
    pub(super) fn get_simulator(
        &mut self,
        game: &Game,
        seed: u64,
    ) -> Result<&mut Simulator, ScriptError> {
        let simulator = match self.simulator.take() {
            Some(simulator) => simulator,
            None => Simulator::new(game)?,
        };
        let simulator = self.simulator.insert(simulator);
        simulator.seed = seed;
        simulator.has_infinite_loop |= self.is_disabled;
        Ok(simulator)
    }

    /// Runs `query` on a fork of the current state of `game`. Returns `Ok(None)` if a script failed in the fork.
    pub(super) fn query_fork<T>(
        &mut self,
        game: &Game,
        seed: u64,
        query: impl FnOnce(&Game) -> Result<T, ScriptError>,
    ) -> Result<Option<T>, ScriptError> {
        let simulator = self.get_simulator(game, seed)?;
        let restored = simulator.restore_start(&RolloutStart::from_game(game)?);
        Ok(restored.and_then(|()| simulator.run_guarded(|game| query(game))))
    }

    /// Returns whether pressing `action` now increases `target_stat` without changing the field or ending the game.
    pub(super) fn is_free_gain(
        &mut self,
        game: &Game,
        seed: u64,
        action: usize,
        target_stat: &Stat,
    ) -> Result<bool, ScriptError> {
        let simulator = self.get_simulator(game, seed)?;
        let restored = simulator.restore_start(&RolloutStart::from_game(game)?);
        let pressed = restored.and_then(|()| simulator.apply_input(Input::Press(action)));
        let after = simulator.game.engine();
        Ok(pressed.is_some()
            && after.outcome().is_none()
            && after.field() == game.engine().field()
            && read_stat(&simulator.game, target_stat) > read_stat(game, target_stat))
    }

    /// Prepares for another game, discarding the simulator unless it is reusable.
    pub(super) fn reset(&mut self) {
        self.simulator = self.simulator.take().and_then(Simulator::into_reusable);
    }

    #[inline]
    pub(super) fn take_error(&mut self) -> Option<RolloutError> {
        self.simulator.as_mut()?.error.take()
    }
}
