//! The colours of the user interface. Tile colours come from the ruleset.

use luamino_script::MAX_SEATS;

use crate::raster::Rgba;

/// The background is a vertical gradient from this colour to `BACKGROUND_BOTTOM`.
pub(super) const BACKGROUND_TOP: Rgba = Rgba::from_hex(0x181c30);
pub(super) const BACKGROUND_BOTTOM: Rgba = Rgba::from_hex(0x0e101c);
pub(super) const PLAYFIELD: Rgba = Rgba::from_hex(0x080a12);
pub(super) const GRID: Rgba = Rgba::from_hex(0x141828);
pub(super) const BORDER: Rgba = Rgba::from_hex(0x394166);
pub(super) const CARD: Rgba = Rgba::from_hex(0x1e2339);
pub(super) const RAISED: Rgba = Rgba::from_hex(0x2f3657);
/// Dims the game behind a dialog.
pub(super) const SCRIM: Rgba = Rgba {
    alpha: 150,
    ..PLAYFIELD
};

pub(super) const TEXT: Rgba = Rgba::from_hex(0xf2f4fc);
pub(super) const MUTED: Rgba = Rgba::from_hex(0xa9b1d0);
pub(super) const ACCENT: Rgba = Rgba::from_hex(0x6fd3ff);
pub(super) const GOLD: Rgba = Rgba::from_hex(0xffd166);
pub(super) const ERROR: Rgba = Rgba::from_hex(0xff9494);

/// The colour of the walls when the stack is near the top.
pub(super) const DANGER: Rgba = Rgba::from_hex(0xff3b4e);
pub(super) const CONFETTI: [Rgba; 5] = [
    GOLD,
    ACCENT,
    Rgba::from_hex(0xff7ab8),
    Rgba::from_hex(0x7be495),
    TEXT,
];

/// The colour of each seat's nameplate stripe and attack animations.
pub(super) const SEATS: [Rgba; MAX_SEATS] = [
    ACCENT,
    Rgba::from_hex(0xff7ab8),
    Rgba::from_hex(0x7be495),
    Rgba::from_hex(0xffa94d),
    Rgba::from_hex(0xb197fc),
    Rgba::from_hex(0xf4f07a),
    Rgba::from_hex(0x4de0cf),
    Rgba::from_hex(0xff8a7a),
];

/// Returns the colour of the panels: a shade of `background` if one is dark enough, and otherwise `CARD`.
pub(super) fn select_panel_color(background: Rgba) -> Rgba {
    let shades = [
        background.lerp(MUTED, 0.09),
        background.lerp(PLAYFIELD, 0.5),
    ];
    let is_dark = |panel_color: &Rgba| panel_color.luminance() < 0.04;
    shades.into_iter().find(is_dark).unwrap_or(CARD)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_text_colors_meet_wcag_contrast_ratio() {
        let backgrounds = (0..1 << 24).step_by(4099).map(Rgba::from_hex);
        let panel_colors = backgrounds.map(select_panel_color).chain([
            BACKGROUND_TOP,
            BACKGROUND_BOTTOM,
            PLAYFIELD,
            CARD,
            RAISED,
        ]);
        for panel_color in panel_colors {
            for text_color in [TEXT, MUTED, ACCENT, GOLD, ERROR] {
                let contrast = (text_color.luminance() + 0.05) / (panel_color.luminance() + 0.05);
                assert!(
                    contrast >= 4.5,
                    "{text_color:?} on {panel_color:?} has {contrast}"
                );
            }
        }
    }
}
