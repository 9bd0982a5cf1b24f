//! Integration tests of `App`. `TestApp` sends it the events that a window would, using an in-memory platform and a
//! simulated clock.

mod async_bot;
mod audio;
mod controls;
mod editable_sources;
pub(crate) mod fake_platform;
mod fuzz;
mod gameplay;
mod history;
mod hot_reload;
mod installation;
mod local_matches;
mod menus;
mod options;
mod progress;
mod reload_debounce;
mod retries;
mod rooms;
mod take_over;
mod two_windows;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use luamino_engine::{Engine, Key};
use luamino_render::{Dialog, Gauge};
use luamino_script::Sources;
use luamino_testkit::{builtin_sources, list_builtin_names, variant_sources};

use crate::{App, AppEvent, Button, GameConfig, GamepadState, Platform, PlatformRequest};
use editable_sources::EditableSources;
use fake_platform::FakePlatform;
pub(crate) use fake_platform::MemoryTextFile;

/// The app under test, with a handle to its fake platform.
struct TestApp {
    app: App,
    platform: FakePlatform,
}

/// Returns a game configuration with the fixed seed 1, which makes the game a practice game.
fn create_seeded_config() -> GameConfig {
    GameConfig {
        seed: Some(1),
        ..GameConfig::default()
    }
}

/// Returns a stable ID for the key called `name`. The app only needs a press and its release to have the same ID.
fn compute_key_id(name: &str) -> u64 {
    name.bytes().fold(0, |hash: u64, byte| {
        hash.wrapping_mul(131) + u64::from(byte)
    })
}

impl TestApp {
    /// Starts a ranked game. Its seed is 1, the fake platform's first random number.
    fn new(sources: Arc<dyn Sources>) -> Self {
        Self::with_settings("", sources)
    }

    fn with_settings(settings_text: &str, sources: Arc<dyn Sources>) -> Self {
        let platform = FakePlatform::default();
        platform.settings.set_contents(settings_text);
        Self::open(platform, sources, GameConfig::default())
    }

    fn open(platform: FakePlatform, sources: Arc<dyn Sources>, config: GameConfig) -> Self {
        Self {
            app: App::from_ruleset(platform.clone(), sources, config).unwrap(),
            platform,
        }
    }

    /// Drops the app and starts a new one on the same platform, so that its files persist.
    fn restart(self, sources: Arc<dyn Sources>, config: GameConfig) -> Self {
        drop(self.app);
        Self::open(self.platform, sources, config)
    }

    /// Sends the key events in the space-separated `sequence`: `a` taps a key, `+a` presses it, and `-a` releases it.
    fn send_keys(&mut self, sequence: &str) {
        for token in sequence.split_whitespace() {
            let name = token.trim_start_matches(['+', '-']);
            if !token.starts_with('-') {
                let key = Key::from_name(name).unwrap();
                self.app
                    .handle_event(AppEvent::Press(compute_key_id(name), key.into()));
            }
            if !token.starts_with('+') {
                self.app
                    .handle_event(AppEvent::Release(compute_key_id(name)));
            }
        }
    }

    /// Reports that the gamepad `device_id` holds exactly the space-separated buttons in `names`.
    fn hold_buttons(&mut self, device_id: usize, names: &str) {
        let buttons = names
            .split_whitespace()
            .map(|name| Button::from_name(name).unwrap());
        let gamepad = GamepadState {
            buttons: buttons.collect(),
            ..GamepadState::default()
        };
        self.app.handle_event(AppEvent::Gamepad(
            (device_id, Some(gamepad)),
            Duration::ZERO,
        ));
    }

    /// Presses and releases each of the space-separated buttons in `names` on gamepad 0.
    fn tap_buttons(&mut self, names: &str) {
        for name in names.split_whitespace() {
            self.hold_buttons(0, name);
            self.hold_buttons(0, "");
        }
    }

    fn advance_ticks(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.app.advance(self.app.timestep.get_next_tick_time());
        }
    }

    fn engine(&self) -> Engine {
        self.app
            .dispatcher
            .screen_stack
            .solo_game
            .game()
            .engine()
            .clone()
    }

    fn settings(&self) -> &crate::settings::PlayerSettings {
        self.app.dispatcher.settings_manager.settings()
    }

    /// Drains the app's platform requests, and returns whether `request` was among them.
    fn has_requested(&mut self, request: &PlatformRequest) -> bool {
        self.app.take_requests().contains(request)
    }

    fn piece_column(&self) -> i32 {
        self.engine().piece().unwrap().pose.x
    }

    fn dialog(&self) -> Dialog {
        self.app.build_view().dialog.expect("a dialog is open")
    }

    /// Returns the title of the open dialog, or an empty string if there is none.
    fn dialog_title(&self) -> String {
        self.app
            .build_view()
            .dialog
            .map(|dialog| dialog.title)
            .unwrap_or_default()
    }

    fn toast_text(&self) -> String {
        self.app
            .build_view()
            .toast
            .map(|toast| toast.text)
            .unwrap_or_default()
    }

    fn get_hud_value(&self, label: &str) -> Gauge {
        self.app
            .build_view()
            .game_view
            .stats
            .into_iter()
            .find(|stat| stat.label == label)
            .unwrap()
            .gauge
    }

    /// Selects the row called `label` with the keyboard.
    fn select_row(&mut self, label: &str) {
        let rows = self.dialog().rows;
        let row = rows.iter().position(|row| row.label == label);
        let row_index = row.unwrap_or_else(|| panic!("no row is called {label}: {rows:?}"));
        self.send_keys(&format!("home {}", "down ".repeat(row_index)));
    }

    /// Selects the row called `label` and presses Enter.
    fn activate_row(&mut self, label: &str) {
        self.select_row(label);
        self.send_keys("enter");
    }

    /// Hard-drops pieces until the game ends, then waits until the game-over screen accepts input.
    fn top_out(&mut self) {
        while self.engine().outcome().is_none() {
            self.send_keys("space");
            self.advance_ticks(1);
        }
        self.advance_ticks(30);
    }

    fn list_replay_paths(&self) -> Vec<PathBuf> {
        self.platform
            .open_user_data()
            .unwrap()
            .list_replays()
            .map(|summary| summary.unwrap().path)
            .collect()
    }
}
