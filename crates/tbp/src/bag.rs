//! A bag randomizer, as the protocol describes one.

use std::collections::BTreeMap;

use crate::moves::PieceType;

/// The number of pieces of each type. Every type has an entry.
pub(crate) type PieceCounts = BTreeMap<PieceType, usize>;

pub(crate) fn count_pieces(pieces: impl IntoIterator<Item = PieceType>) -> PieceCounts {
    let mut counts = PieceCounts::from(PieceType::ALL.map(|piece_type| (piece_type, 0)));
    for piece in pieces {
        *counts.entry(piece).or_default() += 1;
    }
    counts
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bag {
    /// The pieces that are left. The protocol has no empty bag: an empty one is sent as refilled.
    pub current: PieceCounts,
    /// The pieces that the bag is refilled with.
    pub filled: PieceCounts,
}

impl Bag {
    /// Returns `None` if `filled` is empty.
    pub(crate) fn new(current: PieceCounts, filled: PieceCounts) -> Option<Self> {
        let is_empty = |counts: &PieceCounts| counts.values().all(|count| *count == 0);
        (!is_empty(&filled)).then(|| Self {
            current: if is_empty(&current) {
                filled.clone()
            } else {
                current
            },
            filled,
        })
    }

    /// Returns whether the bag is refilled with one of each piece, and holds no piece twice.
    pub(crate) fn is_seven_bag(&self) -> bool {
        self.filled == count_pieces(PieceType::ALL)
            && self.current.values().all(|count| *count <= 1)
    }

    /// Lists the pieces that are left, sorted by type.
    pub(crate) fn list_pieces(&self) -> impl Iterator<Item = PieceType> {
        let counts = self.current.iter();
        counts.flat_map(|(piece_type, count)| std::iter::repeat_n(*piece_type, *count))
    }

    /// Returns the bag after `piece` is drawn, or `None` if it holds no such piece.
    pub(crate) fn remove_piece(mut self, piece: PieceType) -> Option<Self> {
        let count = self.current.get_mut(&piece)?;
        *count = count.checked_sub(1)?;
        Self::new(self.current, self.filled)
    }
}
