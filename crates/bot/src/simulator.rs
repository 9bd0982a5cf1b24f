//! Runs rollouts: simulations of moves under the real rules. They run in a fork of the game with a separate Lua state,
//! so they cannot affect even a script that keeps data outside `game.state`.

use luamino_grid::Pose;
use luamino_script::{Game, Input, LeakDetector, ScriptError, Snapshot, StartError, StartOptions};

use crate::ActionSet;
use crate::action_map::ActionMap;
use crate::path_executor::{PathExecutor, PathStep};

/// The maximum number of ticks that a rollout waits for a lock, and then for the next piece.
const MAX_WAIT_TICKS: usize = 2_000;

/// A script that fails after this much work (as `Game::total_work` counts it) was probably in an infinite loop.
const INFINITE_LOOP_WORK: u64 = 20_000_000;

/// A script error in a move that the bot only simulated. The real game is unaffected.
#[derive(Clone, Debug, PartialEq)]
pub struct RolloutError {
    pub error: ScriptError,
    /// The inputs that reproduce the error from the real game's state. It is empty if the error came from a test game.
    pub inputs: Vec<Input>,
}

/// A state that rollouts start from, and the inputs that lead to it from the real game's state.
pub(crate) struct RolloutStart {
    pub snapshot: Snapshot,
    inputs: Vec<Input>,
}

impl RolloutStart {
    pub(crate) fn from_game(game: &Game) -> Result<Self, ScriptError> {
        Ok(Self {
            snapshot: game.create_snapshot()?,
            inputs: Vec::new(),
        })
    }
}

/// A forked game in which moves are simulated. When a script fails, a method returns `None` and stores the error in
/// `error`.
pub(crate) struct Simulator {
    pub game: Game,
    /// The seed of the random streams in rollouts. It is the same for all rollouts of one decision.
    pub seed: u64,
    /// The first error since this field was last taken.
    pub error: Option<RolloutError>,
    /// Whether a script appears to loop forever. Any further rollout might take as long, so none is run.
    pub has_infinite_loop: bool,
    /// The inputs applied since the real game's state, or `None` in a test game.
    inputs: Option<Vec<Input>>,
    executor: PathExecutor,
    leak_detector: Option<LeakDetector>,
}

impl Simulator {
    pub(crate) fn new(real_game: &Game) -> Result<Self, ScriptError> {
        real_game.fork().map(Self::from_fork)
    }

    pub(crate) fn from_fork(mut game: Game) -> Self {
        game.enable_headless_mode();
        let leak_detector = LeakDetector::new(&game).ok();
        let executor = PathExecutor::default();
        let mut simulator = Self {
            game,
            seed: 0,
            error: None,
            has_infinite_loop: false,
            inputs: None,
            executor,
            leak_detector,
        };
        // The `start` handlers may initialise data that snapshots do not include.
        simulator.start_test_game(None);
        simulator
    }

    /// Returns this simulator if its rollouts caused no error and leaked no state, so that another game can use it.
    pub(crate) fn into_reusable(self) -> Option<Self> {
        let is_clean = self.error.is_none()
            && !self.has_infinite_loop
            && self.leak_detector.as_ref()?.is_clean(&self.game);
        is_clean.then(|| Self {
            inputs: None,
            executor: PathExecutor::default(),
            ..self
        })
    }

    /// Starts a test game on `board`. Returns `None` if a script fails or the board is invalid for the rules.
    pub(crate) fn start_test_game(&mut self, board: Option<String>) -> Option<()> {
        self.inputs = None;
        let start_options = StartOptions {
            board,
            ..StartOptions::default()
        };
        self.run_guarded(|game| match game.begin(&start_options) {
            Err(StartError::Script(error)) => Err(error),
            result => Ok(result.ok()),
        })?
    }

