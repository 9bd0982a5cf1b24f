//! Renders a view as an RGBA frame, and a replay as a GIF. It has no access to input, devices or files.
//!
//! A [`View`] is plain data. `layout` converts it to a display list, and `raster` converts that to pixels.
//!
//! Internal to luamino: this API may change in any release.

mod gif_export;
mod i18n;
mod layout;
mod playback;
mod raster;
mod screenshot;
mod view;

pub use gif_export::{GifError, write_gif};
pub use i18n::Language;
pub use layout::{DEFAULT_WINDOW_SIZE, HitTarget, Renderer, assert_fits};
pub use playback::{Playback, ReplayPlayer};
pub use raster::{
    Frame, Image, Skin, TileStyle, has_glyph, load_fallback_font, needs_fallback_font,
};
pub use screenshot::ScreenshotRecorder;
pub use view::{
    Appearance, AttackAnimation, Backdrop, Dialog, DialogLayout, Effect, EffectKind, Effects,
    Filter, GameView, Gauge, HudStat, KeyHint, MatchEffects, PiecePreview, PlayfieldView, Row,
    RowKind, ScriptPanel, ScriptShape, SeatView, SeekBar, Split, TextBlock, TileView, Toast, View,
    capitalise, format_integer, format_keycap,
};
