//! Tests of the overwrite protection and atomic writes that apply to every output file.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::Sandbox;

/// A command line for each kind of output, to which the file name is appended.
const OUTPUT_COMMANDS: [&str; 5] = [
    "run mine.lua --moves hard_drop --save",
    "run mine.lua --screenshot",
    "replay game.replay --gif",
    "sim mine.lua --games 40 --max-pieces 2 --csv",
    "sim mine.lua --games 2 --max-pieces 2 --plot",
];

fn split_arguments(command_line: &str) -> Vec<&str> {
    command_line.split(' ').collect()
}

fn create_sandbox_with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine.lua", "require('part')\nreturn require('default')")
        .write("part.lua", "return {}")
        .write("rules.svg", "return require('default')")
        .write("board.txt", "#.#.#.#.#.#.#.#")
        .write("moves.txt", "hard_drop")
        .run(&split_arguments(
            "run default --moves wait:5 --save game.replay",
        ))
        .assert_success();
    sandbox
}

/// Returns every path in the sandbox, with the contents of each file.
fn snapshot_files(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = WalkDir::new(sandbox.path("")).into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths
        .map(|path| (path.clone(), fs::read(path).ok()))
        .collect()
}

#[track_caller]
fn assert_rejected(sandbox: &Sandbox, command_line: &str, exit_code: i32, expected_text: &str) {
    let before = snapshot_files(sandbox);
    let output = sandbox
        .run(&split_arguments(command_line))
        .assert_exit(exit_code, &[expected_text]);
    assert_eq!(output.stdout, "", "{command_line}");
    assert!(snapshot_files(sandbox) == before, "{command_line}");
}

#[test]
fn output_cannot_overwrite_script() {
    let sandbox = create_sandbox_with_inputs();
    for output_command in &OUTPUT_COMMANDS[..4] {
        for name in ["mine.lua", "./part.lua", "MINE.LUA"] {
            assert_rejected(
                &sandbox,
                &format!("{output_command} {name}"),
                1,
                "overwrite a script",
            );
        }
    }
    for command_line in [
        "run rules.svg --save rules.svg",
        "sim default rules.svg --plot rules.svg",
    ] {
        assert_rejected(&sandbox, command_line, 1, "overwrite a script");
    }
}

