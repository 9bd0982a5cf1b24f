//! Creates the window, and tracks its size and full-screen state.

use std::sync::Arc;
use std::time::{Duration, Instant};

use luamino_app::AppEvent;
use winit::dpi::LogicalSize;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window};

use super::error::WindowError;
use super::icon::create_icon;
#[cfg(target_os = "linux")]
use super::linux;
use crate::user_event::UserEvent;

const MIN_SIZE: (u32, u32) = (400, 360);
/// An upper bound that exceeds any screen. The size in the settings file may have any value.
const MAX_SIDE: u32 = 8192;
/// The height reserved for a title bar and a task bar.
const DECORATION_HEIGHT: u32 = 80;
/// A new size is reported once it has lasted this long. By then it is known whether the window is full screen.
const RESIZE_DEBOUNCE: Duration = Duration::from_millis(300);

pub(super) struct Geometry {
    pub window: Arc<Window>,
    /// The last logical size that was reported to the app or set by `fit_to_monitor`.
    size: (u32, u32),
    debounce_deadline: Option<Instant>,
    needs_fitting: bool,
    is_full_screen: bool,
    /// Whether the full-screen state is reported by a `UserEvent`, because winit does not track it under X11.
    is_watched: bool,
}

impl Geometry {
    /// Creates a window of about the logical `size`. It is initially hidden.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        size: (u32, u32),
        proxy: &EventLoopProxy<UserEvent>,
    ) -> Result<Self, WindowError> {
        let size = clamp_size(size, (MAX_SIDE, MAX_SIDE));
        let attributes = Window::default_attributes()
            .with_title("luamino")
            .with_window_icon(create_icon())
            .with_visible(false)
            .with_inner_size(LogicalSize::<u32>::from(size))
            .with_min_inner_size(LogicalSize::<u32>::from(MIN_SIZE));
        #[cfg(target_os = "linux")]
        let attributes = linux::set_app_id(attributes);
        let window = event_loop
            .create_window(attributes)
            .map_err(WindowError::from_error)?;
        #[cfg(target_os = "linux")]
        let is_watched = linux::watch_full_screen(&window, proxy.clone());
        #[cfg(not(target_os = "linux"))]
        let is_watched = false;
        let mut geometry = Self {
            window: Arc::new(window),
            size,
            debounce_deadline: None,
            needs_fitting: false,
            is_full_screen: false,
            is_watched,
        };
        geometry.fit_to_monitor();
        Ok(geometry)
    }

    fn logical_size(&self) -> (u32, u32) {
        let size = self.window.inner_size();
        size.to_logical::<u32>(self.window.scale_factor()).into()
    }

    fn is_floating(&self) -> bool {
        !self.is_full_screen && !self.window.is_maximized()
    }

    /// Shrinks the window to fit its monitor. Wayland has no primary monitor, identifies the window's monitor only
    /// once it is shown, and rounds a monitor's scale factor up, so the window's scale factor is used.
    fn fit_to_monitor(&mut self) {
        let window = &self.window;
        let find_tallest_monitor = || {
            window
                .available_monitors()
                .max_by_key(|monitor| monitor.size().height)
        };
        let monitor = window.current_monitor().or_else(find_tallest_monitor);
        self.size = self.logical_size();
        let Some(screen) = monitor
            .map(|monitor| monitor.size())
            .filter(|screen| screen.height > 1)
        else {
            return;
        };
        let size = clamp_size(
            self.size,
            screen.to_logical::<u32>(window.scale_factor()).into(),
        );
        if size != self.size {
            self.size = size;
            let _ = window.request_inner_size(LogicalSize::<u32>::from(size));
        }
    }

    pub(super) fn size(&self) -> (u32, u32) {
        self.size
    }

    pub(super) fn is_full_screen(&self) -> bool {
        self.is_full_screen
    }

    pub(super) fn request_full_screen(&self, is_enabled: bool) {
        let set_full_screen = |is_full_screen: bool| {
            self.window
                .set_fullscreen(is_full_screen.then_some(Fullscreen::Borderless(None)))
        };
        // Under X11, winit drops a request that equals its last one.
        if self.is_watched && self.window.fullscreen().is_some() != self.is_full_screen {
            set_full_screen(self.is_full_screen);
        }
        set_full_screen(is_enabled);
    }

    /// Records the full-screen state, and returns an event if it has changed.
    pub(super) fn update_full_screen(&mut self, is_full_screen: bool) -> Option<AppEvent> {
        let was_full_screen = std::mem::replace(&mut self.is_full_screen, is_full_screen);
        (was_full_screen != is_full_screen).then_some(AppEvent::FullScreen(is_full_screen))
    }

    pub(super) fn handle_resize(&mut self) -> Option<AppEvent> {
        self.debounce_deadline = Some(Instant::now() + RESIZE_DEBOUNCE);
        if self.is_watched {
            return None;
        }
        self.update_full_screen(self.window.fullscreen().is_some())
    }

    pub(super) fn handle_scale_change(&mut self) {
        self.needs_fitting = true;
        self.debounce_deadline = Some(Instant::now() + RESIZE_DEBOUNCE);
    }

    /// Returns the time at which to call [`Self::commit_size`].
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.debounce_deadline
    }

    /// Ends the debounce interval, and returns an event if the player has resized the window.
    pub(super) fn commit_size(&mut self) -> Option<AppEvent> {
        self.debounce_deadline.take()?;
        let needs_fitting = std::mem::take(&mut self.needs_fitting);
        let size = self.logical_size();
        // A minimised window has no size.
        if !self.is_floating() || size.0 == 0 || size.1 == 0 {
            return None;
        }
        if needs_fitting {
            self.fit_to_monitor();
            return None;
        }
        let old_size = std::mem::replace(&mut self.size, size);
        (old_size != size).then_some(AppEvent::Resized(size.0, size.1))
    }
}

fn clamp_size(size: (u32, u32), screen: (u32, u32)) -> (u32, u32) {
    (
        size.0.min(screen.0).max(MIN_SIZE.0),
        size.1
            .min(screen.1.saturating_sub(DECORATION_HEIGHT))
            .max(MIN_SIZE.1),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn window_size_is_clamped_between_minimum_and_screen() {
        assert_eq!(clamp_size((800, 720), (1920, 1080)), (800, 720));
        assert_eq!(clamp_size((3000, 2000), (1366, 768)), (1366, 688));
        assert_eq!(clamp_size((800, 720), (320, 40)), MIN_SIZE);
        assert_eq!(clamp_size((0, 0), (1920, 1080)), MIN_SIZE);
    }
}
