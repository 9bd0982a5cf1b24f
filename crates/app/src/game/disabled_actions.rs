//! Finds the actions that a ruleset has disabled, and the options that would enable them, by loading the ruleset with
//! other values of each option.

use std::time::Duration;

use luamino_engine::{BuiltinAction, GameOption, OptionDomain, Scalar};
use luamino_render::Language;
use luamino_script::Game;

use crate::platform::Platform;

/// The time limit of the search, in which every candidate option value costs one load of the ruleset.
const SEARCH_TIMEOUT: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(crate) struct DisabledAction {
    pub name: String,
    /// The label that the action has when enabled, and the option with the value that enables it.
    pub enabled_by: Option<(String, GameOption)>,
    builtin: Option<BuiltinAction>,
}

impl DisabledAction {
    pub(crate) fn format_label(&self, language: Language) -> String {
        let translation_key = match (&self.enabled_by, self.builtin) {
            (Some((label, _)), _) => return language.translate_phrase(label),
            (_, Some(BuiltinAction::Left)) => "action_left",
            (_, Some(BuiltinAction::Right)) => "action_right",
            (_, Some(BuiltinAction::SoftDrop)) => "soft_drop",
            (_, Some(BuiltinAction::HardDrop)) => "action_hard_drop",
            (_, Some(BuiltinAction::RotateCw)) => "action_rotate_cw",
            (_, Some(BuiltinAction::RotateCcw)) => "action_rotate_ccw",
            (_, Some(BuiltinAction::Rotate180)) => "action_rotate_180",
            (_, Some(BuiltinAction::Hold) | None) => "hold",
        };
        language.get_text(translation_key).into()
    }

    /// Returns a message that says that the action is disabled, and which option value enables it, if any does.
    pub(crate) fn format_explanation(&self, language: Language) -> String {
        let label = self.format_label(language);
        let Some((_, option)) = &self.enabled_by else {
            return language.format_text("action_absent", label);
        };
        let name = language.translate_phrase(&option.label);
        let value = match &option.value {
            Scalar::Boolean(is_on) => language.get_text(if *is_on { "on" } else { "off" }).into(),
            other => language.translate_phrase(&other.to_string()),
        };
        language.format_text_with_values("action_off", &[label, name, value])
    }
}

/// Returns the values to try for `option`: its choices or the ends of its range, except for its current value.
fn list_alternative_values(option: &GameOption) -> Vec<Scalar> {
    let mut values = match &option.domain {
        OptionDomain::Choices(choices) => choices.clone(),
        allowed => allowed.extremes().into(),
    };
    values.retain(|value| *value != option.value);
    values
}

/// Returns the actions of `game` that changing one option would enable, followed by the other absent built-in actions.
pub(crate) fn find_disabled_actions(game: &Game, platform: &dyn Platform) -> Vec<DisabledAction> {
    let rules = game.rules();
    let mut disabled_actions: Vec<DisabledAction> = Vec::new();
    let mut add_if_disabled = |action: DisabledAction| {
        if rules.find_action(&action.name).is_none()
            && disabled_actions
                .iter()
                .all(|other| other.name != action.name)
        {
            disabled_actions.push(action);
        }
    };
    // Try boolean options first, because they are the most likely to exist only to enable an action.
    let mut options = rules.options.clone();
    options.sort_by_key(|option| option.domain != OptionDomain::Boolean);
    let deadline = platform.uptime() + SEARCH_TIMEOUT;
    for option in options {
        for value in list_alternative_values(&option)
            .into_iter()
            .take_while(|_| platform.uptime() < deadline)
        {
            let mut load_options = game.load_options().with_print_disabled();
            load_options
                .options
                .insert(option.name.to_lowercase(), value.to_string());
            let Ok(variant_game) = Game::load_with_options(game.bundle().clone(), &load_options)
            else {
                continue;
            };
            let option = GameOption {
                value,
                ..option.clone()
            };
            for action in &variant_game.rules().actions {
                add_if_disabled(DisabledAction {
                    name: action.name.clone(),
                    enabled_by: Some((action.label.clone(), option.clone())),
                    builtin: action.builtin,
                });
            }
        }
    }
    for (name, builtin) in BuiltinAction::NAMED {
        add_if_disabled(DisabledAction {
            name: name.into(),
            enabled_by: None,
            builtin: Some(builtin),
        });
    }
    disabled_actions
}
