//! An anytime beam search: it can be widened incrementally, and its tree is reused from move to move.
//!
//! There is one level for each upcoming piece. A level's *nodes* are the positions on which that piece was expanded,
//! and its *frontier* holds the edges (moves) from them that have not been followed yet. The search follows the best
//! edges of each level in turn, until all levels have the same number of nodes. After a move, the subtree of that move
//! is kept, so most of the next budget goes to the newest piece.
//!
//! A node budget counts evaluated positions, so one expansion costs about one node for each edge that it generates.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::model::{Model, PackedMove};

/// The memory limit for all the nodes of a tree. The frontiers take about as much again.
const MAX_NODE_BYTES: usize = 24 << 20;
/// The number of frontier edges that a level keeps per node of its target width, but at least `MIN_FRONTIER_SIZE`.
const EDGES_PER_NODE: usize = 3;
const MIN_FRONTIER_SIZE: usize = 2_048;
/// The number of best leaves of a sampled future that vote for a first move.
const VOTING_LEAF_COUNT: usize = 64;

#[derive(Clone, Copy)]
struct Node<P> {
    position: P,
    /// The sum of the rewards on the path from the root.
    path_reward: i32,
    /// The edge that leads to this node from the previous level.
    incoming_edge: Edge,
}

/// An evaluated move from a node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Edge {
    value: i32,
    /// The index of the source node in the edge's level.
    parent_index: u32,
    packed_move: PackedMove,
}

impl Edge {
    /// Packs the edge into one integer, so that two edges are compared without branches.
    #[inline]
    fn to_sort_key(self) -> i128 {
        i128::from(self.value) << 64
            | i128::from(self.parent_index) << 32
            | i128::from(self.packed_move.to_bits())
    }
}

impl Ord for Edge {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.to_sort_key().cmp(&other.to_sort_key())
    }
}

impl PartialOrd for Edge {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline]
    fn lt(&self, other: &Self) -> bool {
        self.to_sort_key() < other.to_sort_key()
    }
}

struct Level<M: Model> {
    piece: M::Piece,
    nodes: Vec<Node<M::Position>>,
    position_hashes: FxHashSet<u64>,
    /// The edges that have not been followed. They are unsorted, because few of them ever are.
    frontier: Vec<Edge>,
    /// New edges whose value does not exceed this are discarded.
    value_cutoff: i32,
}

impl<M: Model> Level<M> {
    fn new(piece: M::Piece) -> Self {
        Self {
            piece,
            nodes: Vec::new(),
            position_hashes: FxHashSet::default(),
            frontier: Vec::new(),
            value_cutoff: i32::MIN,
        }
    }

    /// Keeps the best `count` edges of the frontier, and sets the cutoff to the value of the best discarded edge.
    fn prune_frontier(&mut self, count: usize) {
        self.value_cutoff = self
            .frontier
            .select_nth_unstable_by(count, |a, b| b.cmp(a))
            .1
            .value;
        self.frontier.truncate(count);
    }

    /// Moves the best `count` edges to the end of the frontier, in ascending order.
    fn sort_best_to_end(&mut self, count: usize) {
        let first_index = self.frontier.len() - count;
        self.frontier.select_nth_unstable(first_index);
        self.frontier[first_index..].sort_unstable();
    }
}

pub(crate) struct BeamSearch<M: Model> {
    pub model: M,
    /// One level per searched piece. The only node of the first level is the root.
    levels: Vec<Level<M>>,
    /// The known upcoming pieces. There may be more of them than levels.
    queue: Vec<M::Piece>,
    /// Each first move, and its total vote from the sampled sequences.
    votes: Vec<(PackedMove, i64)>,
    moves: Vec<(PackedMove, i32)>,
    /// The total number of expansions. With `spent_nodes`, it gives the average cost of one.
    expansion_count: u64,
    spent_nodes: u64,
}

