//! The event loop handler: it translates winit's events for the [`App`], and executes the app's requests.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::mpsc::Sender;
use std::time::Instant;

use luamino_app::{
    App, AppEvent, GamepadMapping, GamepadState, MappingDb, MappingFile, PlatformRequest,
};
use luamino_render::{DEFAULT_WINDOW_SIZE, Renderer};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::error::WindowError;
use super::geometry::Geometry;
use super::keys::Keyboard;
use super::mouse::Mouse;
use super::presenter::FrameTiming;
use super::surface::RenderBackend;
use super::window_state::{PresenterChannels, WindowState};
use crate::audio::AudioOutput;
use crate::clipboard::{self, ClipboardRequest};
use crate::user_event::UserEvent;

pub(super) struct EventHandler {
    app: App,
    backend: Option<RenderBackend>,
    channels: PresenterChannels,
    window_state: Option<WindowState>,
    renderer: Renderer,
    keyboard: Keyboard,
    mouse: Mouse,
    audio_output: AudioOutput,
    /// The clipboard thread's sender, which is created on first use.
    clipboard: Option<Sender<ClipboardRequest>>,

    mapping_file: MappingFile,
    mappings: MappingDb,
    /// The last state of each gamepad, which is processed again when a mapping is added.
    gamepads: BTreeMap<usize, GamepadState>,

    start_time: Instant,
    /// The time at which the next update is due: the next tick, or the arrival of an event.
    due_time: Instant,
    press_count: usize,
    pub result: Result<(), WindowError>,
}

impl EventHandler {
    pub(super) fn new(
        mut app: App,
        backend: Option<RenderBackend>,
        mapping_file: MappingFile,
        channels: PresenterChannels,
    ) -> Self {
        // On other systems gilrs applies this variable, as only gilrs knows SDL's indices for a gamepad's inputs.
        let environment_mappings = std::env::var_os(MappingFile::ENVIRONMENT_VARIABLE)
            .filter(|_| cfg!(target_os = "linux"));
        let (mappings, warnings) = mapping_file
            .load_with_overrides(&environment_mappings.unwrap_or_default().to_string_lossy());
        for warning in warnings {
            app.notify_error(&warning);
        }
        Self {
            app,
            backend,
            channels,
            window_state: None,
            renderer: Renderer::default(),
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            audio_output: AudioOutput::open(),
            clipboard: None,
            mapping_file,
            mappings,
            gamepads: BTreeMap::new(),
            start_time: Instant::now(),
            due_time: Instant::now(),
            press_count: 0,
            result: Ok(()),
        }
    }

    fn exit_with_error(&mut self, error: WindowError, event_loop: &ActiveEventLoop) {
        self.result = Err(error);
        event_loop.exit();
    }

    fn dispatch_events(&mut self, app_events: impl IntoIterator<Item = AppEvent>) {
        for event in app_events {
            self.due_time = self.due_time.min(Instant::now());
            self.press_count += usize::from(matches!(event, AppEvent::Press(..)));
            self.app.handle_event(event);
        }
    }

    fn update_geometry(&mut self, update: impl FnOnce(&mut Geometry) -> Option<AppEvent>) {
        let app_events = self
            .window_state
            .as_mut()
            .and_then(|window_state| update(&mut window_state.geometry));
        self.dispatch_events(app_events);
    }

    fn handle_gamepad(&mut self, device: usize, mut gamepad: Option<GamepadState>, time: Instant) {
        self.gamepads.remove(&device);
        if let Some(gamepad) = &mut gamepad {
            self.mappings.apply(gamepad);
            self.gamepads.insert(device, gamepad.clone());
        }
        let time = time.saturating_duration_since(self.start_time);
        self.dispatch_events([AppEvent::Gamepad((device, gamepad), time)]);
    }

    fn save_mapping(&mut self, mapping: GamepadMapping) {
        if let Err(warning) = self.mapping_file.save_mapping(&mapping) {
            self.app.notify_error(&warning);
        }
        self.mappings.insert(mapping);
        for (device, gamepad) in self.gamepads.clone() {
            self.handle_gamepad(device, Some(gamepad), Instant::now());
        }
    }

    fn send_clipboard_request(&mut self, request: ClipboardRequest) {
        let sender = self
            .clipboard
            .get_or_insert_with(|| clipboard::spawn_thread(self.channels.proxy.clone()));
        sender
            .send(request)
            .expect("the clipboard thread runs until its sender is dropped");
    }

    fn execute_request(&mut self, request: PlatformRequest, event_loop: &ActiveEventLoop) {
        match request {
            PlatformRequest::PlaySound(name) => self.audio_output.play_sound(&name),
            PlatformRequest::PlayClip(clip) => self.audio_output.play_clip(clip),
            PlatformRequest::SetMusic(track) => self.audio_output.set_music(track),
            PlatformRequest::DecodeAudio(job) => drop(std::thread::spawn(move || job.run())),
            PlatformRequest::SetVolume(volume) => self.audio_output.set_volume(volume),
            PlatformRequest::SetFullScreen(is_enabled) => {
                if let Some(window_state) = &self.window_state {
                    window_state.geometry.request_full_screen(is_enabled);
                }
            }
            PlatformRequest::SaveGamepadMapping(mapping) => self.save_mapping(mapping),
            PlatformRequest::Copy(text) => {
                self.send_clipboard_request(ClipboardRequest::Copy(text))
            }
            PlatformRequest::Paste => self.send_clipboard_request(ClipboardRequest::Paste),
            PlatformRequest::Print(text) => print_to_stderr(&text),
            PlatformRequest::Quit => event_loop.exit(),
        }
    }

