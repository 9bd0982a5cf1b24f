//! Saves the replay of a match in progress to the user's data directory, periodically and when the match ends.

use std::path::{Path, PathBuf};

use luamino_versus::{Match, MatchReplay, MatchReplayError};

use crate::user_data::UserData;

/// The number of ticks between two saves, which is the most that a crash can lose.
const SAVE_INTERVAL_TICKS: u64 = 600;

struct ReplayFile {
    round: u64,
    path: PathBuf,
    start_time: u64,
    /// The match clock at the last save, and whether the match had ended by then.
    saved_status: (u64, bool),
}

/// Writes one replay file for each round of a series.
pub struct MatchRecorder {
    user_data: UserData,
    current_file: Option<ReplayFile>,
}

impl MatchRecorder {
    pub fn new(user_data: UserData) -> Self {
        Self {
            user_data,
            current_file: None,
        }
    }

    /// Returns the path of the replay of `round`, if `round` is the round that was saved most recently.
    pub fn get_path(&self, round: u64) -> Option<&Path> {
        self.current_file
            .as_ref()
            .filter(|current_file| current_file.round == round)
            .map(|current_file| &*current_file.path)
    }

    /// Saves the replay of `match_state` if the match has ended or `SAVE_INTERVAL_TICKS` have passed since the last
    /// save. If `is_final` is true, saves it whenever its clock or result has changed.
    pub fn save_if_due(
        &mut self,
        match_state: &Match,
        round: u64,
        local_seat: Option<usize>,
        is_final: bool,
    ) -> Result<(), MatchReplayError> {
        self.current_file
            .take_if(|current_file| current_file.round != round);
        let status = (match_state.clock(), match_state.result().is_some());
        let saved_status = self
            .current_file
            .as_ref()
            .map_or((0, false), |current_file| current_file.saved_status);
        let is_due = is_final || status.1 || status.0 >= saved_status.0 + SAVE_INTERVAL_TICKS;
        if !is_due || status == saved_status {
            return Ok(());
        }
        let current_file = self.current_file.get_or_insert_with(|| {
            let ruleset = match_state.boards()[0].game().bundle().main.module_name();
            let (path, start_time) = self.user_data.create_match_path(&ruleset);
            ReplayFile {
                round,
                path,
                start_time,
                saved_status,
            }
        });
        current_file.saved_status = status;
        let mut replay = MatchReplay::from_match(match_state);
        replay.summary.start_time = current_file.start_time;
        replay.summary.local_seat = local_seat;
        self.user_data
            .store_file(&current_file.path, replay.to_bytes()?);
        Ok(())
    }
}
