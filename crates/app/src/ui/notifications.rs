//! Queues the app's output other than the game view: toasts along the bottom edge, sounds, and requests to the shell.

use std::fmt::Display;
use std::time::Duration;

use luamino_engine::escape_control_characters;
use luamino_render::Toast;
use luamino_script::{Game, PresentationEvent};

use crate::audio::{SoundMap, list_sound_names};
use crate::platform::PlatformRequest;

const INFO_DURATION: Duration = Duration::from_millis(2500);
const ERROR_DURATION: Duration = Duration::from_secs(10);
const TIP_DURATION: Duration = Duration::from_secs(15);
const MAX_VISIBLE_TOASTS: usize = 3;

#[derive(Default)]
pub(crate) struct Notifications {
    /// The visible toasts, each with its expiry time.
    toasts: Vec<(Toast, Duration)>,
    now: Duration,
    /// The game's presentation events whose sounds have not been requested yet.
    pending_events: Vec<PresentationEvent>,
    /// The queued menu sounds, which a ruleset cannot override.
    menu_sounds: Vec<PresentationEvent>,
    sound_map: SoundMap,
    requests: Vec<PlatformRequest>,
}

impl Notifications {
    /// Shows an informational toast. It replaces earlier informational toasts, but not errors.
    pub(crate) fn show_info(&mut self, text: impl Into<String>) {
        self.replace_info(text.into(), INFO_DURATION);
    }

    /// Shows an informational toast for long enough that someone who is playing will notice it.
    pub(crate) fn show_tip(&mut self, text: impl Into<String>) {
        self.replace_info(text.into(), TIP_DURATION);
    }

    fn replace_info(&mut self, text: String, duration: Duration) {
        self.clear_info();
        self.push_toast(
            Toast {
                text,
                is_error: false,
            },
            duration,
        );
    }

    pub(crate) fn clear_info(&mut self) {
        self.toasts.retain(|(toast, _)| toast.is_error);
    }

    pub(crate) fn clear_toasts(&mut self) {
        self.toasts.clear();
    }

    /// Shows `error` as a toast and prints it, unless an identical toast is already visible.
    pub(crate) fn show_error(&mut self, error: impl Display) {
        let text = escape_control_characters(&error.to_string());
        if self.toasts.iter().all(|(toast, _)| toast.text != text) {
            self.print_message(&text);
            // Remove any tip, which would otherwise stay visible and read as part of the error.
            self.toasts.retain(|(toast, expiry_time)| {
                toast.is_error || *expiry_time <= self.now + INFO_DURATION
            });
            let toast = Toast {
                text,
                is_error: true,
            };
            self.push_toast(toast, ERROR_DURATION);
        }
    }

    fn push_toast(&mut self, toast: Toast, duration: Duration) {
        if self.toasts.len() == MAX_VISIBLE_TOASTS {
            self.toasts.remove(0);
        }
        self.toasts.push((toast, self.now + duration));
    }

    /// Sets the current time to `now`, and removes the toasts that have expired.
    pub(crate) fn advance(&mut self, now: Duration) {
        self.now = now;
        self.toasts.retain(|(_, expiry_time)| now < *expiry_time);
    }

    /// Returns all visible toasts joined into one, with a line for each.
    pub(crate) fn get_combined_toast(&self) -> Option<Toast> {
        let toasts = self.toasts.iter().map(|(toast, _)| toast.clone());
        toasts.reduce(|earlier, later| Toast {
            text: format!("{}\n{}", earlier.text, later.text),
            is_error: earlier.is_error || later.is_error,
        })
    }

    /// Asks the shell to write `message` where it can be copied, such as to the terminal.
    pub(crate) fn print_message(&mut self, message: impl Display) {
        self.push_request(PlatformRequest::Print(message.to_string()));
    }

    pub(crate) fn play_menu_sound(&mut self, name: &str) {
        self.menu_sounds.push(PresentationEvent::Sound(name.into()));
    }

    pub(crate) fn queue_event_sounds(&mut self, events: Vec<PresentationEvent>) {
        self.pending_events.extend(events);
    }

    /// Updates the sound files and the music to match the displayed `game`.
    pub(crate) fn sync_audio(&mut self, game: &Game, music_volume: u8) {
        self.sound_map.sync_with_game(game, self.now);
        self.requests
            .extend(self.sound_map.take_requests(music_volume));
        for error in self.sound_map.take_new_errors() {
            self.show_error(error);
        }
    }

    pub(crate) fn clear_event_sounds(&mut self) {
        self.pending_events.clear();
    }

    pub(crate) fn push_request(&mut self, new_request: PlatformRequest) {
        self.requests.push(new_request);
    }

    /// Removes and returns the queued requests, followed by those that play the queued sounds.
    pub(crate) fn take_requests(&mut self) -> Vec<PlatformRequest> {
        let mut requests = std::mem::take(&mut self.requests);
        let menu_sounds = list_sound_names(&std::mem::take(&mut self.menu_sounds));
        requests.extend(menu_sounds.into_iter().map(PlatformRequest::PlaySound));
        let sound_names = list_sound_names(&std::mem::take(&mut self.pending_events));
        requests.extend(
            sound_names
                .into_iter()
                .filter_map(|name| self.sound_map.get_play_request(name)),
        );
        requests
    }
}
