//! The complete state of a game. Each submodule implements one aspect of its behaviour.

mod auto_shift;
mod field_edit;
mod gravity;
mod input;
mod line_clear;
mod movement;
mod placements;
mod reload;
mod spawn;
mod state;
mod step;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use crate::{
    ActivePiece, ClearStats, Color, Edition, Event, Field, GREY_TILE, Handling, Music, Outcome,
    QueuedPiece, Random, RngStream, Rules, Settings, ThemeOverrides, TopOutCause,
};
use auto_shift::HeldActions;
use gravity::PieceTimers;
pub use placements::{FinesseInput, Placement};
use serde::{Deserialize, Serialize};
pub use spawn::MAX_QUEUE_LENGTH;
pub use state::InitialPosition;
use state::{Cascade, PendingRequests, PendingTopOut, Phase, Task};

/// The maximum number of named random streams in a game.
pub const MAX_NAMED_STREAMS: usize = 32;

/// A tolerance that lets sums of fractions such as 36/256 reach an integer on the correct tick.
const EPSILON: f64 = 1e-9;

/// A prompt that is shown to the player. The game is paused until one of `labels` is selected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub title: String,
    pub labels: Vec<String>,
}

/// The state machine of one game. The crate documentation explains how to drive it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Engine {
    pub score: i64,
    pub held: Option<QueuedPiece>,
    pub can_hold: bool,
    pub handling: Handling,
    pub theme: ThemeOverrides,

    edition: Edition,
    /// The rules are not serialised: the caller that deserialises an engine supplies them with [`Self::with_rules`].
    #[serde(skip)]
    rules: Arc<Rules>,
    settings: Settings,
    field: Field,
    piece: Option<ActivePiece>,
    queue: VecDeque<QueuedPiece>,
    rng_streams: [Random; 2],
    seed: u64,
    /// The random streams that scripts have requested by name.
    named_rng_streams: Vec<(Arc<str>, Random)>,
    tick: u64,
    lines: u64,
    placed_count: u64,
    queue_spawn_count: u64,
    lock_count: u64,
    clear_stats: ClearStats,
    score_at_restart: i64,
    outcome: Option<Outcome>,
    choices: VecDeque<Choice>,

    /// The requested starting queue and board, or `None` once they have been applied.
    initial_position: Option<Arc<InitialPosition>>,
    held_actions: HeldActions,
    timers: PieceTimers,
    phase: Phase,
    cascade: Option<Cascade>,
    pending_top_out: Option<PendingTopOut>,
    requests: PendingRequests,
    /// Whether the rules supplied no next piece. They are not asked again until the state changes.
    is_out_of_pieces: bool,
    events: VecDeque<Event>,
    /// The remaining tasks of the current input or tick. The next task is last.
    task_stack: Vec<Task>,
}

impl Engine {
    /// Creates a game whose first steps are the `start` event and the spawn of the first piece.
    pub fn new(rules: Arc<Rules>, seed: u64) -> Self {
        Self {
            score: 0,
            held: None,
            can_hold: true,
            handling: Handling::default(),
            theme: ThemeOverrides::default(),
            edition: Edition::CURRENT,
            settings: rules.settings,
            field: Field::new(rules.width, rules.total_height()),
            rules,
            piece: None,
            queue: VecDeque::new(),
            rng_streams: create_rng_streams(seed),
            seed,
            named_rng_streams: Vec::new(),
            tick: 0,
            lines: 0,
            placed_count: 0,
            queue_spawn_count: 0,
            lock_count: 0,
            clear_stats: ClearStats::default(),
            score_at_restart: 0,
            outcome: None,
            choices: VecDeque::new(),
            initial_position: None,
            held_actions: HeldActions::default(),
            timers: PieceTimers::default(),
            phase: Phase::Starting,
            cascade: None,
            pending_top_out: None,
            requests: PendingRequests::default(),
            is_out_of_pieces: false,
            events: VecDeque::from([Event::Start]),
            task_stack: Vec::new(),
        }
    }

    /// Sets the edition of a game that has not been stepped yet.
    pub fn with_edition(self, edition: Edition) -> Self {
        Self { edition, ..self }
    }

    /// Completes a deserialised engine with the `rules` that it was serialised under.
    pub fn with_rules(self, rules: Arc<Rules>) -> Self {
        Self { rules, ..self }
    }

    /// Sets the starting queue and board of a new game; `None` leaves them to the rules. The board must have
    /// passed [`Rules::validate_picture`].
    pub fn set_initial_position(&mut self, initial_position: Option<InitialPosition>) {
        self.initial_position = initial_position.map(Arc::new);
    }

    pub fn edition(&self) -> Edition {
        self.edition
    }

