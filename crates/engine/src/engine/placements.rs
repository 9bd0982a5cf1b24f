//! Finds every placement that the active piece can reach, and a shortest input sequence for each, by a
//! breadth-first search over poses.

use std::collections::{HashSet, VecDeque};

use luamino_grid::Pose;

use super::Engine;
use crate::move_simulator::MoveSimulator;
use crate::{ActivePiece, BuiltinAction};

/// A tap, or a key that is held until the piece stops (DAS to the wall).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FinesseInput {
    pub action: BuiltinAction,
    pub is_held: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    pub piece: ActivePiece,
    /// The inputs that reach the placement. After them, the piece only has to fall.
    pub inputs: Vec<FinesseInput>,
}

/// A pose that the search has reached, with its parent node's index and the input that led from it.
struct SearchNode {
    pose: Pose,
    parent: Option<(usize, FinesseInput)>,
}

impl Engine {
    /// Returns the reachable placements, those with the fewest inputs first, and the number of poses searched.
    /// The search models only the built-in effect of each action, and gravity only if it is instant.
    pub fn find_placements(&self, allows_held_inputs: bool) -> (Vec<Placement>, usize) {
        let Some(piece) = &self.piece else {
            return (Vec::new(), 0);
        };
        let simulator = MoveSimulator {
            grid: self.field.grid(),
            masks: &piece.kind(&self.rules).masks,
            has_instant_gravity: self.settings.fall_delay == Some(0.0),
        };
        let inputs = self.list_available_inputs(allows_held_inputs);

        let mut nodes = vec![SearchNode {
            pose: piece.pose,
            parent: None,
        }];
        let mut seen = HashSet::from([piece.pose]);
        let mut queue = VecDeque::from([0]);
        let mut landing_poses = HashSet::new();
        let mut placements: Vec<Placement> = Vec::new();
        let mut seen_cell_sets = HashSet::new();
        while let Some(index) = queue.pop_front() {
            let pose = nodes[index].pose;
            let landed = ActivePiece {
                queued_piece: piece.queued_piece.clone(),
                pose: simulator.get_landing_pose(pose),
            };
            if landing_poses.insert(landed.pose)
                && seen_cell_sets.insert(Vec::from_iter(landed.cells(&self.rules)))
            {
                placements.push(Placement {
                    piece: landed,
                    inputs: trace_inputs(&nodes, index),
                });
            }
            for input in &inputs {
                let Some(moved) = simulator.apply_input(pose, input.action, input.is_held) else {
                    continue;
                };
                if seen.insert(moved) {
                    queue.push_back(nodes.len());
                    nodes.push(SearchNode {
                        pose: moved,
                        parent: Some((index, *input)),
                    });
                }
            }
        }
        (placements, nodes.len())
    }

    fn list_available_inputs(&self, allows_held_inputs: bool) -> Vec<FinesseInput> {
        use BuiltinAction::{Left, Right, Rotate180, RotateCcw, RotateCw, SoftDrop};
        let taps =
            [Left, Right, RotateCw, RotateCcw, Rotate180, SoftDrop].map(|action| FinesseInput {
                action,
                is_held: false,
            });
        let held_inputs = [Left, Right, SoftDrop].map(|action| FinesseInput {
            action,
            is_held: true,
        });
        let all_inputs = taps
            .into_iter()
            .chain(held_inputs.into_iter().filter(|_| allows_held_inputs));
        all_inputs
            .filter(|input| self.rules.find_builtin_action(input.action).is_some())
            .collect()
    }
}

fn trace_inputs(nodes: &[SearchNode], index: usize) -> Vec<FinesseInput> {
    let ancestors = std::iter::successors(nodes[index].parent, |(parent_index, _)| {
        nodes[*parent_index].parent
    });
    let mut inputs: Vec<FinesseInput> = ancestors.map(|(_, input)| input).collect();
    inputs.reverse();
    inputs
}
