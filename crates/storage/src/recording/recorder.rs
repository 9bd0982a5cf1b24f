//! Observes a timeline, and sends its replay blocks, score and progress to the background writer.
//!
//! A large `game.state` is not validated at every block, so the file can end with provisional (uncommitted) input.
//! If a script error rolls that input back, the file is rewritten from its last committed block.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use luamino_engine::TICKS_PER_SECOND;
use luamino_replay::{
    LogPosition, ReplayEncoder, ReplayError, ReplayHeader, RulesetId, Session, SessionRecorder,
    Timeline,
};
use luamino_script::{Data, Game, Input, ScriptError};

use super::replay_file::ReplayFileWriter;
use super::writer::BackgroundWriter;
use crate::paths::create_replay_path;
use crate::progress::{ProgressLock, SaveTracker};
use crate::scores::{FinishedGame, RankResult};

/// A crash may lose at most one second of play: half of it here, and half in the storage's latency.
const TICKS_PER_BLOCK: u64 = TICKS_PER_SECOND as u64 / 2;
/// Opening a replay checks every digest, and would be much slower with one in each block.
const TICKS_PER_DIGEST: u64 = TICKS_PER_SECOND as u64 * 4;

/// Records one session.
pub(crate) struct Recorder {
    writer: Arc<BackgroundWriter>,
    ruleset_id: RulesetId,
    path: PathBuf,
    save_tracker: SaveTracker,
    progress_lock: Option<ProgressLock>,
    /// The encoder states, or `None` once the game has exceeded a limit of the format.
    encoders: Option<EncoderStates>,
    /// The header and the blocks that are buffered until `has_input` is set.
    buffered_bytes: Vec<u8>,
    /// The log position at which the last block ended.
    last_block_end: Option<LogPosition>,
    /// The log position at which the last block with a digest ended.
    last_digest_end: Option<LogPosition>,
    /// The timeline's rollback count at the last write.
    seen_rollback_count: u64,
    /// A tick has passed or the player has given input. No play block is encoded before that.
    has_started: bool,
    /// While this is false, the game has no replay file.
    has_input: bool,
    has_recorded_location: bool,
    /// The file ends with a finished game that was not practice, so a high score may refer to it.
    ends_with_ranked_game: bool,
    /// The game's leaderboard result, which is present while the game is over.
    rank_result: Option<Arc<OnceLock<RankResult>>>,
}

/// The encoder state after the last block, and after the last block that no script error can roll back.
struct EncoderStates {
    latest: ReplayEncoder,
    committed: ReplayEncoder,
}

impl EncoderStates {
    fn new(encoder: ReplayEncoder) -> Self {
        Self {
            latest: encoder.clone(),
            committed: encoder,
        }
    }
}

impl Recorder {
    /// Records a timeline, its past included, in a new file.
    pub(crate) fn begin(
        writer: Arc<BackgroundWriter>,
        ruleset_id: RulesetId,
        timeline: &Timeline,
    ) -> Self {
        let header = ReplayHeader {
            started_at: writer.storage.get_unix_time(),
            ruleset_id: ruleset_id.clone(),
            name: timeline.game().rules().name.clone(),
        };
        let path = create_replay_path(
            &*writer.storage,
            header.started_at,
            &ruleset_id.main.module_name(),
        );
        let stored_entries = timeline.input_log().start.save.entries().iter();
        let save = timeline.game().initial_save().with_entries(stored_entries);
        let mut recorder = Self::new(writer, ruleset_id, ReplayFileWriter::create(path), &save);
        recorder.has_input = timeline.input_log().has_player_input();
        match ReplayEncoder::begin(&header, timeline.input_log(), &mut recorder.buffered_bytes) {
            Ok(encoder) => recorder.encoders = Some(EncoderStates::new(encoder)),
            Err(reason) => recorder.stop_recording(&reason),
        }
        recorder
    }

    /// Continues recording in an existing file that ends at the position of `encoder`.
    pub(crate) fn resume(
        writer: Arc<BackgroundWriter>,
        ruleset_id: RulesetId,
        file_writer: ReplayFileWriter,
        encoder: ReplayEncoder,
        timeline: &Timeline,
    ) -> Self {
        // Earlier changes to `game.save` are already stored, and other games may have overwritten them since.
        let save = timeline.checkpoints().newest().snapshot.save();
        let mut recorder = Self::new(writer, ruleset_id, file_writer, save);
        recorder.has_input = true;
        recorder.last_block_end = Some(encoder.end_position);
        recorder.encoders = Some(EncoderStates::new(encoder));
        recorder
    }

