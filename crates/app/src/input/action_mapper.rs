//! Maps one player's key and button presses to game actions, and tracks which actions are held.

use std::collections::BTreeSet;

use luamino_engine::{BuiltinAction, Key, Rules};
use luamino_script::Input;

use crate::input::event::MenuInput;
use crate::input::gamepad::Button;
use crate::input::state::{InputId, InputPress};
use crate::settings::{
    BindingProfile, BindingTarget, Bindings, BoundInput, Device, PlayerSettings, Shortcut,
};

#[derive(Default)]
pub(crate) struct ActionMapper {
    /// The bindings, indexed by [`Device`].
    bindings: [Bindings; 2],
    /// Each held input with the name of the action that it pressed. Unlike an index, a name survives a hot reload.
    held_actions: Vec<(InputId, String)>,
}

impl ActionMapper {
    /// Recomputes the bindings. Call it whenever the settings or the ruleset change.
    pub(crate) fn rebuild_bindings(
        &mut self,
        settings: &PlayerSettings,
        rules: &Rules,
        profile: &BindingProfile,
    ) {
        self.bindings = Device::ALL.map(|device| settings.resolve_bindings(device, rules, profile));
    }

    pub(crate) fn bindings(&self, device: Device) -> &Bindings {
        &self.bindings[device as usize]
    }

    /// Returns the action or shortcut that `press` is bound to during gameplay.
    pub(crate) fn get_target(&self, press: InputPress) -> Option<BindingTarget> {
        press
            .binding_candidates()
            .find_map(|bound_input| self.bindings(bound_input.device()).get_target(bound_input))
    }

    /// Returns what `press` means in a menu or in the replay viewer.
    pub(crate) fn get_menu_input(&self, press: InputPress) -> Option<MenuInput> {
        let bound_input = press.logical_input?;
        Some(
            match (
                bound_input,
                self.bindings(bound_input.device())
                    .get_menu_target(bound_input),
            ) {
                (BoundInput::Key(key), _) => MenuInput::Key(key),
                (_, Some(BindingTarget::Shortcut(Shortcut::Accept))) => MenuInput::Accept,
                (_, Some(_)) => MenuInput::Back,
                (BoundInput::Button(Button::Up), _) => MenuInput::Key(Key::Up),
                (BoundInput::Button(Button::Down), _) => MenuInput::Key(Key::Down),
                (BoundInput::Button(Button::Left), _) => MenuInput::Key(Key::Left),
                (BoundInput::Button(Button::Right), _) => MenuInput::Key(Key::Right),
                _ => return None,
            },
        )
    }

    /// Returns the gamepad buttons that are bound to hard drop.
    pub(crate) fn get_hard_drop_buttons(&self, rules: &Rules) -> BTreeSet<Button> {
        let bindings = self.bindings(Device::Gamepad);
        let hard_drop_action = rules.find_builtin_action(BuiltinAction::HardDrop);
        let is_hard_drop = |button: &Button| {
            hard_drop_action.is_some()
                && bindings.get_action_index(BoundInput::Button(*button)) == hard_drop_action
        };
        Button::all().filter(is_hard_drop).collect()
    }

    /// Marks the action bound to `press` as held, and returns the game input for it.
    pub(crate) fn handle_press(&mut self, press: InputPress, rules: &Rules) -> Option<Input> {
        let BindingTarget::Action(action) = self.get_target(press)? else {
            return None;
        };
        let name = rules.actions.get(action)?.name.clone();
        self.held_actions
            .retain(|(other, _)| *other != press.input_id);
        self.held_actions.push((press.input_id, name));
        Some(Input::Press(action))
    }

    /// Returns the game input for releasing `input_id`. An action held by several keys is released with the last of
    /// them.
    pub(crate) fn handle_release(&mut self, input_id: InputId, rules: &Rules) -> Option<Input> {
        let index = self
            .held_actions
            .iter()
            .position(|(other, _)| *other == input_id)?;
        let (_, name) = self.held_actions.remove(index);
        let is_still_held = self.held_actions.iter().any(|(_, other)| *other == name);
        rules
            .find_action(&name)
            .filter(|_| !is_still_held)
            .map(Input::Release)
    }

    pub(crate) fn clear_held_actions(&mut self) {
        self.held_actions.clear();
    }

    /// Returns the game inputs that press the shift and soft-drop actions in `held_inputs`, and pre-charge DAS by the
    /// ticks held. Rotations and hard drops are ignored, as they were meant for a menu or for the previous game.
    pub(crate) fn apply_held_inputs(
        &mut self,
        held_inputs: impl Iterator<Item = (InputPress, u32)>,
        rules: &Rules,
    ) -> Vec<Input> {
        let mut inputs = Vec::new();
        for (press, held_ticks) in held_inputs {
            let Some(BindingTarget::Action(action)) = self.get_target(press) else {
                continue;
            };
            let is_new = self
                .held_actions
                .iter()
                .all(|(input_id, _)| *input_id != press.input_id);
            match rules.actions.get(action).and_then(|action| action.builtin) {
                Some(BuiltinAction::Left | BuiltinAction::Right) if is_new => {
                    inputs.extend(self.handle_press(press, rules));
                    inputs.push(Input::Charge(held_ticks));
                }
                Some(BuiltinAction::SoftDrop) if is_new => {
                    inputs.extend(self.handle_press(press, rules))
                }
                _ => {}
            }
        }
        inputs
    }
}
