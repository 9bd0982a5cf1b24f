//! Allocates a node budget to the beam search: between depth and width, and between known pieces and sampled sequences. A
//! *future* is a random sequence of the pieces that may follow the previews.

use luamino_engine::QueuedPiece;

use super::beam::BeamSearch;
use super::model::{Model, Prediction, SearchParams, SearchRequest, WIN_VALUE};
use super::weights::NamedWeights;

/// Futures are sampled only if each of their pieces can be expanded on at least this many positions.
const MIN_FUTURE_WIDTH: usize = 8;
/// The beam width that each sequence must reach before more sequences are sampled.
const TARGET_FUTURE_WIDTH: usize = 40;
const MAX_FUTURES: usize = 6;
/// The maximum number of nodes of a search for a goal, regardless of the budget.
const MAX_GOAL_NODES: u64 = 4_000_000;
const MIN_GOAL_NODES: u64 = 1_000;

/// A beam search with its model type erased.
pub(crate) trait Search {
    /// Sets the root to the state in `request`. Returns false if the model cannot represent that state.
    fn set_root(&mut self, request: &SearchRequest) -> bool;

    /// Searches about `node_budget` nodes on the known pieces, and returns the number searched: 0 if it is exhausted.
    fn expand_nodes(&mut self, node_budget: u64) -> u64;

    /// Returns the number of piece sequences worth sampling with `node_budget`, and the number of pieces in each.
    fn compute_future_size(&self, node_budget: u64) -> (usize, usize);

    /// Spends the whole budget of one move on the known pieces and on `sampled_sequences`.
    fn search_move(&mut self, node_budget: u64, sampled_sequences: &[Vec<QueuedPiece>]);

    /// Returns the first `count` moves of the best sequence found.
    fn get_principal_variation(&self, count: usize) -> Vec<Prediction>;

    /// Returns the moves from the root, ordered by their value without lookahead.
    fn list_first_moves(&self) -> Vec<Prediction>;

    fn reset(&mut self);

    fn weights(&self) -> NamedWeights;
}

pub(crate) struct SearchDriver<M: Model> {
    beam: BeamSearch<M>,
    params: Option<SearchParams>,
    /// Whether there is a goal that has not been searched for from the current root.
    has_new_goal: bool,
    /// The node limit of a search for a goal. It shrinks each time that the goal is not found within it.
    goal_node_limit: u64,
    /// The total number of nodes requested since the root was last set.
    requested_nodes: u64,
}

impl<M: Model> SearchDriver<M> {
    pub(crate) fn new(model: M) -> Self {
        Self {
            beam: BeamSearch::new(model),
            params: None,
            has_new_goal: false,
            goal_node_limit: MAX_GOAL_NODES,
            requested_nodes: 0,
        }
    }

    /// Repeats the search with a wider beam until it reaches the goal, is exhausted, or hits `goal_node_limit`.
    fn search_goal(&mut self, mut node_budget: u64) {
        let (depth, mut previous_spent_nodes) = (self.beam.known_piece_count(), 0);
        loop {
            let spent_nodes = self.beam.expand_nodes(node_budget, depth);
            let is_goal_reached = self.beam.best_value() >= Some(WIN_VALUE / 2);
            if is_goal_reached || spent_nodes == previous_spent_nodes {
                self.goal_node_limit =
                    (self.goal_node_limit + self.goal_node_limit / 8).min(MAX_GOAL_NODES);
                return;
            }
            if node_budget >= self.goal_node_limit {
                self.goal_node_limit = (self.goal_node_limit / 4).max(MIN_GOAL_NODES);
                return;
            }
            // A narrow search has discarded edges that a wider one needs.
            self.beam.reset_to_root();
            (node_budget, previous_spent_nodes) = (4 * node_budget, spent_nodes);
        }
    }
}

