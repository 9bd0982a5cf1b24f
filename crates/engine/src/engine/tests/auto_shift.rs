//! Tests of auto-repeat: delayed auto shift (DAS), auto repeat rate (ARR) and held soft drop.

use super::{Setup, TestGame, list_o_cells};
use crate::BuiltinAction::{HardDrop, Left, Right, RotateCw, SoftDrop};
use crate::Event;

fn create_setup(das: f64, arr: f64) -> Setup {
    Setup::new(|settings| {
        settings.das = das;
        settings.arr = arr;
    })
}

/// Returns the tick and the direction of each shift.
fn list_shifts(game: &TestGame) -> Vec<(u64, i32)> {
    game.filter_events(|event| match event {
        Event::Move { dx, .. } => Some(*dx),
        _ => None,
    })
}

/// Holds left from tick 0 to tick 30, and returns the ticks of the shifts. The wall is four columns away.
fn hold_left(mut game: TestGame) -> Vec<u64> {
    game.press(Left);
    game.advance_to(30);
    assert_eq!(game.list_piece_cells(), list_o_cells(1, 19));
    game.list_event_ticks("move")
}

#[test]
fn held_direction_shifts_on_press_then_after_das_then_at_arr() {
    assert_eq!(hold_left(create_setup(10.0, 2.0).start()), [0, 10, 12, 14]);
}

#[test]
fn fractional_arr_carries_its_remainder() {
    assert_eq!(hold_left(create_setup(10.0, 1.5).start()), [0, 10, 12, 13]);
}

#[test]
fn zero_arr_reaches_the_wall_when_das_expires() {
    assert_eq!(hold_left(create_setup(10.0, 0.0).start()), [0, 10, 10, 10]);
}

#[test]
fn zero_das_and_arr_reach_the_wall_on_press() {
    assert_eq!(hold_left(create_setup(0.0, 0.0).start()), [0, 0, 0, 0]);
}

#[test]
fn player_handling_overrides_the_ruleset_unless_it_is_fixed() {
    for (fixed_handling, expected_ticks) in [(false, [0, 4, 5, 6]), (true, [0, 10, 12, 14])] {
        let mut setup = create_setup(10.0, 2.0);
        setup.settings.fixed_handling = fixed_handling;
        let mut game = setup.start();
        game.engine.handling.das = Some(4.0);
        game.engine.handling.arr = Some(1.0);
        assert_eq!(hold_left(game), expected_ticks);
    }
}

#[test]
fn release_stops_auto_shift() {
    let mut game = create_setup(10.0, 2.0).start();
    game.press(Left);
    game.advance_to(11);
    game.release(Left);
    game.advance_to(30);
    assert_eq!(game.list_event_ticks("move"), [0, 10]);
}

#[test]
fn last_pressed_direction_takes_priority() {
    let mut game = create_setup(10.0, 2.0).start();
    game.press(Left);
    game.advance_to(5);
    game.press(Right);
    game.advance_to(17);
    assert_eq!(list_shifts(&game), [(0, -1), (5, 1), (15, 1), (17, 1)]);
}

#[test]
fn releasing_one_direction_restarts_das_for_the_other() {
    let mut game = create_setup(10.0, 2.0).start();
    game.press(Left);
    game.advance_to(5);
    game.press(Right);
    game.advance_to(7);
    game.release(Right);
    game.advance_to(19);
    assert_eq!(list_shifts(&game), [(0, -1), (5, 1), (17, -1), (19, -1)]);
}

#[test]
fn das_charges_during_entry_delay_without_accumulating_repeats() {
    let mut setup = create_setup(10.0, 2.0);
    setup.settings.entry_delay = 20;
    let mut game = setup.start();
    game.tap(HardDrop);
    assert_eq!(hold_left(game), [21, 23, 25, 27]);
}

#[test]
fn rotation_delays_auto_shift_by_repeat_pause() {
    let mut setup = create_setup(10.0, 2.0);
    setup.settings.repeat_pause = 6.0;
    let mut game = setup.start();
    game.press(Left);
    game.advance_to(10);
    game.tap(RotateCw);
    game.advance_to(30);
    assert_eq!(game.list_event_ticks("move"), [0, 10, 16, 18]);
}

#[test]
fn held_soft_drop_repeats_at_its_rate_without_das() {
    let mut game = Setup::new(|settings| settings.soft_drop_rate = 3.0).start();
    game.press(SoftDrop);
    game.advance_to(10);
    assert_eq!(game.list_event_ticks("drop"), [0, 3, 6, 9]);
    assert_eq!(game.list_piece_cells(), list_o_cells(5, 15));
}

#[test]
fn held_soft_drop_carries_to_the_next_piece_only_if_enabled() {
    for (soft_drop_carries, expected_row) in [(false, 19), (true, 16)] {
        let mut game =
            Setup::new(|settings| settings.soft_drop_carries = soft_drop_carries).start();
        game.press(SoftDrop);
        game.tap(HardDrop);
        game.advance_to(6);
        assert_eq!(game.list_piece_cells(), list_o_cells(5, expected_row));
    }
}
