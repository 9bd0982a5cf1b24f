//! Converts the page's input events to the app's events.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use luamino_app::{AppEvent, KeyPress};
use luamino_engine::Key;
use luamino_render::Renderer;
use serde::Deserialize;

/// An input event from the page. `at` is a position in frame pixels. For a key, `code` identifies the physical key
/// and `meaning` is its logical value in the keyboard layout.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum InputEvent {
    Press {
        code: String,
        meaning: String,
    },
    Repeat {
        code: String,
        meaning: String,
    },
    Release {
        code: String,
    },
    /// A press of an on-screen button that emulates the key named `key`. Its `Release` has the same `code`.
    Touch {
        code: String,
        key: String,
    },
    Text {
        text: String,
    },
    /// The pointer has moved.
    Point {
        at: (f32, f32),
    },
    Click {
        at: (f32, f32),
    },
    Drag {
        at: (f32, f32),
    },
    Scroll {
        rows: i32,
    },
    Focus {
        has_focus: bool,
    },
    FullScreen {
        is_full: bool,
    },
    /// A file was dropped or picked.
    Open {
        path: PathBuf,
    },
}

fn compute_key_id(code: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(code)
}

impl InputEvent {
    /// Returns the app's event, or `None` for an unknown key or for a pointer position without a hit target.
    pub(crate) fn into_event(self, renderer: &Renderer) -> Option<AppEvent> {
        Some(match self {
            Self::Press {
                code,
                meaning: logical_key,
            } => AppEvent::Press(
                compute_key_id(&code),
                KeyPress::from_web_names(&code, &logical_key),
            ),
            Self::Repeat {
                code,
                meaning: logical_key,
            } => AppEvent::Repeat(KeyPress::from_web_names(&code, &logical_key).key?),
            Self::Release { code } => AppEvent::Release(compute_key_id(&code)),
            Self::Touch { code, key } => {
                AppEvent::Press(compute_key_id(&code), Key::from_name(&key)?.into())
            }
            Self::Text { text } => AppEvent::Text(text),
            Self::Point { at: position } => AppEvent::Hover(renderer.hit_test(position)?.0),
            Self::Click { at: position } => {
                let (hit_target, x_fraction) = renderer.hit_test(position)?;
                AppEvent::Click(hit_target, x_fraction)
            }
            Self::Drag { at: position } => {
                let (hit_target, x_fraction) = renderer.hit_test(position)?;
                AppEvent::Drag(hit_target, x_fraction)
            }
            Self::Scroll { rows } => AppEvent::Scroll(rows),
            Self::Focus { has_focus } => AppEvent::Focus(has_focus),
            Self::FullScreen {
                is_full: is_full_screen,
            } => AppEvent::FullScreen(is_full_screen),
            Self::Open { path } => AppEvent::FileDropped(path),
        })
    }
}
