//! Helpers for the integration tests: sessions, replay files and playback.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_replay::{FileError, GameReplayPlayer, Session};
use luamino_script::{ScriptError, Snapshot, Sources, StartOptions, parse_moves};

pub(crate) fn open_replay_file(path: &Path) -> Result<GameReplayPlayer, FileError> {
    GameReplayPlayer::from_bytes(path, &std::fs::read(path).unwrap())
}

pub(crate) fn start_session(sources: Arc<dyn Sources>) -> Session {
    Session::start(sources, &StartOptions::from_seed(1)).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn get_frozen_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/frozen")
        .join(name)
}

pub(crate) fn save_replay(session: &Session, path: &Path) {
    std::fs::write(path, session.export_replay().unwrap()).unwrap();
}

pub(crate) fn try_play_moves(session: &mut Session, moves: &str) -> Result<(), ScriptError> {
    let mut moves = parse_moves(session.game().rules(), moves).unwrap();
    moves.try_for_each(|step| session.play_move(step))
}

pub(crate) fn play_moves(session: &mut Session, moves: &str) {
    try_play_moves(session, moves).unwrap_or_else(|error| panic!("{error}"));
}

pub(crate) fn take_snapshot(session: &Session) -> Snapshot {
    session.game().create_snapshot().unwrap()
}

/// Returns the final snapshot of the replay at `path`, asserting that playback matches the recorded results.
pub(crate) fn load_final_snapshot(path: &Path) -> Snapshot {
    seek_final_snapshot(open_replay_file(path).unwrap_or_else(|error| panic!("{error}")))
}

pub(crate) fn seek_final_snapshot(mut player: GameReplayPlayer) -> Snapshot {
    assert_eq!(player.mismatch(), None);
    player.seek(u64::MAX).unwrap();
    player.game().create_snapshot().unwrap()
}

pub(crate) fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(directory).into_iter().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}
