//! The modules that a mod's own file overrides in editions 1 and 2.
//!
//! A replay of those editions can hold both a mod's file and the built-in script of the same name, and does not record which
//! one each `require` returned. Only this table decides that, so it never changes.

/// Each built-in module, with the names that a mod's file can override when that module requires them.
const OVERRIDABLE_NAMES: &[(&str, &str)] = &[
    (
        "blast",
        "parts.bag parts.blasts parts.goal parts.keys parts.levels parts.lock_out parts.score_chains parts.speed parts.srs",
    ),
    (
        "chains",
        "parts.colors parts.fall_apart parts.goal parts.keys parts.levels parts.match_groups parts.score_chains parts.speed",
    ),
    ("default", "parts.bomb parts.change"),
    ("dig", "modern parts.garbage parts.goal"),
    ("invisible", "modern"),
    (
        "jewels",
        "parts.colors parts.cycle parts.fall_apart parts.goal parts.keys parts.levels parts.match_lines parts.score_chains parts.speed",
    ),
    (
        "master",
        "parts.ars parts.entry_turn parts.goal parts.grades parts.history parts.keys parts.level_stops parts.score_master parts.speed",
    ),
    (
        "modern",
        "parts.bag parts.goal parts.keys parts.levels parts.lock_out parts.score_modern parts.speed parts.spins parts.srs",
    ),
    ("parts.ars", "parts.support.piece_set"),
    ("parts.bag", "parts.support.dealer"),
    ("parts.blasts", "parts.support.dealer"),
    ("parts.colors", "parts.support.dealer"),
    ("parts.history", "parts.support.dealer"),
    ("parts.match_groups", "parts.support.matches"),
    ("parts.match_lines", "parts.support.matches"),
    ("parts.nrs", "parts.support.piece_set"),
    ("parts.pentominoes", "parts.support.piece_set"),
    ("parts.reroll", "parts.support.dealer"),
    ("parts.srs", "parts.support.piece_set"),
    ("parts.weighted", "parts.support.dealer"),
    (
        "pentomino",
        "parts.bag parts.goal parts.keys parts.levels parts.pentominoes parts.score_modern parts.speed",
    ),
    (
        "puzzles",
        "parts.keys parts.puzzles parts.spins parts.srs puzzles.fields",
    ),
    (
        "retro",
        "parts.goal parts.keys parts.levels parts.nrs parts.reroll parts.score_retro parts.speed",
    ),
    (
        "rogue",
        "default parts.garbage parts.goal parts.perks parts.weighted rogue.perks",
    ),
    ("sprint", "modern"),
];

/// Returns whether a mod's file has precedence when the built-in module `requirer` requires `name`.
pub(super) fn is_overridable(requirer: &str, name: &str) -> bool {
    let entry = OVERRIDABLE_NAMES
        .iter()
        .find(|(module, _)| *module == requirer);
    entry.is_some_and(|(_, names)| names.split(' ').any(|listed| listed == name))
}