    /// Restores `rollout_start`, and randomises the state that a player could not see.
    pub(crate) fn restore_start(&mut self, rollout_start: &RolloutStart) -> Option<()> {
        self.inputs
            .get_or_insert_default()
            .clone_from(&rollout_start.inputs);
        self.run_guarded(|game| game.restore(&rollout_start.snapshot))?;
        self.game.randomize_hidden_state(self.seed);
        Some(())
    }

    /// Captures the current state as the start of later rollouts.
    pub(crate) fn capture_start(&mut self) -> Option<RolloutStart> {
        let snapshot = self.run_guarded(|game| game.create_snapshot())?;
        Some(RolloutStart {
            snapshot,
            inputs: self.inputs.clone().unwrap_or_default(),
        })
    }

    pub(crate) fn apply_input(&mut self, input: Input) -> Option<()> {
        if let Some(inputs) = &mut self.inputs {
            inputs.push(input);
        }
        self.run_guarded(|game| game.apply_input(input))
    }

    /// Taps the action `tap`, if there is one, and then advances the game by one tick.
    pub(crate) fn run_tick(&mut self, tap: Option<usize>) -> Option<()> {
        if let Some(action) = tap {
            self.apply_input(Input::Press(action))?;
            self.apply_input(Input::Release(action))?;
        }
        self.apply_input(Input::Tick)
    }

    /// Advances through clears and delays until a piece is falling or the game ends. In a choice, it selects the first
    /// entry.
    pub(crate) fn advance_to_next_piece(&mut self) -> Option<()> {
        for _ in 0..MAX_WAIT_TICKS {
            let engine = self.game.engine();
            if engine.is_falling() || engine.outcome().is_some() {
                break;
            }
            let input = if engine.pending_choice().is_some() {
                Input::Choose(0)
            } else {
                Input::Tick
            };
            drop(engine);
            self.apply_input(input)?;
        }
        Some(())
    }

    /// Moves the piece to `target` until it locks or is replaced, and advances to the next piece. Returns the last
    /// landing pose of the piece.
    pub(crate) fn place_piece(
        &mut self,
        action_map: &mut ActionMap,
        target: Option<Pose>,
        disabled_actions: ActionSet,
    ) -> Option<Pose> {
        let lock_count = self.game.engine().lock_count();
        let piece_kind = self
            .game
            .engine()
            .piece()
            .map(|piece| piece.queued_piece.kind);
        let mut pose = target.unwrap_or_default();
        self.executor.set_target(target, disabled_actions);
        for _ in 0..MAX_WAIT_TICKS {
            let engine = self.game.engine();
            let is_same = engine.is_falling() && engine.lock_count() == lock_count;
            let Some(piece) = engine
                .piece()
                .filter(|piece| is_same && Some(piece.queued_piece.kind) == piece_kind)
            else {
                break;
            };
            pose = Pose {
                y: piece.pose.y - engine.drop_distance(),
                ..piece.pose
            };
            let step = self.executor.next_step(&engine, action_map);
            drop(engine);
            match step {
                PathStep::Tap(action) => self.run_tick(Some(action))?,
                PathStep::Wait => self.run_tick(None)?,
                PathStep::Unreachable => self
                    .executor
                    .set_target(None, self.executor.disabled_actions),
            }
        }
        self.advance_to_next_piece().map(|()| pose)
    }

    /// Runs `operation` on the forked game. On failure, it records the error and checks for an infinite loop.
    #[inline]
    pub(crate) fn run_guarded<T>(
        &mut self,
        operation: impl FnOnce(&mut Game) -> Result<T, ScriptError>,
    ) -> Option<T> {
        if self.has_infinite_loop {
            return None;
        }
        let work_before = self.game.total_work();
        match operation(&mut self.game) {
            Ok(value) => Some(value),
            Err(error) => {
                self.has_infinite_loop = self.game.total_work() - work_before > INFINITE_LOOP_WORK;
                self.error.get_or_insert_with(|| RolloutError {
                    error,
                    inputs: self.inputs.clone().unwrap_or_default(),
                });
                None
            }
        }
    }
}
