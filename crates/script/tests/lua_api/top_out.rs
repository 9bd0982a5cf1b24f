//! Tests of `game:top_out`, and of the built-in losses that use it.

use luamino_engine::Outcome;
use luamino_script::{Data, StartOptions};
use luamino_testkit::{list_builtin_names, play_moves, start_game, variant_sources};

use crate::support::{create_game, read_log};

#[test]
fn top_out_is_cancelled_when_handler_shrinks_stack() {
    let cases = [
        ("", Some(Outcome::Lost)),
        ("game.field:set(6, 1, 'R')", Some(Outcome::Lost)),
        ("game:top_out('again')", Some(Outcome::Lost)),
        ("game.field:set(1, 1, nil)", None),
        ("game.field:load('RRRRR.')", None),
        ("game:restart()", None),
    ];
    for (handler_code, outcome) in cases {
        let edits = format!(
            "on_go(function(game) game:top_out('too high') end) rules.state.log = {{ 'top_out {{cause=too high}}' }}
            rules:on('top_out', function(game) game.state.log = nil end) log_events('top_out')
            rules:on('top_out', function(game) {handler_code} end)"
        );
        let game = create_game(&edits, "L", "R..... R.....", "go");
        assert_eq!(game.engine().outcome(), outcome, "{handler_code}");
        assert_eq!(read_log(&game), ["top_out {cause=too high}"]);
    }
}

#[test]
fn top_out_handler_can_prevent_loss_in_every_builtin_ruleset() {
    let handler_code =
        "rules:on('top_out', function(game) game.field:clear() game.state.cause = 'any' end)
        rules.actions.hard_drop = {} rules.state.target = false";
    for name in list_builtin_names() {
        let mut game = start_game(
            variant_sources(&name, handler_code),
            &StartOptions::default(),
        );
        play_moves(&mut game, &"hard_drop wait:45 choose:1 ".repeat(80));
        assert_ne!(game.engine().outcome(), Some(Outcome::Lost), "{name}");
    }
    let mut game = start_game(
        variant_sources("modern", handler_code),
        &StartOptions::default(),
    );
    play_moves(&mut game, "hard_drop*40");
    assert_eq!(game.engine().placed_count(), 40);
    assert_ne!(game.copy_state().unwrap().get("cause"), &Data::Nil);
}
