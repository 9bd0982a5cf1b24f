//! The screen that lists and edits the key or gamepad bindings of the current ruleset's actions and of the window's
//! shortcuts.

use luamino_engine::{Key, Rules};
use luamino_render::{DialogLayout, Language, Row, RowKind, TextBlock};

use crate::commands::AppCommand;
use crate::game::disabled_actions::DisabledAction;
use crate::settings::{
    BindingProfile, BindingScope, BindingTable, BindingTarget, Bindings, BoundInput, Device,
    PlayerSettings, Shortcut,
};
use crate::ui::menu::Menu;
use crate::ui::notifications::Notifications;
use crate::ui::screen::{Screen, ScreenContext};
use crate::ui::screen_action::ScreenAction;

/// The maximum number of key caps that fit in one row.
const MAX_KEY_CAPS_PER_ROW: usize = 4;

pub(crate) struct BindingsScreen {
    device: Device,
    profile: BindingProfile,
    /// The actions that the current options disable. They are listed so that they can be bound in advance.
    disabled_actions: Vec<DisabledAction>,
    /// Whether changes apply only to the current ruleset, instead of to all rulesets.
    is_ruleset_specific: bool,
}

/// Returns the translated label of the action or shortcut `target`.
pub(super) fn format_target_label(
    target: BindingTarget,
    rules: &Rules,
    language: Language,
) -> String {
    match target {
        BindingTarget::Action(action) => language.translate_phrase(&rules.actions[action].label),
        BindingTarget::Shortcut(shortcut) => language.get_text(shortcut.name()).into(),
    }
}

fn create_row(label: String, bound_inputs: &[BoundInput]) -> Row {
    let mut row = Row::new(label);
    row.keycaps = bound_inputs
        .iter()
        .take(MAX_KEY_CAPS_PER_ROW)
        .map(|input| input.format_label())
        .collect();
    row
}

/// Creates the row that shows the inputs bound to `target`, and whether it is unbound or loses a binding conflict.
fn create_binding_row(
    target: BindingTarget,
    bindings: &Bindings,
    rules: &Rules,
    language: Language,
) -> Row {
    let bound_inputs = bindings.get_bound_inputs(target);
    let row = create_row(format_target_label(target, rules, language), bound_inputs);
    if bindings
        .conflicts()
        .iter()
        .any(|conflict| conflict.loser == target)
    {
        row.with_warning(language.get_text("conflict"))
    } else if !bound_inputs.is_empty() {
        row
    } else if matches!(target, BindingTarget::Action(_)) {
        row.with_warning(language.get_text("unbound"))
    } else {
        row.with_value(language.get_text("unbound").into())
    }
}

/// Adds a warning to `menu` for each action of `other_player` that has a default binding but is now unbound.
///
/// This happens because binding an input for one local player removes it from the other player's bindings.
fn warn_about_other_player(
    menu: &mut Menu,
    other_player: usize,
    device: Device,
    context: &ScreenContext<'_>,
) {
    let (language, rules) = (context.language, context.get_rules_for_binding(true));
    let profile = BindingProfile::TwoPlayer(other_player);
    let bindings = context.settings.resolve_bindings(device, rules, &profile);
    let default_bindings = PlayerSettings::default().resolve_bindings(device, rules, &profile);
    for target in (0..rules.actions.len()).map(BindingTarget::Action) {
        if bindings.get_bound_inputs(target).is_empty()
            && !default_bindings.get_bound_inputs(target).is_empty()
        {
            let player_name = language.format_text("player_number", other_player + 1);
            let arguments = [player_name, format_target_label(target, rules, language)];
            menu.add_text_block(TextBlock::Warning(
                language.format_text_with_values("left_without", &arguments),
            ));
        }
    }
}

impl BindingsScreen {
    pub(crate) fn new(
        device: Device,
        profile: BindingProfile,
        disabled_actions: Vec<DisabledAction>,
    ) -> Self {
        Self {
            device,
            profile,
            disabled_actions,
            is_ruleset_specific: false,
        }
    }

    /// Returns the settings table that stores changes to the bindings of `action`.
    ///
    /// An action that already has a ruleset-specific binding is always changed in that ruleset's table.
    fn get_binding_table(&self, action: &str, context: &ScreenContext<'_>) -> BindingTable {
        let ruleset_key = match &self.profile {
            BindingProfile::TwoPlayer(player) => {
                return BindingScope::Player(*player).into_table(self.device);
            }
            BindingProfile::SinglePlayer(ruleset_key) => ruleset_key.clone(),
        };
        let ruleset_table = ruleset_key
            .map(|ruleset_key| BindingScope::Ruleset(ruleset_key).into_table(self.device));
        ruleset_table
            .filter(|table| {
                self.is_ruleset_specific
                    || context
                        .settings
                        .get_binding_override(table, action)
                        .is_some()
            })
            .unwrap_or(self.device.into())
    }
}

