//! Helpers for the integration tests: sessions, storages, replay playback and random play.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_engine::{Handling, Random, RngStream};
use luamino_replay::{FileError, GameReplayPlayer, Session};
use luamino_script::{
    Game, Input, LoadOptions, ScriptError, Snapshot, Sources, StartOptions, parse_moves,
};
use luamino_storage::{DiskStorage, MemoryStorage, UserData};
use luamino_testkit::{find_greedy_move, variant_sources};

pub(crate) fn start_session(sources: Arc<dyn Sources>) -> Session {
    Session::start(sources, &StartOptions::from_seed(1)).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn load_with_options(sources: Arc<dyn Sources>, options: &[(&str, &str)]) -> Game {
    let options = options.iter();
    let load_options = LoadOptions {
        options: options
            .map(|(name, value)| (name.to_string(), value.to_string()))
            .collect(),
        ..LoadOptions::default()
    };
    Game::load_with_options(sources, &load_options).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn open_disk_user_data(data_directory: impl Into<PathBuf>) -> UserData {
    UserData::new(Arc::new(DiskStorage::new(data_directory)))
}

pub(crate) fn create_memory_user_data() -> (MemoryStorage, UserData) {
    let storage = MemoryStorage::default();
    (storage.clone(), UserData::new(Arc::new(storage)))
}

pub(crate) fn get_frozen_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/frozen")
        .join(name)
}

pub(crate) fn get_frozen_replay_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../replay/tests/frozen")
        .join(name)
}

pub(crate) fn open_replay_file(path: &Path) -> Result<GameReplayPlayer, FileError> {
    GameReplayPlayer::from_bytes(path, &DiskStorage::read_replay(path)?)
}

pub(crate) fn save_replay(session: &Session, path: &Path) {
    std::fs::write(path, session.export_replay().unwrap()).unwrap();
}

/// Exports `session` and opens the replay, asserting that playback matches the recorded results.
pub(crate) fn open_exported_replay(session: &Session) -> GameReplayPlayer {
    let player =
        GameReplayPlayer::from_bytes(Path::new("game"), &session.export_replay().unwrap()).unwrap();
    assert_eq!(player.mismatch(), None);
    player
}

pub(crate) fn start_recorded_session(
    user_data: &UserData,
    sources: Arc<dyn Sources>,
) -> (Session, PathBuf) {
    let mut session = start_session(sources);
    user_data.record(&mut session);
    let path = session.replay_path().unwrap().to_path_buf();
    (session, path)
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

pub(crate) struct TestRng(Random);

impl TestRng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Random::new(seed, RngStream::Rules))
    }

    pub(crate) fn next_below(&mut self, count: usize) -> usize {
        self.0.next_integer_up_to(count as u64 - 1) as usize
    }
}

/// An operation that a player can perform on a session.
#[derive(Clone, Debug)]
pub(crate) enum SessionOperation {
    Input(Input),
    Undo,
    /// A hot reload, with these Lua lines appended to the ruleset.
    Edit(&'static str),
}

const EDITS: [&str; 5] = [
    "",
    "rules.previews = 2; rules.state.added = { 1, 2.5, 'x' }",
    "rules.fall_delay = 3; rules.actions.aaa = { keys = { '9' }, run = function(game) game.score = game.score + math.random(9) end }",
    "rules:on('lock', function(game) game.state.locks = (game.state.locks or 0) + 1 end)",
    "rules.entry_delay = 4; rules.actions.right = nil",
];

impl SessionOperation {
    pub(crate) fn apply(&self, session: &mut Session, ruleset: &str) {
        let result = match self {
            Self::Input(input) => session.apply(*input),
            Self::Undo => session.undo().map(drop),
            Self::Edit(lines) => session.reload(variant_sources(ruleset, lines)).map(drop),
        };
        result.unwrap_or_else(|error| panic!("{ruleset}: {self:?}: {error}"));
    }
}

/// Generates mostly random input, with enough sensible placements to clear lines and reach choices.
pub(crate) fn generate_operations(
    rng: &mut TestRng,
    session: &mut Session,
) -> Vec<SessionOperation> {
    let action = rng.next_below(session.game().rules().actions.len());
    let (is_over, has_choice) = {
        let engine = session.game().engine();
        (
            engine.outcome().is_some(),
            engine.pending_choice().is_some(),
        )
    };
    let inputs = match rng.next_below(100) {
        ..5 => return vec![SessionOperation::Undo; 1 + rng.next_below(2)],
        5..7 => return vec![SessionOperation::Edit(EDITS[rng.next_below(EDITS.len())])],
        ..40 if is_over => return vec![SessionOperation::Undo; 1 + rng.next_below(30)],
        ..60 if has_choice => vec![Input::Choose(rng.next_below(4))],
        7..9 => {
            let (das, arr) = (
                Some(rng.next_below(12) as f64),
                Some(rng.next_below(5) as f64 / 2.0),
            );
            vec![Input::Handling(Handling {
                das,
                arr,
                soft_drop_rate: None,
                drop_guard: 2.0,
                ..Handling::default()
            })]
        }
        9..12 => vec![Input::ReleaseAll],
        12..20 => vec![Input::Press(action)],
        20..30 => vec![Input::Release(action)],
        30..50 => find_greedy_move(session.game_mut()),
        _ => vec![Input::Tick; 1 + rng.next_below(25)],
    };
    inputs.into_iter().map(SessionOperation::Input).collect()
}
