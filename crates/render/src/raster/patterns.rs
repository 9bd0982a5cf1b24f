//! A different pattern for each kind of tile, for players who cannot distinguish the colours.

use tiny_skia::{Path, PathBuilder};

/// Polylines through the points of a 3×3 grid, numbered as on a telephone keypad. A single point is a dot.
const PATTERNS: [&str; 24] = [
    "5", "46", "19 37", "13971", "2972", "28", "28 46", "26842", "73", "13 79", "17 39", "19",
    "1381", "1 3 7 9", "179", "183", "1379", "13 28", "17 39 46", "167", "1397", "4 6", "349",
    "2 8",
];

/// Returns the path of pattern `index`, in a square from -1 to 1. It is meant to be stroked with round caps.
pub(super) fn build_pattern_path(index: u16) -> Option<Path> {
    let description = match PATTERNS.get(usize::from(index)) {
        Some(description) => (*description).to_string(),
        // Further patterns are dots: the centre, and around it `index` in binary.
        None => {
            let ring = "12369874"
                .chars()
                .enumerate()
                .filter(|(bit, _)| index >> bit & 1 == 1);
            ring.fold("5".to_string(), |description, (_, dot)| {
                format!("{description} {dot}")
            })
        }
    };
    let mut path = PathBuilder::new();
    for line in description.split(' ') {
        let mut points = line.bytes().map(|key| key - b'1');
        let to_coordinates = |point: u8| (f32::from(point % 3) - 1.0, f32::from(point / 3) - 1.0);
        let (x, y) = to_coordinates(points.next()?);
        path.move_to(x, y);
        path.line_to(x + 0.001, y);
        for (x, y) in points.map(to_coordinates) {
            path.line_to(x, y);
        }
    }
    path.finish()
}
