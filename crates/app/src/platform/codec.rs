//! Encodes the bot's jobs and audio decode jobs as postcard bytes, for a background worker. The bytes pass only
//! between two instances of the same build.

use serde::{Deserialize, Serialize};

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("worker messages are always serialisable")
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).expect("worker messages are encoded by the same build")
}
