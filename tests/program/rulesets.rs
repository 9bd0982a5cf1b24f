//! Tests of the built-in rulesets and parts that cannot be written as Lua tests in `scripts/tests/`.

use std::collections::BTreeSet;
use std::fs::{read_dir, read_to_string};

use luamino_script::{Game, StartOptions};
use luamino_testkit::{
    builtin_sources, list_builtin_names, play_moves, start_game, variant_sources,
};

use crate::support::{Sandbox, get_repository_root};

#[test]
fn all_builtin_rulesets_pass_strict_check() {
    let names = list_builtin_names();
    let arguments: Vec<&str> = ["check", "--strict"]
        .into_iter()
        .chain(names.iter().map(|name| &**name))
        .collect();
    let output = Sandbox::new().run(&arguments).assert_success();
    assert_eq!(
        output
            .stdout
            .lines()
            .filter(|line| line.ends_with(": ok"))
            .count(),
        names.len()
    );
}

#[test]
fn each_randomizer_uses_new_pieces_after_reload() {
    let edits = "rules.pieces = { O = rules.pieces.O, Dot = { shape = '#' } }
        rules.state.weights = {}
        rules:on('lock', function(game) game.field:clear() end)";
    for base in ["modern", "retro", "master", "rogue"] {
        let before = start_game(builtin_sources(base), &StartOptions::from_seed(1))
            .create_snapshot()
            .unwrap();
        let mut game = Game::load(variant_sources(base, edits)).unwrap();
        assert!(game.restore(&before).unwrap());
        let mut spawned_names = BTreeSet::new();
        for _ in 0..30 {
            play_moves(&mut game, "soft_drop*22 wait:31");
            let engine = game.engine();
            spawned_names.extend(
                engine
                    .piece()
                    .map(|piece| piece.kind(engine.rules()).name.clone()),
            );
        }
        assert_eq!(Vec::from_iter(spawned_names), ["Dot", "O"], "{base}");
    }
}

#[test]
fn docs_describe_every_ruleset_and_part() {
    let read_page =
        |name: &str| read_to_string(get_repository_root().join("docs").join(name)).unwrap();
    let (rulesets, parts) = (read_page("rulesets.md"), read_page("parts.md"));
    for name in list_builtin_names() {
        assert!(rulesets.contains(&format!("## {name}")), "{name}");
        assert!(rulesets.contains(&format!("(images/{name}.png)")), "{name}");
    }
    for entry in read_dir(get_repository_root().join("scripts/parts")).unwrap() {
        if let Some(name) = entry
            .unwrap()
            .file_name()
            .to_str()
            .unwrap()
            .strip_suffix(".lua")
        {
            assert!(parts.contains(&format!("| `{name}` |")), "{name}");
        }
    }
}
