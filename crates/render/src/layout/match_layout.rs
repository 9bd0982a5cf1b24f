//! Arranges the boards of a match, for any field sizes and window size. Local and remote boards form two grids, and
//! each grid uses the number of columns that maximises its smallest field.

use super::attack_effects;
use super::canvas::Canvas;
use super::match_board::{self, BoardLayout, BoardMetrics, PanelColumns};
use crate::raster::Rect;
use crate::view::{GameView, View};

const MARGIN: f32 = 12.0;
const GAP: f32 = 14.0;
/// Unused width enlarges the gaps between boards up to this size.
const MAX_GAP: f32 = 56.0;
/// The maximum fraction of a board's height that its key hints may take.
const MAX_KEYS_FRACTION: f32 = 0.14;
/// Up to three rivals beside a local board are limited to this fraction of its height.
const MAX_RIVAL_HEIGHT_FRACTION: f32 = 0.84;
/// The minimum readable panel width for each number of panel columns.
const MIN_PANEL_WIDTHS: [(PanelColumns, f32); 2] =
    [(PanelColumns::Two, 70.0), (PanelColumns::One, 58.0)];

/// The local or the remote boards, in a grid of equal cells.
#[derive(Default)]
struct BoardGrid {
    boards: Vec<(usize, BoardMetrics)>,
    column_count: usize,
    cell_width: f32,
    cell_height: f32,
}

impl BoardGrid {
    /// Returns the grid within `size` whose smallest field is largest.
    fn fit_best(
        canvas: &mut Canvas<'_>,
        view: &View,
        seats: &[usize],
        panels: PanelColumns,
        size: (f32, f32),
    ) -> Self {
        let grids = (1..=seats.len()).map(|column_count| {
            Self::with_columns(canvas, view, seats, panels, size, column_count)
        });
        grids
            .max_by(|left, right| {
                left.compute_min_field_area()
                    .total_cmp(&right.compute_min_field_area())
            })
            .unwrap_or_default()
    }

    fn with_columns(
        canvas: &mut Canvas<'_>,
        view: &View,
        seats: &[usize],
        panels: PanelColumns,
        size: (f32, f32),
        column_count: usize,
    ) -> Self {
        let gap = canvas.px(GAP);
        let divide_length = |length: f32, part_count: usize| {
            ((length + gap) / part_count as f32 - gap).floor().max(1.0)
        };
        let width = divide_length(size.0, column_count);
        let height = divide_length(size.1, seats.len().div_ceil(column_count));
        let get_game_view = |seat: &usize| &view.seats[*seat].game_view;
        let mut measure_keys_height = |width: f32| {
            let measure_seat = |seat| {
                match_board::lay_out_keys(
                    canvas,
                    &get_game_view(seat).keys,
                    width,
                    height * MAX_KEYS_FRACTION,
                )
                .1
            };
            seats.iter().map(measure_seat).fold(0.0, f32::max)
        };
        // The key hints are as wide as the board, which is estimated at no more than 70% of its height.
        let keys_height = if panels == PanelColumns::Two {
            measure_keys_height(width.min(height * 0.7))
        } else {
            0.0
        };
        let measure = |seat: &usize| {
            let area = (width, height - keys_height);
            (
                *seat,
                BoardMetrics::fit_within(canvas, &get_game_view(seat).playfield, panels, area),
            )
        };
        let boards: Vec<_> = seats.iter().map(measure).collect();
        let compute_max = |get_length: fn(BoardMetrics) -> f32| {
            boards
                .iter()
                .map(|(_, metrics)| get_length(*metrics))
                .fold(0.0, f32::max)
        };
        Self {
            column_count,
            cell_width: compute_max(BoardMetrics::width),
            cell_height: compute_max(BoardMetrics::height).min(height - keys_height) + keys_height,
            boards,
        }
    }

    /// Returns the grid with the most panel columns that are wide enough to read, and at least `min_panels`.
    fn with_most_panels(
        canvas: &mut Canvas<'_>,
        view: &View,
        seats: &[usize],
        min_panels: PanelColumns,
        size: (f32, f32),
    ) -> Self {
        for (panels, column) in MIN_PANEL_WIDTHS {
            let grid = Self::fit_best(canvas, view, seats, panels, size);
            let is_legible =
                |(_, metrics): &(usize, BoardMetrics)| metrics.column_width >= canvas.px(column);
            if panels == min_panels || grid.boards.iter().all(is_legible) {
                return grid;
            }
        }
        Self::fit_best(canvas, view, seats, PanelColumns::None, size)
    }

    fn compute_min_field_area(&self) -> f32 {
        let area =
            |(_, metrics): &(usize, BoardMetrics)| metrics.field_width * metrics.field_height;
        self.boards.iter().map(area).fold(f32::MAX, f32::min)
    }

    fn compute_size(&self, gap: f32) -> (f32, f32) {
        if self.boards.is_empty() {
            return (0.0, 0.0);
        }
        let row_count = self.boards.len().div_ceil(self.column_count);
        let span = |cell: f32, count: usize| (cell + gap) * count as f32 - gap;
        (
            span(self.cell_width, self.column_count),
            span(self.cell_height, row_count),
        )
    }

    /// Returns each seat with its metrics and cell. The grid spans the width of `rect`, and a short row is centred.
    fn compute_cells(&self, rect: Rect, gap: f32) -> Vec<(usize, BoardMetrics, Rect)> {
        let mut cells = Vec::new();
        let pitch =
            (rect.width - self.cell_width) / self.column_count.saturating_sub(1).max(1) as f32;
        for (row, boards) in self.boards.chunks(self.column_count.max(1)).enumerate() {
            let width = self.cell_width + pitch * (boards.len() - 1) as f32;
            let y = rect.y + (self.cell_height + gap) * row as f32;
            for (column, (seat, metrics)) in boards.iter().enumerate() {
                let x = rect.centre().0 - width / 2.0 + pitch * column as f32;
                let cell = Rect::new(x.round(), y.round(), self.cell_width, self.cell_height);
                cells.push((*seat, *metrics, cell));
            }
        }
        cells
    }
}

