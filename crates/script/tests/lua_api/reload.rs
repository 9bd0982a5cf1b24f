//! Tests of hot reload: a game in progress that continues under edited rules.

use luamino_script::Game;

use crate::support::{
    create_game, create_sources, format_board, format_upcoming_pieces, get_piece_corner,
    play_moves, read_log,
};

fn reload_game(old_game: &Game, edits: &str) -> Option<Game> {
    let mut new_game = Game::load(create_sources(edits)).unwrap();
    new_game
        .restore(&old_game.create_snapshot().unwrap())
        .unwrap()
        .then_some(new_game)
}

#[test]
fn reload_preserves_game_without_rerunning_start() {
    let edits = "rules.previews = 2\nlog_events('start')\nrules:on('lock', function(game) game.score = game.score + 1 end)";
    let old_game = create_game(edits, "L D I P", "", "hard_drop left soft_drop");
    let mut new_game = reload_game(&old_game, &edits.replace("+ 1", "+ 10")).unwrap();
    assert_eq!(
        new_game.create_snapshot().unwrap(),
        old_game.create_snapshot().unwrap()
    );
    play_moves(&mut new_game, "hard_drop");
    assert_eq!(
        (new_game.engine().score, read_log(&new_game).len()),
        (11, 1)
    );
}

#[test]
fn reload_applies_only_edited_or_added_initial_values() {
    let edits = "rules.state.a, rules.state.b = 1, 1\non_go(function(game) game.state.a, game.state.b, game.das, game.arr = 5, 5, 5, 5 end)";
    let new_game = reload_game(
        &create_game(edits, "D", "", "go"),
        "rules.state = { a = 1, b = 2, c = 3 }\nrules.arr = 0",
    )
    .unwrap();
    assert_eq!(
        serde_json::to_string(&new_game.copy_state().unwrap()).unwrap(),
        r#"{"a":5,"b":2,"c":3}"#
    );
    assert_eq!(
        (
            new_game.engine().settings().das,
            new_game.engine().settings().arr
        ),
        (5.0, 0.0)
    );
}

#[test]
fn reload_removes_deleted_piece_and_makes_its_tiles_grey() {
    let old_game = create_game("rules.previews = 2", "L L L D L I P", "", "hold hard_drop");
    let new_game = reload_game(&old_game, "rules.previews = 2\nrules.pieces.L = nil").unwrap();
    assert_eq!(
        (format_board(&new_game), format_upcoming_pieces(&new_game)),
        ("..#... ..##..".into(), "D I P".into())
    );
    assert_eq!(new_game.engine().held, None);
}

#[test]
fn reload_remaps_tiles_to_new_piece_character() {
    let edits = "rules.pieces.Xi = { shape = '#' }\n";
    let new_game = reload_game(
        &create_game(edits, "Xi", "", "hard_drop"),
        &format!("{edits}rules.pieces.X = {{ shape = '#' }}"),
    );
    assert_eq!(format_board(&new_game.unwrap()), "..i...");
}

#[test]
fn reload_respawns_reshaped_piece_that_no_longer_fits() {
    let new_game = reload_game(
        &create_game("", "D", "", "right*3 soft_drop"),
        "rules.pieces.D.shape = '##'",
    )
    .unwrap();
    assert_eq!(get_piece_corner(&new_game), Some((3, 8)));
}

#[test]
fn reload_keeps_stack_only_if_it_fits_resized_field() {
    let old_game = create_game("", "D", "....#.", "");
    assert_eq!(
        format_board(&reload_game(&old_game, "rules.field.width = 8").unwrap()),
        "....#..."
    );
    assert!(reload_game(&old_game, "rules.field.width = 4").is_none());
}

#[test]
fn reload_remaps_held_action_by_name() {
    let mut new_game = reload_game(
        &create_game("", "D", "", "+right"),
        "rules.actions.left = nil",
    )
    .unwrap();
    play_moves(&mut new_game, "wait:20");
    assert_eq!(get_piece_corner(&new_game), Some((6, 8)));
}
