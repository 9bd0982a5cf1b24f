//! The commands that show, capture and reset key and gamepad bindings.

use luamino_engine::is_same_name;

use super::CommandDispatcher;
use crate::game::disabled_actions::DisabledAction;
use crate::game::preview::PreviewGame;
use crate::game::ruleset_ref::RulesetRef;
use crate::input::state::InputPress;
use crate::settings::{
    BindingProfile, BindingScope, BindingTable, BindingTarget, BoundInput, Device, Shortcut,
};
use crate::ui::screens::{BindingsScreen, RebindScreen};

impl CommandDispatcher {
    pub(super) fn open_bindings(&mut self, device: Device) {
        let disabled_actions = self
            .screen_stack
            .solo_game
            .get_disabled_actions(&*self.platform)
            .to_vec();
        let profile =
            BindingProfile::SinglePlayer(self.screen_stack.solo_game.ruleset.settings_key.clone());
        self.screen_stack
            .open_screen(BindingsScreen::new(device, profile, disabled_actions));
    }

    pub(super) fn open_two_player_bindings(
        &mut self,
        ruleset: RulesetRef,
        device: Device,
        player_index: usize,
    ) {
        let settings = self.settings_manager.settings();
        let options = self
            .screen_stack
            .solo_game
            .get_next_options(&ruleset, settings);
        self.screen_stack.preview_game = PreviewGame::from_ruleset(
            ruleset,
            options,
            settings,
            self.platform.generate_random_u64(),
        );
        self.screen_stack.open_screen(BindingsScreen::new(
            device,
            BindingProfile::TwoPlayer(player_index),
            Vec::new(),
        ));
    }

    /// Opens the screen that waits for a key or button to bind to the action or shortcut `name` in `table`.
    pub(super) fn capture_binding(&mut self, table: BindingTable, name: String) {
        let disabled_action = self.find_disabled_action(|action| {
            table.scope != BindingScope::Shortcuts && action.name == name
        });
        let pause = BindingTarget::Shortcut(Shortcut::Pause);
        let mut cancel_inputs = self
            .screen_stack
            .solo_game
            .player
            .action_mapper
            .bindings(table.device)
            .get_bound_inputs(pause)
            .to_vec();
        cancel_inputs
            .retain(|_| table.scope != BindingScope::Shortcuts || name != Shortcut::Pause.name());
        self.screen_stack.open_screen(RebindScreen {
            table,
            target_name: name,
            disabled_action,
            cancel_inputs,
        });
    }

    pub(super) fn toggle_binding(
        &mut self,
        table: &BindingTable,
        name: &str,
        bound_input: BoundInput,
    ) {
        self.screen_stack.close_top_screen();
        let (solo_game, profile) = match (&table.scope, &self.screen_stack.preview_game) {
            (BindingScope::Player(player_index), Some(preview_game)) => (
                &preview_game.solo_game,
                BindingProfile::TwoPlayer(*player_index),
            ),
            _ => (
                &self.screen_stack.solo_game,
                BindingProfile::SinglePlayer(
                    self.screen_stack.solo_game.ruleset.settings_key.clone(),
                ),
            ),
        };
        let rules = solo_game.game().rules().clone();
        self.change_settings(|settings| {
            settings.toggle_binding(&rules, &profile, table, name, bound_input)
        });
    }

    pub(super) fn reject_reserved_key(&mut self) {
        self.screen_stack.close_top_screen();
        self.notify_info("key_reserved");
    }

    pub(super) fn reset_bindings(&mut self, names: Vec<(BindingTable, String)>) {
        self.change_settings(|settings| {
            for (table, name) in &names {
                settings.reset_binding(table, name);
            }
        });
    }

    /// Explains why `press` had no effect, if the player bound it to an action that the ruleset has disabled.
    pub(crate) fn explain_disabled_action(&mut self, press: InputPress) {
        let settings = self.settings_manager.settings();
        let ruleset_scope = self
            .screen_stack
            .solo_game
            .ruleset
            .settings_key
            .clone()
            .map(BindingScope::Ruleset);
        let is_bound_by_player = |action_name: Option<&str>| {
            let matches_entry = |table: &BindingTable, name: &str| {
                let is_in_scope = table.scope == BindingScope::Global
                    || Some(&table.scope) == ruleset_scope.as_ref();
                is_in_scope && action_name.is_none_or(|action_name| is_same_name(action_name, name))
            };
            press
                .binding_candidates()
                .any(|bound_input| settings.has_user_binding(bound_input, matches_entry))
        };
        // Finding the disabled actions is slow, so skip it for inputs that the player has not bound.
        if is_bound_by_player(None)
            && let Some(action) =
                self.find_disabled_action(|action| is_bound_by_player(Some(&action.name)))
        {
            self.notifications
                .show_info(action.format_explanation(self.settings_manager.language()));
        }
    }

    fn find_disabled_action(
        &self,
        predicate: impl Fn(&DisabledAction) -> bool,
    ) -> Option<DisabledAction> {
        let actions = self
            .screen_stack
            .solo_game
            .get_disabled_actions(&*self.platform);
        actions.iter().find(|action| predicate(action)).cloned()
    }
}
