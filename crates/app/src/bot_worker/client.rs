//! The client side of the bot protocol: submits jobs to a worker, and receives their responses without blocking.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use luamino_script::{Game, ScriptError, Snapshot};
use serde::{Deserialize, Serialize};

use super::context::{BotConfig, WorkerSources};
use super::messages::{BotOutput, RequestKind};
use crate::platform::codec::{decode, encode};

/// Delivers jobs to one `BotWorker`, in order.
pub trait BotChannel {
    /// Queues `job` for the worker. Does not block.
    fn submit(&self, job: BotJob);
}

/// A request for a `BotWorker`, with the channel for its response. It can be sent to another thread.
pub struct BotJob {
    request: BotRequest,
    response_sender: Sender<BotResponse>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct BotRequest {
    pub game_snapshot: GameSnapshot,
    pub config: BotConfig,
    pub kind: RequestKind,
}

/// A snapshot of a game, with the scripts and options that are needed to open a copy of it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GameSnapshot {
    pub(super) rules: Arc<WorkerSources>,
    pub(super) snapshot: Snapshot,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BotResponse {
    pub output: Result<BotOutput, ScriptError>,
    /// The first script error in one of the bot's rollouts. The real game may never reach it.
    pub rollout_error: Option<ScriptError>,
}

/// A handle to a response that the worker has not necessarily sent yet.
pub(crate) struct PendingResponse(Receiver<BotResponse>);

impl PendingResponse {
    /// Returns the response if it has arrived. Does not block.
    pub(crate) fn try_receive(&self) -> Option<BotResponse> {
        self.0.try_recv().ok()
    }
}

impl GameSnapshot {
    /// Takes a snapshot of `game`. Fails if its Lua `game.state` cannot be copied.
    pub(crate) fn from_game(game: &Game) -> Result<Self, ScriptError> {
        Ok(Self {
            rules: Arc::new(WorkerSources::from_game(game)),
            snapshot: game.create_snapshot()?,
        })
    }

    pub(crate) fn send_request(
        self,
        bot_channel: &dyn BotChannel,
        config: BotConfig,
        kind: RequestKind,
    ) -> PendingResponse {
        let (response_sender, response_receiver) = channel();
        let request = BotRequest {
            game_snapshot: self,
            config,
            kind,
        };
        bot_channel.submit(BotJob {
            request,
            response_sender,
        });
        PendingResponse(response_receiver)
    }
}

impl BotJob {
    /// Serialises the request for `BotWorker::run_serialized`.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(&self.request)
    }

    /// Sends the worker's `response_bytes` to the requester. They are discarded if the requester has been dropped.
    pub fn complete(self, response_bytes: &[u8]) {
        let _ = self.response_sender.send(decode(response_bytes));
    }
}
