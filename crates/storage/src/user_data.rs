//! The entry point to the player's stored data: replays, high scores and progress.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use luamino_engine::Handling;
use luamino_replay::{
    BlockSummary, FileError, GameReplayPlayer, MAX_FILE_BYTES, ReloadResult, Replay, ReplayError,
    ReplayHeader, ReplaySummary, RulesetId, Session, resimulate,
};
use luamino_script::{Data, Game, OptionValues, ScriptError, Sources};

use crate::paths::{
    create_replay_path, get_progress_path, get_replay_directory, get_resume_marker_path, is_replay,
    may_belong_to_ruleset,
};
use crate::recording::{BackgroundWriter, Recorder, ReplayFileWriter};
use crate::scores::{
    FinishedGame, Leaderboards, RankResult, Score, have_same_versions, read_scores,
};
use crate::storage::Storage;

/// A handle to the player's replays, high scores and progress. No file is created until a game is played.
///
/// Writes happen in the background, and are complete once the last clone and the last recorded session are dropped.
/// Reads wait for pending writes, so do not call them on every frame.
#[derive(Clone)]
pub struct UserData {
    writer: Arc<BackgroundWriter>,
}

/// The result of [`UserData::resume`].
pub struct ResumedGame {
    /// The session, which appends to its original file. No key is held, and presentation events are disabled.
    pub session: Session,
    /// The result of reloading the current scripts. If that failed, the session runs the scripts of its replay.
    pub reload_result: Result<ReloadResult, ScriptError>,
}

impl UserData {
    pub fn new(storage: Arc<dyn Storage>) -> Self {
        Self {
            writer: Arc::new(BackgroundWriter::new(storage)),
        }
    }

    /// Records `session`, including its past, to a new replay file, which is created at the first player input.
    /// Changes to `game.save` are stored too, unless the game had a prepared start, was taken over from a replay,
    /// or has progress saving disabled.
    pub fn record(&self, session: &mut Session) {
        let ruleset_id = match session.ruleset_id() {
            Some(ruleset_id) => ruleset_id.clone(),
            None => self.identify_ruleset(&*session.game().sources()),
        };
        self.record_with_id(session, ruleset_id);
    }

    /// Like [`Self::record`], but files the game under `ruleset`, whose scripts the session is about to reload.
    /// An unfinished game is written at once, so that it can be resumed under that ruleset.
    pub fn record_as(&self, session: &mut Session, ruleset: &dyn Sources) {
        self.record_with_id(session, self.identify_ruleset(ruleset));
        session.write_unfinished_game();
    }

    /// Like [`Self::record`], for scripts that came from a replay or a room. The game can get a high score, but stores
    /// no progress, so that those scripts cannot change the progress of a ruleset with the same name.
    pub fn record_detached(&self, session: &mut Session) {
        let ruleset_id = session.ruleset_id().cloned().unwrap_or_else(|| RulesetId {
            main: session.game().bundle().main.clone(),
            path_hash: RulesetId::DETACHED_HASH,
        });
        self.record_with_id(session, ruleset_id);
    }

    fn record_with_id(&self, session: &mut Session, ruleset_id: RulesetId) {
        let recorder = Recorder::begin(self.writer.clone(), ruleset_id, session.timeline());
        session.attach_recorder(recorder);
    }

    /// Removes and returns the oldest write error or storage warning. Does not block.
    pub fn take_write_error(&self) -> Option<String> {
        self.writer.take_write_error()
    }

    /// Blocks until every pending write has completed or failed.
    pub fn wait_for_writes(&self) {
        self.storage().wait_for_jobs();
    }

    /// Lists the replays, most recently played first. Files are read lazily, and no game is simulated.
    pub fn list_replays(&self) -> impl Iterator<Item = Result<ReplaySummary, FileError>> + use<> {
        let user_data = self.clone();
        self.list_replay_paths()
            .into_iter()
            .map(move |path| user_data.read_summary(&path))
    }

    /// Opens the replay at `path` for playback.
    pub fn open_replay(&self, path: &Path) -> Result<GameReplayPlayer, FileError> {
        GameReplayPlayer::from_bytes(path, &self.read_replay(path)?)
    }

    /// Returns the bytes of the game or match replay at `path`, after pending writes have completed.
    pub fn read_replay(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.wait_for_writes();
        self.read_file(path)
    }

