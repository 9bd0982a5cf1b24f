//! Integration tests of sessions and replay playback, with real games under the checkout's scripts.

mod frozen;
mod session;
mod support;
