//! Encodes a complete replay at once. The bytes depend on neither the machine nor the date.

use luamino_script::Input;

use crate::error::ReplayError;
use crate::format::{ReplayEncoder, ReplayHeader, RulesetId};
use crate::timeline::Timeline;

/// Encodes `timeline` with one block per checkpoint. `final_input` is appended to the log if it is given.
pub(crate) fn export_replay(
    timeline: &Timeline,
    final_input: Option<Input>,
) -> Result<Vec<u8>, ReplayError> {
    let mut input_log = timeline.input_log().clone();
    if let Some(input) = final_input {
        input_log.push_input(input);
    }
    let header = ReplayHeader {
        started_at: 0,
        ruleset_id: RulesetId {
            main: input_log.scripts.main.clone(),
            path_hash: 0,
        },
        name: timeline.game().rules().name.clone(),
    };
    let end = input_log.end();
    let final_snapshot = timeline.game().create_snapshot()?;
    let mut bytes = Vec::new();
    let mut encoder = ReplayEncoder::begin(&header, &input_log, &mut bytes)?;
    for checkpoint in timeline.checkpoints().iter().skip(1) {
        if checkpoint.position < end {
            let snapshot = &checkpoint.snapshot;
            let position = checkpoint.position;
            encoder.append_play_block(
                &input_log,
                position,
                snapshot.engine(),
                Some(snapshot),
                &mut bytes,
            )?;
        }
    }
    encoder.append_play_block(
        &input_log,
        end,
        final_snapshot.engine(),
        Some(&final_snapshot),
        &mut bytes,
    )?;
    Ok(bytes)
}
