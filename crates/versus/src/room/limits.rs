//! The limits and timeouts of the room protocol. All times are in ticks.

use std::time::Duration;

use luamino_engine::TICKS_PER_SECOND;

pub(super) const ONE_SECOND: i64 = TICKS_PER_SECOND as i64;

/// Increment this with any change to a message, or to the behaviour of the engine or the Lua API in a match.
pub(super) const PROTOCOL_VERSION: u32 = 4;

pub const MAX_BYTES_TO_HOST: usize = 32 << 10;
pub const MAX_BYTES_TO_GUEST: usize = 64 << 20;
/// The size limit of a room's scripts, images and sounds. It leaves half of a message for the logs of a match.
pub(crate) const MAX_RULES_BYTES: usize = MAX_BYTES_TO_GUEST / 2;
pub const MAX_FIRST_TO: u32 = 99;
pub(super) const MAX_SPECTATORS: usize = 16;
/// The limit for one call of `advance`, so that a flood of events cannot block a frame indefinitely.
pub(super) const MAX_EVENTS_PER_ADVANCE: usize = 2_000;
pub(super) const MAX_INPUTS_PER_TICK: u32 = 32;

pub(super) const COUNTDOWN_TICKS: i64 = 3 * ONE_SECOND;
/// Logs are sent at this interval, and immediately when a board has sent a message.
pub(super) const SEND_INTERVAL: i64 = 4;
pub(super) const PING_INTERVAL: i64 = ONE_SECOND;
/// A connection that receives nothing for this long is treated as lost.
pub(super) const DISCONNECT_TIMEOUT: i64 = 10 * ONE_SECOND;
/// The time within which a disconnected guest must reconnect.
pub(super) const RECONNECT_TIMEOUT: i64 = 20 * ONE_SECOND;

/// A guest simulates at most this far past the last clock received from the host, and then reconnects.
pub(super) const MAX_PREDICTION_TICKS: i64 = 150;
/// The time within which a board must receive a message, from when the host relays it. It exceeds
/// [`MAX_PREDICTION_TICKS`], so that an honest guest never misses the deadline.
pub(super) const MESSAGE_DEADLINE_TICKS: i64 = 180;
/// The host disconnects a guest whose board is further behind the match clock than this.
pub(super) const MAX_LAG_TICKS: i64 = 240;
/// The limit by which a board may be ahead of the match clock. A guest's clock starts behind the host's by the
/// latency, so only rounding and drift can put it ahead.
pub(super) const MAX_LEAD_TICKS: i64 = 30;

pub(super) fn duration_to_ticks(duration: Duration) -> i64 {
    (duration * TICKS_PER_SECOND).as_secs() as i64
}

/// Limits the traffic from a peer to a steady rate plus a burst, like a token bucket.
#[derive(Default)]
pub(super) struct RateLimiter {
    /// The bytes consumed so far, on a scale that grants `BYTES_PER_TICK` for each tick since time 0.
    consumed_bytes: i64,
}

impl RateLimiter {
    const BYTES_PER_TICK: i64 = 150;
    const BURST_BYTES: i64 = 64 << 10;
    /// A smaller message is counted as this many bytes.
    const MIN_MESSAGE_COST: usize = 75;

    /// Counts a message of `byte_count` bytes, and returns whether it is within the size and rate limits.
    pub(super) fn try_consume(&mut self, byte_count: usize, now: i64) -> bool {
        let granted_bytes = now * Self::BYTES_PER_TICK;
        self.consumed_bytes =
            self.consumed_bytes.max(granted_bytes) + byte_count.max(Self::MIN_MESSAGE_COST) as i64;
        byte_count <= MAX_BYTES_TO_HOST && self.consumed_bytes <= granted_bytes + Self::BURST_BYTES
    }
}
