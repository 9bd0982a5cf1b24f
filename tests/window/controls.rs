//! Tests of keys that only a real keyboard map distinguishes, and of the window's interaction with a window manager.

use std::process::Stdio;

use crate::desktop::{
    ChildGuard, TestDesktop, create_desktop_with_rules, get_two_o_pieces_board, is_fully_drawn,
    wait_for,
};

/// X11 key codes: 50 and 62 are left and right Shift, and 37 and 105 are left and right Ctrl.
#[test]
#[ignore = "needs Xvfb"]
fn left_and_right_modifiers_are_distinct_keys() {
    let desktop = create_desktop_with_rules("");
    desktop.save_settings(
        "keys = { left = ['lshift', 'rctrl'], right = 'rshift', hard_drop = 'lctrl' }",
    );
    let window = desktop.open_window("game.lua --pieces OOO", &[]);
    window.press_keys("50 105 37 62 37");
    assert_eq!(
        desktop.wait_for_replay("two pieces", |game| game["placed"] == 2)["board"],
        get_two_o_pieces_board()
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn numpad_keys_ignore_num_lock_and_shift() {
    let desktop = create_desktop_with_rules("");
    desktop.save_settings("keys = { left = 'numpad8', right = 'numpad+', hard_drop = 'up' }");
    let window = desktop.open_window("game.lua --pieces OOO", &[]);
    // Key code 80 is numpad 8, and 86 is numpad plus. Two of the four presses of 80 would normally produce Up.
    window.press_keys("80 50+80 Num_Lock 80 50+80 86 86 Up 86 Up");
    assert_eq!(
        desktop.wait_for_replay("two pieces", |game| game["placed"] == 2)["board"],
        get_two_o_pieces_board()
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_queued_with_focus_event_apply_once_in_order() {
    let desktop = create_desktop_with_rules("");
    let window = desktop.open_unfocused("game.lua --pieces OOO", &[]);
    window.while_suspended(|| {
        window.focus();
        window.press_keys("a a w");
        desktop.run("xdotool", "keydown d");
    });
    let game = desktop.wait_for_replay("a piece", |game| game["placed"] == 1);
    assert_eq!(game["board"][0], "....OO....");
}

#[test]
#[ignore = "needs Xvfb"]
fn direction_held_before_focus_moves_piece() {
    let desktop = create_desktop_with_rules(
        "rules:on('move', function(game) game:act('hard_drop') end)
        rules:on('settle', function(game) game:finish('won') end)",
    );
    let window = desktop.open_unfocused("game.lua --pieces OOO", &[]);
    desktop.run("xdotool", "keydown a");
    window.focus();
    let game = desktop.wait_for_replay("the move", |game| game["result"] == "won");
    assert_eq!(game["board"][0], ".....OO...");
}

#[test]
#[ignore = "needs Xvfb"]
fn f4_restarts_game() {
    let desktop = create_desktop_with_rules("");
    let window = desktop.open_window("game.lua --pieces OOO", &[]);
    window.press_keys("w");
    desktop.wait_for_replay("a piece", |game| game["placed"] == 1);
    let first_replays = desktop.list_replays();
    window.press_keys("F4 a a w d w");
    window.quit_with("q");
    std::fs::remove_file(&first_replays[0]).unwrap();
    assert_eq!(
        desktop.wait_for_replay("two pieces", |game| game["placed"] == 2)["board"],
        get_two_o_pieces_board()
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn window_restores_last_size_clamped_to_screen() {
    let desktop = create_desktop_with_rules("");
    let window = desktop.open_window("game.lua", &[]);
    window.run_xdotool("windowsize", "700 500");
    window.wait_until("the new size", |screenshot| {
        is_fully_drawn(screenshot, (700, 500))
    });
    window.quit_with("q");
    let window = desktop.open_window("game.lua", &[]);
    window.wait_until("the same size", |screenshot| {
        is_fully_drawn(screenshot, (700, 500))
    });
    window.quit_with("q");

    desktop.save_settings("window_size = [3000, 2000]");
    let window = desktop.open_window("game.lua", &[]);
    window.wait_until("the screen's size", |screenshot| {
        is_fully_drawn(screenshot, (1280, 944))
    });
    window.quit_with("q");
    assert!(desktop.read_settings().contains("[3000, 2000]"));
}

fn start_window_manager(desktop: &TestDesktop) -> ChildGuard {
    let mut openbox = desktop.build_command("openbox", "");
    openbox
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
        .stderr(Stdio::null());
    let manager = ChildGuard(openbox.spawn().expect("Openbox is installed"));
    wait_for("Openbox", || desktop.try_run("wmctrl", "-m"));
    manager
}

#[test]
#[ignore = "needs Xvfb and Openbox"]
fn f11_toggles_from_window_managers_full_screen_state() {
    let desktop = create_desktop_with_rules("");
    let _manager = start_window_manager(&desktop);
    let window = desktop.open_window("game.lua", &[]);
    let wait_for_size =
        |size| drop(window.wait_until("the size", |screenshot| is_fully_drawn(screenshot, size)));
    let set_full_screen = |action| {
        desktop.run(
            "wmctrl",
            &format!("-x -r luamino.luamino -b {action},fullscreen"),
        )
    };
    let full_screen_size = (1280, 1024);
    let default_size = (800, 720);
    window.press_keys("F11");
    wait_for_size(full_screen_size);
    set_full_screen("remove");
    wait_for_size(default_size);
    window.press_keys("F11");
    wait_for_size(full_screen_size);
    window.press_keys("F11");
    wait_for_size(default_size);
    set_full_screen("add");
    wait_for_size(full_screen_size);
    window.press_keys("F11");
    wait_for_size(default_size);
    set_full_screen("add");
    wait_for_size(full_screen_size);
    window.quit_with("q");
    let settings = desktop.read_settings();
    assert!(
        settings.contains("full_screen = true") && !settings.contains("1280"),
        "{settings}"
    );
}
