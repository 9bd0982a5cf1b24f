//! Applies `stack_visible` to tiles, so that the stack and its effects hide the same cells.

use luamino_engine::{Cell, Clear, Color, Engine, Visibility};

/// A stack that hides after a time fades over this many ticks.
const FADE_TICKS: u32 = 30;
/// The colour of every tile under `stack_visible = "outline"`.
pub(super) const OUTLINE_COLOR: Color = [225, 230, 245];

/// Returns whether the stack shows the positions of its tiles but not their colours.
pub(super) fn is_outlined(engine: &Engine) -> bool {
    engine.settings().stack_visible == Visibility::Outline && engine.outcome().is_none()
}

/// Returns the opacity, from 0 to 1, of a stack tile that was placed `age` ticks ago.
pub(super) fn compute_opacity(engine: &Engine, age: u32) -> f32 {
    match engine.settings().stack_visible {
        _ if engine.outcome().is_some() => 1.0,
        Visibility::Always => 1.0,
        Visibility::Never | Visibility::Outline => 0.0,
        Visibility::For(ticks) => {
            (ticks.saturating_sub(age) as f32 / ticks.clamp(1, FADE_TICKS) as f32).min(1.0)
        }
    }
}

/// Returns whether the position of a stack tile that was placed `age` ticks ago is shown.
pub(super) fn is_position_visible(engine: &Engine, age: u32) -> bool {
    is_outlined(engine) || compute_opacity(engine, age) > 0.0
}

/// Returns the cells of `clear` whose positions were shown when they were removed.
pub(super) fn filter_visible_cells(engine: &Engine, clear: &Clear) -> impl Iterator<Item = Cell> {
    let cells = clear.cells.iter().zip(&clear.ages);
    cells.filter_map(|(cell, age)| is_position_visible(engine, *age).then_some(*cell))
}
