//! Tests of `luamino run`: its flags, and input files with different encodings and line endings.

use serde_json::json;

use crate::support::{Sandbox, run_to_completion};

#[test]
fn json_output_matches_documented_format() {
    let output = Sandbox::new().run(&[
        "run",
        "default",
        "--json",
        "--pieces",
        "S,O",
        "--moves",
        "right*2 hard_drop",
    ]);
    let expected = concat!(
        r#"{"score":0,"lines":0,"placed":1,"tick":0,"over":false,"result":null,"board":["........SS",".......SS."],"#,
        r#""piece":{"name":"O","rotation":0,"cells":[[7,14],[7,15],[8,14],[8,15]]},"queue":[],"held":null,"#,
        r#""state":{"bomb_for_four":false,"bombs":3,"changes":8,"last":1},"options":{},"save":{}}"#,
        "\n"
    );
    assert_eq!(output.assert_success().stdout, expected);
}

#[test]
fn text_output_has_picture_and_stats() {
    let stdout = Sandbox::new()
        .run(&["run", "default", "--pieces", "OT", "--moves", "hard_drop"])
        .assert_success()
        .stdout;
    for line in [
        "|.....@@@..|",
        "|......OO..|",
        "placed   1",
        "state.bombs = 3",
    ] {
        assert!(
            stdout.lines().any(|printed| printed == line),
            "{line} is not in\n{stdout}"
        );
    }
}

#[test]
fn trace_prints_one_line_per_move() {
    let stdout = Sandbox::new()
        .run(&[
            "run",
            "default",
            "--trace",
            "--moves",
            "-left left*2 wait:5",
        ])
        .assert_success()
        .stdout;
    assert_eq!(stdout.lines().count(), 4);
}

#[test]
fn seed_produces_frozen_random_sequence() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules.previews = 12\nrules:on('start', function(game) game.state.n = math.random(1000) end)");
    let get_random_sequence = |seed| {
        let game = sandbox
            .run(&["run", "variant.lua", "--json", "--seed", seed])
            .parse_json();
        format!("{} {}", game["queue"], game["state"]["n"]).replace(['"', ',', '[', ']'], "")
    };
    // These values must never change, because replays depend on the random streams.
    assert_eq!(
        [get_random_sequence("0"), get_random_sequence("1")],
        ["LLLZJZISJILI 294", "TIZSTJIZJOZJ 656"]
    );
}

#[test]
fn pieces_with_explicit_tiles_round_trip_in_json() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "default",
        "rules.previews = 1\nrules.actions.hold = {}\nrules.pieces.Pair = { shape = '##' }",
    );
    let game = sandbox.play_moves("variant.lua", "Pair:TJ O Pair:LL", "", "hold");
    assert_eq!(
        (&game["held"], &game["queue"]),
        (&json!("Pair:TJ"), &json!(["Pair:LL"]))
    );
}

#[test]
fn usage_error_exits_with_code_2() {
    let cases: &[(&[&str], &[&str])] = &[
        (
            &["--moves", "left rihgt"],
            &[
                "\"rihgt\"",
                "did you mean \"right\"",
                "rotate_ccw, bomb, change",
            ],
        ),
        (
            &["--moves", "hold"],
            &["\"hold\"", "this ruleset has: left"],
        ),
        (&["--moves", "wait:soon"], &["wait:soon"]),
        (&["--moves", "left*-1"], &["left*-1"]),
        (&["--moves", "wait:9999999*9999999"], &["the limit"]),
        (&["--moves", "choose:1"], &["no choice is open"]),
        (&["--pieces", "T X"], &["--pieces", "\"X\""]),
        (&["--pieces", "TXL"], &["\"X\""]),
        (&["--pieces", "T:JJ"], &["4 cells"]),
        (&["--seed", "many"], &["many"]),
    ];
    for (flags, expected_texts) in cases {
        Sandbox::new()
            .run(&[&["run", "default"], *flags].concat())
            .assert_exit(2, expected_texts);
    }
    Sandbox::new()
        .run(&["run", "defualt"])
        .assert_exit(2, &["did you mean \"default\""]);
}

