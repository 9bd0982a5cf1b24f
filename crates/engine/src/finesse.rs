//! Finesse: counts the pieces that were placed with more key presses than necessary. At each lock, a
//! breadth-first search from the spawn pose looks for a shorter input sequence.

use luamino_grid::Pose;
use serde::{Deserialize, Serialize};

use crate::move_simulator::MoveSimulator;
use crate::{ActivePiece, BuiltinAction, Engine, Event};

/// The inputs that count towards finesse, each with whether it is held until the piece stops.
const FINESSE_INPUTS: [(BuiltinAction, bool); 7] = [
    (BuiltinAction::Left, false),
    (BuiltinAction::Right, false),
    (BuiltinAction::Left, true),
    (BuiltinAction::Right, true),
    (BuiltinAction::RotateCw, false),
    (BuiltinAction::RotateCcw, false),
    (BuiltinAction::Rotate180, false),
];
/// The limit on the search, which upward wall kicks could otherwise extend over the whole field.
const MAX_SEARCHED_POSES: usize = 400;

/// Tracks finesse from a game's presses and events, without changing the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finesse {
    pub piece_count: u32,
    /// The number of finesse faults: pieces that took more presses than their placement requires.
    pub fault_count: u32,
    /// The pose in which the active piece spawned. `press_count` counts the presses since then.
    #[serde(with = "crate::serde_grid::optional_pose")]
    spawn_pose: Option<Pose>,
    press_count: u32,
}

impl Finesse {
    /// Returns the mask of the events that [`Self::handle_event`] must receive, as [`Engine::step`] takes it.
    pub fn event_mask() -> u32 {
        let find_index = |name| Event::NAMES.iter().position(|event| *event == name);
        let indices = ["spawn", "lock"].into_iter().filter_map(find_index);
        indices.map(|index| 1 << index).sum()
    }

    pub fn record_press(&mut self, engine: &Engine, action: usize) {
        let builtin = engine
            .rules()
            .actions
            .get(action)
            .and_then(|action| action.builtin);
        if engine.is_falling()
            && FINESSE_INPUTS
                .iter()
                .any(|(counted, _)| Some(*counted) == builtin)
        {
            self.press_count = self.press_count.saturating_add(1);
        }
    }

    /// Updates the counts for `event`. Call it before the event's handlers run.
    #[inline]
    pub fn handle_event(&mut self, engine: &Engine, event: &Event) {
        match event {
            Event::Spawn { piece, .. } => {
                self.spawn_pose = Some(piece.pose);
                self.press_count = 0;
            }
            Event::Lock { piece, .. } => {
                self.piece_count = self.piece_count.saturating_add(1);
                if self.has_shorter_path(engine, piece) {
                    self.fault_count = self.fault_count.saturating_add(1);
                }
            }
            _ => {}
        }
    }

    /// Returns whether `piece` could have been placed with fewer presses. It is false if a soft drop is required.
    fn has_shorter_path(&self, engine: &Engine, piece: &ActivePiece) -> bool {
        let Some(spawn_pose) = self.spawn_pose.filter(|_| self.press_count > 0) else {
            return false;
        };
        let rules = engine.rules();
        let mut grid = engine.field().grid().clone();
        for cell in piece.cells(rules) {
            grid.set(cell.x - 1, cell.y - 1, false);
        }
        let simulator = MoveSimulator {
            grid: &grid,
            masks: &piece.kind(rules).masks,
            has_instant_gravity: engine.settings().fall_delay == Some(0.0),
        };
        let cells = |pose: Pose| {
            let shape = simulator.masks.shape(pose.rotation);
            shape.cells().map(move |(x, y)| (pose.x + x, pose.y + y))
        };
        let fits = |pose: Pose| grid.fits(simulator.masks.shape(pose.rotation), pose.x, pose.y);
        if !fits(spawn_pose) {
            return false;
        }
        let start = if simulator.has_instant_gravity {
            simulator.get_landing_pose(spawn_pose)
        } else {
            spawn_pose
        };
        let mut reached = vec![(start, 0)];
        for index in 0..MAX_SEARCHED_POSES {
            let Some(&(pose, press_count)) = reached.get(index) else {
                break;
            };
            if cells(simulator.get_landing_pose(pose)).eq(cells(piece.pose)) {
                return true;
            }
            if press_count + 1 == self.press_count {
                continue;
            }
            for (action, is_held) in FINESSE_INPUTS {
                if rules.find_builtin_action(action).is_some()
                    && let Some(moved) = simulator.apply_input(pose, action, is_held)
                    && reached
                        .iter()
                        .all(|(visited_pose, _)| *visited_pose != moved)
                {
                    reached.push((moved, press_count + 1));
                }
            }
        }
        false
    }
}
