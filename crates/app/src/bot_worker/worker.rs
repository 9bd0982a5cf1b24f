//! The worker side of the bot protocol: executes requests, and caches its copy of the game between them.

use luamino_script::ScriptError;

use super::client::{BotJob, BotRequest, BotResponse};
use super::context::BotContext;
use super::messages::BotOutput;
use crate::platform::codec::{decode, encode};

#[derive(Default)]
pub struct BotWorker {
    context: Option<BotContext>,
}

impl BotWorker {
    /// Executes `job`, and sends the response to its requester.
    pub fn run_job(&mut self, job: BotJob) {
        let response_bytes = self.run_serialized(&job.to_bytes());
        job.complete(&response_bytes);
    }

    /// Executes `request_bytes` from [`BotJob::to_bytes`], and returns the response for [`BotJob::complete`].
    pub fn run_serialized(&mut self, request_bytes: &[u8]) -> Vec<u8> {
        let output = self.execute_request(decode(request_bytes));
        let rollout_error = self
            .context
            .as_mut()
            .and_then(BotContext::take_rollout_error);
        encode(&BotResponse {
            output,
            rollout_error,
        })
    }

    fn execute_request(&mut self, request: BotRequest) -> Result<BotOutput, ScriptError> {
        let rules = request.game_snapshot.rules;
        let context = match self
            .context
            .take()
            .filter(|context| context.uses_rules(&rules))
        {
            Some(context) => context,
            None => BotContext::open(rules, request.config)?,
        };
        let context = self.context.insert(context);
        context.set_config(request.config);
        context
            .game
            .restore_decoded(request.game_snapshot.snapshot)?;
        request.kind.execute(context)
    }
}