impl<M: Model> BeamSearch<M> {
    pub(crate) fn new(model: M) -> Self {
        Self {
            model,
            levels: Vec::new(),
            queue: Vec::new(),
            votes: Vec::new(),
            moves: Vec::new(),
            expansion_count: 0,
            spent_nodes: 0,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.levels.clear();
        self.votes.clear();
        (self.expansion_count, self.spent_nodes) = (0, 0);
    }

    /// Sets the root position and the known pieces. Returns whether part of the existing tree was reused.
    pub(crate) fn set_root(&mut self, root: M::Position, queue: Vec<M::Piece>) -> bool {
        let root_hash = self.model.hash_position(&root);
        let find_root_at = |depth: usize| {
            let levels = self.levels.get(depth..)?;
            let pieces = levels.iter().map(|level| &level.piece);
            let mut nodes = levels.first()?.nodes.iter();
            let has_same_pieces = pieces.eq(queue.iter().take(levels.len()));
            let index = nodes.position(|node| {
                has_same_pieces && self.model.hash_position(&node.position) == root_hash
            })?;
            Some((depth, index))
        };
        let root_location = find_root_at(1).or_else(|| find_root_at(0));
        self.queue = queue;
        self.votes.clear();
        match root_location {
            Some((0, _)) => {}
            Some((_, index)) => self.promote_to_root(index),
            None => {
                self.levels.clear();
                self.levels
                    .extend(self.queue.first().copied().map(Level::new));
                let root = Node {
                    position: root,
                    path_reward: 0,
                    incoming_edge: Edge::default(),
                };
                if !self.levels.is_empty() {
                    self.expand_node(0, root, usize::MAX);
                }
            }
        }
        root_location.is_some()
    }

    /// Discards everything except the root, and expands the root again.
    pub(crate) fn reset_to_root(&mut self) {
        let root = self.levels.first().map(|level| level.nodes[0].position);
        self.levels.clear();
        if let Some(root) = root {
            let queue = std::mem::take(&mut self.queue);
            self.set_root(root, queue);
        }
    }

    /// Makes the node at `root_index` in the second level the root, and discards all that does not descend from it.
    fn promote_to_root(&mut self, root_index: usize) {
        const REMOVED: u32 = u32::MAX;
        self.levels.remove(0);
        let root_reward = self.levels[0].nodes[root_index].path_reward;
        let mut parent_indices: Vec<u32> = Vec::new();
        for (depth, level) in self.levels.iter_mut().enumerate() {
            let mut new_indices = vec![REMOVED; level.nodes.len()];
            let mut kept_count = 0;
            level.position_hashes.clear();
            for (index, new_index) in new_indices.iter_mut().enumerate() {
                let mut node = level.nodes[index];
                node.incoming_edge.parent_index = match depth {
                    0 if index == root_index => 0,
                    0 => REMOVED,
                    _ => parent_indices[node.incoming_edge.parent_index as usize],
                };
                if node.incoming_edge.parent_index != REMOVED {
                    node.path_reward -= root_reward;
                    node.incoming_edge.value -= root_reward;
                    level
                        .position_hashes
                        .insert(self.model.hash_position(&node.position));
                    level.nodes[kept_count] = node;
                    *new_index = kept_count as u32;
                    kept_count += 1;
                }
            }
            level.nodes.truncate(kept_count);
            level.frontier.retain_mut(|edge| {
                edge.parent_index = new_indices[edge.parent_index as usize];
                edge.value -= root_reward;
                edge.parent_index != REMOVED
            });
            level.value_cutoff = i32::MIN;
            parent_indices = new_indices;
        }
    }

    /// Returns the number of expansions that `node_budget` allows, at the average cost so far.
    pub(crate) fn estimate_expansions(&self, node_budget: u64) -> usize {
        let nodes_per_expansion = (self.spent_nodes / self.expansion_count.max(1)).max(1);
        usize::try_from(node_budget / nodes_per_expansion).unwrap_or(usize::MAX)
    }

    pub(crate) fn known_piece_count(&self) -> usize {
        self.queue.len()
    }

    /// Searches about `node_budget` nodes on the first `depth` known pieces, and returns the number searched.
    pub(crate) fn expand_nodes(&mut self, node_budget: u64, depth: usize) -> u64 {
        let pieces = self.queue.iter().take(depth).skip(self.levels.len());
        self.levels.extend(pieces.copied().map(Level::new));
        self.widen_levels(1, node_budget)
    }

    /// Extends the search through the sampled pieces in `future`, lets the best leaves vote for their first moves, and
    /// removes the added levels. Returns the number of nodes searched.
    pub(crate) fn search_future(&mut self, future: &[M::Piece], node_budget: u64) -> u64 {
        let known_depth = self.levels.len();
        let Some(saved_frontier) = self.levels.last().map(|level| level.frontier.clone()) else {
            return 0;
        };
        self.levels.extend(future.iter().copied().map(Level::new));
        let spent_nodes = self.widen_levels(known_depth, node_budget);
        let leaves = self.find_best_leaves(VOTING_LEAF_COUNT);
        let worst_value = leaves.last().map_or(0, |(_, edge)| edge.value);
        let mut counted_moves = Vec::new();
        for (depth, edge) in leaves {
            let packed_move = self.find_first_move(depth, edge);
            if counted_moves.contains(&packed_move) {
                continue;
            }
            counted_moves.push(packed_move);
            let margin_over_worst = 1 + i64::from(edge.value) - i64::from(worst_value);
            match self
                .votes
                .iter_mut()
                .find(|(voted_move, _)| *voted_move == packed_move)
            {
                Some((_, votes)) => *votes += margin_over_worst,
                None => self.votes.push((packed_move, margin_over_worst)),
            }
        }
        self.levels.truncate(known_depth);
        self.levels[known_depth - 1].frontier = saved_frontier;
        spent_nodes
    }

    /// Spends about `node_budget` nodes on widening the levels from `first_depth` on, and returns the number spent.
    fn widen_levels(&mut self, first_depth: usize, node_budget: u64) -> u64 {
        let spent_before = self.spent_nodes;
        let max_width = MAX_NODE_BYTES / size_of::<Node<M::Position>>() / self.levels.len().max(1);
        let mut expansion_budget = self
            .estimate_expansions(node_budget)
            .min(max_width * self.levels.len());
        for depth in first_depth..self.levels.len() {
            let width = self
                .compute_width(depth, expansion_budget)
                .clamp(1, max_width);
            let mut sorted_count = 0;
            while let missing_count @ 1.. = width.saturating_sub(self.levels[depth].nodes.len()) {
                let parent_level = &mut self.levels[depth - 1];
                if sorted_count == 0 && !parent_level.frontier.is_empty() {
                    // Sort extra edges, because some will lead to positions that the level already has.
                    sorted_count = (2 * missing_count - 1).min(parent_level.frontier.len());
                    parent_level.sort_best_to_end(sorted_count);
                }
                let Some(edge) = parent_level.frontier.pop() else {
                    break;
                };
                sorted_count -= 1;
                let parent = &parent_level.nodes[edge.parent_index as usize];
                let (position, reward) =
                    self.model
                        .apply_move(&parent.position, parent_level.piece, edge.packed_move);
                let node = Node {
                    position,
                    path_reward: parent.path_reward + reward,
                    incoming_edge: edge,
                };
                if self.levels[depth]
                    .position_hashes
                    .insert(self.model.hash_position(&position))
                {
                    self.expand_node(depth, node, width);
                    expansion_budget = expansion_budget.saturating_sub(1);
                }
            }
        }
        self.spent_nodes - spent_before
    }

    /// Returns the common width that the levels from `first_depth` on can reach with `expansion_budget` more
    /// expansions.
    fn compute_width(&self, first_depth: usize, expansion_budget: usize) -> usize {
        let widths = || {
            self.levels[first_depth..]
                .iter()
                .map(|level| level.nodes.len())
        };
        let mut width = usize::MAX;
        loop {
            let narrower = || widths().filter(move |level_width| *level_width <= width);
            let equal_width = (expansion_budget + narrower().sum::<usize>()) / narrower().count();
            if equal_width >= width {
                return width;
            }
            width = equal_width;
        }
    }

    /// Adds `node` to the level at `depth`, and its moves to that level's frontier, which is pruned to suit `width`.
    fn expand_node(&mut self, depth: usize, node: Node<M::Position>, width: usize) {
        let level = &mut self.levels[depth];
        self.moves.clear();
        let moves = &mut self.moves;
        self.spent_nodes += self
            .model
            .expand(&node.position, level.piece, depth == 0, moves);
        self.expansion_count += 1;
        let parent_index = level.nodes.len() as u32;
        let edges = self.moves.iter().map(|&(packed_move, value)| Edge {
            value: node.path_reward + value,
            parent_index,
            packed_move,
        });
        level.frontier.reserve(self.moves.len());
        level
            .frontier
            .extend(edges.filter(|edge| edge.value > level.value_cutoff));
        level.nodes.push(node);
        let frontier_limit = width.saturating_mul(EDGES_PER_NODE).max(MIN_FRONTIER_SIZE);
        if level.frontier.len() / 2 > frontier_limit {
            level.prune_frontier(frontier_limit);
        }
    }

    /// Returns up to `count` edges of the deepest level that has any, best first, each with its depth.
    fn find_best_leaves(&self, count: usize) -> Vec<(usize, Edge)> {
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let mut edges = match (level.frontier.iter().max(), self.levels.get(depth + 1)) {
                (Some(best), _) if count == 1 => vec![*best],
                (Some(_), _) => level.frontier.clone(),
                // Every edge has been followed, and each loses at the next piece.
                (None, Some(next)) => next.nodes.iter().map(|node| node.incoming_edge).collect(),
                (None, None) => continue,
            };
            if !edges.is_empty() {
                edges.sort_unstable_by(|a, b| b.cmp(a));
                return Vec::from_iter(edges.into_iter().take(count).map(|edge| (depth, edge)));
            }
        }
        Vec::new()
    }

