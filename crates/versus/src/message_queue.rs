//! The message queues between boards. Messages are never removed, so that any board can be replayed independently.

use luamino_script::{MAX_SEATS, Message};

pub(crate) struct QueuedMessage {
    /// The sender's clock. The message can be received only at a later tick.
    pub sent_tick: u64,
    /// The payload. `None` notifies the receiver that the sender is eliminated.
    pub message: Option<Message>,
}

/// A message that a board has just received.
#[derive(Clone, Debug, PartialEq)]
pub struct DeliveredMessage {
    pub from: usize,
    pub to: usize,
    pub message: Message,
}

#[derive(Default)]
pub(crate) struct MessageQueues {
    /// The queues, indexed by sender and then by receiver.
    queues: [[Vec<QueuedMessage>; MAX_SEATS]; MAX_SEATS],
    total_count: usize,
}

impl MessageQueues {
    pub(crate) fn push(&mut self, from: usize, to: usize, message: QueuedMessage) {
        self.queues[from][to].push(message);
        self.total_count += 1;
    }

    /// Returns the number of messages in all queues.
    pub(crate) fn total_count(&self) -> usize {
        self.total_count
    }

    pub(crate) fn get_queue(&self, from: usize, to: usize) -> &[QueuedMessage] {
        &self.queues[from][to]
    }
}
