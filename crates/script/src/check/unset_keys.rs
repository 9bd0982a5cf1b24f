//! Finds keys of `game.state` that are displayed or ranked, but never set.

use luamino_engine::{GaugeMax, Rules, Stat, find_closest_name};

use crate::vm::SourceLocation;
use crate::{Data, Game, ScriptError};

pub(super) struct UnsetKeyCheck {
    /// The displayed keys that have never had a value.
    unset_keys: Vec<String>,
}

/// Returns the keys of `game.state` that the panel, the results and the ranking read.
pub(super) fn list_displayed_keys(rules: &Rules) -> Vec<String> {
    let entries = || rules.panel.iter().chain(&rules.results);
    let maxima = entries().filter_map(|entry| match &entry.max {
        Some(GaugeMax::Stat(stat)) => Some(stat),
        _ => None,
    });
    let ranked = rules
        .rank
        .tie_breaks
        .iter()
        .map(|tie_break| &tie_break.by)
        .chain([&rules.rank.by]);
    let stats = entries()
        .map(|entry| &entry.stat)
        .chain(maxima)
        .chain(ranked);
    let get_state_key = |stat: &Stat| match stat {
        Stat::State(key) => Some(key.clone()),
        _ => None,
    };
    stats.filter_map(get_state_key).collect()
}

impl UnsetKeyCheck {
    pub(super) fn new(rules: &Rules) -> Self {
        Self {
            unset_keys: list_displayed_keys(rules),
        }
    }

    pub(super) fn observe_state(&mut self, state: &Data) {
        self.unset_keys.retain(|key| *state.get(key) == Data::Nil);
    }

    pub(super) fn list_errors(&self, game: &Game) -> Result<Vec<ScriptError>, ScriptError> {
        let state = game.copy_state()?;
        Ok(self
            .unset_keys
            .iter()
            .filter_map(|key| report_unset_key(game, key, &state))
            .collect())
    }
}

/// Returns an error if `key` is likely a typo. Being unset is not sufficient, as only a long game may set it.
fn report_unset_key(game: &Game, key: &str, state: &Data) -> Option<ScriptError> {
    let modules = game.ruleset.vm.modules.borrow();
    let lines: Vec<SourceLocation> = modules.find_all_lines_with_word(key).collect();
    let mentions_state_key = |location: &SourceLocation| {
        modules
            .source_line(*location)
            .is_some_and(|line| line.contains(&format!("state.{key}")))
    };
    let known = state.entries().iter().map(|(known, _)| known.to_string());
    let suggestion =
        find_closest_name(key, known.chain(Stat::NAMED.map(|(known, _)| known.into())));
    let is_likely_typo =
        lines.len() == 1 || (suggestion.is_some() && !lines.iter().any(mentions_state_key));
    let hint = suggestion
        .map(|suggestion| format!("; did you mean \"{suggestion}\"?"))
        .unwrap_or_default();
    let message = format!("game.state.{key} is shown or ranked but never set{hint}");
    is_likely_typo.then(|| game.create_state_error(&[Data::from_text(key)], &message))
}
