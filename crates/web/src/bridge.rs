//! Tracks the asynchronous operations that JavaScript performs for the app: Web Worker jobs and WebSocket connections.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use luamino_app::{BotChannel, BotJob, DecodeJob};
use luamino_versus::{ClientTransport, ConnectionId, Transport, TransportEvent};

use crate::commands::{CommandQueue, HostCommand};

/// A job that was sent to the Web Worker and awaits its response.
enum Job {
    Bot(Box<BotJob>),
    Decode(DecodeJob),
}

type SocketEventQueue = Rc<RefCell<VecDeque<TransportEvent>>>;

/// The outgoing command queue, and the tables that route JavaScript's responses to pending jobs and open sockets.
#[derive(Default)]
pub(crate) struct HostBridge {
    pub commands: CommandQueue,
    /// The last allocated ID. Jobs, bot workers and sockets share one sequence.
    last_id: Cell<u32>,
    jobs: RefCell<BTreeMap<u32, Job>>,
    sockets: RefCell<BTreeMap<ConnectionId, SocketEventQueue>>,
}

impl HostBridge {
    fn allocate_id(&self) -> u32 {
        self.last_id.update(|id| id + 1);
        self.last_id.get()
    }

    fn submit_job(&self, pending_job: Job, worker_id: Option<u32>, bytes: &[u8]) {
        let (job_id, bytes) = (self.allocate_id(), self.commands.attach_bytes(bytes));
        self.jobs.borrow_mut().insert(job_id, pending_job);
        self.commands.push_command(HostCommand::Work {
            job: job_id,
            brain: worker_id,
            bytes,
        });
    }

    pub(crate) fn submit_decode_job(&self, decode_job: DecodeJob) {
        let bytes = decode_job.to_bytes();
        self.submit_job(Job::Decode(decode_job), None, &bytes);
    }

    /// Passes `response` to the pending job `job_id`. An unknown ID is ignored.
    pub(crate) fn complete_job(&self, job_id: u32, response: &[u8]) {
        match self.jobs.borrow_mut().remove(&job_id) {
            Some(Job::Bot(bot_job)) => bot_job.complete(response),
            Some(Job::Decode(decode_job)) => decode_job.complete(response),
            None => {}
        }
    }

    /// Queues `event` for the transport that owns `socket`. It is discarded if the socket is already closed.
    pub(crate) fn push_socket_event(&self, socket: ConnectionId, event: TransportEvent) {
        if let Some(events) = self.sockets.borrow().get(&socket) {
            events.borrow_mut().push_back(event);
        }
    }
}

/// A channel to a bot worker that runs in the Web Worker. Dropping the channel frees that bot worker.
pub(crate) struct WorkerBotChannel {
    bridge: Rc<HostBridge>,
    worker_id: u32,
}

impl WorkerBotChannel {
    pub(crate) fn new(bridge: Rc<HostBridge>) -> Self {
        Self {
            worker_id: bridge.allocate_id(),
            bridge,
        }
    }
}

impl BotChannel for WorkerBotChannel {
    fn submit(&self, bot_job: BotJob) {
        let bytes = bot_job.to_bytes();
        self.bridge
            .submit_job(Job::Bot(Box::new(bot_job)), Some(self.worker_id), &bytes);
    }
}

impl Drop for WorkerBotChannel {
    fn drop(&mut self) {
        self.bridge.commands.push_command(HostCommand::Forget {
            brain: self.worker_id,
        });
    }
}

/// A client transport whose WebSockets are opened by JavaScript.
pub(crate) struct WebSocketTransport {
    bridge: Rc<HostBridge>,
    url: String,
    events: SocketEventQueue,
    open_sockets: Vec<ConnectionId>,
}

impl WebSocketTransport {
    pub(crate) fn new(bridge: Rc<HostBridge>, url: &str) -> Self {
        Self {
            bridge,
            url: url.into(),
            events: SocketEventQueue::default(),
            open_sockets: Vec::new(),
        }
    }
}

impl Transport for WebSocketTransport {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.events.borrow_mut().pop_front()
    }

    fn send(&mut self, socket: ConnectionId, message: Vec<u8>) {
        let bytes = self.bridge.commands.attach_bytes(&message);
        self.bridge
            .commands
            .push_command(HostCommand::Send { socket, bytes });
    }

    fn close(&mut self, socket: ConnectionId) {
        self.open_sockets.retain(|other| *other != socket);
        self.bridge.sockets.borrow_mut().remove(&socket);
        self.bridge
            .commands
            .push_command(HostCommand::HangUp { socket });
    }
}

impl ClientTransport for WebSocketTransport {
    fn connect(&mut self) -> ConnectionId {
        let (socket, url) = (self.bridge.allocate_id().into(), self.url.clone());
        self.open_sockets.push(socket);
        self.bridge
            .sockets
            .borrow_mut()
            .insert(socket, self.events.clone());
        self.bridge
            .commands
            .push_command(HostCommand::Dial { socket, url });
        socket
    }
}

impl Drop for WebSocketTransport {
    fn drop(&mut self) {
        for socket in std::mem::take(&mut self.open_sockets) {
            self.close(socket);
        }
    }
}
