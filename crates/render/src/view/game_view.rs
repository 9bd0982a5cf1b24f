//! The view model of one game: everything that the player is allowed to see.

use std::sync::Arc;

use luamino_engine::{Action, Background, BuiltinAction, Cell, Color, Key, QueuedPiece};
use luamino_script::Game;

use super::appearance::Appearance;
use super::dialog::TextBlock;
use super::effects::{Effect, Effects};
use super::hud::HudStat;
use super::keys::KeyHint;
use super::playfield::{PlayfieldView, TileView};
use super::script_shapes::{ScriptPanel, ScriptShape, resolve_shapes};
use super::tile_styles::TileStyles;
use crate::raster::{Image, Rgba};

/// More error messages would leave too little space for the game.
const MAX_ERRORS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Backdrop {
    Color(Color),
    Image(Arc<Image>),
}

/// The hold or next preview beside the field. An empty hold is a piece with no tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct PiecePreview {
    pub caption: String,
    pub pieces: Vec<Vec<TileView>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameView {
    pub title: String,
    /// A label for a game that is not a normal one: practice, a replay or autoplay.
    pub badge: Option<String>,
    /// The seconds until play begins.
    pub countdown: Option<String>,
    /// The text shown when the game is won.
    pub win_label: Option<&'static str>,
    pub playfield: PlayfieldView,
    pub hold: Option<PiecePreview>,
    pub next: Option<PiecePreview>,
    /// The numbers of columns and rows that contain any piece in its spawn orientation.
    pub piece_bounds: (i32, i32),
    pub stats: Vec<HudStat>,
    pub keys: Vec<KeyHint>,
    pub keys_caption: &'static str,
    pub effects: Vec<Effect>,
    pub messages: Vec<(String, f32)>,
    pub reduced_motion: bool,
    /// The strength of visual effects, from 0 to 1.
    pub effect_strength: f32,
    pub backdrop: Option<Backdrop>,
    /// The shapes that the ruleset draws on the field.
    pub shapes: Vec<ScriptShape>,
    pub script_panels: Vec<ScriptPanel>,
    /// The errors from the ruleset's drawing functions and images. They do not stop the game.
    pub errors: Vec<TextBlock>,
}

impl GameView {
    /// Builds the view of `game`. `get_keys` returns the keys that are bound to the action with a given index.
    pub fn from_game(
        game: &Game,
        effects: &Effects,
        appearance: Appearance,
        get_keys: impl Fn(usize) -> Vec<Key>,
    ) -> Self {
        let drawing = game.run_draw_functions();
        let engine = game.engine();
        let sources = game.sources();
        let tile_styles = TileStyles::new(&engine, Some(&*sources), appearance);
        let rules = &**game.rules();
        let language = appearance.language;
        let build_preview_tiles = |queued_piece: &QueuedPiece, opacity: f32| -> Vec<TileView> {
            let pose = rules.pieces[queued_piece.kind].entry_pose(rules, 0);
            let to_tile_view = |cell: Cell| {
                let style = tile_styles
                    .get_style(cell.tile, || queued_piece.connections(rules, pose, cell))?;
                Some(TileView::new(cell, style, opacity))
            };
            queued_piece
                .cells(rules, pose)
                .filter_map(to_tile_view)
                .collect()
        };
        let create_preview = |key, pieces| PiecePreview {
            caption: language.get_text(key).into(),
            pieces,
        };
        let held = engine.held.as_ref().map(|queued_piece| {
            build_preview_tiles(queued_piece, if engine.can_hold { 1.0 } else { 0.4 })
        });
        let has_hold = held.is_some() || rules.find_builtin_action(BuiltinAction::Hold).is_some();
        let mut previews: Vec<_> = engine
            .previews()
            .map(|queued_piece| build_preview_tiles(queued_piece, 1.0))
            .collect();
        previews.resize(engine.settings().previews, Vec::new());
        let hint = |(index, action): (usize, &Action)| KeyHint {
            keys: get_keys(index),
            label: language.translate_phrase(&action.label),
        };
        let shapes = || rules.pieces.iter().map(|piece| piece.masks.shape(0));
        let backdrop = rules
            .theme
            .background
            .as_ref()
            .and_then(|background| match background {
                Background::Color(color) => Some(Backdrop::Color(*color)),
                Background::Image(path) => tile_styles.get_image(path).map(Backdrop::Image),
            });
        let script_panels = drawing
            .panels
            .into_iter()
            .filter(|panel| !panel.commands.is_empty())
            .map(|panel| ScriptPanel::from_drawing(panel, &tile_styles, language))
            .collect();
        let script_shapes = resolve_shapes(drawing.commands, &tile_styles, language);
        let playfield = PlayfieldView::with_styles(&engine, &tile_styles, appearance);
        let script_error = drawing.error.into_iter().map(TextBlock::ScriptError);
        let errors = script_error.chain(tile_styles.into_errors().map(TextBlock::Warning));
        Self {
            title: language.translate_phrase(&rules.name),
            badge: None,
            countdown: None,
            win_label: playfield.is_won.then(|| language.get_text("cheer")),
            playfield,
            hold: has_hold.then(|| create_preview("hold", vec![held.unwrap_or_default()])),
            next: (!previews.is_empty()).then(|| create_preview("next", previews)),
            piece_bounds: (
                shapes()
                    .map(|shape| shape.right() - shape.left() + 1)
                    .max()
                    .unwrap_or(1),
                shapes()
                    .map(|shape| shape.top() - shape.bottom() + 1)
                    .max()
                    .unwrap_or(1),
            ),
            stats: rules
                .panel
                .iter()
                .filter_map(|entry| HudStat::from_entry(game, entry, language))
                .collect(),
            keys: rules
                .actions
                .iter()
                .enumerate()
                .map(hint)
                .filter(|hint| appearance.shows_keys && !hint.keys.is_empty())
                .collect(),
            keys_caption: language.get_text("keys"),
            effects: effects.iter_active().cloned().collect(),
            messages: effects
                .iter_messages()
                .map(|(text, opacity)| (language.translate_phrase(text), opacity))
                .collect(),
            reduced_motion: appearance.reduced_motion,
            effect_strength: appearance.effect_strength(),
            backdrop,
            shapes: script_shapes,
            script_panels,
            errors: errors.take(MAX_ERRORS).collect(),
        }
    }

    /// Removes everything that a player could study while paused, without changing the layout.
    pub fn hide_game_state(&mut self) {
        for preview in self.hold.iter_mut().chain(&mut self.next) {
            preview.pieces.fill(Vec::new());
        }
        for panel in &mut self.script_panels {
            panel.shapes.clear();
        }
        self.playfield.remove_tiles();
        self.shapes.clear();
        self.effects.clear();
        self.messages.clear();
    }

    /// Returns the strength of flashes and shakes, which is 0 with reduced motion.
    pub(crate) fn flash_strength(&self) -> f32 {
        if self.reduced_motion {
            0.0
        } else {
            self.effect_strength
        }
    }

    /// Returns whether the backdrop is an image or a bright colour, on which text needs its own background.
    pub(crate) fn needs_text_background(&self) -> bool {
        match &self.backdrop {
            Some(Backdrop::Color(color)) => Rgba::from_color(*color).luminance() > 0.05,
            backdrop => backdrop.is_some(),
        }
    }
}
