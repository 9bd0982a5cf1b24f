//! The window's icon for X11 and Windows. Wayland uses `desktop/luamino.svg` instead.

use winit::window::Icon;

const SIDE: u32 = 64;
const BACKGROUND: [u8; 4] = [0x1b, 0x1f, 0x36, 0xff];
const TILE_SIDE: u32 = 16;
/// Each tile's top left corner and colour, as in the SVG.
const TILES: [(u32, u32, [u8; 4]); 4] = [
    (24, 15, [0xff, 0xd1, 0x66, 0xff]),
    (6, 33, [0x5c, 0xc8, 0xff, 0xff]),
    (24, 33, [0xb5, 0x8c, 0xff, 0xff]),
    (42, 33, [0xff, 0x7e, 0x9d, 0xff]),
];

pub(super) fn create_icon() -> Option<Icon> {
    let color_at = |index: u32| {
        let covers = |start: u32, position: u32| (start..start + TILE_SIDE).contains(&position);
        let tile = TILES
            .iter()
            .find(|(x, y, _)| covers(*x, index % SIDE) && covers(*y, index / SIDE));
        tile.map_or(BACKGROUND, |(_, _, color)| *color)
    };
    Icon::from_rgba((0..SIDE * SIDE).flat_map(color_at).collect(), SIDE, SIDE).ok()
}