    #[inline]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.is_out_of_pieces &= settings.previews == self.settings.previews;
        self.settings = settings;
    }

    #[inline]
    pub fn field(&self) -> &Field {
        &self.field
    }

    #[inline]
    pub fn piece(&self) -> Option<&ActivePiece> {
        self.piece.as_ref()
    }

    /// Returns the pieces of the next queue that the player can see.
    pub fn previews(&self) -> impl Iterator<Item = &QueuedPiece> {
        self.queue.iter().take(self.settings.previews)
    }

    pub fn ticks(&self) -> u64 {
        self.tick
    }

    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// Returns the score at the moment of the last restart.
    pub fn score_at_restart(&self) -> i64 {
        self.score_at_restart
    }

    /// Returns the number of pieces that have locked since the last restart.
    pub fn placed_count(&self) -> u64 {
        self.placed_count
    }

    /// Returns the number of pieces spawned from the queue, not by hold or swap. A restart does not reset it.
    pub fn queue_spawn_count(&self) -> u64 {
        self.queue_spawn_count
    }

    /// Returns the number of pieces that have locked. Unlike [`Self::placed_count`], a restart does not reset it.
    pub fn lock_count(&self) -> u64 {
        self.lock_count
    }

    /// Returns the result of the game, or `None` while it is in progress.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn pending_choice(&self) -> Option<&Choice> {
        self.choices.front()
    }

    /// Returns whether there is an active piece that responds to input.
    #[inline]
    pub fn is_falling(&self) -> bool {
        self.piece.is_some() && !self.is_paused_by_cascade() && self.choices.is_empty()
    }

    #[inline]
    fn is_paused_by_cascade(&self) -> bool {
        let pauses_play = |cascade: &Cascade| cascade.emits_settle || self.settings.resolve_pauses;
        self.cascade.as_ref().is_some_and(pauses_play)
    }

    /// Returns the current colour of `tile`, with any palette override applied.
    pub fn tile_color(&self, tile: char) -> Color {
        let tiles = &self.rules.tiles;
        let ruleset_color = || tiles.get(&tile).unwrap_or(&tiles[&GREY_TILE]).color;
        self.theme
            .palette
            .get(&tile)
            .copied()
            .unwrap_or_else(ruleset_color)
    }

    /// Returns the path of the music file that should be looping now.
    pub fn music(&self) -> Option<&str> {
        match &self.theme.music {
            Music::RulesetDefault => self.rules.theme.music.as_deref(),
            Music::Silence => None,
            Music::File(file) => Some(file),
        }
    }

    pub fn random_mut(&mut self, stream: RngStream) -> &mut Random {
        &mut self.rng_streams[stream as usize]
    }

    /// Returns the random stream called `name`, or `None` if creating it would exceed [`MAX_NAMED_STREAMS`].
    pub fn get_or_create_named_random(&mut self, name: &str) -> Option<&mut Random> {
        let stream_exists = self
            .named_rng_streams
            .iter()
            .any(|(stream_name, _)| **stream_name == *name);
        if !stream_exists && self.named_rng_streams.len() < MAX_NAMED_STREAMS {
            self.named_rng_streams
                .push((name.into(), Random::from_name(self.seed, name)));
        }
        let mut rng_streams = self.named_rng_streams.iter_mut();
        rng_streams
            .find(|(stream_name, _)| **stream_name == *name)
            .map(|(_, stream)| stream)
    }

    /// Queues a `rival_out` event for the 0-based `seat`.
    pub fn emit_rival_out(&mut self, seat: usize) {
        self.events.push_back(Event::RivalOut { seat });
    }

    /// Discards what a player cannot see: reseeds the random streams from `seed` and drops pieces beyond the previews.
    pub fn discard_hidden_state(&mut self, seed: u64) {
        self.rng_streams = create_rng_streams(seed);
        self.seed = seed;
        self.named_rng_streams.clear();
        self.queue.truncate(self.settings.previews);
    }

    /// Queues an [`Event::Custom`], which stands for the script's next custom event.
    pub fn emit_custom_event(&mut self) {
        self.events.push_back(Event::Custom);
    }

    pub fn pending_event_count(&self) -> usize {
        self.events.len()
    }

    /// Queues `choice` after any earlier ones, and returns the number of pending choices.
    pub fn offer_choice(&mut self, choice: Choice) -> usize {
        if self.outcome.is_none() {
            self.choices.push_back(choice);
        }
        self.choices.len()
    }

    /// Ends the game with `result`. Does nothing if the game has already ended.
    pub fn finish(&mut self, result: Outcome) {
        if self.outcome.is_none() {
            self.outcome = Some(result);
            self.piece = None;
            self.choices.clear();
            self.events.push_back(Event::Finish { result });
        }
    }

    pub fn request_lock(&mut self) {
        self.requests.lock = self.piece.is_some();
    }

    pub fn request_resolve(&mut self) {
        self.requests.resolve = true;
    }

    pub fn request_restart(&mut self) {
        self.requests.restart = true;
    }

    fn emit_top_out(&mut self, cause: TopOutCause) {
        self.events.push_back(Event::TopOut { cause });
    }

    /// Resets the game, but keeps the tick count, the random streams and the held inputs.
    fn restart(&mut self) {
        *self = Self {
            handling: self.handling,
            edition: self.edition,
            initial_position: self.initial_position.take(),
            rng_streams: self.rng_streams.clone(),
            seed: self.seed,
            named_rng_streams: std::mem::take(&mut self.named_rng_streams),
            tick: self.tick,
            queue_spawn_count: self.queue_spawn_count,
            lock_count: self.lock_count,
            clear_stats: self.clear_stats,
            score_at_restart: self.score,
            held_actions: self.held_actions.clone(),
            task_stack: std::mem::take(&mut self.task_stack),
            ..Self::new(self.rules.clone(), 0)
        };
        self.cancel_repeats();
    }
}

fn create_rng_streams(seed: u64) -> [Random; 2] {
    [RngStream::Pieces, RngStream::Rules].map(|stream| Random::new(seed, stream))
}
