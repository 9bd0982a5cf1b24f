//! Tests of the real window, each on a private display: `cargo test --test window -- --ignored`.
//!
//! These need Xvfb, xdotool, xwd, setxkbmap, kill, Openbox, wmctrl and Weston, and for pixels
//! a Vulkan driver such as Mesa's.

mod controls;
mod desktop;
mod display_errors;
mod shared_home;
mod versus;
mod wayland;

use desktop::{
    BORDER_COLOR, ERROR_COLOR, TestDesktop, create_desktop_with_rules, get_two_o_pieces_board,
    is_fully_drawn,
};

fn assert_handles_keys_and_resize(renderer: &str) {
    let desktop = create_desktop_with_rules("");
    let window = desktop.open_window("game.lua --pieces OOO", &[("LUAMINO_RENDERER", renderer)]);
    window.press_keys("a Left w");
    desktop.wait_for_replay("the first piece", |game| game["placed"] == 1);
    let mut border_pixel_counts = Vec::new();
    for size in [(1100, 950), (420, 380)] {
        window.run_xdotool("windowsize", &format!("{} {}", size.0, size.1));
        // Both walls and the floor of the field are in the window.
        let screenshot = window.wait_until("the new size", |screenshot| {
            let middle_row = &screenshot.pixels[screenshot.size.0 * (screenshot.size.1 / 2)..]
                [..screenshot.size.0];
            let has_border = |half: &[u32]| half.contains(&BORDER_COLOR);
            is_fully_drawn(screenshot, size) && middle_row.chunks(size.0 / 2).all(has_border)
        });
        border_pixel_counts.push(screenshot.count_pixels(BORDER_COLOR));
    }
    assert!(
        border_pixel_counts[0] > 2 * border_pixel_counts[1],
        "{border_pixel_counts:?}"
    );
    window.press_keys("d space");
    window.quit_with("q");
    assert_eq!(
        desktop.wait_for_replay("the second piece", |game| game["placed"] == 2)["board"],
        get_two_o_pieces_board()
    );
}

#[test]
#[ignore = "needs Xvfb and a Vulkan driver"]
fn pixels_handles_keys_and_resize() {
    assert_handles_keys_and_resize("pixels");
}

#[test]
#[ignore = "needs Xvfb"]
fn softbuffer_handles_keys_and_resize() {
    assert_handles_keys_and_resize("softbuffer");
}

#[test]
#[ignore = "needs Xvfb and a Vulkan driver"]
fn both_renderers_show_the_same_frame() {
    let desktop = create_desktop_with_rules("");
    let softbuffer_window =
        desktop.open_window("game.lua --seed 1", &[("LUAMINO_RENDERER", "softbuffer")]);
    let expected = softbuffer_window.wait_until("a whole frame", |screenshot| {
        is_fully_drawn(screenshot, (800, 720))
    });
    softbuffer_window.quit_with("q");
    let pixels_window = desktop.open_window("game.lua --seed 1", &[("LUAMINO_RENDERER", "pixels")]);
    pixels_window.wait_until("softbuffer's frame", |screenshot| *screenshot == expected);
}

#[test]
#[ignore = "needs Xvfb"]
fn frame_size_scales_with_display_scale_factor() {
    let desktop = create_desktop_with_rules("");
    let window = desktop.open_window("game.lua", &[("WINIT_X11_SCALE_FACTOR", "1.25")]);
    window.wait_until("a larger frame", |screenshot| {
        is_fully_drawn(screenshot, (1000, 900))
    });
}

/// Key codes are physical positions. On a US layout, 24 and 25 are Q and W, 38 and 40 are A and D, and 52 is Z.
fn assert_playable_on_layout(layout: &str, keys: &str, quit_key: &str) {
    let desktop = create_desktop_with_rules("");
    desktop.run("setxkbmap", layout);
    let window = desktop.open_window("game.lua --pieces OOO", &[]);
    window.press_keys(keys);
    assert_eq!(
        desktop.wait_for_replay("two pieces", |game| game["placed"] == 2)["board"],
        get_two_o_pieces_board()
    );
    window.quit_with(quit_key);
}

#[test]
#[ignore = "needs Xvfb"]
fn letters_work_with_caps_lock_and_shift() {
    assert_playable_on_layout("us", "Caps_Lock 38 Shift_L+38 25 40 25", "24");
}

#[test]
#[ignore = "needs Xvfb"]
fn letters_map_by_key_label_on_azerty() {
    assert_playable_on_layout("fr", "24 24 52 40 52", "38");
}

#[test]
#[ignore = "needs Xvfb"]
fn letters_map_by_us_position_on_russian_layout() {
    assert_playable_on_layout("ru", "38 38 25 40 25", "24");
}

