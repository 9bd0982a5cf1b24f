//! Reports a script error in one game of a batch: which seed failed, and a replay that reproduces it.

use std::path::{Path, PathBuf};

use luamino_replay::Session;
use luamino_script::{Input, StartError};

use super::variant::Variant;
use crate::error::{CommandError, CommandResult};
use crate::output_guard::OutputGuard;

pub(super) fn report_error(
    variant: &Variant,
    seed: u64,
    error: &StartError,
    output_guard: &mut OutputGuard,
) -> CommandError {
    let label = variant.label();
    let heading = format!("{error}\n{label} failed in the game with seed {seed}");
    let Ok(mut session) = variant.replay_game(seed) else {
        return CommandError::Runtime(format!(
            "{heading}, before the first move, so there is nothing to replay."
        ));
    };
    let game = session.game();
    let path = get_replay_path(variant, seed);
    let trigger = match session.failed_input() {
        Some(Input::Press(action)) => {
            format!("the action \"{}\"", game.rules().actions[action].name)
        }
        Some(Input::Choose(index)) => format!("answer {}", index + 1),
        _ => "the next tick".into(),
    };
    let placed = game.engine().placed_count();
    let tick = game.engine().ticks();
    let file = path.display();
    let replay_hint = match save_replay(&mut session, &path, output_guard) {
        Ok(()) => format!("To watch the game up to the error: luamino replay {file}"),
        Err(save_error) => format!(
            "Its replay could not be saved as {}",
            save_error.message().unwrap_or_default()
        ),
    };
    CommandError::Runtime(format!(
        "{heading}, on {trigger} (pieces placed: {placed}, tick: {tick}).\n{replay_hint}\nTo play only that game again, use --seed {seed} --games 1"
    ))
}

fn save_replay(
    session: &mut Session,
    path: &Path,
    output_guard: &mut OutputGuard,
) -> CommandResult {
    let file = output_guard.reserve("the error's replay", path)?;
    file.write(
        &session
            .export_replay_with_failed_input()
            .map_err(|message| file.to_command_error(message))?,
    )
}

/// Returns a path in the working directory, because the user's replay directory is for games played in the window.
fn get_replay_path(variant: &Variant, seed: u64) -> PathBuf {
    let stem = Path::new(&variant.name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let sanitized = stem.chars().take(40).map(|character| {
        if character.is_alphanumeric() {
            character
        } else {
            '_'
        }
    });
    let mut name = String::from_iter(sanitized);
    if !variant.swept_values.is_empty() {
        name += &format!("-row-{}", variant.row_number);
    }
    format!("{name}-seed-{seed}.replay").into()
}
