//! One entry of a binding table: how the player changed the keys or buttons of one action or shortcut.

use crate::settings::input::BoundInput;

/// The TOML keys of an override that keeps the inherited inputs.
pub(in crate::settings) const ADD_KEY: &str = "add";
pub(in crate::settings) const REMOVE_KEY: &str = "remove";

/// Overrides the inherited inputs: those of lower-priority tables, and the ruleset's defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BindingOverride {
    /// The inputs that are bound ahead of the inherited ones.
    pub added: Vec<BoundInput>,
    /// The inputs that are not inherited.
    pub removed: Vec<BoundInput>,
    /// If true, no input is inherited and `removed` is empty. The file then has a plain list.
    pub is_replacement: bool,
}

impl BindingOverride {
    pub(in crate::settings) fn from_replacement(bound_inputs: Vec<BoundInput>) -> Self {
        Self {
            added: bound_inputs,
            removed: Vec::new(),
            is_replacement: true,
        }
    }

    /// Returns whether an inherited `bound_input` stays bound under this override.
    pub(in crate::settings) fn inherits(&self, bound_input: BoundInput) -> bool {
        !self.is_replacement && !self.removed.contains(&bound_input)
    }
}
