//! Applies inputs to a new game, and generates the Lua test statements that have the same effect.

use luamino_engine::{BuiltinAction, EffectiveHandling, Engine, Event, Handling};
use luamino_script::{Game, Input, Move, PresentationEvent, ScriptError};

use super::lua_writer::format_string_literal;

/// The maximum length in bytes of the argument of one `game:play` call.
const MAX_MOVES_LENGTH: usize = 90;

pub(super) struct TestGenerator {
    game: Game,
    statements: Vec<String>,
    /// The moves that have not been written to a statement yet.
    pending_moves: Vec<Move>,
    /// The number of pieces that had locked before the piece of the current statement.
    lock_count: u64,
    /// The handling that the test's game has at this point. A test has no player handling, so it assigns these settings.
    handling_assignments: HandlingAssignments,
    /// The player's effective handling when it was last compared with `handling_assignments`.
    synced_handling: Option<EffectiveHandling>,
}

/// One Lua assignment for each field of `EffectiveHandling`.
type HandlingAssignments = [String; 5];

fn format_assignments(handling: EffectiveHandling) -> HandlingAssignments {
    [
        format!("game.das = {}", handling.das),
        format!("game.arr = {}", handling.arr),
        format!("game.soft_drop_rate = {}", handling.soft_drop),
        format!("game.repeat_pause = {}", handling.repeat_pause),
        format!("game.soft_drop_carries = {}", handling.soft_drop_carries),
    ]
}

fn get_ruleset_handling(engine: &Engine) -> EffectiveHandling {
    engine.settings().resolve_handling(&Handling::default())
}

impl TestGenerator {
    /// Creates a generator for `game`, which must have begun and received no input.
    pub(super) fn new(mut game: Game) -> Self {
        game.enable_presentation_events(true);
        let handling_assignments = format_assignments(get_ruleset_handling(&game.engine()));
        Self {
            game,
            statements: Vec::new(),
            pending_moves: Vec::new(),
            lock_count: 0,
            handling_assignments,
            synced_handling: None,
        }
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    pub(super) fn into_statements(mut self) -> Vec<String> {
        self.flush_moves();
        self.statements
    }

    pub(super) fn apply(&mut self, input: Input) -> Result<(), ScriptError> {
        match input {
            Input::Handling(_) => self.game.apply_input(input),
            Input::ReleaseAll => (0..self.game.rules().actions.len())
                .try_for_each(|action| self.play_move(Move::Release(action))),
            Input::Release(action) => self.play_move(Move::Release(action)),
            Input::Press(action) => self.play_move(Move::Press(action)),
            Input::Choose(index) => self.play_move(Move::Choose(index)),
            Input::Charge(ticks) => self.play_move(Move::Charge(ticks)),
            Input::Tick => self.play_move(Move::Wait(1)),
        }
    }

    fn play_move(&mut self, next_move: Move) -> Result<(), ScriptError> {
        if !self.has_effect(next_move) {
            return Ok(());
        }
        self.sync_handling();
        // Each piece gets a line of its own, which ends with the release of the key that dropped it.
        let lock_count = self.game.engine().lock_count();
        if lock_count != self.lock_count && !matches!(next_move, Move::Release(_)) {
            self.lock_count = lock_count;
            self.flush_moves();
        }
        let before = get_ruleset_handling(&self.game.engine());
        next_move
            .to_inputs()
            .try_for_each(|input| self.game.apply_input(input))?;

        let has_restarted = self
            .game
            .take_presentation_events()
            .contains(&PresentationEvent::Event(Event::Start));
        let after = get_ruleset_handling(&self.game.engine());
        if has_restarted || after != before {
            let changes = format_assignments(before)
                .into_iter()
                .zip(format_assignments(after));
            for (assignment, (before, after)) in self.handling_assignments.iter_mut().zip(changes) {
                if has_restarted || after != before {
                    *assignment = after;
                }
            }
            self.synced_handling = None;
        }
        self.append_move(next_move);
        Ok(())
    }

    /// Returns whether the game would act on `next_move`. Ignored moves are omitted, because a test may fail on them.
    fn has_effect(&self, next_move: Move) -> bool {
        let engine = self.game.engine();
        let choice_count = engine
            .pending_choice()
            .map_or(0, |choice| choice.labels.len());
        match next_move {
            _ if engine.outcome().is_some() => false,
            Move::Release(action) => engine.is_action_held(action),
            Move::Choose(index) => index < choice_count,
            _ if choice_count > 0 => false,
            Move::Press(action) => !is_blocked_by_drop_guard(&engine, action),
            _ => true,
        }
    }

    /// Emits an assignment for each handling value in which the player's game differs from the test's.
    fn sync_handling(&mut self) {
        let handling = self.game.engine().effective_handling();
        if self.synced_handling.replace(handling) == Some(handling) {
            return;
        }
        for (index, assignment) in format_assignments(handling).into_iter().enumerate() {
            if assignment != self.handling_assignments[index] {
                self.flush_moves();
                self.statements.push(assignment.clone());
                self.handling_assignments[index] = assignment;
            }
        }
    }

    /// Appends `next_move`, merging consecutive waits, and a press and its release into a tap.
    fn append_move(&mut self, next_move: Move) {
        match (self.pending_moves.last_mut(), next_move) {
            (Some(Move::Wait(ticks)), Move::Wait(added_ticks)) => *ticks += added_ticks,
            (Some(last), Move::Release(action)) if *last == Move::Press(action) => {
                *last = Move::Tap(action);
            }
            _ => self.pending_moves.push(next_move),
        }
    }

    fn flush_moves(&mut self) {
        let mut lines: Vec<String> = Vec::new();
        for next_move in self.pending_moves.drain(..) {
            let token = next_move.to_notation(self.game.rules());
            match lines.last_mut() {
                Some(line) if line.len() + token.len() < MAX_MOVES_LENGTH => {
                    line.extend([" ", &token]);
                }
                _ => lines.push(token),
            }
        }
        let play_statements = lines
            .iter()
            .map(|line| format!("game:play({})", format_string_literal(line)));
        self.statements.extend(play_statements);
    }
}

/// Returns whether the player's `drop_guard`, which prevents accidental hard drops, would suppress a press of `action`.
fn is_blocked_by_drop_guard(engine: &Engine, action: usize) -> bool {
    let is_drop = engine.rules().actions[action].builtin == Some(BuiltinAction::HardDrop);
    let press_with_guard = |guard| {
        let mut cloned_engine = engine.clone();
        cloned_engine.handling.drop_guard = guard;
        cloned_engine.press(action);
        cloned_engine.handling = engine.handling;
        cloned_engine
    };
    let guard = engine.handling.drop_guard;
    is_drop && guard > 0.0 && press_with_guard(guard) != press_with_guard(0.0)
}
