//! The view model of the playfield: the tiles that the player is allowed to see.

use std::f32::consts::TAU;

use luamino_engine::{ActivePiece, Cell, Color, Connections, Engine, Outcome, Rules};

use super::appearance::Appearance;
use super::tile_styles::TileStyles;
use super::visibility::{OUTLINE_COLOR, compute_opacity, filter_visible_cells, is_outlined};
use crate::raster::TileStyle;

/// The danger warning begins at most this many rows below the spawn position.
const WARNING_ROWS: i32 = 4;
const PULSE_TICKS: u64 = 72;

/// A tile to draw. `x` counts from 1 at the left, and `y` from 1 at the bottom.
#[derive(Clone, Debug, PartialEq)]
pub struct TileView {
    pub x: i32,
    pub y: i32,
    pub style: TileStyle,
    pub opacity: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlayfieldView {
    pub width: i32,
    pub height: i32,
    /// The number of buffer rows above the field that are shown, because pieces spawn there.
    pub visible_buffer_rows: i32,
    /// The stack and the falling piece.
    pub tiles: Vec<TileView>,
    pub ghost: Vec<TileView>,
    /// The tiles of the stack, if only its outline is shown.
    pub outline: Vec<TileView>,
    pub accent: Option<Color>,
    /// The cells in which the bot would place the current piece.
    pub hint_cells: Vec<(i32, i32)>,
    /// The cells in which the bot would place each following piece, in order.
    pub planned_cells: Vec<Vec<(i32, i32)>>,
    /// The tiles of a clear whose delay is running, and the elapsed fraction of that delay.
    pub clearing: (Vec<TileView>, f32),
    /// The intensity of the warning that the stack is near the top, from 0 to 1.
    pub danger: f32,
    pub is_won: bool,
}

impl TileView {
    pub(super) fn new(Cell { x, y, .. }: Cell, style: TileStyle, opacity: f32) -> Self {
        Self {
            x,
            y,
            style,
            opacity,
        }
    }
}

impl PlayfieldView {
    /// Builds the view of the field of `engine`, with plain tiles instead of images.
    pub fn from_engine(engine: &Engine, appearance: Appearance) -> Self {
        Self::with_styles(
            engine,
            &TileStyles::new(engine, None, appearance),
            appearance,
        )
    }

    pub(super) fn with_styles(
        engine: &Engine,
        tile_styles: &TileStyles<'_>,
        appearance: Appearance,
    ) -> Self {
        let rules = &**engine.rules();
        let settings = engine.settings();
        let field = engine.field();
        let to_stack_tile = |cell: Cell| {
            let age = field.tile_age(cell.x, cell.y, engine.ticks())?;
            let opacity = Some(compute_opacity(engine, age)).filter(|opacity| *opacity > 0.0)?;
            let style = tile_styles.get_style(cell.tile, || field.connections(cell.x, cell.y))?;
            Some(TileView::new(cell, style, opacity))
        };
        let build_piece_tiles = |piece: &ActivePiece| -> Vec<TileView> {
            let to_piece_tile = |cell: Cell| {
                let style = tile_styles.get_style(cell.tile, || piece.connections(rules, cell))?;
                Some(TileView::new(cell, style, 1.0))
            };
            piece.cells(rules).filter_map(to_piece_tile).collect()
        };
        let piece = engine.piece().filter(|_| settings.piece_visible);
        let ghost_tiles = piece
            .filter(|_| settings.ghost && appearance.shows_ghost)
            .map(|piece| {
                let mut ghost_piece = piece.clone();
                ghost_piece.pose.y -= engine.drop_distance();
                build_piece_tiles(&ghost_piece)
            });
        let clearing = engine.pending_clear().map(|(clear, until)| {
            let ticks_left = until.saturating_sub(engine.ticks()) as f32;
            let progress = 1.0 - (ticks_left / settings.clear_delay.max(1) as f32).min(1.0);
            let to_clearing_tile = |cell: Cell| {
                let style = if is_outlined(engine) {
                    TileStyle {
                        color: OUTLINE_COLOR,
                        ..TileStyle::default()
                    }
                } else {
                    tile_styles.get_style(cell.tile, Connections::default)?
                };
                Some(TileView::new(cell, style, 1.0))
            };
            let cells = filter_visible_cells(engine, clear);
            (cells.filter_map(to_clearing_tile).collect(), progress)
        });
        let mut tiles: Vec<TileView> = field.cells().filter_map(to_stack_tile).collect();
        let outline = build_outline(engine);
        // Only visible tiles count, or the warning would reveal a hidden stack.
        let top = tiles.last().or(outline.last()).map_or(0, |tile| tile.y);
        tiles.extend(piece.into_iter().flat_map(build_piece_tiles));
        Self {
            width: rules.width,
            height: rules.height,
            visible_buffer_rows: count_visible_buffer_rows(rules),
            tiles,
            ghost: ghost_tiles.unwrap_or_default(),
            outline,
            accent: rules.theme.accent,
            hint_cells: Vec::new(),
            planned_cells: Vec::new(),
            clearing: clearing.unwrap_or_default(),
            danger: compute_danger(engine, top, appearance),
            is_won: engine.outcome() == Some(Outcome::Won),
        }
    }

    /// Removes all tiles, hints and the danger warning.
    pub(super) fn remove_tiles(&mut self) {
        self.tiles.clear();
        self.ghost.clear();
        self.outline.clear();
        self.hint_cells.clear();
        self.planned_cells.clear();
        self.clearing = Default::default();
        self.danger = 0.0;
    }
}

/// Returns the warning's intensity for a stack whose highest row is `top`. It pulses unless motion is reduced.
fn compute_danger(engine: &Engine, top: i32, appearance: Appearance) -> f32 {
    let rules = &**engine.rules();
    let spawn_rows = rules
        .pieces
        .iter()
        .map(|piece| piece.entry_pose(rules, 0).y + piece.masks.shape(0).bottom());
    let spawn_row = spawn_rows.max().unwrap_or(0).clamp(1, rules.height);
    let rows = (spawn_row / 4).clamp(1, WARNING_ROWS);
    let proximity = ((top - (spawn_row - rows)) as f32 / rows as f32).clamp(0.0, 1.0);
    if engine.outcome().is_some() {
        return 0.0;
    }
    let phase = (engine.ticks() % PULSE_TICKS) as f32 / PULSE_TICKS as f32;
    let pulse = (1.0 - (phase * TAU).cos()) / 2.0;
    let pulse_depth = if appearance.reduced_motion {
        0.0
    } else {
        0.6 * appearance.effect_strength()
    };
    proximity * (1.0 - pulse_depth * pulse)
}

fn build_outline(engine: &Engine) -> Vec<TileView> {
    if !is_outlined(engine) {
        return Vec::new();
    }
    let field = engine.field();
    let to_outline_tile = |cell: Cell| {
        let style = TileStyle {
            color: OUTLINE_COLOR,
            connections: Connections::from_fn(|dx, dy| {
                field.get(cell.x + dx, cell.y + dy).is_some()
            }),
            ..TileStyle::default()
        };
        TileView::new(cell, style, 1.0)
    };
    field.cells().map(to_outline_tile).collect()
}

/// Returns the number of buffer rows that a piece can reach by spawning and rotating.
fn count_visible_buffer_rows(rules: &Rules) -> i32 {
    let tops = rules.pieces.iter().flat_map(|piece| {
        (0..4).map(|rotation| {
            piece.entry_pose(rules, rotation).y + piece.masks.shape(rotation).top() + 1
        })
    });
    (tops.max().unwrap_or(0) - rules.height)
        .max(1)
        .min(rules.buffer)
}