#[test]
#[ignore = "needs Xvfb"]
fn game_continues_through_hot_reloads_and_script_errors() {
    let format_score_handler = |expression: &str| {
        format!("rules:on('lock', function(game) game.score = {expression} end)")
    };
    let desktop = create_desktop_with_rules("");
    let window = desktop.open_window("game.lua --pieces OOOOO", &[]);
    let place_piece = |placed: u64, score: u64| {
        window.press_keys("w");
        assert_eq!(
            desktop.wait_for_replay("a piece", |game| game["placed"] == placed)["score"],
            score
        );
    };
    let save_edits = |version: u32, edits: &str| {
        desktop.save_rules(&format!("rules.state.version = {version} {edits}"));
        desktop.wait_for_replay("the edit", |game| game["state"]["version"] == version);
    };
    let wait_for_error_visibility = |is_visible| {
        drop(window.wait_until("the error", |screenshot| {
            (screenshot.count_pixels(ERROR_COLOR) > 0) == is_visible
        }))
    };
    place_piece(1, 0);
    save_edits(1, &format_score_handler("game.score + 7"));
    place_piece(2, 7);

    desktop.save_rules("rules.state.bombs = = 2");
    wait_for_error_visibility(true);
    place_piece(3, 14);

    save_edits(2, &format_score_handler("game.scroe + 100"));
    wait_for_error_visibility(false);
    window.press_keys("w");
    wait_for_error_visibility(true);

    save_edits(3, &format_score_handler("game.score + 100"));
    wait_for_error_visibility(false);
    place_piece(4, 114);
}

#[test]
#[ignore = "needs Xvfb"]
fn game_survives_brief_removal_of_script_during_save() {
    let format_parent_script = |version: u32| {
        format!(
            "local rules = require('default')\nrules.fall_delay = false\nrules.field.width = 20\nrules.state.version = {version}\nreturn rules"
        )
    };
    let desktop = TestDesktop::new();
    // Without this file, `require` would load the built-in ruleset, whose field is too narrow.
    desktop.write_file("sprint.lua", &format_parent_script(0));
    // The timer outlasts the debounce delay of hot reload, and fires only if no reload has restarted the game.
    desktop.write_file(
        "game.lua",
        "local rules = require('sprint')
        rules:on('drop', function(game, event) if event.cause == 'soft' then game:after(15, 'test:timer') end end)
        rules:on('test:timer', function(game) game.palette.O = '#ff00ff' end)
        return rules",
    );
    let window = desktop.open_window("game.lua --pieces OOO", &[]);
    window.press_keys("d d d d d w");
    desktop.wait_for_replay("a piece", |game| game["placed"] == 1);

    desktop.rename_file("sprint.lua", "sprint.lua~");
    window.press_keys("s");
    // Tiles are shaded, so only the two high bits of each colour channel are compared.
    let is_magenta = |pixel: &u32| pixel & 0xc0c0c0 == 0xc000c0;
    window.wait_until("the timer's colour", |screenshot| {
        screenshot.pixels.iter().any(is_magenta)
    });
    desktop.write_file("sprint.lua", &format_parent_script(1));
    let game = desktop.wait_for_replay("the edit", |game| game["state"]["version"] == 1);
    assert_eq!(game["placed"], 1);
}

#[test]
#[ignore = "needs Xvfb"]
fn game_resumes_after_process_is_killed() {
    let desktop = create_desktop_with_rules("rules.field.height = 30");
    let window = desktop.open_window(&format!("game.lua --pieces {}", "O".repeat(12)), &[]);
    // A game with fewer than ten pieces is not offered for resuming.
    window.press_keys(&"a a w ".repeat(10));
    desktop.wait_for_replay("ten pieces", |game| game["placed"] == 10);
    window.kill();

    let window = desktop.open_window("game.lua", &[]);
    // The game is paused at the resume prompt, so the first two keys must have no effect.
    window.press_keys("a w Return d w");
    let game = desktop.wait_for_replay("another piece", |game| game["placed"] == 11);
    assert_eq!(game["board"][19], get_two_o_pieces_board()[1]);
}

#[test]
#[ignore = "needs Xvfb"]
fn replay_viewer_allows_taking_over_game() {
    let desktop = create_desktop_with_rules("");
    let arguments = "run game.lua --pieces OOO --moves=@moves --save game.replay";
    desktop.write_file("moves", "left left hard_drop");
    desktop.run(env!("CARGO_BIN_EXE_luamino"), arguments);
    let window = desktop.open_window("replay game.replay", &[]);
    window.press_keys("End");
    assert_eq!(desktop.list_replays().len(), 0);
    window.press_keys("Return Return d w");
    assert_eq!(
        desktop.wait_for_replay("the second piece", |game| game["placed"] == 2)["board"],
        get_two_o_pieces_board()
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn set_flag_applies_option_to_game() {
    let desktop = TestDesktop::new();
    let window = desktop.open_window("modern --set level=7", &[]);
    window.press_keys("space");
    let game = desktop.wait_for_replay("the first piece", |game| game["placed"] == 1);
    assert_eq!(game["options"]["level"], 7);
    window.quit_with("q");
}
