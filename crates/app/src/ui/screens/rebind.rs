//! The prompt that waits for the key or gamepad button to bind to an action or a shortcut.

use luamino_engine::Key;
use luamino_render::{DialogLayout, TextBlock};

use super::bindings::format_target_label;
use crate::commands::AppCommand;
use crate::game::disabled_actions::DisabledAction;
use crate::settings::{BindingScope, BindingTable, BindingTarget, BoundInput, Device, Shortcut};
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

pub(crate) struct RebindScreen {
    /// The settings table that the new binding is written to.
    pub table: BindingTable,
    /// The name of the action or shortcut. Unlike an action's index, its name stays valid after a hot reload.
    pub target_name: String,
    /// The action being bound, if the rules have disabled it.
    pub disabled_action: Option<DisabledAction>,
    /// The gamepad buttons that cancel the prompt. Any other button is bound.
    pub cancel_inputs: Vec<BoundInput>,
}

impl Screen for RebindScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let language = context.language;
        let title_key = match self.table.device {
            Device::Keyboard => "press_key",
            Device::Gamepad => "press_button",
        };
        let mut menu = Menu::new(language, title_key, DialogLayout::Narrow);
        let rules =
            context.get_rules_for_binding(matches!(self.table.scope, BindingScope::Player(_)));
        let target = if self.table.scope == BindingScope::Shortcuts {
            let mut shortcuts = Shortcut::list_for_device(self.table.device).iter().copied();
            shortcuts
                .find(|shortcut| shortcut.name() == self.target_name)
                .map(BindingTarget::Shortcut)
        } else {
            rules
                .find_action(&self.target_name)
                .map(BindingTarget::Action)
        };
        if let Some(target) = target {
            menu.add_text_block(TextBlock::Highlight(format_target_label(
                target, rules, language,
            )));
        } else if let Some(action) = &self.disabled_action {
            menu.add_text_block(TextBlock::Warning(action.format_explanation(language)));
        }
        menu.add_translated_text(TextBlock::Note, "capture_about");
        menu.add_button("back", Some(Key::Escape), AppCommand::Back);
        menu.hints.clear();
        menu
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::BindingCapture(self.table.device)
    }

    fn get_command_for_input(&self, input: BoundInput) -> Option<AppCommand> {
        match input {
            _ if input.device() != self.table.device => None,
            _ if input == BoundInput::Key(Key::Escape) || self.cancel_inputs.contains(&input) => {
                Some(AppCommand::Back)
            }
            _ if input.is_reserved() => Some(AppCommand::RejectReservedKey),
            _ => Some(AppCommand::ToggleBinding(
                self.table.clone(),
                self.target_name.clone(),
                input,
            )),
        }
    }
}
