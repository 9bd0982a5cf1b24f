//! The request handler of a Web Worker's module. It runs bot jobs and decodes sounds for the page.

use std::collections::BTreeMap;

use luamino_app::{BotWorker, DecodeJob};
use serde_json::{Value, json};

use crate::commands::CommandQueue;
use crate::ffi::process_request;
use crate::requests::WorkerRequest;

/// The state of a Web Worker's WebAssembly module.
#[derive(Default)]
pub struct Worker {
    /// The bot workers by ID. Each is created by its first job.
    bot_workers: BTreeMap<u32, BotWorker>,
}

impl Worker {
    /// Handles the encoded request in `message`, and returns the encoded response.
    pub fn handle_request(&mut self, message: &[u8]) -> Vec<u8> {
        let command_queue = CommandQueue::default();
        process_request(message, &command_queue, |request, bytes| {
            match request {
                WorkerRequest::Work { brain: worker_id } => {
                    let response = match worker_id {
                        Some(worker_id) => self
                            .bot_workers
                            .entry(worker_id)
                            .or_default()
                            .run_serialized(bytes),
                        None => DecodeJob::run_serialized(bytes),
                    };
                    return Ok(json!(command_queue.attach_bytes(&response)));
                }
                WorkerRequest::Forget { brain: worker_id } => {
                    drop(self.bot_workers.remove(&worker_id))
                }
                WorkerRequest::Glyphs => luamino_render::load_fallback_font(bytes.into()),
            }
            Ok(Value::Null)
        })
    }
}
