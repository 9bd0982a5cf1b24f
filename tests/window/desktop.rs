//! Test helpers: a private Xvfb display, and the program's window on it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// This is far longer than any operation takes, even on a heavily loaded machine.
const TIMEOUT: Duration = Duration::from_secs(90);

/// Calls `poll` until it returns a value. Panics with `description` after `TIMEOUT`.
pub(crate) fn wait_for<T>(description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start_time = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(
            start_time.elapsed() < TIMEOUT,
            "timed out waiting for {description}"
        );
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// A child process that is killed when this value is dropped.
pub(crate) struct ChildGuard(pub Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// An Xvfb server, and a temporary working directory for the programs that run on it.
pub(crate) struct TestDesktop {
    display: String,
    _server: ChildGuard,
    directory: TempDir,
}

impl TestDesktop {
    pub(crate) fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1280x1024x24",
        ]);
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = ChildGuard(server.expect("Xvfb is installed"));
        let mut display_number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap())
            .read_line(&mut display_number)
            .unwrap();
        assert!(!display_number.is_empty(), "Xvfb did not start");
        let display = format!(":{}", display_number.trim());
        let desktop = Self {
            display,
            _server: server,
            directory: tempfile::tempdir().unwrap(),
        };
        desktop.save_settings("");
        desktop
    }

    pub(crate) fn save_settings(&self, lines: &str) {
        // DAS is long because a key would auto-repeat if a loaded machine were slow to send its release.
        let text = format!("volume = 0\nhandling = {{ das_ms = 2000 }}\n{lines}\n");
        self.write_file("home/settings.toml", &text);
    }

    pub(crate) fn read_settings(&self) -> String {
        fs::read_to_string(self.directory.path().join("home/settings.toml")).unwrap()
    }

    pub(crate) fn build_command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.directory.path());
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        // If this variable is unset, the Vulkan driver prints a warning to standard error.
        command.env("XDG_RUNTIME_DIR", self.directory.path());
        command
            .env("LUAMINO_HOME", "home")
            .env_remove("LUAMINO_RENDERER")
            .env("LANGUAGE", "en");
        command
    }

    /// Runs `program` and returns its standard output, or `None` if its exit status is not 0.
    pub(crate) fn try_run(&self, program: &str, arguments: &str) -> Option<Vec<u8>> {
        let output = self.build_command(program, arguments).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        output.status.success().then_some(output.stdout)
    }

    pub(crate) fn run(&self, program: &str, arguments: &str) -> Vec<u8> {
        self.try_run(program, arguments)
            .unwrap_or_else(|| panic!("{program} {arguments} failed"))
    }

    pub(crate) fn write_file(&self, name: &str, text: &str) {
        let path = self.directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, text))
            .unwrap();
    }

    pub(crate) fn rename_file(&self, from: &str, to: &str) {
        fs::rename(
            self.directory.path().join(from),
            self.directory.path().join(to),
        )
        .unwrap();
    }

    /// Writes `game.lua` by an atomic rename, as many editors do. It has the default rules without gravity, so that no
    /// result depends on timing, followed by `edits` from line 3.
    pub(crate) fn save_rules(&self, edits: &str) {
        let text = format!(
            "local rules = require('default')\nrules.fall_delay = false\n{edits}\nreturn rules\n"
        );
        self.write_file("game.tmp", &text);
        self.rename_file("game.tmp", "game.lua");
    }

    /// Starts the program, and waits until its window has been drawn and has the focus.
    pub(crate) fn open_window(&self, arguments: &str, environment: &[(&str, &str)]) -> Window<'_> {
        let window = self.open_unfocused(arguments, environment);
        window.focus();
        window
    }

    pub(crate) fn open_unfocused(
        &self,
        arguments: &str,
        environment: &[(&str, &str)],
    ) -> Window<'_> {
        let mut command = self.build_command(env!("CARGO_BIN_EXE_luamino"), arguments);
        let mut program = ChildGuard(command.envs(environment.iter().copied()).spawn().unwrap());
        let search = format!("search --onlyvisible --pid {}", program.0.id());
        let id = wait_for("a window", || {
            assert_eq!(program.0.try_wait().unwrap(), None, "the program ended");
            self.try_run("xdotool", &search)
        });
        let window = Window {
            desktop: self,
            id: String::from_utf8(id).unwrap().trim().into(),
            program,
        };
        window.wait_until("a picture", |screenshot| {
            screenshot.count_pixels(screenshot.pixels[0]) < screenshot.pixels.len() / 2
        });
        window
    }

    pub(crate) fn list_replays(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.directory.path().join("home/replays"))
            .into_iter()
            .flatten();
        files.map(|file| file.unwrap().path()).collect()
    }

    /// Waits until the final state in the only replay satisfies `predicate`, and returns that state.
    pub(crate) fn wait_for_replay(
        &self,
        description: &str,
        predicate: impl Fn(&Value) -> bool,
    ) -> Value {
        let game = wait_for(description, || {
            let name = self
                .list_replays()
                .first()?
                .file_name()?
                .to_str()?
                .to_string();
            let arguments = format!("replay --json home/replays/{name}");
            let line = self.try_run(env!("CARGO_BIN_EXE_luamino"), &arguments)?;
            serde_json::from_slice(&line).ok().filter(&predicate)
        });
        assert_eq!(self.list_replays().len(), 1);
        game
    }
}