impl Screen for BindingsScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        let title_key = match self.device {
            Device::Keyboard => "keys",
            Device::Gamepad => "gamepad",
        };
        let mut menu = Menu::new(language, title_key, DialogLayout::Split);
        let is_single_player = matches!(self.profile, BindingProfile::SinglePlayer(_));
        let rules = context.get_rules_for_binding(!is_single_player);
        let bindings = &context
            .settings
            .resolve_bindings(self.device, rules, &self.profile);

        if let BindingProfile::TwoPlayer(player) = self.profile {
            menu.dialog.title = format!(
                "{}: {}",
                language.format_text("player_number", player + 1),
                menu.dialog.title
            );
        }
        if matches!(self.profile, BindingProfile::SinglePlayer(Some(_))) {
            let mut row = Row::new(language.get_text("binding_scope"));
            row.value = language
                .get_text(if self.is_ruleset_specific {
                    "this_ruleset"
                } else {
                    "all_rulesets"
                })
                .into();
            row.kind = RowKind::Stepper;
            menu.add_row(row, ScreenAction::ToggleBindingScope.into());
        }
        menu.add_translated_text(
            TextBlock::Text,
            if self.is_ruleset_specific {
                "local_bindings_about"
            } else {
                "bindings_about"
            },
        );

        let mut bindings_to_reset = Vec::new();
        let mut add_row = |menu: &mut Menu, row: Row, table: BindingTable, name: &str| {
            let has_ruleset_binding = matches!(table.scope, BindingScope::Ruleset(_))
                && context
                    .settings
                    .get_binding_override(&table, name)
                    .is_some();
            if has_ruleset_binding && menu.commands.len() == selected {
                menu.add_translated_text(TextBlock::Highlight, "has_local_binding");
            }
            if !self.is_ruleset_specific || has_ruleset_binding {
                bindings_to_reset.push((table.clone(), name.to_string()));
            }
            menu.add_row(row, AppCommand::CaptureBinding(table, name.into()));
        };
        for (index, action) in rules.actions.iter().enumerate() {
            let row = create_binding_row(BindingTarget::Action(index), bindings, rules, language);
            add_row(
                &mut menu,
                row,
                self.get_binding_table(&action.name, context),
                &action.name,
            );
        }
        for action in &self.disabled_actions {
            let table = self.get_binding_table(&action.name, context);
            let custom_inputs = context
                .settings
                .get_binding_override(&table, &action.name)
                .map_or(&[][..], |entry| &entry.added);
            if menu.commands.len() == selected {
                menu.add_text_block(TextBlock::Warning(action.format_explanation(language)));
            }
            let row = create_row(action.format_label(language), custom_inputs)
                .with_value(language.get_text("off").into());
            add_row(&mut menu, row, table, &action.name);
        }
        for &shortcut in Shortcut::list_for_device(self.device)
            .iter()
            .filter(|_| is_single_player && !self.is_ruleset_specific)
        {
            let row =
                create_binding_row(BindingTarget::Shortcut(shortcut), bindings, rules, language);
            add_row(
                &mut menu,
                row,
                BindingScope::Shortcuts.into_table(self.device),
                shortcut.name(),
            );
        }
        menu.add_button(
            "reset_all",
            None,
            AppCommand::ResetBindings(bindings_to_reset),
        );
        if self.device == Device::Gamepad {
            menu.add_button("pad_setup", None, AppCommand::OpenGamepadSetup);
        }
        for conflict in bindings.conflicts() {
            let get_label = |target| format_target_label(target, rules, language);
            let arguments = [
                conflict.bound_input.format_label(),
                get_label(conflict.winner),
                get_label(conflict.loser),
            ];
            menu.add_text_block(TextBlock::Warning(
                language.format_text_with_values("conflict_between", &arguments),
            ));
        }
        if let BindingProfile::TwoPlayer(player) = self.profile {
            warn_about_other_player(&mut menu, 1 - player, self.device, context);
        }
        menu.add_key_hint(&[Key::Backspace], "reset");
        menu
    }

    fn run_action(
        &mut self,
        action: ScreenAction,
        _selected: &mut usize,
        _notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        if let ScreenAction::ToggleBindingScope = action {
            self.is_ruleset_specific = !self.is_ruleset_specific;
        }
        None
    }
}
