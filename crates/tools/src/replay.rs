//! Plays a replay without a window, as `luamino replay --json` does in both shells.

use std::io::Write;
use std::path::Path;

use luamino_engine::escape_control_characters;
use luamino_render::Playback;
use luamino_storage::DiskStorage;

use crate::CommandResult;
use crate::game_report::{format_game_json, format_match_result};
use crate::stdio::{stderr, stdout};

/// Opens the replay of a game or a match at `path`, and warns if the file is truncated.
pub fn load_playback(path: &Path) -> CommandResult<Playback> {
    let playback = Playback::from_bytes(path, &DiskStorage::read_replay(path)?)?;
    if playback.is_truncated() {
        let file = escape_control_characters(&path.display().to_string());
        writeln!(
            stderr(),
            "{file}: this replay is cut off, and plays up to its last whole block"
        )?;
    }
    Ok(playback)
}

/// Prints the final state of `playback` as one line of JSON. Fails if that differs from the recorded result.
pub fn print_result(mut playback: Playback) -> CommandResult {
    playback.seek(playback.length())?;
    let line = match playback.match_state() {
        Some(match_state) => format_match_result(match_state, true),
        None => format_game_json(playback.game())?,
    };
    writeln!(stdout(), "{line}")?;
    playback
        .mismatch()
        .map_or(Ok(()), |mismatch| Err(mismatch.into()))
}
