//! The player's display settings.

use crate::i18n::Language;
use crate::raster::Skin;

impl Skin {
    pub fn label(self, language: Language) -> &'static str {
        language.get_text(match self {
            Self::Soft => "skin_soft",
            Self::Flat => "skin_flat",
            Self::Gem => "skin_gem",
            Self::Neon => "skin_neon",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    pub language: Language,
    pub shows_ghost: bool,
    pub shows_patterns: bool,
    /// Whether flashes and screen shake are disabled.
    pub reduced_motion: bool,
    pub skin: Skin,
    /// The strength of visual effects, from 0 to 100.
    pub effect_percent: u8,
    pub shows_keys: bool,
}

impl Appearance {
    /// Returns the strength of visual effects, from 0 to 1.
    pub(super) fn effect_strength(self) -> f32 {
        f32::from(self.effect_percent.min(100)) / 100.0
    }
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            language: Language::ENGLISH,
            shows_ghost: true,
            shows_patterns: false,
            reduced_motion: false,
            skin: Skin::default(),
            effect_percent: 100,
            shows_keys: true,
        }
    }
}