    /// Returns a new path for the replay of a match that begins now, and the current time in Unix seconds.
    pub fn create_match_path(&self, ruleset: &str) -> (PathBuf, u64) {
        let started_at = self.storage().get_unix_time();
        // The `match_` prefix keeps matches out of the search for a ruleset's last game.
        let path = create_replay_path(self.storage(), started_at, &format!("match_{ruleset}"));
        (path, started_at)
    }

    /// Atomically replaces the file at `path`. Does not block; [`Self::take_write_error`] reports a failure.
    pub fn store_file(&self, path: &Path, bytes: Vec<u8>) {
        self.writer.replace_file(path, bytes);
    }

    /// Finds the last game of this ruleset that is unfinished, not abandoned and not open in a
    /// window. A later game supersedes it, unless that is empty or this one has a resume marker.
    pub fn find_unfinished_game(&self, sources: &dyn Sources) -> Option<ReplaySummary> {
        let ruleset = sources.main_script_id().module_name();
        self.wait_for_writes();
        let mut files = self
            .storage()
            .list_files(&get_replay_directory(self.storage()));
        files.retain(|path| may_belong_to_ruleset(path, &ruleset));
        let existing_paths: HashSet<&PathBuf> = files.iter().collect();
        let mut is_superseded = false;
        for path in files.iter().filter(|path| is_replay(path)) {
            let is_marked = existing_paths.contains(&get_resume_marker_path(path));
            if (is_marked || !is_superseded)
                && !self.storage().is_file_locked(path)
                && let Ok((header, options, last_block)) = self.read_metadata(path)
                && self.is_game_of_ruleset(&header.ruleset_id, sources)
            {
                let summary = ReplaySummary::new(path, &header, options, last_block);
                if !self.is_empty_game(&summary) {
                    if last_block.outcome.is_none() && !summary.is_abandoned() {
                        return Some(summary);
                    }
                    is_superseded = true;
                }
                if is_marked {
                    self.set_resume_marker(path, false);
                }
            }
        }
        None
    }

    /// Returns whether the game was abandoned before its first piece, or had no player input.
    /// Releases before 0.2.0 wrote a replay for the latter.
    fn is_empty_game(&self, summary: &ReplaySummary) -> bool {
        let lacks_input = |bytes: Vec<u8>| {
            Replay::parse(&bytes).is_ok_and(|replay| !replay.input_log.has_player_input())
        };
        (summary.is_abandoned() && summary.last_block.placed == 0)
            || self.read_file(&summary.path).is_ok_and(lacks_input)
    }

    /// Sets whether [`Self::find_unfinished_game`] finds `replay` even after later games. Games that are open
    /// in two windows at once are marked automatically. Does not block.
    pub fn set_resume_marker(&self, replay: &Path, is_marked: bool) {
        self.writer.set_resume_marker(replay, is_marked);
    }

    /// Resumes the game at `path` with its original edition and option values, but with `sources` and `handling`.
    /// The file is not modified until the next tick or press.
    pub fn resume(
        &self,
        path: &Path,
        sources: Arc<dyn Sources>,
        handling: Handling,
    ) -> Result<ResumedGame, FileError> {
        let to_file_error = |error: ReplayError| FileError::new(path, error);
        self.wait_for_writes();
        let lock = match self.storage().try_lock_file(path) {
            Err(lock_error) if lock_error.kind() == ErrorKind::WouldBlock => {
                return Err(FileError::new(path, "this game is open in another window"));
            }
            // Locking fails in a read-only data directory. The game continues, and the file writer reports the error.
            lock => lock.ok(),
        };
        let replay = Replay::parse(&self.read_file(path)?).map_err(to_file_error)?;
        let resimulation = resimulate(&replay.input_log, replay.input_log.end(), &replay.blocks)
            .map_err(to_file_error)?;
        if let Some(mismatch) = resimulation.mismatch {
            return Err(FileError::new(path, mismatch));
        }
        let mut encoder = replay.encoder;
        encoder.end_position = resimulation.timeline.input_log().end();
        // The header may have the hash of a path from which the mod has since been moved.
        let mut ruleset_id = replay.header.ruleset_id;
        if self.is_game_of_ruleset(&ruleset_id, &*sources) {
            ruleset_id = self.identify_ruleset(&*sources);
        }
        let mut session =
            Session::from_timeline(resimulation.timeline, ruleset_id.clone(), handling)
                .map_err(|script_error| to_file_error(script_error.into()))?;
        let file_writer = ReplayFileWriter::reopen(path.into(), lock, encoder.file_size());
        let recorder = Recorder::resume(
            self.writer.clone(),
            ruleset_id,
            file_writer,
            encoder,
            session.timeline(),
        );
        session.attach_recorder(recorder);
        let recorded_scripts = session.game().bundle().clone();
        let reload_result = session.load_scripts(sources.clone()).and_then(|current| {
            // Any change of script text counts as a live edit, so an upgrade must not reach a ranked game.
            if have_same_versions(&recorded_scripts, current.bundle())
                && *current.bundle() != recorded_scripts
            {
                session.reload(recorded_scripts.with_assets_of(sources))
            } else {
                session.apply_reload(current)
            }
        });
        Ok(ResumedGame {
            session,
            reload_result,
        })
    }