#[test]
fn invalid_file_is_reported_with_exit_code_1() {
    let sandbox = Sandbox::new();
    let boards: [(&[u8], &str); 6] = [
        (b"###", "3 wide, but the field is 10"),
        (b"#########.\n####", "row 2"),
        (b"#####?###.", "unknown tile \"?\""),
        (b"##### ####", "write . for an empty cell"),
        (b"\xff\xfe#\0#\0", "save it as UTF-8"),
        (&b"#.........\n".repeat(17), "17 rows"),
    ];
    for (board, expected_text) in boards {
        sandbox
            .write("b.txt", board)
            .run(&["run", "default", "--board", "b.txt"])
            .assert_exit(1, &["b.txt: ", expected_text]);
    }
    sandbox
        .run(&["run", "default", "--board", "none.txt"])
        .assert_exit(1, &["none.txt: "]);
    sandbox
        .run(&["run", "default", "--moves", "@none.txt"])
        .assert_exit(1, &["none.txt: "]);
    sandbox
        .run(&["run", "none.lua"])
        .assert_exit(1, &["none.lua: there is no such file"]);
}

#[test]
fn line_endings_bom_and_whitespace_do_not_affect_result() {
    let script =
        "local rules = require('default')\nrules.pieces.Plus = require('plus')\nreturn rules\n";
    let part = "return { color = '#FF8800', shape = [[\n  .#.\n  ###\n  .#.\n]] }\n";
    let run_with_files = |directory: &str, transform: fn(&str) -> String| {
        let sandbox = Sandbox::new();
        let path = |name: &str| format!("{directory}/{name}");
        for (name, text) in [
            ("r.lua", script),
            ("plus.lua", part),
            ("b", "TT........\n####.#####\n"),
            ("m", "left\nhard_drop\n"),
        ] {
            sandbox.write(&path(name), transform(text));
        }
        let moves = format!("@{}", path("m"));
        sandbox
            .run(&[
                "run",
                &path("r.lua"),
                "--json",
                "--pieces",
                "Plus",
                "--board",
                &path("b"),
                "--moves",
                &moves,
            ])
            .parse_json()
    };
    let expected = run_with_files("plain", str::to_string);
    assert_eq!(expected["board"][0], "...P......");
    assert_eq!(
        run_with_files("plain", |text| text.replace('\n', "\r\n")),
        expected
    );
    assert_eq!(
        run_with_files("plain", |text| text.replace('\n', "\r")),
        expected
    );
    assert_eq!(
        run_with_files("plain", |text| format!("\u{feff}{text}")),
        expected
    );
    assert_eq!(
        run_with_files("plain", |text| format!(
            "\n\n{}",
            text.replace('\n', " \t\n\n")
        )),
        expected
    );
    assert_eq!(
        run_with_files("règles 規則", |text| text.trim_end().into()),
        expected
    );
}

#[test]
fn command_line_names_are_case_insensitive() {
    let sandbox = Sandbox::new();
    let expected = sandbox.play_moves("default", "TJ", "TT........", "left hard_drop wait:3");
    assert_eq!(
        sandbox.play_moves("Default", "tj", "tt........", "Left HARD_DROP Wait:3"),
        expected
    );
}

#[test]
fn script_output_cannot_contain_terminal_escapes() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "default",
        "rules.state.note = '\\27[2J'\nprint('\\27]0;title\\7')",
    );
    let output = sandbox.run(&["run", "variant.lua"]).assert_success();
    assert!(output.stderr.contains("title") && !(output.stdout + &output.stderr).contains('\x1b'));
}

#[test]
fn embedded_scripts_are_used_if_scripts_variable_is_empty() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.build_command(&["run", "default", "--json", "--moves", "bomb"]);
    assert_eq!(
        run_to_completion(command.env("LUAMINO_SCRIPTS", ""), "").parse_json()["state"]["bombs"],
        2
    );
}

#[test]
fn scripts_variable_selects_builtin_script_directory() {
    let sandbox = Sandbox::new();
    let rules = "return require('luamino').ruleset({ field = { width = 4, height = 4 }, pieces = { X = { shape = '#' } } })";
    let mut command = sandbox
        .write("edited/default.lua", rules)
        .build_command(&["run", "default", "--json"]);
    assert_eq!(
        run_to_completion(command.env("LUAMINO_SCRIPTS", "edited"), "").parse_json()["piece"]["name"],
        "X"
    );
    run_to_completion(command.env("LUAMINO_SCRIPTS", "nowhere"), "")
        .assert_exit(1, &["nowhere: LUAMINO_SCRIPTS"]);
}

#[test]
fn help_and_version_flags_print_to_stdout() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run(&["--version"])
            .assert_success()
            .stdout
            .contains(env!("CARGO_PKG_VERSION"))
    );
    assert!(
        sandbox
            .run(&["run", "--help"])
            .assert_success()
            .stdout
            .contains("--moves")
    );
}