    fn new(
        writer: Arc<BackgroundWriter>,
        ruleset_id: RulesetId,
        file_writer: ReplayFileWriter,
        save: &Data,
    ) -> Self {
        let path = file_writer.path.clone();
        writer.add_replay_file(file_writer);
        Self {
            writer,
            ruleset_id,
            path,
            save_tracker: SaveTracker::new(save.clone()),
            progress_lock: None,
            encoders: None,
            buffered_bytes: Vec::new(),
            last_block_end: None,
            last_digest_end: None,
            seen_rollback_count: 0,
            has_started: false,
            has_input: false,
            has_recorded_location: false,
            ends_with_ranked_game: false,
            rank_result: None,
        }
    }

    fn stores_progress(&self, timeline: &Timeline) -> bool {
        !timeline.is_progress_saving_disabled() && !self.ruleset_id.is_detached()
    }

    /// Stores the changes to `game.save` up to the newest checkpoint, which no script error can roll back.
    fn store_progress(&mut self, timeline: &Timeline) {
        let save = timeline.checkpoints().newest().snapshot.save();
        if self.stores_progress(timeline)
            && let Some(diff) = self
                .save_tracker
                .take_diff(save, timeline.game().initial_save())
        {
            // A game that began with an empty `game.save` has no lock yet. If it gets none, its
            // change is still stored, and the write reports any conflict.
            if self.progress_lock.is_none() {
                self.progress_lock = self.writer.lock_progress(&self.ruleset_id);
            }
            self.writer
                .store_progress_diff(self.ruleset_id.clone(), diff);
        }
    }

    #[inline]
    fn mark_started(&mut self, timeline: &Timeline) {
        if !self.has_started {
            self.has_started = true;
            self.writer.migrate_scores(timeline.game().bundle().clone());
        }
    }

    /// Returns whether a block should be written now. The first is due immediately, so the first input creates the file.
    #[inline]
    fn is_block_due(&self, timeline: &Timeline) -> bool {
        let ticks = timeline.input_log().ticks;
        let has_provisional_end = |encoders: &EncoderStates| {
            encoders.latest.end_position != encoders.committed.end_position
        };
        self.last_block_end.is_none_or(|last_block_end| ticks >= last_block_end.ticks + TICKS_PER_BLOCK)
            || (self.has_input && !self.buffered_bytes.is_empty())
            || is_waiting_for_player(timeline)
            // A large state is rarely snapshotted, so each snapshot is used for a digest.
            || (timeline.is_committed() && self.encoders.as_ref().is_some_and(has_provisional_end))
    }

    fn is_digest_due(&self, timeline: &Timeline) -> bool {
        let ticks = timeline.input_log().ticks;
        let is_recent = |position: LogPosition| ticks < position.ticks + TICKS_PER_DIGEST;
        self.needs_every_digest() || !self.last_digest_end.is_some_and(is_recent)
    }

    fn needs_every_digest(&self) -> bool {
        let encoders = self.encoders.as_ref();
        encoders.is_some_and(|encoders| encoders.latest.needs_every_digest())
    }

    fn write_block(&mut self, timeline: &Timeline, is_digest_requested: bool) {
        self.store_progress(timeline);
        if self.seen_rollback_count != timeline.rollback_count() {
            self.seen_rollback_count = timeline.rollback_count();
            self.discard_provisional_blocks();
        }
        let end = Some(timeline.input_log().end());
        let has_digest = is_digest_requested && timeline.is_committed();
        let last_end = if has_digest {
            self.last_digest_end
        } else {
            self.last_block_end
        };
        if last_end == end || (!has_digest && self.needs_every_digest()) {
            return;
        }
        self.last_block_end = end;
        if has_digest {
            self.last_digest_end = end;
        }
        if let Err(reason) = self.send_block(timeline, has_digest) {
            self.stop_recording(&reason);
        }
        self.submit_result_if_finished(timeline);
    }

    /// Discards the provisional blocks. The next block overwrites them in the file.
    fn discard_provisional_blocks(&mut self) {
        if let Some(encoders) = &mut self.encoders
            && encoders.latest.end_position != encoders.committed.end_position
        {
            encoders.latest = encoders.committed.clone();
            self.buffered_bytes.truncate(encoders.latest.file_size());
            self.last_block_end = None;
            self.last_digest_end = None;
        }
    }

    fn send_block(&mut self, timeline: &Timeline, has_digest: bool) -> Result<(), ReplayError> {
        let Some(encoders) = &mut self.encoders else {
            return Ok(());
        };
        let mut bytes = std::mem::take(&mut self.buffered_bytes);
        let offset = encoders.latest.file_size() - bytes.len();
        let input_log = timeline.input_log();
        let engine = timeline.game().engine();
        let snapshot = has_digest.then(|| &*timeline.checkpoints().newest().snapshot);
        encoders.latest.append_play_block(
            input_log,
            input_log.end(),
            &engine,
            snapshot,
            &mut bytes,
        )?;
        if timeline.is_committed() {
            encoders.committed = encoders.latest.clone();
        }
        if self.has_input {
            self.writer.write_at(&self.path, offset, bytes);
        } else {
            self.buffered_bytes = bytes;
        }
        Ok(())
    }

