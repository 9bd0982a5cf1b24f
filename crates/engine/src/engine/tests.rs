//! Unit tests of the engine without Lua, and the driver that they share.
//!
//! The field is 10 by 20, so an O piece spawns in columns 5 and 6 of rows 19 and 20, and can fall 18 rows.

mod auto_shift;
mod gravity;
mod line_clear;
mod lock_delay;
mod spawn;

use std::sync::Arc;

use crate::{
    Action, BuiltinAction, DropCause, Edition, Engine, Event, GREY_TILE, InitialPosition, Picture,
    PieceKind, QueuedPiece, Rules, Settings, StepResult, Tile,
};

/// The parameters of a test's game.
struct Setup {
    settings: Settings,
    /// The names of the pieces in order, from `I`, `O` and `T`. No piece follows the last.
    pieces: &'static str,
    /// The rows of the starting stack, from the top down.
    stack: &'static [&'static str],
    /// The rotation state in which each piece is asked to spawn (IRS).
    entry_rotation: u8,
    edition: Edition,
}

impl Setup {
    /// Returns a setup with O pieces, an empty field, and the default settings as changed by `configure`.
    /// Gravity is off unless `configure` sets it.
    fn new(configure: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings {
            fall_delay: None,
            ..Settings::default()
        };
        configure(&mut settings);
        Self {
            settings,
            pieces: "OOOO",
            stack: &[],
            entry_rotation: 0,
            edition: Edition::CURRENT,
        }
    }

    fn with_pieces(self, pieces: &'static str) -> Self {
        Self { pieces, ..self }
    }

    fn with_stack(self, stack: &'static [&'static str]) -> Self {
        Self { stack, ..self }
    }

    /// Starts the game, and steps it until the first piece has spawned in tick 0.
    fn start(self) -> TestGame {
        let rules = Arc::new(create_rules(self.settings));
        let to_piece =
            |name: char| QueuedPiece::from_kind(rules.find_piece(&name.to_string()).unwrap());
        let mut engine = Engine::new(rules.clone(), 0).with_edition(self.edition);
        engine.set_initial_position(Some(InitialPosition {
            pieces: self.pieces.chars().map(to_piece).collect(),
            board: (!self.stack.is_empty())
                .then(|| Picture::parse(&self.stack.join("\n")).unwrap()),
        }));
        let mut game = TestGame {
            engine,
            entry_rotation: self.entry_rotation,
            events: Vec::new(),
        };
        game.step_until_idle();
        game
    }
}

fn create_rules(settings: Settings) -> Rules {
    let shapes = [('I', "####"), ('O', "##\n##"), ('T', ".#.\n###")];
    let create_kind = |(tile, shape): (char, &str)| {
        let picture = Picture::parse(shape).unwrap();
        PieceKind::from_rotated_picture(&tile.to_string(), tile, &picture).unwrap()
    };
    let create_action = |(name, builtin): (&str, BuiltinAction)| Action {
        name: name.into(),
        label: name.into(),
        default_keys: Vec::new(),
        builtin: Some(builtin),
        cost: None,
        has_run_callback: false,
        has_enabled_callback: false,
        is_anytime: false,
    };
    let tiles = ['I', 'O', 'T', GREY_TILE].map(|tile| (tile, Tile::from_color([0; 3])));
    Rules {
        width: 10,
        height: 20,
        buffer: 2,
        pieces: shapes.map(create_kind).into(),
        tiles: tiles.into(),
        actions: BuiltinAction::NAMED.map(create_action).into(),
        settings,
        ..Rules::default()
    }
}

/// Drives an engine as a ruleset without handlers would, and records its events.
struct TestGame {
    engine: Engine,
    entry_rotation: u8,
    /// Every event so far, with the tick in which it was emitted.
    events: Vec<(u64, Event)>,
}

impl TestGame {
    fn step_until_idle(&mut self) {
        let engine = &mut self.engine;
        while let Some(step) = engine.step(u32::MAX) {
            match step {
                StepResult::Event(event) => self.events.push((engine.ticks(), event)),
                StepResult::NextPiece => engine.provide_next_piece(None),
                StepResult::EntryRotation => engine.provide_entry_rotation(self.entry_rotation),
                StepResult::FindClears => engine.provide_clears(&engine.select_full_rows()),
                StepResult::Restarted | StepResult::RunAction(_) => panic!("unexpected {step:?}"),
            }
        }
    }

    /// Runs every tick up to and including `tick`.
    fn advance_to(&mut self, tick: u64) {
        for _ in self.engine.ticks()..tick {
            self.engine.begin_tick();
            self.step_until_idle();
        }
    }

    fn press(&mut self, action: BuiltinAction) {
        self.engine
            .press(self.engine.rules().find_builtin_action(action).unwrap());
        self.step_until_idle();
    }

    fn release(&mut self, action: BuiltinAction) {
        self.engine
            .release(self.engine.rules().find_builtin_action(action).unwrap());
        self.step_until_idle();
    }

    fn tap(&mut self, action: BuiltinAction) {
        self.press(action);
        self.release(action);
    }

    /// Returns the `(x, y)` of the active piece's cells in reading order, or nothing if there is no active piece.
    fn list_piece_cells(&self) -> Vec<(i32, i32)> {
        let cells = self
            .engine
            .piece()
            .into_iter()
            .flat_map(|piece| piece.cells(self.engine.rules()));
        cells.map(|cell| (cell.x, cell.y)).collect()
    }

    fn list_stack_rows(&self) -> Vec<String> {
        self.engine.field().to_picture_rows()
    }

    /// Returns the tick and the extracted value of each event that `extract` accepts.
    fn filter_events<T>(&self, extract: impl Fn(&Event) -> Option<T>) -> Vec<(u64, T)> {
        let events = self.events.iter();
        events
            .filter_map(|(tick, event)| Some((*tick, extract(event)?)))
            .collect()
    }

    /// Returns the ticks of the events called `name`, which is one of [`Event::NAMES`].
    fn list_event_ticks(&self, name: &str) -> Vec<u64> {
        let index = Event::NAMES
            .iter()
            .position(|known| *known == name)
            .unwrap();
        let events = self
            .events
            .iter()
            .filter(|(_, event)| event.index() == index);
        events.map(|(tick, _)| *tick).collect()
    }

    /// Returns the tick and the row count of each drop with `expected_cause`.
    fn list_drops(&self, expected_cause: DropCause) -> Vec<(u64, i32)> {
        self.filter_events(|event| match event {
            Event::Drop { rows, cause } if *cause == expected_cause => Some(*rows),
            _ => None,
        })
    }
}

/// Returns the cells, in reading order, of an O piece whose bottom left cell is (`x`, `y`).
fn list_o_cells(x: i32, y: i32) -> [(i32, i32); 4] {
    [(x, y + 1), (x + 1, y + 1), (x, y), (x + 1, y)]
}
