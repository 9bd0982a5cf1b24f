//! The output of a ruleset's drawing functions, with tile styles and images resolved.

use std::sync::Arc;

use luamino_engine::Connections;
use luamino_script::{DrawShape, PanelDrawing, ScriptDrawCommand};

use super::tile_styles::TileStyles;
use crate::i18n::Language;
use crate::raster::{Image, TileStyle};

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptShape {
    pub command: ScriptDrawCommand,
    pub style: Option<TileStyle>,
    pub image: Option<Arc<Image>>,
}

/// A box in the side panel that a ruleset draws in. Its size is in cells.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptPanel {
    pub label: String,
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<ScriptShape>,
}

impl ScriptPanel {
    pub(super) fn from_drawing(
        drawing: PanelDrawing,
        tile_styles: &TileStyles<'_>,
        language: Language,
    ) -> Self {
        Self {
            label: language.translate_phrase(&drawing.label),
            width: drawing.width,
            height: drawing.height,
            shapes: resolve_shapes(drawing.commands, tile_styles, language),
        }
    }
}

/// Resolves the styles, images and translations of `commands`. Omits invisible tiles and unavailable images.
pub(super) fn resolve_shapes(
    commands: Vec<ScriptDrawCommand>,
    tile_styles: &TileStyles<'_>,
    language: Language,
) -> Vec<ScriptShape> {
    let resolve = |mut command: ScriptDrawCommand| {
        let mut style = None;
        let mut image = None;
        match &mut command.shape {
            DrawShape::Cell(_, Some(tile)) => {
                style = Some(tile_styles.get_style(*tile, Connections::default)?)
            }
            DrawShape::Image(_, path) => image = Some(tile_styles.get_image(path)?),
            DrawShape::Text(_, text, _) => *text = language.translate_phrase(text),
            _ => {}
        }
        Some(ScriptShape {
            command,
            style,
            image,
        })
    };
    commands.into_iter().filter_map(resolve).collect()
}
