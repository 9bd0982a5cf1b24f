//! The parameters that are fixed before a ruleset's scripts run.

use std::collections::BTreeMap;

use luamino_engine::Edition;
use serde::{Deserialize, Serialize};

use crate::diagnostics::Instrumentation;

/// The unparsed `--set` values of options, settings and state keys, by name.
pub type OptionValues = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadOptions {
    pub edition: Edition,
    /// Entries that the rules do not accept are ignored; see [`crate::Game::list_option_errors`].
    pub options: OptionValues,
    /// Whether `print` is disabled, including during loading.
    pub is_print_disabled: bool,
    /// [`crate::Game::load_options`] preserves only the `coverage` field of this.
    #[serde(skip)]
    pub instrumentation: Instrumentation,
}

impl LoadOptions {
    pub fn with_print_disabled(self) -> Self {
        Self {
            is_print_disabled: true,
            ..self
        }
    }
}