    /// Loads all leaderboards, which are empty if there is no file. A corrupt file stays until a score is added.
    pub fn load_leaderboards(&self) -> Result<Leaderboards, FileError> {
        self.wait_for_writes();
        read_scores(self.storage())
    }

    /// Requests the leaderboard that `game` would rank in. Does not block; the cell is set once the scores are loaded.
    pub fn request_leaderboard(&self, game: &Game) -> Arc<OnceLock<RankResult>> {
        self.writer
            .submit_score(FinishedGame::new(game, true, Path::new(""), 0))
    }

    /// Loads the value of `StartOptions::save` for a new game of `sources`. An unreadable file counts as no progress,
    /// and is reported through [`Self::take_write_error`].
    pub fn load_progress(&self, sources: &dyn Sources) -> Data {
        self.writer.load_progress(&self.identify_ruleset(sources))
    }

    /// Returns whether this ruleset has a progress file. Does not wait for pending writes.
    pub fn has_progress_file(&self, sources: &dyn Sources) -> bool {
        self.exists(&get_progress_path(
            self.storage(),
            &self.identify_ruleset(sources),
        ))
    }

    /// Resets the stored progress of `sources`. A game that has begun keeps its own `game.save`.
    /// Returns false, and does nothing, if another window holds the progress lock.
    pub fn reset_progress(&self, sources: &dyn Sources) -> bool {
        let ruleset_id = self.identify_ruleset(sources);
        let Some(lock) = self.writer.lock_progress(&ruleset_id) else {
            return false;
        };
        self.writer.reset_progress(ruleset_id);
        self.writer.unlock_progress(lock);
        true
    }

    /// Returns the path of the replay of `score`. The file may have been deleted.
    pub fn get_replay_path(&self, score: &Score) -> PathBuf {
        score.get_replay_path(self.storage())
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.storage().exists(path)
    }

    pub(crate) fn read_summary(&self, path: &Path) -> Result<ReplaySummary, FileError> {
        let (header, options, last_block) = self.read_metadata(path)?;
        Ok(ReplaySummary::new(path, &header, options, last_block))
    }

    pub(crate) fn storage(&self) -> &dyn Storage {
        &*self.writer.storage
    }

    fn identify_ruleset(&self, sources: &dyn Sources) -> RulesetId {
        match self.writer.resolve_mod(sources) {
            Some(resolved) => resolved.ruleset_id.clone(),
            None => RulesetId {
                main: sources.main_script_id(),
                path_hash: 0,
            },
        }
    }

    /// Returns whether a replay that has `ruleset_id` in its header is a game of `sources`.
    fn is_game_of_ruleset(&self, ruleset_id: &RulesetId, sources: &dyn Sources) -> bool {
        match self.writer.resolve_mod(sources) {
            Some(resolved) if resolved.former_hashes.contains(&ruleset_id.path_hash) => {
                ruleset_id.main == sources.main_script_id()
            }
            _ => *ruleset_id == self.identify_ruleset(sources),
        }
    }

    pub(crate) fn list_replay_paths(&self) -> Vec<PathBuf> {
        self.wait_for_writes();
        let mut files = self
            .storage()
            .list_files(&get_replay_directory(self.storage()));
        files.retain(|path| is_replay(path));
        files
    }

    pub(crate) fn read_file(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        let bytes = self.storage().read(path, MAX_FILE_BYTES);
        bytes.map_err(|error| FileError::new(path, error))
    }

    fn read_metadata(
        &self,
        path: &Path,
    ) -> Result<(ReplayHeader, OptionValues, BlockSummary), FileError> {
        Replay::parse_metadata(&self.read_file(path)?)
            .map_err(|message| FileError::new(path, message))
    }
}
