//! Tests of spawning: position, entry delay (ARE), initial rotation (IRS), hold and top-out.

use super::{Setup, TestGame, list_o_cells};
use crate::BuiltinAction::{HardDrop, Hold, Left};
use crate::{Event, Outcome, SpawnCause, TopOutCause};

const SPAWNED_I_CELLS: [(i32, i32); 4] = [(4, 19), (5, 19), (6, 19), (7, 19)];
const SPAWNED_T_CELLS: [(i32, i32); 4] = [(5, 20), (4, 19), (5, 19), (6, 19)];

fn create_setup(pieces: &'static str) -> Setup {
    Setup::new(|_| ()).with_pieces(pieces)
}

/// Returns the name and the spawn cause of each piece so far.
fn list_spawns(game: &TestGame) -> Vec<(char, SpawnCause)> {
    let spawns = game.filter_events(|event| match event {
        Event::Spawn { piece, cause } => Some((piece.kind(game.engine.rules()).tile, *cause)),
        _ => None,
    });
    spawns.into_iter().map(|(_, spawn)| spawn).collect()
}

fn list_top_outs(game: &TestGame) -> Vec<(u64, TopOutCause)> {
    game.filter_events(|event| match event {
        Event::TopOut { cause } => Some(cause.clone()),
        _ => None,
    })
}

#[test]
fn piece_spawns_at_the_top_centre_rounded_to_the_left() {
    for (name, expected) in [
        ("I", SPAWNED_I_CELLS),
        ("O", list_o_cells(5, 19)),
        ("T", SPAWNED_T_CELLS),
    ] {
        assert_eq!(
            create_setup(name).start().list_piece_cells(),
            expected,
            "{name}"
        );
    }
}

#[test]
fn next_piece_spawns_in_the_tick_of_the_lock_without_entry_delay() {
    let mut game = create_setup("OI").start();
    game.advance_to(3);
    game.tap(HardDrop);
    assert_eq!(game.list_event_ticks("spawn"), [0, 3]);
    assert_eq!(game.list_piece_cells(), SPAWNED_I_CELLS);
}

#[test]
fn entry_delay_postpones_every_spawn_but_the_first() {
    let mut game = Setup::new(|settings| settings.entry_delay = 6).start();
    game.advance_to(3);
    game.tap(HardDrop);
    game.advance_to(20);
    assert_eq!(game.list_event_ticks("spawn"), [0, 9]);
}

#[test]
fn tap_during_entry_delay_is_not_buffered() {
    let mut game = Setup::new(|settings| settings.entry_delay = 6).start();
    game.tap(HardDrop);
    game.tap(Left);
    game.advance_to(6);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 19));
}

#[test]
fn piece_spawns_in_the_requested_rotation() {
    let game = Setup {
        entry_rotation: 1,
        ..create_setup("I")
    }
    .start();
    assert_eq!(
        game.list_piece_cells(),
        [(6, 20), (6, 19), (6, 18), (6, 17)]
    );
}

#[test]
fn blocked_entry_rotation_falls_back_to_state_0() {
    let setup = create_setup("I").with_stack(&[".....#...."; 17]);
    let game = Setup {
        entry_rotation: 1,
        ..setup
    }
    .start();
    assert_eq!(game.list_piece_cells(), SPAWNED_I_CELLS);
}

#[test]
fn hold_spawns_the_next_piece_and_is_refused_until_a_lock() {
    let mut game = create_setup("TIO").start();
    game.tap(Hold);
    game.tap(Hold);
    assert_eq!(
        list_spawns(&game),
        [('T', SpawnCause::Queue), ('I', SpawnCause::Hold)]
    );
}

#[test]
fn held_piece_returns_at_its_spawn_position() {
    let mut game = create_setup("TIO").start();
    for action in [Left, Hold, HardDrop, Hold] {
        game.tap(action);
    }
    assert_eq!(game.list_piece_cells(), SPAWNED_T_CELLS);
}

#[test]
fn blocked_spawn_tops_out() {
    let mut game = create_setup("OO").with_stack(&["....#....."; 18]).start();
    game.advance_to(2);
    game.tap(HardDrop);
    assert_eq!(list_top_outs(&game), [(2, TopOutCause::Blocked)]);
    assert_eq!(game.engine.outcome(), Some(Outcome::Lost));
}

#[test]
fn exhausted_queue_tops_out() {
    let mut game = create_setup("O").start();
    game.advance_to(2);
    game.tap(HardDrop);
    assert_eq!(list_top_outs(&game), [(2, TopOutCause::Empty)]);
    assert_eq!(game.engine.outcome(), Some(Outcome::Lost));
}
