//! Resolves which key or button triggers which action or shortcut. The player's overrides are applied in priority
//! order, then the default shortcuts, then the ruleset's defaults. The first target to claim an input keeps it.

use std::collections::BTreeMap;

use luamino_engine::{Key, Rules};

use super::binding_scope::{BindingProfile, BindingScope, BindingTable};
use super::input::{BoundInput, Device};
use super::model::{BindingOverride, PlayerSettings};
use super::shortcut::Shortcut;
use super::two_player_defaults::get_default_keys;
use crate::input::gamepad::assign_default_buttons;

/// What a key or button is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BindingTarget {
    /// A game action, as an index into `Rules::actions`.
    Action(usize),
    Shortcut(Shortcut),
}

impl BindingTarget {
    fn is_for_menus(self) -> bool {
        matches!(self, Self::Shortcut(shortcut) if shortcut.is_for_menus())
    }
}

/// A key or button that two targets claim. Only `winner` is triggered by it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BindingConflict {
    pub bound_input: BoundInput,
    pub winner: BindingTarget,
    pub loser: BindingTarget,
}

/// The resolved bindings of one device in one ruleset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bindings {
    gameplay_targets: BTreeMap<BoundInput, BindingTarget>,
    menu_targets: BTreeMap<BoundInput, BindingTarget>,
    inputs_by_target: BTreeMap<BindingTarget, Vec<BoundInput>>,
    conflicts: Vec<BindingConflict>,
}

impl Bindings {
    pub(crate) fn get_target(&self, bound_input: BoundInput) -> Option<BindingTarget> {
        self.gameplay_targets.get(&bound_input).copied()
    }

    /// Returns the Accept or Back shortcut that `bound_input` triggers in menus, if any.
    pub(crate) fn get_menu_target(&self, bound_input: BoundInput) -> Option<BindingTarget> {
        self.menu_targets.get(&bound_input).copied()
    }

    pub(crate) fn get_action_index(&self, bound_input: BoundInput) -> Option<usize> {
        match self.get_target(bound_input)? {
            BindingTarget::Action(action) => Some(action),
            BindingTarget::Shortcut(_) => None,
        }
    }

    /// Returns the inputs bound to `target`, excluding those that it lost in a conflict.
    pub(crate) fn get_bound_inputs(&self, target: BindingTarget) -> &[BoundInput] {
        self.inputs_by_target
            .get(&target)
            .map_or(&[], Vec::as_slice)
    }

    pub(crate) fn list_keys(&self, target: BindingTarget) -> Vec<Key> {
        let as_key = |bound_input: &BoundInput| match bound_input {
            BoundInput::Key(key) => Some(*key),
            BoundInput::Button(_) => None,
        };
        self.get_bound_inputs(target)
            .iter()
            .filter_map(as_key)
            .collect()
    }

    pub(crate) fn conflicts(&self) -> &[BindingConflict] {
        &self.conflicts
    }

    /// Binds to `target` those `bound_inputs` that are inherited by every entry of `overrides`, which have higher
    /// priority. An input that is already bound keeps its first target.
    fn bind_inputs(
        &mut self,
        target: BindingTarget,
        bound_inputs: &[BoundInput],
        overrides: &[&BindingOverride],
    ) {
        let targets = if target.is_for_menus() {
            &mut self.menu_targets
        } else {
            &mut self.gameplay_targets
        };
        let target_inputs = self.inputs_by_target.entry(target).or_default();
        // Losing an inherited input is not a conflict once the player has bound a substitute.
        let has_substitute = overrides
            .iter()
            .flat_map(|entry| &entry.added)
            .any(|added| target_inputs.contains(added));
        for &bound_input in bound_inputs {
            if !overrides.iter().all(|entry| entry.inherits(bound_input)) {
                continue;
            }
            let winner = *targets.entry(bound_input).or_insert(target);
            if winner != target && !has_substitute {
                self.conflicts.push(BindingConflict {
                    bound_input,
                    winner,
                    loser: target,
                });
            } else if winner == target && !target_inputs.contains(&bound_input) {
                target_inputs.push(bound_input);
            }
        }
    }

