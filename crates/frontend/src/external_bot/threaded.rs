//! Runs a blocking TBP connection on its own thread, for a real-time match.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use luamino_tbp::{BotConnection, FrontendMessage, Move};
use luamino_versus::BotFailure;

use super::connection::BlockingConnection;
use super::process::Process;

pub(super) struct ThreadedConnection {
    process: Arc<Process>,
    requests: Sender<Vec<FrontendMessage>>,
    responses: Receiver<Result<Vec<Move>, BotFailure>>,
}

impl ThreadedConnection {
    pub(super) fn from_blocking(mut connection: BlockingConnection) -> Self {
        let process = connection.process.clone();
        let (requests, request_receiver) = channel();
        let (response_sender, responses) = channel();
        thread::spawn(move || {
            let mut request_receiver = request_receiver.iter();
            request_receiver.try_for_each(|messages: Vec<FrontendMessage>| {
                response_sender.send(connection.request_moves(&messages))
            })
        });
        Self {
            process,
            requests,
            responses,
        }
    }
}

impl BotConnection for ThreadedConnection {
    fn request_moves(&mut self, messages: Vec<FrontendMessage>) {
        // The thread runs until `self` is dropped.
        let _ = self.requests.send(messages);
    }

    fn poll_moves(&mut self) -> Option<Result<Vec<Move>, BotFailure>> {
        self.responses.try_recv().ok()
    }
}

/// Terminates the bot here, because the thread may be blocked on it and is not joined at exit.
impl Drop for ThreadedConnection {
    fn drop(&mut self) {
        self.process.terminate();
    }
}
