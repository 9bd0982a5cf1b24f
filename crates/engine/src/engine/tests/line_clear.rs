//! Tests of line clears: removal, the clear delay, the collapse of the stack, and chains.

use super::{Setup, TestGame};
use crate::BuiltinAction::HardDrop;
use crate::{Collapse, Event, Settings};

/// An O piece completes the bottom row, and leaves the row above it incomplete.
const SINGLE: &[&str] = &["#.........", "####..####"];

/// Starts a game on `stack`, and hard-drops an O piece into columns 5 and 6 in tick 2.
fn drop_o_piece(stack: &'static [&'static str], configure: impl FnOnce(&mut Settings)) -> TestGame {
    let mut game = Setup::new(configure).with_stack(stack).start();
    game.advance_to(2);
    game.tap(HardDrop);
    game
}

/// Returns the tick of each clear, with its row mask and its position in the chain.
fn list_clears(game: &TestGame) -> Vec<(u64, (u64, u32))> {
    game.filter_events(|event| match event {
        Event::Clear(clear) => Some((clear.rows, clear.chain)),
        _ => None,
    })
}

#[test]
fn full_row_is_removed_and_the_rows_above_fall() {
    let game = drop_o_piece(SINGLE, |_| ());
    assert_eq!(list_clears(&game), [(2, (0b1, 1))]);
    assert_eq!(game.list_stack_rows(), ["#...OO...."]);
    assert_eq!(game.engine.lines(), 1);
}

#[test]
fn row_with_one_empty_cell_is_kept() {
    let game = drop_o_piece(&["####..###."], |_| ());
    assert_eq!(game.list_stack_rows(), ["....OO....", "####OO###."]);
    assert_eq!(game.engine.lines(), 0);
}

#[test]
fn non_adjacent_rows_are_removed_in_one_clear() {
    let setup = Setup::new(|_| ()).with_pieces("IO").with_stack(&[
        "#####.####",
        "##........",
        "#####.####",
    ]);
    let mut game = Setup {
        entry_rotation: 1,
        ..setup
    }
    .start();
    game.tap(HardDrop);
    assert_eq!(list_clears(&game), [(0, (0b101, 1))]);
    assert_eq!(game.list_stack_rows(), [".....I....", "##...I...."]);
    assert_eq!(game.engine.lines(), 2);
}

#[test]
fn clear_emits_its_events_between_lock_and_spawn() {
    let game = drop_o_piece(SINGLE, |_| ());
    let names = game
        .events
        .iter()
        .map(|(_, event)| Event::NAMES[event.index()]);
    let names_from_lock = Vec::from_iter(names.skip_while(|name| *name != "lock"));
    assert_eq!(
        names_from_lock,
        ["lock", "remove", "clear", "settle", "spawn"]
    );
}

#[test]
fn removed_row_stays_empty_until_the_clear_delay_ends() {
    let mut game = drop_o_piece(SINGLE, |settings| settings.clear_delay = 10);
    game.advance_to(11);
    assert_eq!(game.list_stack_rows(), ["#...OO....", ".........."]);
    game.advance_to(12);
    assert_eq!(game.list_stack_rows(), ["#...OO...."]);
}

#[test]
fn entry_delay_starts_after_the_clear_delay() {
    let mut game = drop_o_piece(SINGLE, |settings| {
        settings.clear_delay = 10;
        settings.entry_delay = 6;
    });
    game.advance_to(30);
    assert_eq!(game.list_event_ticks("spawn"), [0, 18]);
}

#[test]
fn clear_delay_is_skipped_if_nothing_clears() {
    let game = drop_o_piece(&[], |settings| settings.clear_delay = 10);
    assert_eq!(game.list_event_ticks("spawn"), [0, 2]);
}

#[test]
fn stack_falls_one_row_per_collapse_delay() {
    let stack = &["#.........", "####..####", "####..####"];
    let mut game = drop_o_piece(stack, |settings| settings.collapse_delay = 3);
    for (tick, expected_row) in [(4, 3), (5, 2), (7, 2), (8, 1)] {
        game.advance_to(tick);
        assert_eq!(
            game.engine.field().get(1, expected_row),
            Some('#'),
            "tick {tick}"
        );
    }
    assert_eq!(game.list_event_ticks("clear"), [8]);
}

/// An O piece completes row 2. The tile above that row completes row 1 if it falls into the hole.
const CHAIN: &[&str] = &["#.........", "####..####", ".#########"];

#[test]
fn row_collapse_leaves_a_tile_above_a_hole() {
    let game = drop_o_piece(CHAIN, |settings| settings.collapse = Collapse::Rows);
    assert_eq!(game.list_stack_rows(), ["#...OO....", ".#########"]);
}

#[test]
fn cell_collapse_fills_a_hole_and_chains_a_second_clear() {
    let mut game = drop_o_piece(CHAIN, |settings| {
        settings.collapse = Collapse::Cells;
        settings.clear_delay = 10;
    });
    game.advance_to(30);
    assert_eq!(list_clears(&game), [(12, (0b10, 1)), (22, (0b1, 2))]);
    assert_eq!(game.list_stack_rows(), ["....OO...."]);
}
