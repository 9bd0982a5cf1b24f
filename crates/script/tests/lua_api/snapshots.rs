//! Tests that a snapshot captures the complete state of a game.

use std::sync::Arc;

use luamino_script::{Data, Game, LoadOptions, check_ruleset};

use crate::support::{create_game, create_sources, play_moves};

/// Loads a new game with `edits`, and restores a snapshot of `source_game` into it.
fn restore_into_new_game(source_game: &Game, edits: &str) -> Game {
    let mut game = Game::load(create_sources(edits)).unwrap();
    assert!(
        game.restore(&source_game.create_snapshot().unwrap())
            .unwrap()
    );
    game
}

#[test]
fn snapshot_preserves_arguments_of_pending_restart() {
    let edits = "on_go(function(game) game:choose('?', { 'on' }) game:restart({ stage = 2 }) end)";
    let paused_game = create_game(edits, "L", "", "go");
    for extra_edits in ["", "rules.previews = 2"] {
        let mut game = restore_into_new_game(&paused_game, &format!("{edits} {extra_edits}"));
        play_moves(&mut game, "choose:1");
        assert_eq!(game.copy_state().unwrap().get("stage"), &Data::Integer(2));
    }
}

#[test]
fn snapshot_preserves_pending_initial_position() {
    let edits = "rules:on('start', function(game) game:choose('?', { 'on' }) end)";
    let paused_game = create_game(edits, "P", "RG....", "");
    // Adding a piece changes the indices of the others.
    for extra_edits in ["", "rules.pieces.A = { shape = '#' }"] {
        let mut game = restore_into_new_game(&paused_game, &format!("{edits} {extra_edits}"));
        play_moves(&mut game, "choose:1");
        let engine = game.engine();
        assert_eq!(engine.field().to_picture_rows(), ["RG...."]);
        assert_eq!(
            engine
                .piece()
                .unwrap()
                .queued_piece
                .to_notation(game.rules()),
            "P"
        );
    }
    let mut wider = Game::load(create_sources(&format!("{edits} rules.field.width = 7"))).unwrap();
    assert!(
        !wider
            .restore(&paused_game.create_snapshot().unwrap())
            .unwrap()
    );
}

const LARGE_STATE_EDITS: &str =
    "rules.state.big = {} for i = 1, 1000 do rules.state.big[i] = i end";

#[test]
fn snapshots_share_unchanged_tables() {
    let mut game = create_game(
        &format!("{LARGE_STATE_EDITS} on_go(function(game) game.state.n = 1 end)"),
        "L",
        "",
        "",
    );
    let first = game.create_snapshot().unwrap();
    play_moves(&mut game, "go");
    let second = game.create_snapshot().unwrap();
    let (Data::Table(old), Data::Table(new)) =
        (first.state().get("big"), second.state().get("big"))
    else {
        panic!("game.state.big is not a table");
    };
    assert!(Arc::ptr_eq(old, new));
    assert_eq!(second.value_count(), first.value_count() + 1);
}

#[test]
fn structural_sharing_preserves_table_identity() {
    let edits = format!(
        "{LARGE_STATE_EDITS} rules.state.a = {{}} rules.state.b = rules.state.a
        on_go(function(game) local s = game.state s.b = s.a == s.b and {{}} or s.a end)
        rules:on('move', function(game) game.score = game.state.a == game.state.b and 1 or 2 end)"
    );
    let mut game = create_game(&edits, "L", "", "");
    game.create_snapshot().unwrap();
    for (side, expected) in [("left", 2), ("right", 1), ("left", 2)] {
        play_moves(&mut game, "go");
        game.restore(&game.create_snapshot().unwrap()).unwrap();
        play_moves(&mut game, side);
        assert_eq!(game.engine().score, expected);
    }
}

#[test]
fn check_warns_about_sparse_table_only_when_length_is_used() {
    let edits = "rules.state.hits, rules.state.list = {}, {}
        rules:on('lock', function(game) game.state.hits[2], game.state.hits[5] = 1, 1 end)
        rules:on('lock', function(game) table.insert(game.state.list, #game.state.list) end)";
    let report = check_ruleset(
        create_sources(edits),
        &LoadOptions::default(),
        luamino_script::CheckOptions::default(),
    );
    assert_eq!((report.errors, report.warnings), (vec![], vec![]));
    for usage in [
        "game.score = #game.state.hits",
        "table.unpack(game.state.hits)",
    ] {
        let sources = create_sources(&format!(
            "{edits}\nrules:on('settle', function(game) {usage} end)"
        ));
        let warnings = check_ruleset(
            sources.clone(),
            &LoadOptions::default(),
            luamino_script::CheckOptions::default(),
        )
        .warnings;
        assert_eq!(
            Vec::from_iter(warnings.iter().map(|warning| warning.format_location())),
            ["main.lua:5"]
        );
        assert!(
            warnings[0]
                .message()
                .starts_with("game.state.hits has gaps")
        );
        assert_eq!(
            check_ruleset(
                sources,
                &LoadOptions::default(),
                luamino_script::CheckOptions::default()
            )
            .errors,
            []
        );
    }
}