    /// Returns the edges from `edge` back to the first move, each with its depth.
    fn trace_to_root(&self, depth: usize, edge: Edge) -> impl Iterator<Item = (usize, Edge)> {
        std::iter::successors(Some((depth, edge)), |(depth, edge)| {
            let node = &self.levels[*depth].nodes[edge.parent_index as usize];
            Some((depth.checked_sub(1)?, node.incoming_edge))
        })
    }

    fn find_first_move(&self, depth: usize, edge: Edge) -> PackedMove {
        let first_edge = self.trace_to_root(depth, edge).last();
        first_edge.map_or(edge.packed_move, |(_, edge)| edge.packed_move)
    }

    pub(crate) fn best_value(&self) -> Option<i32> {
        Some(self.find_best_leaves(1).first()?.1.value)
    }

    /// Returns the best sequence of moves, each with its position and piece. Votes, if any, determine the first move.
    pub(crate) fn get_principal_variation(&self) -> Vec<(&M::Position, M::Piece, PackedMove)> {
        let winning_vote = self
            .votes
            .iter()
            .max_by_key(|(packed_move, votes)| (votes, packed_move));
        let leaf = match winning_vote {
            None => self.find_best_leaves(1).pop(),
            Some(&(packed_move, _)) => {
                let mut leaves = self.find_best_leaves(usize::MAX).into_iter();
                let leaf =
                    leaves.find(|(depth, edge)| self.find_first_move(*depth, *edge) == packed_move);
                leaf.or(Some((
                    0,
                    Edge {
                        packed_move,
                        ..Edge::default()
                    },
                )))
            }
        };
        let edges = leaf
            .into_iter()
            .flat_map(|(depth, edge)| self.trace_to_root(depth, edge));
        let mut variation = Vec::from_iter(edges.map(|(depth, edge)| self.get_move(depth, edge)));
        variation.reverse();
        variation
    }

    /// Returns every first move, in descending order of its value without lookahead.
    pub(crate) fn list_first_moves(&self) -> Vec<(&M::Position, M::Piece, PackedMove)> {
        let expanded_nodes = self
            .levels
            .iter()
            .skip(1)
            .take(1)
            .flat_map(|level| &level.nodes);
        let frontier = self.levels.iter().take(1).flat_map(|level| &level.frontier);
        let mut edges = Vec::from_iter(
            expanded_nodes
                .map(|node| node.incoming_edge)
                .chain(frontier.copied()),
        );
        edges.sort_unstable_by(|a, b| b.cmp(a));
        Vec::from_iter(edges.into_iter().map(|edge| self.get_move(0, edge)))
    }

    fn get_move(&self, depth: usize, edge: Edge) -> (&M::Position, M::Piece, PackedMove) {
        let level = &self.levels[depth];
        (
            &level.nodes[edge.parent_index as usize].position,
            level.piece,
            edge.packed_move,
        )
    }
}
