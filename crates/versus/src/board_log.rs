//! The input log of one board: every entry that has been applied to it, in order.

use std::sync::Arc;

use luamino_engine::Handling;
use luamino_script::{Input, ScriptBundle};
use serde::{Deserialize, Serialize};

use crate::elimination::ForfeitReason;

/// One entry of a [`BoardLog`]. Replays and network messages store the variant index, so add new variants last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum LogEntry {
    /// One tick of the match clock, which keeps running while the game waits for a choice.
    Tick,
    Press(usize),
    Release(usize),
    ReleaseAll,
    Charge(u32),
    Choose(usize),
    Handling(#[serde(with = "StoredHandling")] Handling),
    /// The board receives the next message from this seat.
    Receive(usize),
    /// The digest of the board after its last tick, which other machines compare with their own to detect a desync.
    Digest(u32),
    /// The board continues under these edited scripts.
    Edit(Arc<ScriptBundle>),
    Forfeit(ForfeitReason),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Handling")]
struct StoredHandling {
    das: Option<f64>,
    arr: Option<f64>,
    soft_drop_rate: Option<f64>,
    repeat_pause: Option<f64>,
    soft_drop_carries: Option<bool>,
    drop_guard: f64,
}

impl From<Input> for LogEntry {
    fn from(input: Input) -> Self {
        match input {
            Input::Tick => Self::Tick,
            Input::Press(action) => Self::Press(action),
            Input::Release(action) => Self::Release(action),
            Input::ReleaseAll => Self::ReleaseAll,
            Input::Charge(ticks) => Self::Charge(ticks),
            Input::Choose(index) => Self::Choose(index),
            Input::Handling(handling) => Self::Handling(handling),
        }
    }
}

/// A sequence of postcard-encoded entries. A tick takes one byte, and offsets are in bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BoardLog(Vec<u8>);

impl BoardLog {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn push(&mut self, entry: &LogEntry) {
        postcard::to_extend(entry, &mut self.0)
            .expect("serialising an entry into a Vec cannot fail");
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    pub(crate) fn copy_from(&self, offset: usize) -> Self {
        Self(self.0.get(offset..).unwrap_or_default().into())
    }

    /// Returns the entry at `offset` and the offset of the next entry, or `None` at the end of the log.
    pub(crate) fn read_entry(
        &self,
        offset: usize,
    ) -> Result<Option<(LogEntry, usize)>, ForfeitReason> {
        if offset >= self.len() {
            return Ok(None);
        }
        let (entry, rest) =
            postcard::take_from_bytes(&self.0[offset..]).map_err(|_| ForfeitReason::Malformed)?;
        Ok(Some((entry, self.len() - rest.len())))
    }
}
