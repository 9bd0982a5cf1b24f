//! The compiled form of a ruleset's tables, which is immutable during play.

use std::collections::BTreeMap;

use crate::{
    Action, BuiltinAction, FieldError, GameOption, PanelEntry, PanelStyle, Picture, PieceError,
    PieceKind, QueuedPiece, RankingRule, Settings, Splits, Stat, Theme, Tile, UnknownNameError,
};

#[derive(Clone, Debug, PartialEq, Default)]
pub struct Rules {
    pub name: String,
    pub description: String,
    /// The category that the ruleset is listed under.
    pub kind: Option<String>,
    pub author: Option<String>,
    pub version: Option<String>,
    /// The minimum version of luamino that the ruleset requires (`rules.needs`).
    pub min_version: Option<String>,
    pub width: i32,
    /// The number of visible rows.
    pub height: i32,
    /// The number of hidden rows above the visible ones.
    pub buffer: i32,
    /// The piece kinds, sorted by name. The list is never empty.
    pub pieces: Vec<PieceKind>,
    /// Every tile, including those of the pieces and [`crate::GREY_TILE`].
    pub tiles: BTreeMap<char, Tile>,
    /// The actions: the built-in ones first, then the others sorted by name.
    pub actions: Vec<Action>,
    /// The settings that a game starts with.
    pub settings: Settings,
    pub panel: Vec<PanelEntry>,
    /// The additional rows of the results screen.
    pub results: Vec<PanelEntry>,
    pub splits: Option<Splits>,
    /// Whether the results show the number of finesse faults.
    pub tracks_finesse: bool,
    pub rank: RankingRule,
    /// The ruleset's options, in declaration order.
    pub options: Vec<GameOption>,
    pub theme: Theme,
    /// The length in seconds of the countdown before play starts or resumes. It consumes no ticks.
    pub countdown: f64,
    /// Whether there is a `press` or `release` handler. Without one, those events are not emitted.
    pub has_key_handlers: bool,
}

impl Rules {
    /// Returns the paths of the images and sounds that the rules refer to.
    pub fn asset_paths(&self) -> std::collections::BTreeSet<&str> {
        let images = self.tiles.values().filter_map(|tile| tile.image.as_deref());
        images.chain(self.theme.asset_paths()).collect()
    }

    /// Returns the panel or results entry that shows `stat`, if there is one.
    pub fn find_panel_entry(&self, stat: &Stat) -> Option<&PanelEntry> {
        let mut entries = self.panel.iter().chain(&self.results);
        entries.find(|entry| entry.stat == *stat)
    }

    /// Returns the statistics that could summarise a game, best first. The ranking statistic is meaningless for
    /// a game that cannot be ranked, so it is then omitted; the panel's statistics follow it.
    pub fn summary_stats(&self, is_won: bool) -> impl Iterator<Item = &Stat> {
        let ranking_stat = (is_won || !self.rank.won_only).then_some(&self.rank.by);
        let styles = [PanelStyle::Bar, PanelStyle::Number, PanelStyle::Time];
        let panel_stats = styles
            .into_iter()
            .flat_map(|style| self.panel.iter().filter(move |entry| entry.style == style));
        let panel_stats = panel_stats.map(|entry| &entry.stat);
        ranking_stat
            .into_iter()
            .chain(panel_stats)
            .chain([&Stat::Lines])
    }

    pub fn total_height(&self) -> i32 {
        self.height + self.buffer
    }

    pub fn find_action(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.name == name)
    }

    /// Returns the index of the given built-in action, or `None` if the ruleset disables it.
    pub fn find_builtin_action(&self, builtin_action: BuiltinAction) -> Option<usize> {
        self.actions
            .iter()
            .position(|action| action.builtin == Some(builtin_action))
    }

    /// Returns the index of the piece kind called `name`, or an error that suggests another name.
    pub fn find_piece(&self, name: &str) -> Result<usize, UnknownNameError> {
        let search_result = self
            .pieces
            .binary_search_by(|piece| piece.name.as_str().cmp(name));
        search_result.map_err(|_| UnknownNameError {
            category: "piece",
            name: name.into(),
            known_names: self.pieces.iter().map(|piece| piece.name.clone()).collect(),
        })
    }

    /// Creates the piece called `name`, painted with `tiles` if they are given.
    pub fn create_piece(&self, name: &str, tiles: Option<&str>) -> Result<QueuedPiece, PieceError> {
        let kind = self.find_piece(name).map_err(PieceError::UnknownPiece)?;
        let mut queued_piece = QueuedPiece::from_kind(kind);
        if let Some(tiles) = tiles {
            queued_piece.paint(self, 0, tiles)?;
        }
        Ok(queued_piece)
    }

    /// Returns the tile that `tile` counts as when groups are matched.
    pub fn get_matching_tile(&self, tile: char) -> char {
        self.tiles
            .get(&tile)
            .and_then(|definition| definition.matches)
            .unwrap_or(tile)
    }

    pub fn is_fixed(&self, tile: char) -> bool {
        self.tiles
            .get(&tile)
            .is_some_and(|definition| definition.is_fixed)
    }

    pub fn has_fixed_tiles(&self) -> bool {
        self.tiles.values().any(|tile| tile.is_fixed)
    }

    /// Returns `tile` if the ruleset defines it, or else an error.
    pub fn validate_tile(&self, tile: char) -> Result<char, UnknownNameError> {
        if self.tiles.contains_key(&tile) {
            return Ok(tile);
        }
        Err(UnknownNameError {
            category: "tile",
            name: tile.into(),
            known_names: self.tiles.keys().map(char::to_string).collect(),
        })
    }

    /// Returns an error if `picture` has the wrong width, too many rows, or an undefined tile.
    pub fn validate_picture(&self, picture: &Picture) -> Result<(), FieldError> {
        let (width, height) = (picture.width(), picture.height());
        if height > 0 && width != self.width {
            return Err(FieldError::WidthMismatch {
                picture_width: width,
                field_width: self.width,
            });
        }
        if height > self.total_height() {
            return Err(FieldError::TooManyRows {
                row_count: height,
                max_row_count: self.total_height(),
            });
        }
        picture
            .tiles()
            .try_for_each(|(_, _, tile)| self.validate_tile(tile).map(drop))
            .map_err(FieldError::UnknownTile)
    }
}
