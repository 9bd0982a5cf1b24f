//! Tests that a reader that closes its pipe early, as `head` does, affects neither the exit code nor the saved files.

use crate::support::Sandbox;

/// Runs `command_line` with no reader on standard output or standard error, and returns its exit code.
fn run_with_closed_pipes(sandbox: &Sandbox, command_line: &str) -> Option<i32> {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.build_command(&Vec::from_iter(command_line.split(' ')));
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    command.status().unwrap().code()
}

#[test]
fn closed_output_pipe_does_not_change_exit_code() {
    let sandbox = Sandbox::new();
    let format_test = |condition: &str| {
        format!(
            "local t = require('luamino.test')\nt.case('a', function() assert({condition}) end)"
        )
    };
    sandbox
        .write_variant("default", "rules:on('lock', function() error('no') end)")
        .write("good_test.lua", format_test("true"))
        .write("wrong_test.lua", format_test("false"));
    for (command_line, expected_exit_code) in [
        ("check default default", 0),
        ("check default variant.lua", 1),
        ("check variant.lua", 1),
        ("test good_test.lua", 0),
        ("test good_test.lua wrong_test.lua", 1),
        ("sim default --games 1 --max-pieces 2", 0),
        ("sim variant.lua default --games 1 --max-pieces 2", 1),
        ("run variant.lua --trace --moves left*500", 0),
        ("run variant.lua --trace --moves wait:1*5000", 1),
        ("run default --trace --moves left*500 --save game.replay", 0),
        ("replay game.replay --json", 0),
        ("replay variant-seed-0.replay --json", 1),
        ("list", 0),
        ("scores", 0),
        ("new mine", 0),
    ] {
        assert_eq!(
            run_with_closed_pipes(&sandbox, command_line),
            Some(expected_exit_code),
            "{command_line}"
        );
    }
}
