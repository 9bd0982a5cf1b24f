//! Starts the network thread, and implements the room's transport by exchanging commands and events with it.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use luamino_versus::{ConnectionId, Transport, TransportEvent};
use mio::net::TcpListener;
use mio::{Poll, Waker};

use crate::event_loop::{Command, EventLoop, TOKEN};
use crate::event_queue::EventQueue;
use crate::static_files::StaticFiles;

/// How long dropping the handle waits for queued messages to be sent, as the program may be about to exit.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(crate) struct CommandSender {
    sender: Sender<Command>,
    waker: Arc<Waker>,
}

impl CommandSender {
    /// Sends `command` and wakes the event loop. The command is ignored if the loop has stopped.
    pub(crate) fn send(&self, command: Command) {
        let _ = self.sender.send(command);
        let _ = self.waker.wake();
    }
}

pub(crate) struct EventLoopHandle {
    pub commands: CommandSender,
    event_queue: EventQueue,
    stopped: Receiver<()>,
}

impl EventLoopHandle {
    pub(crate) fn start(
        listener: Option<TcpListener>,
        static_files: StaticFiles,
    ) -> io::Result<Self> {
        let poll = Poll::new()?;
        let waker = Arc::new(Waker::new(poll.registry(), TOKEN)?);
        let event_queue = EventQueue::default();
        let event_loop = EventLoop::new(poll, listener, static_files, event_queue.clone())?;
        let (sender, receiver) = channel();
        let (stop_sender, stopped) = channel();
        // A wake-up is lost if its waker is dropped too early.
        let retained_waker = waker.clone();
        std::thread::Builder::new()
            .name("network".into())
            .spawn(move || {
                event_loop.run(&receiver);
                drop((retained_waker, stop_sender));
            })?;
        Ok(Self {
            commands: CommandSender { sender, waker },
            event_queue,
            stopped,
        })
    }
}

impl Transport for EventLoopHandle {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.event_queue.pop()
    }

    fn send(&mut self, connection_id: ConnectionId, message: Vec<u8>) {
        self.commands.send(Command::Send(connection_id, message));
    }

    fn close(&mut self, connection_id: ConnectionId) {
        self.commands.send(Command::Close(connection_id));
    }
}

impl Drop for EventLoopHandle {
    fn drop(&mut self) {
        self.commands.send(Command::Stop);
        let _ = self.stopped.recv_timeout(SHUTDOWN_TIMEOUT);
    }
}
