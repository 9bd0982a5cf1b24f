//! Test helpers that run the built program in a temporary directory, with a private data directory and no display.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Returns a `--seat` value that runs the built-in bot as an external bot, through the Tetris Bot Protocol.
pub(crate) fn get_builtin_tbp_seat() -> String {
    format!("tbp:'{}' tbp --think-ms 2", env!("CARGO_BIN_EXE_luamino"))
}

/// A temporary working directory for the program.
pub(crate) struct Sandbox(TempDir);

/// The exit code and output of a process that has ended.
#[derive(Debug)]
pub(crate) struct ProcessOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Returns the absolute path of `relative_path` in the sandbox. `home/` is the program's `LUAMINO_HOME`.
    pub(crate) fn path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join(relative_path)
    }

    pub(crate) fn write(&self, relative_path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative_path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    /// Writes `variant.lua`, which loads the ruleset `base` as `rules` and has `edits` from line 2.
    pub(crate) fn write_variant(&self, base: &str, edits: &str) -> &Self {
        self.write(
            "variant.lua",
            format!("local rules = require(\"{base}\")\n{edits}\nreturn rules\n"),
        )
    }

    pub(crate) fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_luamino"));
        command.args(arguments).current_dir(self.0.path());
        command
            .env("LUAMINO_HOME", self.path("home"))
            .env("LUAMINO_SCRIPTS", get_repository_root().join("scripts"));
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> ProcessOutput {
        run_to_completion(&mut self.build_command(arguments), "")
    }

    /// Returns the output of `luamino run RULESET --json` with `pieces`, `board` and `moves`.
    pub(crate) fn play_moves(
        &self,
        ruleset: &str,
        pieces: &str,
        board: &str,
        moves: &str,
    ) -> Value {
        let mut command = self.build_command(&[
            "run", ruleset, "--json", "--pieces", pieces, "--moves", moves,
        ]);
        if !board.is_empty() {
            command.args(["--board", "-"]);
        }
        run_to_completion(&mut command, board).parse_json()
    }
}

/// Runs `command` with `input` on its standard input. Asserts that it prints no panic or traceback.
pub(crate) fn run_to_completion(command: &mut Command, input: &str) -> ProcessOutput {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    // The write may fail, because a program that exits early closes its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let decode_utf8 = |bytes| String::from_utf8(bytes).unwrap();
    let process_output = ProcessOutput {
        exit_code: output.status.code().unwrap_or(-1),
        stdout: decode_utf8(output.stdout),
        stderr: decode_utf8(output.stderr),
    };
    assert!(
        !process_output.stderr.contains("panicked") && !process_output.stderr.contains("traceback"),
        "{process_output:#?}"
    );
    process_output
}

impl ProcessOutput {
    #[track_caller]
    pub(crate) fn assert_success(self) -> Self {
        assert_eq!(self.exit_code, 0, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the process succeeded, and parses its standard output as JSON.
    #[track_caller]
    pub(crate) fn parse_json(self) -> Value {
        serde_json::from_str(&self.assert_success().stdout).unwrap()
    }

    /// Asserts that the exit code is `exit_code`, and that standard error contains each of `expected_texts`.
    #[track_caller]
    pub(crate) fn assert_exit(self, exit_code: i32, expected_texts: &[&str]) -> Self {
        assert_eq!(
            self.exit_code, exit_code,
            "{}\n{}",
            self.stdout, self.stderr
        );
        for expected_text in expected_texts {
            assert!(
                self.stderr.contains(expected_text),
                "{expected_text:?} is not in:\n{}",
                self.stderr
            );
        }
        self
    }
}
