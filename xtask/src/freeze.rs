//! Adds frozen samples: a replay of each built-in ruleset, and the JSON result of each replay.
//! An existing sample is never changed.

use std::path::Path;
use std::process::{Command, Stdio};

use luamino_replay::Session;
use luamino_script::{Input, StartOptions, parse_moves};
use luamino_testkit::{builtin_sources, find_greedy_move, list_builtin_names};

use crate::{TaskResult, get_repository_root, write_file};

const SAMPLE_PIECE_COUNT: usize = 40;

pub(crate) fn freeze_missing_samples() -> TaskResult {
    let directory = get_repository_root().join("crates/replay/tests/frozen");
    for ruleset in list_builtin_names() {
        let path = directory.join(format!("{ruleset}.replay"));
        if !path.exists() {
            write_file(&path, play_sample_game(&ruleset)?.export_replay()?)?;
        }
    }
    for entry in std::fs::read_dir(&directory)? {
        let path = entry?.path();
        let result_path = path.with_extension("json");
        if path.extension() == Some("replay".as_ref()) && !result_path.exists() {
            write_file(&result_path, compute_json_result(&path)?)?;
        }
    }
    Ok(())
}

/// Places `SAMPLE_PIECE_COUNT` pieces greedily under `ruleset`, and then holds each action for 25 ticks.
fn play_sample_game(ruleset: &str) -> TaskResult<Session> {
    let mut session = Session::start(builtin_sources(ruleset), &StartOptions::from_seed(1))?;
    for piece_index in 0..SAMPLE_PIECE_COUNT {
        session.apply(Input::Choose(piece_index % 2))?;
        while !session.game().engine().is_falling() && session.game().engine().outcome().is_none() {
            play_moves(&mut session, "wait:1 choose:1")?;
        }
        for input in find_greedy_move(session.game_mut()) {
            session.apply(input)?;
        }
        play_moves(&mut session, "wait:3")?;
    }
    for action in 0..session.game().rules().actions.len() {
        session.apply(Input::Press(action))?;
        play_moves(&mut session, "wait:25 choose:1")?;
        session.apply(Input::Release(action))?;
    }
    Ok(session)
}

fn play_moves(session: &mut Session, moves: &str) -> TaskResult {
    for next_move in parse_moves(session.game().rules(), moves)? {
        session.play_move(next_move)?;
    }
    Ok(())
}

/// Returns the output of `luamino replay --json` for `replay`, and builds the program if needed.
fn compute_json_result(replay: &Path) -> TaskResult<Vec<u8>> {
    let output = Command::new(env!("CARGO"))
        .current_dir(get_repository_root())
        .args(["run", "--", "replay", "--json"])
        .arg(replay)
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        let (replay, status) = (replay.display(), output.status);
        return Err(format!("`luamino replay --json {replay}` failed with {status}").into());
    }
    Ok(output.stdout)
}
