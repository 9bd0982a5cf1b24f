//! An open window with its surface and presenter. It replaces the surface if that is lost.

use std::time::Instant;

use luamino_render::{Renderer, View};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};

use super::error::WindowError;
use super::geometry::Geometry;
use super::presenter::{FrameLog, FrameTiming, Presenter};
use super::recovery::{Recovery, RecoveryAction};
use super::surface::{RenderBackend, WindowSurface};
use crate::user_event::UserEvent;

/// The channels through which a presenter reports a lost surface and frame timings.
#[derive(Clone)]
pub(super) struct PresenterChannels {
    pub proxy: EventLoopProxy<UserEvent>,
    pub frame_log: Option<FrameLog>,
}

impl PresenterChannels {
    fn start_presenter(&self, mut surface: WindowSurface) -> Presenter {
        let proxy = self.proxy.clone();
        let on_lost = move |reason| drop(proxy.send_event(UserEvent::SurfaceLost(reason)));
        Presenter::start(
            move |frame| surface.present(frame),
            on_lost,
            self.frame_log.clone(),
        )
    }
}

pub(super) struct WindowState {
    presenter: Presenter,
    pub geometry: Geometry,
    backend: RenderBackend,
    recovery: Recovery,
    channels: PresenterChannels,
    last_view: Option<View>,
    /// Whether the window needs a new frame even if the view has not changed.
    is_stale: bool,
}

impl WindowState {
    /// Opens a window and creates its surface. Windows and macOS provide a window's handle only on the main thread.
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        size: (u32, u32),
        backend: Option<RenderBackend>,
        channels: PresenterChannels,
    ) -> Result<Self, WindowError> {
        let geometry = Geometry::open(event_loop, size, &channels.proxy)?;
        let surface = WindowSurface::new(&geometry.window, backend)?;
        geometry.window.set_visible(true);
        Ok(Self {
            backend: surface.backend(),
            presenter: channels.start_presenter(surface),
            geometry,
            recovery: Recovery::default(),
            channels,
            last_view: None,
            is_stale: true,
        })
    }

    pub(super) fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Renders `view` and submits the frame, unless the window already shows it.
    pub(super) fn show_view(&mut self, view: View, renderer: &mut Renderer, timing: FrameTiming) {
        if !self.is_stale && self.last_view.as_ref() == Some(&view) {
            return;
        }
        let window = &self.geometry.window;
        if self.last_view.as_ref().map(View::title) != Some(view.title()) {
            window.set_title(&format!("{} – luamino", view.title()));
        }
        let size: (u32, u32) = window.inner_size().into();
        if size.0 > 0 && size.1 > 0 {
            let mut frame = self.presenter.acquire_frame(size);
            renderer.render(&view, &mut frame);
            self.presenter.submit_frame(frame, timing);
        }
        self.last_view = Some(view);
        self.is_stale = false;
    }

    /// Replaces a surface that was lost for `reason`. Returns a warning for the player, if there is one.
    pub(super) fn recover(
        &mut self,
        event_loop: &ActiveEventLoop,
        mut reason: String,
    ) -> Result<Option<String>, WindowError> {
        self.is_stale = true;
        let window = self.geometry.window.clone();
        loop {
            match self.recovery.record_loss(self.backend, Instant::now()) {
                RecoveryAction::Rebuild => match WindowSurface::new(&window, Some(self.backend)) {
                    Ok(surface) => {
                        self.presenter = self.channels.start_presenter(surface);
                        return Ok(None);
                    }
                    Err(error) => reason = error.into_message(),
                },
                RecoveryAction::FallBack => break,
                RecoveryAction::Fail => return Err(WindowError::Failed(reason)),
            }
        }
        // On Windows, a window that has had a swap chain may never display software-rendered frames, so it is replaced.
        let was_full_screen = self.geometry.is_full_screen();
        let size = self.geometry.size();
        *self = Self::open(
            event_loop,
            size,
            Some(RenderBackend::Softbuffer),
            self.channels.clone(),
        )?;
        self.geometry.request_full_screen(was_full_screen);
        Ok(Some(format!(
            "the GPU failed, so the game continues with software rendering: {reason}"
        )))
    }
}
