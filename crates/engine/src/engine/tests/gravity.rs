//! Tests of gravity, and of its interaction with soft drop and hard drop.

use super::{Setup, TestGame, list_o_cells};
use crate::BuiltinAction::{HardDrop, Right, SoftDrop};
use crate::DropCause::{Gravity, Hard, Soft};
use crate::Edition;

fn start_with_fall_delay(fall_delay: f64) -> TestGame {
    Setup::new(|settings| settings.fall_delay = Some(fall_delay)).start()
}

#[test]
fn piece_falls_one_row_per_fall_delay() {
    let mut game = start_with_fall_delay(3.0);
    game.advance_to(10);
    assert_eq!(game.list_drops(Gravity), [(3, 1), (6, 1), (9, 1)]);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 16));
}

#[test]
fn fractional_fall_delay_carries_its_remainder() {
    let mut game = start_with_fall_delay(2.5);
    game.advance_to(10);
    assert_eq!(game.list_event_ticks("drop"), [3, 5, 8, 10]);
}

#[test]
fn rounding_error_does_not_delay_a_row() {
    // In floating point, the sum of ten times 0.1 is less than 1.
    let mut game = start_with_fall_delay(10.0);
    game.advance_to(20);
    assert_eq!(game.list_event_ticks("drop"), [10, 20]);
}

#[test]
fn gravity_above_1g_falls_several_rows_per_tick_and_stops_at_the_floor() {
    let mut game = start_with_fall_delay(0.125);
    game.advance_to(3);
    assert_eq!(game.list_drops(Gravity), [(1, 8), (2, 8), (3, 2)]);
}

#[test]
fn zero_fall_delay_lands_the_piece_as_it_spawns() {
    let game = start_with_fall_delay(0.0);
    assert_eq!(game.list_drops(Gravity), [(0, 18)]);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 1));
}

#[test]
fn piece_stays_at_spawn_without_gravity() {
    let mut game = Setup::new(|settings| settings.fall_delay = None).start();
    game.advance_to(600);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 19));
}

#[test]
fn soft_drop_restarts_the_fall_delay() {
    let mut game = start_with_fall_delay(10.0);
    game.advance_to(6);
    game.tap(SoftDrop);
    game.advance_to(20);
    assert_eq!(game.list_drops(Soft), [(6, 1)]);
    assert_eq!(game.list_drops(Gravity), [(16, 1)]);
}

#[test]
fn hard_drop_locks_on_the_stack_in_the_same_tick() {
    let mut game = Setup::new(|settings| settings.lock_delay = Some(30))
        .with_stack(&[".....#...."])
        .start();
    game.advance_to(4);
    game.tap(HardDrop);
    assert_eq!(game.list_drops(Hard), [(4, 17)]);
    assert_eq!(game.list_event_ticks("lock"), [4]);
    assert_eq!(
        game.list_stack_rows(),
        ["....OO....", "....OO....", ".....#...."]
    );
}

/// Returns the tick of the first fall of a piece that landed on a ledge in tick 170 and left it in tick 176.
fn find_fall_tick_after_ledge(edition: Edition) -> u64 {
    let setup = Setup::new(|settings| {
        settings.fall_delay = Some(10.0);
        settings.lock_delay = Some(30);
    });
    let mut game = Setup { edition, ..setup }
        .with_stack(&["....#....."])
        .start();
    game.advance_to(176);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 2));
    game.tap(Right);
    game.advance_to(190);
    game.list_event_ticks("drop")[17]
}

#[test]
fn piece_that_leaves_a_ledge_gets_a_full_fall_delay() {
    assert_eq!(find_fall_tick_after_ledge(Edition::CURRENT), 186);
}

#[test]
fn edition_2_accumulates_gravity_while_the_piece_is_grounded() {
    assert_eq!(find_fall_tick_after_ledge(Edition::SECOND), 180);
}