    /// Returns the default inputs of each action. Call it after all overrides and shortcuts have been bound.
    fn compute_default_inputs(
        &self,
        device: Device,
        rules: &Rules,
        profile: &BindingProfile,
    ) -> Vec<Vec<BoundInput>> {
        match device {
            Device::Keyboard => {
                let keys = match profile {
                    BindingProfile::SinglePlayer(_) => rules
                        .actions
                        .iter()
                        .map(|action| action.default_keys.clone())
                        .collect(),
                    BindingProfile::TwoPlayer(player_index) => {
                        get_default_keys(*player_index, rules)
                    }
                };
                keys.into_iter()
                    .map(|keys| keys.into_iter().map(BoundInput::Key).collect())
                    .collect()
            }
            Device::Gamepad => {
                let is_free_for = |button, action| {
                    self.get_target(BoundInput::Button(button))
                        .is_none_or(|other| other == BindingTarget::Action(action))
                };
                assign_default_buttons(rules, is_free_for)
                    .into_iter()
                    .map(|buttons| buttons.into_iter().map(BoundInput::Button).collect())
                    .collect()
            }
        }
    }
}

/// Returns the binding tables that apply to `profile`, highest priority first, each with the names that it can bind.
fn list_binding_tables<'a>(
    device: Device,
    rules: &'a Rules,
    profile: &BindingProfile,
) -> Vec<(BindingTable, Vec<(&'a str, BindingTarget)>)> {
    let actions = rules.actions.iter().enumerate();
    let actions: Vec<_> = actions
        .map(|(index, action)| (action.name.as_str(), BindingTarget::Action(index)))
        .collect();
    let shortcuts = Shortcut::list_for_device(device)
        .iter()
        .map(|shortcut| (shortcut.name(), BindingTarget::Shortcut(*shortcut)));
    let scopes = match (profile, device) {
        (BindingProfile::SinglePlayer(None), _) => vec![BindingScope::Global],
        (BindingProfile::SinglePlayer(Some(key)), _) => {
            vec![BindingScope::Ruleset(key.clone()), BindingScope::Global]
        }
        (BindingProfile::TwoPlayer(player_index), Device::Gamepad) => {
            vec![BindingScope::Player(*player_index), BindingScope::Global]
        }
        // The single-player keys are not inherited, because they may be on either half of the keyboard.
        (BindingProfile::TwoPlayer(player_index), Device::Keyboard) => {
            vec![BindingScope::Player(*player_index)]
        }
    };
    let mut tables = Vec::from_iter(
        scopes
            .into_iter()
            .map(|scope| (scope.into_table(device), actions.clone())),
    );
    tables.push((
        BindingScope::Shortcuts.into_table(device),
        shortcuts.collect(),
    ));
    tables
}

impl PlayerSettings {
    /// Computes the bindings of `device` for `rules` and `profile`. Call it again when the ruleset or settings change.
    pub(crate) fn resolve_bindings(
        &self,
        device: Device,
        rules: &Rules,
        profile: &BindingProfile,
    ) -> Bindings {
        let mut bindings = Bindings::default();
        let mut overrides: BTreeMap<BindingTarget, Vec<&BindingOverride>> = BTreeMap::new();
        for (table, names) in list_binding_tables(device, rules, profile) {
            for (name, target) in names {
                if let Some(entry) = self.get_binding_override(&table, name) {
                    let applied_overrides = overrides.entry(target).or_default();
                    bindings.bind_inputs(target, &entry.added, applied_overrides);
                    applied_overrides.push(entry);
                }
            }
        }
        let get_overrides = |target| overrides.get(&target).map_or(&[][..], Vec::as_slice);
        for &shortcut in Shortcut::list_for_device(device) {
            let target = BindingTarget::Shortcut(shortcut);
            bindings.bind_inputs(
                target,
                shortcut.get_default_input(device).as_slice(),
                get_overrides(target),
            );
        }
        let other_player_table = profile.get_other_player_table(device);
        let is_bound_by_other_player = |bound_input: &BoundInput| {
            self.has_user_binding(*bound_input, |table, _| {
                Some(table) == other_player_table.as_ref()
            })
        };
        for (action, mut bound_inputs) in bindings
            .compute_default_inputs(device, rules, profile)
            .into_iter()
            .enumerate()
        {
            bound_inputs.retain(|bound_input| !is_bound_by_other_player(bound_input));
            let target = BindingTarget::Action(action);
            bindings.bind_inputs(target, &bound_inputs, get_overrides(target));
        }
        bindings
    }

    /// Binds `bound_input` to `name` in `table`, or unbinds it if it is already bound. Only that change is stored,
    /// because the other inputs of `name` may differ between rulesets.
    pub(crate) fn toggle_binding(
        &mut self,
        rules: &Rules,
        profile: &BindingProfile,
        table: &BindingTable,
        name: &str,
        bound_input: BoundInput,
    ) {
        let tables = list_binding_tables(table.device, rules, profile);
        let names = tables
            .iter()
            .filter(|(other, _)| other == table)
            .flat_map(|(_, names)| names);
        let target = names
            .clone()
            .find(|(known_name, _)| *known_name == name)
            .map(|(_, target)| *target);
        let list_bound_inputs = |settings: &Self| match target {
            Some(target) => settings
                .resolve_bindings(table.device, rules, profile)
                .get_bound_inputs(target)
                .to_vec(),
            // This ruleset has the action disabled.
            None => settings
                .get_binding_override(table, name)
                .map(|entry| entry.added.clone())
                .unwrap_or_default(),
        };
        let matches_press = |candidate: &BoundInput| {
            *candidate == bound_input || Some(*candidate) == bound_input.get_generic_modifier()
        };
        let bound_inputs = list_bound_inputs(self);
        if bound_inputs.iter().any(matches_press) {
            let is_required =
                matches!(target, Some(BindingTarget::Shortcut(shortcut)) if shortcut.is_required());
            if bound_inputs.len() > 1 || !is_required {
                self.edit_override(table, name, |entry| {
                    entry.added.retain(|candidate| !matches_press(candidate))
                });
                let inherited = list_bound_inputs(self).into_iter().filter(matches_press);
                self.edit_override(table, name, |entry| entry.removed.extend(inherited));
            }
            return;
        }

        // An input that the player bound to another target is moved here, unless that would affect other rulesets.
        let other_player_table = profile.get_other_player_table(table.device);
        let mut previous_owners = Vec::from_iter(
            self.binding_overrides
                .keys()
                .filter(|(other, _)| Some(other) == other_player_table.as_ref())
                .cloned(),
        );
        let is_narrow_scope = matches!(
            table.scope,
            BindingScope::Ruleset(_) | BindingScope::Player(_)
        );
        for (other, names) in tables
            .iter()
            .filter(|(other, _)| !is_narrow_scope || other == table)
        {
            for (name, other_target) in names {
                if target.is_some_and(|target| target.is_for_menus() == other_target.is_for_menus())
                {
                    previous_owners.push((other.clone(), name.to_string()));
                }
            }
        }
        for (other, name) in previous_owners {
            self.edit_override(&other, &name, |entry| {
                entry.added.retain(|candidate| *candidate != bound_input)
            });
        }
        self.edit_override(table, name, |entry| {
            entry.removed.retain(|candidate| *candidate != bound_input)
        });
        if !list_bound_inputs(self).contains(&bound_input) {
            self.edit_override(table, name, |entry| entry.added.insert(0, bound_input));
        }
    }
}
