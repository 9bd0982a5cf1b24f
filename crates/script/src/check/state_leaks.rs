//! Finds state leaks: data outside `game.state` that changes during play.

use std::collections::BTreeSet;

use mlua::Function;

use crate::parse::SETTINGS;
use crate::vm::SourceLocation;
use crate::{Game, LeakDetector, ScriptError, Snapshot};

const MAX_REPORTED_LEAKS: usize = 10;

/// The names of the values that one round of games changed, and the final snapshot of each game.
#[derive(Default)]
pub(super) struct LeakRound {
    changed_names: BTreeSet<String>,
    final_snapshots: Vec<Snapshot>,
}

pub(super) struct LeakCheck {
    detector: LeakDetector,
    round: LeakRound,
    /// All the functions that the scripts define.
    functions: Vec<Function>,
}

impl LeakCheck {
    pub(super) fn new(game: &Game) -> Result<Self, ScriptError> {
        Ok(Self {
            detector: LeakDetector::new(game)?,
            round: LeakRound::default(),
            functions: Vec::new(),
        })
    }

    pub(super) fn scan_changes(&mut self, game: &Game) -> Result<(), ScriptError> {
        if self.functions.is_empty() || !self.detector.is_clean(game) {
            let (changed, functions) = self.detector.scan_changes(game)?;
            self.round.changed_names.extend(changed);
            self.functions = functions.sequence_values().flatten().collect();
        }
        Ok(())
    }

    pub(super) fn record_final_snapshot(&mut self, snapshot: Snapshot) {
        self.round.final_snapshots.push(snapshot);
    }

    pub(super) fn end_round(&mut self) -> LeakRound {
        std::mem::take(&mut self.round)
    }

    /// Ends the second round, which repeated the games of `first_round`, and returns an error for each leak.
    pub(super) fn list_errors(&mut self, game: &Game, first_round: LeakRound) -> Vec<ScriptError> {
        let mut second_round = self.end_round();
        let mut changed = first_round.changed_names;
        if first_round.final_snapshots == second_round.final_snapshots {
            // A write to the rules table is never a cache: during play it has no effect.
            changed.retain(|name| name.starts_with("rules.") && !name.starts_with("rules.data"));
            changed.append(&mut second_round.changed_names);
        }
        let reported = changed.iter().take(MAX_REPORTED_LEAKS);
        reported.map(|name| self.report_leak(game, name)).collect()
    }

    /// Returns the error for the leaked value `name`, at a line in a function that uses it, preferably an assignment.
    fn report_leak(&self, game: &Game, name: &str) -> ScriptError {
        let modules = game.ruleset.vm.modules.borrow();
        let is_inside_function = |location: &SourceLocation| {
            self.functions.iter().any(|function| {
                let last_line = function.info().last_line_defined.unwrap_or(0);
                let start = modules
                    .locate_function(function)
                    .filter(|start| start.script == location.script);
                start.is_some_and(|start| (start.line..=last_line).contains(&location.line))
            })
        };
        let get_priority = |location: &SourceLocation, identifier: &str| {
            let line = modules.source_line(*location).unwrap_or_default();
            let is_assigned = line
                .split_once(" = ")
                .is_some_and(|(target, _)| target.contains(identifier));
            (!modules.is_user_location(*location), !is_assigned)
        };
        let location = name.rsplit('.').find_map(|identifier| {
            modules
                .find_all_lines_with_word(identifier)
                .filter(is_inside_function)
                .min_by_key(|location| get_priority(location, identifier))
        });
        let hint = match name.strip_prefix("rules.") {
            Some(key)
                if key.starts_with("state.")
                    || SETTINGS.iter().any(|setting| setting.name == key) =>
            {
                format!("write to game.{key}")
            }
            _ => "keep it in game.state".into(),
        };
        let reason = "changes during play but is outside game.state, so undo, reload and replays would lose it";
        let message = format!("\"{name}\" {reason}; {hint}");
        modules.create_error_at(
            location.unwrap_or_else(|| modules.find_last_code_line(0)),
            &message,
        )
    }
}
