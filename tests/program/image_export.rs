//! Tests of screenshots and GIFs, and of the errors of windowed commands when there is no display.

use std::fs::{self, File};
use std::io::BufReader;

use crate::support::{Sandbox, get_repository_root, run_to_completion};

/// Takes a screenshot after `moves`. Returns its size, and the number of pixels in the default O piece's yellow.
fn measure_screenshot(sandbox: &Sandbox, moves: &str) -> ((u32, u32), usize) {
    let arguments = [
        "run",
        "default",
        "--pieces",
        "OOO",
        "--moves",
        moves,
        "--screenshot",
        "絵.png",
    ];
    sandbox.run(&arguments).assert_success();
    let file = BufReader::new(File::open(sandbox.path("絵.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    let yellow = pixels
        .chunks(4)
        .filter(|pixel| pixel[0] > 190 && pixel[1] > 170 && pixel[2] < 98);
    ((info.width, info.height), yellow.count())
}

#[test]
fn screenshot_shows_game_after_moves() {
    let sandbox = Sandbox::new();
    let (size, one_piece) = measure_screenshot(&sandbox, "");
    let (_, three_pieces) = measure_screenshot(&sandbox, "hard_drop hard_drop left wait:20");
    assert_eq!(
        (size, (three_pieces as f32 / one_piece as f32).round()),
        ((800, 720), 3.0)
    );
    let output = sandbox.run(&["run", "default", "--screenshot", "no/such.png"]);
    output.assert_exit(1, &["no/such.png"]);
}

#[test]
fn screenshot_shows_effect_only_until_it_expires() {
    let sandbox = Sandbox::new();
    let take_screenshot = |handler: &str, moves: &str| {
        let edits =
            format!("rules:on('tick', function(game) if game.tick == 1 then {handler} end end)");
        sandbox.write_variant("default", &edits);
        sandbox
            .run(&[
                "run",
                "variant.lua",
                "--moves",
                moves,
                "--screenshot",
                "a.png",
            ])
            .assert_success();
        fs::read(sandbox.path("a.png")).unwrap()
    };
    for effect in ["game:say('Hello')", "game:flash({ { x = 3, y = 3 } })"] {
        assert!(
            take_screenshot(effect, "wait:600") == take_screenshot("", "wait:600"),
            "{effect}"
        );
        assert!(
            take_screenshot(effect, "wait:10 left") != take_screenshot("", "wait:10 left"),
            "{effect}"
        );
        assert!(
            take_screenshot(effect, "wait:10") == take_screenshot(effect, "wait:1*10"),
            "{effect}"
        );
    }
}

fn create_sandbox_with_replay(moves: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["run", "default", "--moves", moves, "--save", "a.replay"])
        .assert_success();
    sandbox
}

/// Exports a GIF, and returns the delay of each frame in hundredths of a second.
fn export_gif_delays(sandbox: &Sandbox, range: &[&str]) -> Vec<u16> {
    sandbox
        .run(&[&["replay", "a.replay", "--gif", "a.gif"], range].concat())
        .assert_success();
    let decoder = gif::Decoder::new(File::open(sandbox.path("a.gif")).unwrap()).unwrap();
    decoder
        .into_iter()
        .map(|image| image.unwrap().delay)
        .collect()
}

#[test]
fn gif_has_one_frame_per_change_in_range() {
    let sandbox = create_sandbox_with_replay("wait:300");
    // The piece falls in ticks 61, 122, 183 and 244, and the last image is held a second longer.
    assert_eq!(export_gif_delays(&sandbox, &[]), [105, 100, 100, 105, 190]);
    assert_eq!(
        export_gif_delays(&sandbox, &["--from", "1.5", "--to", "0:03"]),
        [55, 195]
    );
    assert!(!sandbox.path("home").exists());
}

#[test]
fn gif_has_one_frame_per_move_within_a_tick() {
    assert_eq!(
        export_gif_delays(&create_sandbox_with_replay("left*3"), &[]).len(),
        4
    );
}

#[test]
fn gif_export_rejects_invalid_range_or_path() {
    let sandbox = create_sandbox_with_replay("wait:60");
    let before = fs::read(sandbox.path("a.replay")).unwrap();
    let export_gif =
        |flags: &[&str]| sandbox.run(&[&["replay", "a.replay", "--gif"], flags].concat());
    export_gif(&["a.gif", "--from", "9"]).assert_exit(2, &["--from", "0:01.00"]);
    export_gif(&["a.gif", "--to", "soon"]).assert_exit(2, &["soon", "seconds"]);
    export_gif(&["no/such.gif"]).assert_exit(1, &["no/such.gif"]);
    export_gif(&["./a.replay"]).assert_exit(1, &["the replay itself"]);
    assert_eq!(fs::read(sandbox.path("a.replay")).unwrap(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn missing_display_error_suggests_headless_alternatives() {
    let sandbox = create_sandbox_with_replay("");
    sandbox
        .run(&[])
        .assert_exit(1, &["no display", "luamino run"]);
    sandbox
        .run(&["replay", "a.replay"])
        .assert_exit(1, &["no display", "--json"]);
    assert!(!sandbox.path("home").exists());
}

#[test]
fn errors_are_reported_before_window_opens() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules.fall_delay = 'slow'");
    sandbox
        .run(&["variant.lua"])
        .assert_exit(1, &["variant.lua:2"]);
    sandbox
        .run(&["--pieces", "X"])
        .assert_exit(2, &["--pieces"]);
    let output = run_to_completion(
        sandbox
            .build_command(&[])
            .env("LUAMINO_RENDERER", "crayons"),
        "",
    );
    output.assert_exit(2, &["LUAMINO_RENDERER", "crayons", "softbuffer"]);
}

#[test]
fn match_replay_exports_regardless_of_file_extension() {
    let sandbox = Sandbox::new();
    let sample =
        fs::read(get_repository_root().join("crates/versus/tests/frozen/format-1.match")).unwrap();
    sandbox.write("a.replay", &sample);
    let result = sandbox.run(&["replay", "a.replay", "--json"]).parse_json();
    assert_eq!(result["winner"], 1);
    assert_eq!(result["boards"].as_array().unwrap().len(), 3);

    let delays = export_gif_delays(&sandbox, &["--from", "6", "--to", "7"]);
    assert!(delays.len() > 5, "{delays:?}");
    assert_eq!(delays.iter().sum::<u16>(), 200);
    sandbox
        .run(&["replay", "a.replay", "--gif", "b.gif", "--from", "99:00"])
        .assert_exit(2, &["before the replay's end"]);

    sandbox.write("cut.replay", &sample[..sample.len() - 9]);
    sandbox
        .run(&["replay", "cut.replay", "--json"])
        .assert_exit(1, &["cut.replay", "damaged or cut off"]);
}

#[test]
fn match_replay_with_mismatched_winner_fails() {
    let sample =
        fs::read(get_repository_root().join("crates/versus/tests/frozen/format-1.match")).unwrap();
    let mut replay = luamino_versus::MatchReplay::parse(&sample).unwrap();
    replay.summary.result.as_mut().unwrap().winner = Some(1);
    let sandbox = Sandbox::new();
    sandbox.write("a.replay", replay.to_bytes().unwrap());
    for flags in [&["--json"][..], &["--gif", "a.gif", "--to", "0.1"]] {
        sandbox
            .run(&[&["replay", "a.replay"], flags].concat())
            .assert_exit(1, &["a.replay", "another winner"]);
    }
}
