//! Adapts the [`App`] to the page: it converts the page's requests to app events, and the app's platform requests to
//! commands for JavaScript.

use std::path::PathBuf;
use std::time::Duration;

use luamino_app::{App, AppEvent, MappingDb, MappingFile, PlatformRequest, UserFiles};
use luamino_render::{Frame, Renderer, View, needs_fallback_font};
use luamino_script::{OptionValues, Origin};
use serde_json::{Value, json};

use crate::audio::AudioOutput;
use crate::commands::HostCommand;
use crate::editable_copy;
use crate::options::{filter_accepted_options, get_non_default_options};
use crate::platform::WebPlatform;
use crate::replay_mod::find_missing_assets;
use crate::requests::{AppRequest, Viewport};
use crate::share_link::ShareLink;
use crate::status::PageStatus;
use crate::storage::WriteCoordinator;

/// The running app, with its renderer, audio output and gamepad mappings.
pub(crate) struct AppAdapter {
    app: App,
    platform: WebPlatform,
    write_coordinator: WriteCoordinator,
    /// The directory of the user's rulesets.
    rules_directory: PathBuf,
    /// The options of a link or a site whose rules failed to start.
    pending_options: OptionValues,
    renderer: Renderer,
    frame: Frame,
    /// The view and viewport of the frame on the canvas.
    last_rendered: Option<(View, Viewport)>,
    /// The status that was last sent to the page.
    last_status: Option<PageStatus>,
    audio_output: AudioOutput,
    mapping_file: MappingFile,
    mappings: MappingDb,
}

