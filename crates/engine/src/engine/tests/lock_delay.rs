//! Tests of when a piece locks: lock delay, move reset and step reset.

use super::{Setup, list_o_cells};
use crate::BuiltinAction::{Left, Right, RotateCw, SoftDrop};

/// Returns a setup in which a piece lands as it spawns (20G), and has a lock delay of 5 ticks.
fn create_20g_setup(lock_resets: u32) -> Setup {
    Setup::new(|settings| {
        settings.fall_delay = Some(0.0);
        settings.lock_delay = Some(5);
        settings.lock_resets = lock_resets;
    })
}

#[test]
fn piece_without_lock_delay_locks_when_gravity_is_blocked() {
    let mut game = Setup::new(|settings| settings.fall_delay = Some(2.0)).start();
    game.advance_to(36);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 1));
    game.advance_to(40);
    assert_eq!(game.list_event_ticks("lock"), [38]);
    assert_eq!(game.list_stack_rows(), ["....OO....", "....OO...."]);
}

#[test]
fn lock_delay_counts_from_the_tick_after_landing() {
    let mut game = Setup::new(|settings| {
        settings.fall_delay = Some(1.0);
        settings.lock_delay = Some(5);
    })
    .start();
    game.advance_to(18);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 1));
    game.advance_to(30);
    assert_eq!(game.list_event_ticks("lock"), [23]);
}

#[test]
fn each_piece_gets_a_full_lock_delay() {
    let mut game = create_20g_setup(0).start();
    game.advance_to(16);
    assert_eq!(game.list_event_ticks("lock"), [5, 10, 15]);
}

#[test]
fn shift_does_not_reset_lock_delay_without_move_reset() {
    let mut game = create_20g_setup(0).start();
    game.advance_to(3);
    game.tap(Left);
    game.advance_to(9);
    assert_eq!(game.list_event_ticks("lock"), [5]);
    assert_eq!(game.list_stack_rows(), ["...OO.....", "...OO....."]);
}

#[test]
fn shift_or_rotation_resets_lock_delay_with_move_reset() {
    for action in [Left, RotateCw] {
        let mut game = create_20g_setup(15).start();
        game.advance_to(3);
        game.tap(action);
        game.advance_to(9);
        assert_eq!(game.list_event_ticks("lock"), [8], "{action:?}");
    }
}

#[test]
fn blocked_shift_does_not_reset_lock_delay() {
    let mut game = create_20g_setup(15).with_stack(&["...#......"]).start();
    game.advance_to(3);
    game.tap(Left);
    game.advance_to(9);
    assert_eq!(game.list_event_ticks("lock"), [5]);
}

#[test]
fn last_move_reset_locks_a_grounded_piece_immediately() {
    let mut game = create_20g_setup(3).start();
    for tick in [1, 2, 3] {
        game.advance_to(tick);
        game.tap(Left);
    }
    assert_eq!(game.list_event_ticks("lock"), [3]);
    assert_eq!(game.list_stack_rows(), [".OO.......", ".OO......."]);
}

#[test]
fn new_lowest_row_restarts_lock_delay() {
    let mut game = create_20g_setup(0).with_stack(&["....#....."]).start();
    game.advance_to(3);
    game.tap(Right);
    game.advance_to(9);
    assert_eq!(game.list_event_ticks("lock"), [8]);
    assert_eq!(game.list_stack_rows(), [".....OO...", "....#OO..."]);
}

#[test]
fn new_lowest_row_restores_the_move_resets() {
    let mut game = create_20g_setup(2).with_stack(&["....#....."]).start();
    for tick in [1, 2, 3] {
        game.advance_to(tick);
        game.tap(Right);
    }
    assert_eq!(game.list_event_ticks("lock"), [3]);
    assert_eq!(game.list_stack_rows(), [".......OO.", "....#..OO."]);
}

#[test]
fn soft_drop_locks_a_grounded_piece_only_if_enabled() {
    for (soft_drop_locks, expected_tick) in [(true, 2), (false, 5)] {
        let mut setup = create_20g_setup(0);
        setup.settings.soft_drop_locks = soft_drop_locks;
        let mut game = setup.start();
        game.advance_to(2);
        game.tap(SoftDrop);
        game.advance_to(6);
        assert_eq!(game.list_event_ticks("lock"), [expected_tick]);
    }
}