    fn execute_requests(&mut self, event_loop: &ActiveEventLoop) {
        for request in self.app.take_requests() {
            self.execute_request(request, event_loop);
        }
    }

    /// Advances the app to the current time, shows its view, and schedules the next wake-up.
    fn run_frame(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window_state) = &self.window_state else {
            return;
        };
        let now = Instant::now();
        if window_state
            .geometry
            .deadline()
            .is_some_and(|due_time| due_time <= now)
        {
            self.update_geometry(Geometry::commit_size);
        }
        // No tick is played after the player has quit.
        self.execute_requests(event_loop);
        if event_loop.exiting() {
            return;
        }
        let next_tick_time = self.start_time + self.app.advance(self.start_time.elapsed());
        self.execute_requests(event_loop);
        let timing = FrameTiming {
            due_time: std::mem::replace(&mut self.due_time, next_tick_time).min(now),
            press_count: self.press_count,
        };
        let Some(window_state) = &mut self.window_state else {
            return;
        };
        window_state.show_view(self.app.build_view(), &mut self.renderer, timing);
        let wake_time = window_state
            .geometry
            .deadline()
            .map_or(next_tick_time, |due_time| due_time.min(next_tick_time));
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake_time));
    }
}

fn print_to_stderr(text: &str) {
    // The terminal may have been closed while the window is open.
    let _ = writeln!(std::io::stderr(), "{text}");
}

impl ApplicationHandler<UserEvent> for EventHandler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window_state.is_some() {
            return;
        }
        let size = self.app.window_size().unwrap_or(DEFAULT_WINDOW_SIZE);
        match WindowState::open(event_loop, size, self.backend, self.channels.clone()) {
            Ok(window_state) => self.window_state = Some(window_state),
            Err(error) => self.exit_with_error(error, event_loop),
        }
        // The game's clock starts now, however long the GPU took to initialise.
        self.start_time = Instant::now();
        self.due_time = self.start_time;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // Events may still arrive for a window that has been replaced.
        let Some(window_state) = self
            .window_state
            .as_mut()
            .filter(|window_state| window_state.geometry.window.id() == id)
        else {
            return;
        };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Destroyed => {
                // winit panics if the size of a destroyed window is queried.
                self.window_state = None;
                event_loop.exit();
            }
            WindowEvent::Resized(_) => {
                window_state.geometry.window.request_redraw();
                self.update_geometry(Geometry::handle_resize);
            }
            WindowEvent::ScaleFactorChanged { .. } => window_state.geometry.handle_scale_change(),
            // While a window edge is dragged on Windows, this event arrives but `about_to_wait` is not called.
            WindowEvent::RedrawRequested => {
                window_state.invalidate();
                self.run_frame(event_loop);
            }
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } => {
                let app_events = self.keyboard.translate_event(&event, is_synthetic);
                self.dispatch_events(app_events);
            }
            WindowEvent::Focused(has_focus) => {
                if !has_focus {
                    self.keyboard = Keyboard::default();
                }
                self.dispatch_events([AppEvent::Focus(has_focus)]);
            }
            WindowEvent::DroppedFile(path) => self.dispatch_events([AppEvent::FileDropped(path)]),
            _ => {
                let app_event = self.mouse.translate_event(&event, &self.renderer);
                self.dispatch_events(app_event);
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        match event {
            UserEvent::Gamepad((device, gamepad), time) => {
                self.handle_gamepad(device, gamepad, time)
            }
            UserEvent::Clipboard(Ok(text)) => self.dispatch_events([AppEvent::Text(text)]),
            UserEvent::Clipboard(Err(reason)) => {
                self.app.notify_error(&format!("clipboard error: {reason}"))
            }
            UserEvent::SurfaceLost(reason) => {
                let Some(window_state) = &mut self.window_state else {
                    return;
                };
                match window_state.recover(event_loop, reason) {
                    Ok(None) => {}
                    Ok(Some(warning)) => {
                        self.app.notify_error(&warning);
                        self.dispatch_events([AppEvent::Focus(false)]);
                    }
                    Err(error) => self.exit_with_error(error, event_loop),
                }
            }
            #[cfg(target_os = "linux")]
            UserEvent::FullScreen(is_full_screen) => {
                self.update_geometry(|geometry| geometry.update_full_screen(is_full_screen))
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let held = self.keyboard.take_held();
        self.dispatch_events(held);
        self.run_frame(event_loop);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.update_geometry(Geometry::commit_size);
        self.app.close();
        for request in self.app.take_requests() {
            if let PlatformRequest::Print(text) = request {
                print_to_stderr(&text);
            }
        }
        // The surface must be dropped before its display connection.
        self.window_state = None;
    }
}
