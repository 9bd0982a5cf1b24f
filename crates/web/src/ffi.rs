//! The foreign function interface between JavaScript and a WebAssembly module.
//!
//! A request and a response are framed alike: the length of the JSON as a little-endian `u32`, the JSON, and then any
//! attached bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::commands::{CommandQueue, HostCommand};

#[derive(Serialize)]
struct Response {
    /// The handler's return value or error message.
    outcome: Result<Value, String>,
    /// The commands for JavaScript to execute.
    orders: Vec<HostCommand>,
}

/// Decodes the request in `message`, passes it and its attached bytes to `handler`, and returns the encoded response.
/// The response includes everything in `command_queue`, which is drained.
pub(crate) fn process_request<R: DeserializeOwned>(
    message: &[u8],
    command_queue: &CommandQueue,
    handler: impl FnOnce(R, &[u8]) -> Result<Value, String>,
) -> Vec<u8> {
    let (json_length, rest) = message
        .split_first_chunk()
        .expect("a request starts with a 4-byte length");
    let (request_json, bytes) = rest.split_at(u32::from_le_bytes(*json_length) as usize);
    let request = serde_json::from_slice(request_json).map_err(|error| error.to_string());
    let outcome = request.and_then(|request| handler(request, bytes));
    let (commands, attachments) = command_queue.drain();
    let json = serde_json::to_vec(&Response {
        outcome,
        orders: commands,
    })
    .expect("a response has only string keys");
    [&(json.len() as u32).to_le_bytes()[..], &json, &attachments].concat()
}

/// Exports the two functions through which JavaScript calls `handle_request` on a thread-local `$program`.
#[macro_export]
macro_rules! export_request_handler {
    ($program:ty) => {
        thread_local! {
            /// Holds the incoming request, and then the outgoing response.
            static MESSAGE_BUFFER: std::cell::RefCell<Vec<u8>> = Default::default();
            static HANDLER: std::cell::RefCell<$program> = Default::default();
        }

        /// Resizes the message buffer to `length` and returns its address, to write a request or to read a response.
        #[allow(unsafe_code, reason = "a function is exported by its unmangled name")]
        #[unsafe(no_mangle)]
        extern "C" fn letterbox(json_length: usize) -> *mut u8 {
            MESSAGE_BUFFER.with_borrow_mut(|buffer| {
                buffer.resize(json_length, 0);
                buffer.as_mut_ptr()
            })
        }

        /// Handles the request in the message buffer, replaces it with the response, and returns the response's length.
        #[allow(unsafe_code, reason = "a function is exported by its unmangled name")]
        #[unsafe(no_mangle)]
        extern "C" fn deliver() -> usize {
            MESSAGE_BUFFER.with_borrow_mut(|buffer| {
                *buffer = HANDLER.with_borrow_mut(|instance| instance.handle_request(buffer));
                buffer.len()
            })
        }
    };
}
