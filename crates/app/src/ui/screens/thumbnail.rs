//! Generates a ruleset's thumbnail: the playfield after a short game that the bot plays on its worker.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use luamino_bot::Skill;
use luamino_engine::Engine;
use luamino_script::{Game, ScriptError};

use crate::bot_worker::{
    BotChannel, BotConfig, BotOutput, GameSnapshot, PendingResponse, RequestKind,
};

const SEED: u64 = 1;

/// The thumbnail of one ruleset, which `ThumbnailLoader` generates on demand.
pub(super) struct Thumbnail {
    snapshot: Result<GameSnapshot, ScriptError>,
    /// The engine before the game starts, which is shown as a placeholder until `result` is set.
    initial_engine: Engine,
    /// The engine after the bot's game, or the script error that occurred in that game.
    result: OnceCell<Result<Engine, ScriptError>>,
}

impl Thumbnail {
    pub(super) fn from_game(game: &Game) -> Self {
        Self {
            snapshot: GameSnapshot::from_game(game),
            initial_engine: game.engine().clone(),
            result: OnceCell::new(),
        }
    }
}

/// Requests thumbnails from the bot one at a time, so that rows that are only scrolled past cost nothing.
pub(super) struct ThumbnailLoader {
    bot_channel: Box<dyn BotChannel>,
    pending_request: RefCell<Option<(Rc<Thumbnail>, PendingResponse)>>,
}

impl ThumbnailLoader {
    pub(super) fn new(bot_channel: Box<dyn BotChannel>) -> Self {
        Self {
            bot_channel,
            pending_request: RefCell::default(),
        }
    }

    /// Returns the engine to draw for `thumbnail`, and requests its game if no request is pending. Call it every frame:
    /// it returns an empty playfield until the response arrives.
    ///
    /// Returns an error if a script failed in the bot's game or in one of its rollouts.
    pub(super) fn poll_thumbnail<'a>(
        &self,
        thumbnail: &'a Rc<Thumbnail>,
    ) -> Result<&'a Engine, &'a ScriptError> {
        let snapshot = thumbnail.snapshot.as_ref()?;
        let mut pending_request = self.pending_request.borrow_mut();
        if let Some((requested_thumbnail, pending_response)) = &*pending_request
            && let Some(response) = pending_response.try_receive()
        {
            let result = match response.rollout_error.map_or(response.output, Err) {
                Ok(BotOutput::Thumbnail(engine)) => {
                    Ok(engine.with_rules(requested_thumbnail.initial_engine.rules().clone()))
                }
                Ok(_) => unreachable!("the response to a thumbnail request is a thumbnail"),
                Err(error) => Err(error),
            };
            requested_thumbnail.result.get_or_init(|| result);
            *pending_request = None;
        }
        if pending_request.is_none() && thumbnail.result.get().is_none() {
            let bot_config = BotConfig {
                seed: SEED,
                skill: Skill::PERFECT,
            };
            let pending_response = snapshot.clone().send_request(
                &*self.bot_channel,
                bot_config,
                RequestKind::Thumbnail,
            );
            *pending_request = Some((thumbnail.clone(), pending_response));
        }
        let result = thumbnail.result.get();
        result.map_or(Ok(&thumbnail.initial_engine), Result::as_ref)
    }
}