    fn submit_result_if_finished(&mut self, timeline: &Timeline) {
        if timeline.game().engine().outcome().is_none() {
            self.rank_result = None;
        } else if self.rank_result.is_none() {
            let is_practice = timeline.is_practice();
            let now = self.writer.storage.get_unix_time();
            let game = FinishedGame::new(timeline.game(), is_practice, &self.path, now);
            self.rank_result = Some(self.writer.submit_score(game));
            self.ends_with_ranked_game = !is_practice;
        }
    }

    fn stop_recording(&mut self, reason: &ReplayError) {
        self.encoders = None;
        self.buffered_bytes.clear();
        let message = format!("The rest of this game is not recorded. It is {reason}");
        self.writer.push_write_error(message);
    }
}

impl SessionRecorder for Recorder {
    fn path(&self) -> &Path {
        &self.path
    }

    fn has_input(&self) -> bool {
        self.has_input
    }

    fn try_lock_progress(&mut self, timeline: &Timeline) -> bool {
        let save = timeline.checkpoints().newest().snapshot.save();
        let needs_lock = self.stores_progress(timeline)
            && (!save.entries().is_empty() || self.writer.is_progress_locked(&self.ruleset_id));
        if needs_lock {
            self.progress_lock = self.writer.lock_progress(&self.ruleset_id);
        }
        !needs_lock || self.progress_lock.is_some()
    }

    fn handle_player_input(&mut self, timeline: &Timeline) {
        if !self.has_recorded_location {
            self.has_recorded_location = true;
            self.writer.record_location(&self.ruleset_id);
        }
        self.has_input = true;
        self.mark_started(timeline);
    }

    fn record_input(&mut self, timeline: &mut Timeline, input: Input) -> Result<(), ScriptError> {
        match input {
            Input::Press(_) | Input::Choose(_) => self.handle_player_input(timeline),
            Input::Tick => self.mark_started(timeline),
            _ => {}
        }
        if !self.has_started || !self.is_block_due(timeline) {
            return Ok(());
        }
        let commit_result = if self.needs_every_digest() {
            timeline.commit_checkpoint()
        } else {
            timeline.commit_if_affordable()
        };
        let is_waiting = is_waiting_for_player(timeline);
        self.write_block(timeline, is_waiting || self.is_digest_due(timeline));
        commit_result
    }

    fn flush(&mut self, timeline: &Timeline) {
        // Play that follows a ranked game goes to a new file, so that the high score's replay stays unchanged.
        if self.ends_with_ranked_game && timeline.is_practice() {
            let rank_result = self.rank_result.take();
            let save_tracker = self.save_tracker.clone();
            let progress_lock = self.progress_lock.take();
            *self = Self::begin(self.writer.clone(), self.ruleset_id.clone(), timeline);
            self.save_tracker = save_tracker;
            self.progress_lock = progress_lock;
            if timeline.game().engine().outcome().is_some() {
                self.rank_result = rank_result;
            } else {
                self.has_started = true;
            }
        }
        if self.has_started {
            self.write_block(timeline, true);
        }
    }
}

/// The leaderboard queries of a [`Session`].
pub trait SessionRanking {
    /// Returns the leaderboard result of a recorded game, from shortly after it ends until it is undone.
    fn rank_result(&self) -> Option<&RankResult>;

    /// Returns whether `other` would rank in the same leaderboard as this game.
    fn shares_leaderboard(&self, other: &Game) -> bool;
}

impl SessionRanking for Session {
    fn rank_result(&self) -> Option<&RankResult> {
        self.get_recorder::<Recorder>()?.rank_result.as_ref()?.get()
    }

    fn shares_leaderboard(&self, other: &Game) -> bool {
        FinishedGame::share_leaderboard(self.game(), other)
    }
}

/// Returns whether the game is over or waiting for a choice. No tick follows then, so the block is written at once.
#[inline]
fn is_waiting_for_player(timeline: &Timeline) -> bool {
    let engine = timeline.game().engine();
    engine.outcome().is_some() || engine.pending_choice().is_some()
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Some(lock) = self.progress_lock.take() {
            self.writer.unlock_progress(lock);
        }
        self.writer.close_replay_file(&self.path);
        // A finished game is never offered for resuming.
        if self.rank_result.is_some() {
            self.writer.set_resume_marker(&self.path, false);
        }
    }
}