impl<M: Model> Search for SearchDriver<M> {
    fn set_root(&mut self, request: &SearchRequest) -> bool {
        let model = &mut self.beam.model;
        let root_and_queue = model
            .create_root(request)
            .and_then(|(root, consumed_count)| {
                let pieces = request.observation.pieces.iter().skip(consumed_count);
                Some((
                    root,
                    Option::from_iter(
                        pieces.map(|queued_piece| model.convert_piece(queued_piece)),
                    )?,
                ))
            });
        let is_constrained = request.start_pose.is_some() || !request.observation.can_hold;
        if self.params.replace(request.params) != Some(request.params)
            || is_constrained
            || root_and_queue.is_none()
        {
            self.beam.clear();
        }
        self.requested_nodes = 0;
        let Some((root, queue)) = root_and_queue else {
            return false;
        };
        let is_tree_reused = self.beam.set_root(root, queue);
        self.has_new_goal = request.goal.is_some() && !is_tree_reused;
        true
    }

    fn expand_nodes(&mut self, node_budget: u64) -> u64 {
        self.requested_nodes = self.requested_nodes.saturating_add(node_budget);
        // With a small budget, a wide search is better than a deep one.
        let depth = 1 + self
            .beam
            .estimate_expansions(self.requested_nodes)
            .max(2)
            .ilog2() as usize;
        // With less than one expansion per level, no level would be widened.
        let mut offered_nodes = node_budget.max(1);
        loop {
            match self.beam.expand_nodes(offered_nodes, depth) {
                0 if self.beam.estimate_expansions(offered_nodes) < 2 * depth
                    && self.requested_nodes > node_budget =>
                {
                    offered_nodes *= 2
                }
                spent_nodes => return spent_nodes,
            }
        }
    }

    fn compute_future_size(&self, node_budget: u64) -> (usize, usize) {
        let unknown_piece_count = M::HORIZON.saturating_sub(self.beam.known_piece_count());
        let expansion_count = self.beam.estimate_expansions(node_budget);
        let length = unknown_piece_count.min(expansion_count / MIN_FUTURE_WIDTH / 2);
        if length == 0 || self.has_new_goal {
            return (0, 0);
        }
        (
            (expansion_count / length / TARGET_FUTURE_WIDTH).clamp(2, MAX_FUTURES),
            length,
        )
    }

    fn search_move(&mut self, node_budget: u64, sampled_sequences: &[Vec<QueuedPiece>]) {
        if std::mem::take(&mut self.has_new_goal) {
            return self.search_goal(node_budget.max(MIN_GOAL_NODES));
        }
        let known_piece_count = self.beam.known_piece_count().max(1) as u64;
        let sampled_piece_count: u64 = sampled_sequences
            .iter()
            .map(|future| future.len() as u64)
            .sum();
        let nodes_per_piece = node_budget / (known_piece_count + sampled_piece_count);
        self.expand_nodes(node_budget - nodes_per_piece * sampled_piece_count);
        for future in sampled_sequences {
            let pieces = future
                .iter()
                .map_while(|queued_piece| self.beam.model.convert_piece(queued_piece));
            let pieces = Vec::from_iter(pieces);
            self.beam
                .search_future(&pieces, nodes_per_piece * future.len() as u64);
        }
    }

    fn get_principal_variation(&self, count: usize) -> Vec<Prediction> {
        let model = &self.beam.model;
        let variation = self.beam.get_principal_variation().into_iter().take(count);
        Vec::from_iter(variation.map_while(|(position, piece, packed_move)| {
            model.predict_move(position, piece, packed_move)
        }))
    }

    fn list_first_moves(&self) -> Vec<Prediction> {
        let model = &self.beam.model;
        let moves = self.beam.list_first_moves().into_iter();
        Vec::from_iter(moves.filter_map(|(position, piece, packed_move)| {
            model.predict_move(position, piece, packed_move)
        }))
    }

    fn reset(&mut self) {
        self.goal_node_limit = MAX_GOAL_NODES;
        self.beam.clear();
    }

    fn weights(&self) -> NamedWeights {
        self.beam.model.weights()
    }
}
