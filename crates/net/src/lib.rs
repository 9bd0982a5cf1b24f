//! The transport of a room: binary messages over WebSocket. It does not interpret the messages.
//!
//! Internal to luamino: this API may change in any release.
//!
//! One thread serves all of a transport's sockets, and never blocks on any of them. A client sends only to the
//! address that it was given: it follows no redirect and reads no proxy variable.

mod client;
mod connection;
mod endpoint;
mod event_loop;
mod event_queue;
mod handle;
mod handshake;
mod server;
mod static_files;
mod stream;
#[cfg(test)]
mod tests;
mod websocket;

pub use client::create_client;
pub use server::{DEFAULT_PORT, ListenError, listen, listen_with_files};
pub use static_files::StaticFiles;

/// Returns a cryptographically secure random number.
pub fn generate_secret() -> u64 {
    getrandom::u64().expect("the system has a source of randomness")
}