/// Returns each seat with its metrics and cell. Local boards are at the left or, in a tall window, at the top.
fn arrange_boards(
    canvas: &mut Canvas<'_>,
    view: &View,
    area: Rect,
    are_equal_size: bool,
) -> Vec<(usize, BoardMetrics, Rect)> {
    let (local_seats, remote_seats): (Vec<usize>, Vec<usize>) =
        (0..view.seats.len()).partition(|seat| view.seats[*seat].is_local && !are_equal_size);
    let gap = canvas.px(GAP);
    let is_tall = area.height > 1.3 * area.width;
    let local_fraction = match (local_seats.len(), remote_seats.len()) {
        (_, 0) => 1.0,
        (1, 1) => 0.61,
        (1, _) => 0.55,
        _ => 0.76,
    };
    let size = if is_tall {
        (area.width, area.height * local_fraction)
    } else {
        (area.width * local_fraction, area.height)
    };
    let large = BoardGrid::fit_best(canvas, view, &local_seats, PanelColumns::Two, size);
    let (large_width, large_height) = large.compute_size(gap);
    let group_gap = if local_seats.is_empty() || remote_seats.is_empty() {
        0.0
    } else {
        gap
    };
    let size = match (local_seats.len(), remote_seats.len()) {
        _ if is_tall => (area.width, area.height - large_height - group_gap),
        (1.., 1..=3) => {
            let local_height = large.boards[0].1.height().max(area.height * 0.6);
            (
                area.width - large_width - group_gap,
                local_height * MAX_RIVAL_HEIGHT_FRACTION,
            )
        }
        _ => (area.width - large_width - group_gap, area.height),
    };
    let small = match view.seats.len() {
        _ if are_equal_size => {
            BoardGrid::fit_best(canvas, view, &remote_seats, PanelColumns::None, size)
        }
        2 => BoardGrid::with_most_panels(canvas, view, &remote_seats, PanelColumns::One, size),
        _ => BoardGrid::with_most_panels(canvas, view, &remote_seats, PanelColumns::None, size),
    };
    let (small_width, small_height) = small.compute_size(gap);

    let (x, y) = area.centre();
    let [large_rect, small_rect] = if is_tall {
        let top = y - (large_height + group_gap + small_height) / 2.0;
        [
            Rect::new(x - large_width / 2.0, top, large_width, large_height),
            Rect::new(
                x - small_width / 2.0,
                top + large_height + group_gap,
                small_width,
                small_height,
            ),
        ]
    } else {
        let gap_count = (large.column_count + small.column_count)
            .saturating_sub(1)
            .max(1) as f32;
        let spare_width = area.width - large_width - group_gap - small_width;
        let extra_gap = (spare_width / (gap_count + 2.0)).clamp(0.0, canvas.px(MAX_GAP - GAP));
        let [large_width, small_width] =
            [&large, &small].map(|grid| grid.compute_size(gap + extra_gap).0);
        let group_gap = if group_gap > 0.0 {
            gap + extra_gap
        } else {
            0.0
        };
        let left = x - (large_width + group_gap + small_width) / 2.0;
        let top = y - large_height.max(small_height) / 2.0;
        [
            Rect::new(left, top, large_width, large_height),
            Rect::new(
                left + large_width + group_gap,
                top,
                small_width,
                small_height,
            ),
        ]
    };
    [
        large.compute_cells(large_rect, gap),
        small.compute_cells(small_rect, gap),
    ]
    .concat()
}

/// Draws all boards, and returns the free area below their fields and panels. If `are_equal_size` is true, no board
/// is enlarged or has panels.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    view: &View,
    content_area: Rect,
    are_equal_size: bool,
) -> Rect {
    let margin = canvas.px(MARGIN);
    let area = Rect {
        height: content_area.height + margin,
        ..content_area
    }
    .inset(margin);
    let has_local_seat = view.seats.iter().any(|seat| seat.is_local);
    let mut fields = vec![Rect::default(); view.seats.len()];
    let cells = arrange_boards(canvas, view, area, are_equal_size);
    let (items, ()) = canvas.record(|canvas| {
        for (index, (seat_index, metrics, cell)) in cells.into_iter().enumerate() {
            let seat = &view.seats[seat_index];
            let countdown = view
                .game_view
                .countdown
                .as_ref()
                .filter(|_| seat.is_local || !has_local_seat);
            let countdown_view = countdown.map(|count| GameView {
                countdown: Some(count.clone()),
                ..seat.game_view.clone()
            });
            let board = BoardLayout {
                seat_index,
                seat,
                game_view: countdown_view.as_ref().unwrap_or(&seat.game_view),
                badge: view.game_view.badge.as_deref().filter(|_| index == 0),
                metrics,
                area: cell,
            };
            fields[seat_index] = match_board::draw(canvas, &board);
        }
    });
    let protected_rects = attack_effects::collect_protected_rects(&items);
    canvas.append_at(items, 0.0, 0.0);
    attack_effects::draw(canvas, view, &fields, &protected_rects, area.y);
    let max_y = fields
        .iter()
        .chain(&protected_rects)
        .map(|rect| rect.bottom())
        .fold(area.y, f32::max);
    let top = (max_y + canvas.px(8.0)).min(area.bottom());
    Rect::from_corners((area.x, top), (area.right(), area.bottom()))
}