#[test]
fn output_cannot_overwrite_input_or_other_output() {
    let sandbox = create_sandbox_with_inputs();
    fs::create_dir(sandbox.path("sub")).unwrap();
    fs::hard_link(sandbox.path("board.txt"), sandbox.path("twin.txt")).unwrap();
    for (command_line, exit_code, expected_text) in [
        (
            "run default --board board.txt --save sub/../board.txt",
            1,
            "the board",
        ),
        (
            "run default --board board.txt --screenshot twin.txt",
            1,
            "the board",
        ),
        (
            "run default --moves @moves.txt --trace --save moves.txt",
            1,
            "the moves",
        ),
        (
            "replay game.replay --gif ./game.replay",
            1,
            "the replay itself",
        ),
        (
            "run default --save new --screenshot sub/../new",
            2,
            "same file",
        ),
        (
            "run default --save board.txt --screenshot twin.txt",
            2,
            "same file",
        ),
        ("sim default --csv ./new.svg --plot new.svg", 2, "same file"),
        (
            "run default --moves left --trace --save sub",
            1,
            "a directory",
        ),
        (
            "run default --screenshot new --save no/new",
            1,
            "no such directory",
        ),
    ] {
        assert_rejected(&sandbox, command_line, exit_code, expected_text);
    }
    let mut command =
        sandbox.build_command(&split_arguments("run default --board - --save board.txt"));
    let board = fs::File::open(sandbox.path("board.txt")).unwrap();
    let stderr = command.stdin(board).output().unwrap().stderr;
    assert!(String::from_utf8(stderr).unwrap().contains("the board"));
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, Permissions};
    use std::io::{Read, Seek};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::{
        OUTPUT_COMMANDS, assert_rejected, create_sandbox_with_inputs, snapshot_files,
        split_arguments,
    };
    use crate::support::{ProcessOutput, Sandbox, run_to_completion};

    const FAILING_EDITS: &str = "rules:on('lock', function() error('no') end)";
    const FAILING_SIM_COMMAND: &str = "sim variant.lua --games 1";

    /// Runs `command_line` with a file size limit of 512 bytes, so that a write fails midway, as on a full disk.
    fn run_with_file_size_limit(sandbox: &Sandbox, command_line: &str) -> ProcessOutput {
        let program = sandbox.build_command(&split_arguments(command_line));
        let mut shell = Command::new("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"]);
        shell.arg(program.get_program()).args(program.get_args());
        shell.envs(
            program
                .get_envs()
                .filter_map(|(key, value)| Some((key, value?))),
        );
        run_to_completion(shell.current_dir(sandbox.path("")), "")
    }

    #[test]
    fn failed_write_leaves_files_unchanged() {
        let sandbox = create_sandbox_with_inputs();
        sandbox.write_variant("default", FAILING_EDITS);
        for name in ["old.svg", "linked.svg", "variant-seed-0.replay"] {
            sandbox.write(name, "precious");
        }
        fs::hard_link(sandbox.path("linked.svg"), sandbox.path("twin")).unwrap();
        let before = snapshot_files(&sandbox);
        let names = ["old.svg", "linked.svg", "new.svg"];
        let lines = OUTPUT_COMMANDS
            .iter()
            .flat_map(|output_command| names.map(|name| format!("{output_command} {name}")));
        for command_line in lines.chain(["new other".into(), FAILING_SIM_COMMAND.into()]) {
            run_with_file_size_limit(&sandbox, &command_line).assert_exit(1, &["too large"]);
            assert!(snapshot_files(&sandbox) == before, "{command_line}");
        }
    }

    #[test]
    fn output_symlink_to_script_or_input_is_rejected() {
        let sandbox = create_sandbox_with_inputs();
        let create_symlink = |target, name| symlink(target, sandbox.path(name)).unwrap();
        create_symlink("mine.lua", "script.svg");
        create_symlink("board.txt", "board");
        create_symlink("new", "dangling");
        create_symlink("circle", "circle");
        create_symlink("mine.lua", "variant-seed-0.replay");
        for output_command in OUTPUT_COMMANDS {
            assert_rejected(
                &sandbox,
                &format!("{output_command} script.svg"),
                1,
                "a script",
            );
        }
        for (command_line, exit_code, expected_text) in [
            ("run default --board board --save board.txt", 1, "the board"),
            ("run default --board board.txt --save board", 1, "the board"),
            (
                "run default --save dangling --screenshot new",
                2,
                "same file",
            ),
            ("run default --save circle", 1, "symbolic links"),
        ] {
            assert_rejected(&sandbox, command_line, exit_code, expected_text);
        }
        sandbox.write_variant("default", FAILING_EDITS);
        assert_rejected(&sandbox, FAILING_SIM_COMMAND, 1, "overwrite a script");
    }

    #[test]
    fn writing_output_preserves_links_and_permissions() {
        let sandbox = Sandbox::new();
        let path = |name| sandbox.path(name);
        let get_mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
        let long_text = "x".repeat(1 << 20);
        sandbox
            .write("private", "old")
            .write("short", "old")
            .write("long", long_text);
        fs::set_permissions(path("private"), Permissions::from_mode(0o640)).unwrap();
        symlink("private", path("link")).unwrap();
        symlink("made", path("dangling")).unwrap();
        fs::hard_link(path("short"), path("short twin")).unwrap();
        fs::hard_link(path("long"), path("long twin")).unwrap();
        for name in ["plain", "link", "dangling", "short twin", "long twin"] {
            sandbox
                .run(&["run", "default", "--save", name])
                .assert_success();
        }
        let replay = fs::read(path("plain")).unwrap();
        for name in ["private", "made", "short", "long"] {
            assert!(fs::read(path(name)).unwrap() == replay, "{name}");
        }
        assert!(path("link").is_symlink() && path("dangling").is_symlink());
        assert_eq!(
            (get_mode("private"), get_mode("plain")),
            (0o640, get_mode("short"))
        );
    }

    #[test]
    fn output_may_be_device_pipe_or_standard_stream() {
        let sandbox = Sandbox::new();
        let build_sim_arguments = |file| {
            split_arguments("sim default --games 1 --max-pieces 2 --csv")
                .into_iter()
                .chain([file])
                .collect::<Vec<_>>()
        };
        let discarded = "run default --save /dev/null --screenshot /dev/null";
        sandbox.run(&split_arguments(discarded)).assert_success();
        let printed = sandbox
            .run(&build_sim_arguments("/dev/stdout"))
            .assert_success()
            .stdout;
        assert!(printed.starts_with("ruleset,seed,"), "{printed}");

        // The file that a descriptor refers to is written in place, not replaced.
        let mut log = fs::File::create_new(sandbox.path("log")).unwrap();
        let mut command = sandbox.build_command(&build_sim_arguments("/dev/stderr"));
        let output = command.stderr(log.try_clone().unwrap()).output().unwrap();
        let mut logged = String::new();
        log.rewind().unwrap();
        log.read_to_string(&mut logged).unwrap();
        assert!(output.status.success() && logged.starts_with("ruleset,seed,"));

        let pipe = sandbox.path("pipe");
        assert!(
            Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let reader = std::thread::spawn(|| fs::read_to_string(pipe).unwrap());
        sandbox.run(&build_sim_arguments("pipe")).assert_success();
        assert!(!sandbox.path("pipe").is_file());
        assert_eq!(reader.join().unwrap(), logged);
    }
}