/// The colour of the playfield's border in the window's theme.
pub(crate) const BORDER_COLOR: u32 = 0x394166;
/// The colour of error text in the window's theme.
pub(crate) const ERROR_COLOR: u32 = 0xff9494;

#[derive(PartialEq)]
pub(crate) struct Screenshot {
    pub size: (usize, usize),
    pub pixels: Vec<u32>,
}

impl Screenshot {
    pub(crate) fn count_pixels(&self, color: u32) -> usize {
        self.pixels.iter().filter(|pixel| **pixel == color).count()
    }
}

pub(crate) struct Window<'a> {
    desktop: &'a TestDesktop,
    id: String,
    program: ChildGuard,
}

impl Window<'_> {
    pub(crate) fn run_xdotool(&self, command: &str, arguments: &str) {
        self.desktop
            .run("xdotool", &format!("{command} {} {arguments}", self.id));
    }

    pub(crate) fn focus(&self) {
        self.run_xdotool("windowfocus --sync", "");
    }

    /// Suspends the program while `action` runs, to simulate a heavily loaded machine.
    pub(crate) fn while_suspended(&self, action: impl FnOnce()) {
        let format_signal = |name| format!("-{name} {}", self.program.0.id());
        self.desktop.run("kill", &format_signal("STOP"));
        action();
        self.desktop.run("kill", &format_signal("CONT"));
    }

    /// Presses and releases each key in `key_names`, which holds key names or key codes.
    pub(crate) fn press_keys(&self, key_names: &str) {
        self.desktop.run("xdotool", &format!("key {key_names}"));
    }

    fn take_screenshot(&self) -> Option<Screenshot> {
        let dump = self
            .desktop
            .try_run("xwd", &format!("-silent -id {}", self.id))?;
        let read_header_field =
            |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
        let (width, height) = (read_header_field(4), read_header_field(5));
        let pixels = dump[dump.len() - 4 * width * height..].as_chunks().0.iter();
        let pixels = pixels
            .map(|pixel| u32::from_le_bytes(*pixel) & 0xff_ffff)
            .collect();
        Some(Screenshot {
            size: (width, height),
            pixels,
        })
    }

    pub(crate) fn wait_until(
        &self,
        description: &str,
        predicate: impl Fn(&Screenshot) -> bool,
    ) -> Screenshot {
        wait_for(description, || self.take_screenshot().filter(&predicate))
    }

    /// Presses `key`, and waits until the program exits successfully.
    pub(crate) fn quit_with(mut self, key: &str) {
        self.press_keys(key);
        let status = wait_for("the program to end", || self.program.0.try_wait().unwrap());
        assert!(status.success(), "{status}");
    }

    /// Kills the program with SIGKILL.
    pub(crate) fn kill(self) {
        drop(self.program);
    }
}

/// Returns the board after two O pieces are played with "left left drop" and "right drop".
pub(crate) fn get_two_o_pieces_board() -> Value {
    json!(["....OO.OO.", "....OO.OO."])
}

pub(crate) fn create_desktop_with_rules(edits: &str) -> TestDesktop {
    let desktop = TestDesktop::new();
    desktop.save_rules(edits);
    desktop
}

/// Returns whether `screenshot` has `size`, shows the playfield's border, and has no undrawn (black) pixel.
pub(crate) fn is_fully_drawn(screenshot: &Screenshot, size: (usize, usize)) -> bool {
    screenshot.size == size
        && screenshot.count_pixels(0) == 0
        && screenshot.count_pixels(BORDER_COLOR) > 0
}
