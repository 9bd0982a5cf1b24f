//! A game's visual and audio theme. It never affects gameplay.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Color;

/// The theme that a ruleset declares. Paths are resolved as by `require`, for example `sounds/thud.wav`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Theme {
    pub background: Option<Background>,
    pub accent: Option<Color>,
    /// The file for each sound name, or `None` to mute that sound.
    pub sounds: BTreeMap<String, Option<String>>,
    pub music: Option<String>,
}

impl Theme {
    pub(crate) fn asset_paths(&self) -> impl Iterator<Item = &str> {
        let background = match &self.background {
            Some(Background::Image(path)) => Some(path),
            _ => None,
        };
        let sounds = self.sounds.values().flatten().chain(&self.music);
        sounds.chain(background).map(String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Background {
    Color(Color),
    Image(String),
}

/// The changes that handlers have made to the theme during play.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThemeOverrides {
    pub palette: BTreeMap<char, Color>,
    pub music: Music,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Music {
    #[default]
    RulesetDefault,
    Silence,
    File(Arc<str>),
}
