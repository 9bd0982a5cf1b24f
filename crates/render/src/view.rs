//! The view model: everything on the screen as plain data. The window redraws only when it changes.

mod appearance;
mod dialog;
mod effects;
mod game_view;
mod hud;
mod keys;
mod match_effects;
mod playfield;
mod root;
mod script_shapes;
mod seat;
mod tile_styles;
mod visibility;

pub use appearance::Appearance;
pub use dialog::{Dialog, DialogLayout, Filter, Row, RowKind, Split, TextBlock};
pub use effects::{Effect, EffectKind, Effects};
pub use game_view::{Backdrop, GameView, PiecePreview};
pub use hud::{Gauge, HudStat, format_integer};
pub use keys::{KeyHint, capitalise, format_keycap};
pub use match_effects::{AttackAnimation, MatchEffects};
pub use playfield::{PlayfieldView, TileView};
pub use root::{SeekBar, Toast, View};
pub use script_shapes::{ScriptPanel, ScriptShape};
pub use seat::SeatView;
