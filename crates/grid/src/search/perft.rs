//! Perft: counts sequences of placements, which is the standard test and benchmark of a move generator.

use super::Searcher;
use super::packed::{BATCH_SIZE, StackBatch};
use crate::{Error, Grid, MAX_PERFT_DEPTH, Moves, Piece, Pose, low_bit_mask, set_bit_indices};

/// Counts the ways to place a `queue` of pieces on `grid`. Each piece is given with its spawn pose.
///
/// Full rows clear after each placement. A piece that does not fit at its spawn pose has no placements.
/// The time taken grows with the count, which is exponential in the length of the queue.
///
/// ```
/// # use luamino_grid::{Grid, Moves, Piece, Pose, Shape, perft};
/// let square = Piece::new([Shape::new([(0, 0), (1, 0), (0, 1), (1, 1)])?; 4]);
/// let entry = Pose { x: 4, y: 18, rotation: 0 };
/// let count = perft(&Grid::new(10, 20)?, [(&square, entry); 2], Moves::default())?;
/// assert_eq!(count, 9 * 9);
/// # Ok::<(), luamino_grid::Error>(())
/// ```
///
/// # Errors
/// Returns an error if `queue` has more than [`MAX_PERFT_DEPTH`] pieces.
pub fn perft<'a>(
    grid: &Grid,
    queue: impl IntoIterator<Item = (&'a Piece, Pose)>,
    moves: Moves,
) -> Result<u64, Error> {
    let queue = queue.into_iter().take(MAX_PERFT_DEPTH + 1);
    let mut levels: Vec<_> = queue
        .map(|(piece, entry)| (Searcher::new(piece, moves), entry))
        .collect();
    if levels.len() > MAX_PERFT_DEPTH {
        return Err(Error::QueueTooLong);
    }
    Ok(count_sequences(grid, &mut levels, &mut StackBatch::new()))
}

/// Counts the placement sequences recursively, with one of `levels` for each piece.
/// The sums cannot overflow: each search adds at most 2^14, and 2^50 searches would take years.
pub(super) fn count_sequences(
    grid: &Grid,
    levels: &mut [(Searcher, Pose)],
    batch: &mut StackBatch,
) -> u64 {
    let Some(((searcher, entry), rest)) = levels.split_first_mut() else {
        return 1;
    };
    let shapes = searcher.rules.shapes;
    let placements = searcher.placements(grid, *entry);
    if rest.is_empty() {
        return placements.len() as u64;
    }
    let mut total = 0;
    for poses in placements.chunks(BATCH_SIZE) {
        let mut uncounted_mask = low_bit_mask(poses.len() as i32);
        // Nearly all the searches are for the last piece. Most of them need no `Grid` to be built.
        if let [(last_searcher, entry)] = rest
            && let (rules, tables) = last_searcher.prepare_tables(grid)
            && let Some(packed) = &mut tables.packed
        {
            packed.set_start(rules.to_position(*entry));
            let (sum, counted_mask) = packed.count_after_poses(grid, &shapes, poses, batch);
            total += sum;
            uncounted_mask &= !counted_mask;
        }
        for pose in set_bit_indices(uncounted_mask).map(|index| poses[index]) {
            let mut next_grid = grid.clone();
            next_grid.lock(&shapes[usize::from(pose.rotation)], pose.x, pose.y);
            next_grid.remove_rows(next_grid.full_rows());
            total += count_sequences(&next_grid, rest, batch);
        }
    }
    total
}
