//! The request handler of the page's WebAssembly module. It starts the app and dispatches requests to it.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use luamino_app::{InstallResult, UserFiles};
use luamino_mods::{Pack, builtin};
use luamino_storage::merge_scores;
use luamino_user_files::DiskUserFiles;
use luamino_versus::TransportEvent;
use serde_json::{Value, json};

use crate::adapter::AppAdapter;
use crate::bridge::HostBridge;
use crate::ffi::process_request;
use crate::launch::{LINK_DATA_DIRECTORY, LaunchTarget, SHARED_RULES_DIRECTORY};
use crate::platform::WebPlatform;
use crate::requests::{PageRequest, Request};
use crate::storage::{TabStorage, WriteCoordinator};
use crate::validation::validate_file;

/// The state of the page's WebAssembly module.
#[derive(Default)]
pub struct Page {
    /// The running app, or `None` before it starts and after it closes.
    adapter: Option<AppAdapter>,
    bridge: Rc<HostBridge>,
    write_coordinator: WriteCoordinator,
}

impl Page {
    /// Handles the encoded request in `message`, and returns the encoded response.
    pub fn handle_request(&mut self, message: &[u8]) -> Vec<u8> {
        crate::register_builtin_scripts();
        let command_queue = self.bridge.commands.clone();
        process_request(message, &command_queue, |request, bytes| {
            match (request, &mut self.adapter) {
                (Request::Page(request), _) => self.handle_page_request(request, bytes),
                (Request::App(request), Some(adapter)) => adapter.handle_request(request),
                (Request::App(_), None) => Err("The game is closed.".into()),
            }
        })
    }

    fn handle_page_request(&mut self, request: PageRequest, bytes: &[u8]) -> Result<Value, String> {
        let attach_bytes = |bytes: &[u8]| Ok(json!(self.bridge.commands.attach_bytes(bytes)));
        match request {
            PageRequest::Start {
                opening: launch_target,
                locale,
            } => self.start_app(launch_target, locale)?,
            PageRequest::Close => self.adapter = None,
            PageRequest::Chores => self.write_coordinator.run_jobs_with_write_lock(),
            PageRequest::Claimed { paths } => {
                self.write_coordinator.set_locked_by_other_tabs(paths)
            }
            PageRequest::Glyphs => {
                luamino_render::load_fallback_font(bytes.into());
                if let Some(adapter) = &mut self.adapter {
                    adapter.invalidate_render_cache();
                }
            }
            PageRequest::Done { job: job_id } => self.bridge.complete_job(job_id, bytes),
            PageRequest::Opened { socket } => self
                .bridge
                .push_socket_event(socket, TransportEvent::Opened(socket, String::new())),
            PageRequest::Received { socket } => self
                .bridge
                .push_socket_event(socket, TransportEvent::Received(socket, bytes.into())),
            PageRequest::Closed {
                socket,
                cause: reason,
            } => self
                .bridge
                .push_socket_event(socket, TransportEvent::Closed(socket, reason)),
            PageRequest::BuiltIns => return Ok(json!(builtin::list_paths())),
            PageRequest::BuiltIn { path } => {
                return attach_bytes(
                    &builtin::read_embedded(&path)
                        .ok_or_else(|| format!("there is no built-in script {path}"))?,
                );
            }
            PageRequest::Pack { folder: directory } => {
                return attach_bytes(
                    &Pack::from_directory(&directory)?
                        .to_zip()
                        .map_err(|error| error.to_string())?,
                );
            }
            PageRequest::Install {
                zip: zip_path,
                may_replace,
            } => {
                return Ok(
                    match DiskUserFiles::from_environment().install_mod(&zip_path, may_replace)? {
                        InstallResult::Installed { title, sources } => {
                            let main = sources.label(&sources.main_script_id());
                            json!({ "kind": "installed", "title": title, "main": main })
                        }
                        InstallResult::WouldReplace {
                            old_title,
                            new_title,
                        } => {
                            json!({ "kind": "conflict", "old_title": old_title, "new_title": new_title })
                        }
                    },
                );
            }
            PageRequest::ValidateFile { kind, name } => validate_file(kind, &name, bytes)?,
            PageRequest::MergeScores { first_length } => {
                let (first, second) = bytes.split_at(first_length);
                return attach_bytes(
                    &merge_scores(first, second).map_err(|error| error.to_string())?,
                );
            }
        }
        Ok(Value::Null)
    }

    fn start_app(&mut self, launch_target: LaunchTarget, locale: String) -> Result<(), String> {
        self.adapter = None;
        let files = DiskUserFiles {
            shared_mods_directory: Some(SHARED_RULES_DIRECTORY.into()),
            ..DiskUserFiles::from_environment()
        };
        let data_directory = files
            .data_directory
            .clone()
            .ok_or("the page has not set LUAMINO_HOME")?;
        let storage_directory = if launch_target.is_share_link() {
            Path::new(LINK_DATA_DIRECTORY)
        } else {
            &data_directory
        };
        let platform = WebPlatform {
            locale,
            files: Rc::new(files),
            storage: Arc::new(TabStorage::new(
                storage_directory,
                self.write_coordinator.clone(),
            )),
            bridge: self.bridge.clone(),
        };
        let (app, pending_options) = launch_target.launch_app(platform.clone())?;
        self.adapter = Some(AppAdapter::new(
            app,
            platform,
            self.write_coordinator.clone(),
            data_directory.join("rules"),
            pending_options,
        ));
        Ok(())
    }
}