fn convert_milliseconds(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

impl AppAdapter {
    pub(crate) fn new(
        mut app: App,
        platform: WebPlatform,
        write_coordinator: WriteCoordinator,
        rules_directory: PathBuf,
        pending_options: OptionValues,
    ) -> Self {
        let mapping_file = MappingFile::from_user_files(&*platform.files);
        let (mappings, warnings) = mapping_file.load_with_overrides("");
        for warning in warnings {
            app.notify_error(&warning);
        }
        Self {
            app,
            platform,
            write_coordinator,
            rules_directory,
            pending_options,
            renderer: Renderer::default(),
            frame: Frame::default(),
            last_rendered: None,
            last_status: None,
            audio_output: AudioOutput::default(),
            mapping_file,
            mappings,
        }
    }

    /// Discards the renderer's caches and forces a new frame. Call it after the fonts change.
    pub(crate) fn invalidate_render_cache(&mut self) {
        self.renderer = Renderer::default();
        self.last_rendered = None;
    }

    pub(crate) fn handle_request(&mut self, request: AppRequest) -> Result<Value, String> {
        match request {
            AppRequest::Input { input } => {
                if let Some(event) = input.into_event(&self.renderer) {
                    self.app.handle_event(event);
                }
                // Browsers allow full screen and clipboard access only during a user gesture, so act now.
                self.process_platform_requests();
            }
            AppRequest::Pad {
                index,
                pad: gamepad,
                now,
            } => {
                let gamepad = gamepad.map(|gamepad| gamepad.to_gamepad_state(&self.mappings));
                self.app.handle_event(AppEvent::Gamepad(
                    (index, gamepad),
                    convert_milliseconds(now),
                ));
            }
            AppRequest::Turn {
                now,
                screen: viewport,
            } => self.advance_frame(convert_milliseconds(now), viewport),
            AppRequest::Sound {
                rate: sample_rate,
                frames: frame_count,
            } => {
                return Ok(json!(self.platform.bridge.commands.attach_bytes(
                    &self.audio_output.mix_frames(sample_rate, frame_count)
                )));
            }
            AppRequest::Draft => {
                let active_ruleset = self.app.get_active_ruleset();
                return Ok(json!(editable_copy::get_or_create_editable_copy(
                    &active_ruleset,
                    &self.rules_directory,
                    &*self.platform.files
                )?));
            }
            AppRequest::Edited { main } => {
                let installed_path = editable_copy::install_draft(&main, &self.rules_directory)
                    .map_err(|error| error.to_string())?;
                let sources = self.platform.files.open_ruleset_file(&installed_path);
                // Options are saved by path, so a new copy would otherwise start with the defaults.
                if installed_path != main {
                    self.app.save_options(sources.clone(), &self.get_options());
                }
                self.app.apply_edit(sources);
                return Ok(json!(installed_path));
            }
            AppRequest::GetOptions { main } => {
                let sources = self.platform.files.open_ruleset_file(&main);
                return Ok(json!(filter_accepted_options(sources, self.get_options())));
            }
            AppRequest::FindMissingAssets => {
                let active_ruleset = self.app.get_active_ruleset();
                let pack = editable_copy::build_ruleset_pack(
                    &active_ruleset,
                    &self.rules_directory,
                    &*self.platform.files,
                )?;
                let missing = active_ruleset
                    .game
                    .map(|game| find_missing_assets(game, &pack));
                return Ok(json!(missing.unwrap_or_default()));
            }
            AppRequest::LinkRules => return Ok(json!(self.create_ruleset_link()?.to_fragment())),
            AppRequest::LinkReplay => {
                let bytes = std::fs::read(self.flush_current_replay()?)
                    .map_err(|error| error.to_string())?;
                return Ok(json!(ShareLink::Replay(bytes).to_fragment()));
            }
            AppRequest::Replay => return Ok(json!(self.flush_current_replay()?)),
        }
        Ok(Value::Null)
    }

    fn get_options(&self) -> OptionValues {
        match self.app.get_active_ruleset().game {
            Some(game) => get_non_default_options(game),
            None => self.pending_options.clone(),
        }
    }

    fn create_ruleset_link(&self) -> Result<ShareLink, String> {
        let active_ruleset = self.app.get_active_ruleset();
        let game = active_ruleset
            .game
            .ok_or("These rules fail to start. Fix their error first.")?;
        // Include every option, or else the recipient's saved value would apply.
        let mut options = game.load_options().options;
        for option in &game.rules().options {
            options.insert(option.name.to_lowercase(), option.value.to_string());
        }
        let main = active_ruleset.sources.main_script_id();
        if main.origin == Origin::Builtin {
            let name = main.module_name();
            return Ok(ShareLink::BuiltIn { name, options });
        }
        let pack = editable_copy::build_ruleset_pack(
            &active_ruleset,
            &self.rules_directory,
            &*self.platform.files,
        )?;
        Ok(ShareLink::Mod {
            files: pack.files().clone(),
            main: pack.main_script,
            options,
        })
    }

    /// Runs the queued I/O jobs, and returns the path of the current replay file.
    fn flush_current_replay(&mut self) -> Result<PathBuf, String> {
        let path = self.app.flush_current_replay();
        self.write_coordinator.run_pending_jobs();
        path.filter(|path| path.is_file())
            .ok_or("Nothing has been played yet.".into())
    }

    /// Advances the app to `now`, sends the status if it has changed, and renders a frame if there is a `viewport`.
    fn advance_frame(&mut self, now: Duration, viewport: Option<Viewport>) {
        self.app.advance(now);
        self.process_platform_requests();
        let view = self.app.build_view();
        let status = PageStatus::from_app(&self.app, &view, &self.write_coordinator);
        if self.last_status.as_ref() != Some(&status) {
            self.last_status = Some(status.clone());
            self.push_command(HostCommand::Status(status));
        }
        if let Some(viewport) = viewport {
            self.render_view(view, viewport);
        }
    }

    /// Renders `view` and sends the frame to the page, unless the canvas already shows it.
    fn render_view(&mut self, mut view: View, viewport: Viewport) {
        view.pixel_ratio = viewport.density;
        if !viewport.has_keyboard {
            view.game_view.keys.clear();
            view.seats
                .iter_mut()
                .for_each(|seat| seat.game_view.keys.clear());
        }
        let render_input = (view, viewport);
        if self.last_rendered.as_ref() == Some(&render_input) {
            return;
        }
        let Viewport { width, height, .. } = viewport;
        if self.frame.size() != (width, height) {
            self.frame = Frame::new(width, height);
        }
        self.renderer.render(&render_input.0, &mut self.frame);
        self.last_rendered = Some(render_input);
        let pixels = self.frame.pixels().as_ptr().expose_provenance();
        self.push_command(HostCommand::Show {
            pixels,
            width,
            height,
        });
        if needs_fallback_font() {
            self.push_command(HostCommand::FetchGlyphs);
        }
    }

    fn push_command(&self, command: HostCommand) {
        self.platform.bridge.commands.push_command(command);
    }

    fn process_platform_requests(&mut self) {
        for request in self.app.take_requests() {
            match request {
                PlatformRequest::PlaySound(name) => self.audio_output.play_sound(&name),
                PlatformRequest::PlayClip(clip) => self.audio_output.play_clip(clip),
                PlatformRequest::SetMusic(track) => self.audio_output.music = track,
                PlatformRequest::DecodeAudio(decode_job) => {
                    self.platform.bridge.submit_decode_job(decode_job)
                }
                PlatformRequest::SetVolume(volume) => self.audio_output.volume = volume,
                PlatformRequest::SetFullScreen(is_enabled) => {
                    self.push_command(HostCommand::FullScreen {
                        is_wanted: is_enabled,
                    })
                }
                PlatformRequest::SaveGamepadMapping(mapping) => {
                    if let Err(warning) = self.mapping_file.save_mapping(&mapping) {
                        self.app.notify_error(&warning);
                    }
                    self.mappings.insert(mapping);
                }
                PlatformRequest::Copy(text) => self.push_command(HostCommand::Copy { text }),
                PlatformRequest::Paste => self.push_command(HostCommand::Paste),
                PlatformRequest::Print(text) => self.push_command(HostCommand::Print { text }),
                PlatformRequest::Quit => self.push_command(HostCommand::Quit),
            }
        }
    }
}
