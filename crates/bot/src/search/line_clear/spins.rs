//! Classifies placements as spins, using the corner pattern in `rules.bot.spins`.

use luamino_engine::PieceKind;
use luamino_grid::Pose;
use luamino_script::SpinRule;

use super::stack::Stack;
use crate::search::model::Spin;

type Cells = Vec<(i32, i32)>;

/// The normalised cells of the T piece, which is the shape that `eval` detects slots for.
const T_SHAPE: [(i32, i32); 4] = [(0, 0), (1, -1), (1, 0), (2, 0)];

/// A piece kind whose shape matches the spin pattern.
pub(super) struct SpinPiece {
    /// The front corners and the back corners for each rotation state, as coordinates in the piece's box.
    corners: [[Cells; 2]; 4],
    min_corners: usize,
    pub is_t_shaped: bool,
}

/// Returns `cells` sorted and relative to the first, and the original position of that first cell.
fn normalize_cells(cells: impl Iterator<Item = (i32, i32)>) -> (Cells, (i32, i32)) {
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    let first = cells.first().copied().unwrap_or_default();
    let relative = cells.iter().map(|(x, y)| (x - first.0, y - first.1));
    (relative.collect(), first)
}

impl SpinPiece {
    /// Returns `None` unless every rotation state of `kind` matches the pattern in `spins`.
    pub(super) fn from_rule(kind: &PieceKind, spins: &SpinRule) -> Option<Self> {
        let get_marked_cells = |expected_mark: char, quarter_turns: usize| {
            let marks = spins
                .picture
                .tiles()
                .filter(move |(_, _, mark)| *mark == expected_mark);
            marks.map(move |(x, row, _)| (0..quarter_turns).fold((x, -row), |(x, y), _| (y, -x)))
        };
        let find_corners = |rotation: u8| {
            let (shape, (x, y)) = normalize_cells(kind.masks.shape(rotation).cells());
            (0..4).find_map(|quarter_turns| {
                let (pattern, (pattern_x, pattern_y)) =
                    normalize_cells(get_marked_cells('#', quarter_turns));
                let to_box_coordinates = |(dx, dy)| (dx - pattern_x + x, dy - pattern_y + y);
                let corners = |mark| {
                    get_marked_cells(mark, quarter_turns)
                        .map(to_box_coordinates)
                        .collect()
                };
                (pattern == shape).then(|| ['f', 'b'].map(corners))
            })
        };
        Some(Self {
            corners: [
                find_corners(0)?,
                find_corners(1)?,
                find_corners(2)?,
                find_corners(3)?,
            ],
            min_corners: spins.min_corners as usize,
            is_t_shaped: (0..4).any(|quarter_turns| {
                normalize_cells(get_marked_cells('#', quarter_turns)).0 == T_SHAPE
            }),
        })
    }

    /// Returns the kind of spin that rotating the piece into `pose` on `stack` would be.
    #[inline]
    pub(super) fn classify_spin<const N: usize>(&self, stack: &Stack<N>, pose: Pose) -> Spin {
        let [front, back] = &self.corners[usize::from(pose.rotation % 4)];
        let count_filled = |corners: &Cells| {
            let is_solid = |(x, y): &&(i32, i32)| stack.is_solid(pose.x + x, pose.y + y);
            corners.iter().filter(is_solid).count()
        };
        match count_filled(front) {
            front_count if front_count + count_filled(back) < self.min_corners => Spin::None,
            front_count if front_count == front.len() => Spin::Full,
            _ => Spin::Mini,
        }
    }
}
