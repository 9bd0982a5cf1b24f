//! The queue of transport events that the room has not polled yet. Its size is used for backpressure.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use luamino_versus::{ConnectionId, TransportEvent};

/// The size that each event counts as, in addition to its payload.
const EVENT_OVERHEAD_BYTES: usize = 256;
/// A connection is not read while this many of its bytes are queued.
const MAX_BYTES_PER_CONNECTION: usize = 64 << 10;
/// New connections are rejected while this many bytes are queued in total.
const MAX_TOTAL_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub(crate) struct EventQueue(Arc<Mutex<QueueState>>);

#[derive(Default)]
struct QueueState {
    events: VecDeque<TransportEvent>,
    bytes_by_connection: BTreeMap<ConnectionId, usize>,
    total_bytes: usize,
}

fn measure_event(event: &TransportEvent) -> (ConnectionId, usize) {
    match event {
        TransportEvent::Received(connection_id, bytes) => {
            (*connection_id, EVENT_OVERHEAD_BYTES + bytes.len())
        }
        TransportEvent::Opened(connection_id, _) | TransportEvent::Closed(connection_id, _) => {
            (*connection_id, EVENT_OVERHEAD_BYTES)
        }
    }
}

impl EventQueue {
    fn lock_state(&self) -> MutexGuard<'_, QueueState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn push(&self, event: TransportEvent) {
        let (connection_id, size) = measure_event(&event);
        let mut state = self.lock_state();
        *state.bytes_by_connection.entry(connection_id).or_default() += size;
        state.total_bytes += size;
        state.events.push_back(event);
    }

    pub(crate) fn pop(&self) -> Option<TransportEvent> {
        let mut state = self.lock_state();
        let event = state.events.pop_front()?;
        let (connection_id, size) = measure_event(&event);
        state.total_bytes -= size;
        let remaining_bytes = state
            .bytes_by_connection
            .remove(&connection_id)
            .unwrap_or(size)
            - size;
        if remaining_bytes > 0 {
            state
                .bytes_by_connection
                .insert(connection_id, remaining_bytes);
        }
        Some(event)
    }

    pub(crate) fn has_capacity_for(&self, connection_id: ConnectionId) -> bool {
        let state = self.lock_state();
        let size = state.bytes_by_connection.get(&connection_id);
        size.is_none_or(|size| *size < MAX_BYTES_PER_CONNECTION)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.lock_state().total_bytes >= MAX_TOTAL_BYTES
    }
}
