//! Resolves the styles of a game's tiles and its images for one frame.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use luamino_engine::{Connections, Engine, GREY_TILE};
use luamino_script::{AssetError, Sources};

use super::appearance::Appearance;
use crate::raster::{Image, Skin, TileStyle};

type ImageLookup = Result<Option<Arc<Image>>, AssetError>;

pub(super) struct TileStyles<'a> {
    engine: &'a Engine,
    sources: Option<&'a dyn Sources>,
    shows_patterns: bool,
    skin: Skin,
    /// The images by path, so that each file is looked up only once per frame.
    images: RefCell<BTreeMap<String, ImageLookup>>,
}

impl<'a> TileStyles<'a> {
    pub(super) fn new(
        engine: &'a Engine,
        sources: Option<&'a dyn Sources>,
        appearance: Appearance,
    ) -> Self {
        Self {
            engine,
            sources,
            shows_patterns: appearance.shows_patterns,
            skin: appearance.skin,
            images: RefCell::default(),
        }
    }

    /// Returns the image at `path`, or `None` if it is unavailable or invalid.
    pub(super) fn get_image(&self, path: &str) -> Option<Arc<Image>> {
        let mut images = self.images.borrow_mut();
        if !images.contains_key(path) {
            images.insert(path.into(), find_image(self.sources?, path));
        }
        images[path].clone().ok()?
    }

    /// Returns the error messages of the requested images that could not be loaded.
    pub(super) fn into_errors(self) -> impl Iterator<Item = String> + use<> {
        let images = self.images.into_inner();
        images
            .into_values()
            .filter_map(Result::err)
            .map(|error| error.to_string())
    }

    /// Returns the style of `tile`, or `None` if it is invisible. `get_connections` is called only for a joined tile.
    pub(super) fn get_style(
        &self,
        tile: char,
        get_connections: impl FnOnce() -> Connections,
    ) -> Option<TileStyle> {
        let tiles = &self.engine.rules().tiles;
        let definition = tiles.get(&tile).unwrap_or_else(|| &tiles[&GREY_TILE]);
        // Tiles that match each other share a pattern, as they do a colour.
        let match_group = definition.matches.unwrap_or(tile);
        let get_pattern_index = || {
            tiles
                .range(..match_group)
                .filter(|(other, _)| **other != GREY_TILE)
                .count() as u16
        };
        let image = definition
            .image
            .as_deref()
            .and_then(|path| self.get_image(path));
        definition.is_visible.then(|| TileStyle {
            color: self.engine.tile_color(tile),
            mark: definition.mark.filter(|_| image.is_none()),
            pattern: (self.shows_patterns && match_group != GREY_TILE).then(get_pattern_index),
            connections: if definition.is_joined {
                get_connections()
            } else {
                Connections::default()
            },
            image,
            skin: self.skin,
        })
    }
}

fn find_image(sources: &dyn Sources, path: &str) -> ImageLookup {
    let asset = sources.load_asset(path)?;
    asset
        .map(|asset| asset.get_or_decode(Image::decode))
        .transpose()
}
