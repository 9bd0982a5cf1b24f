//! The input state of one human on this machine, in a single-player game or in a match.

use luamino_engine::Rules;
use luamino_script::Input;

use crate::input::action_mapper::ActionMapper;
use crate::input::state::InputPress;
use crate::settings::BindingTarget;

#[derive(Default)]
pub(crate) struct LocalPlayer {
    pub action_mapper: ActionMapper,
    /// Whether the inputs that were held through the last start or pause have been applied.
    has_resumed: bool,
}

impl LocalPlayer {
    /// Returns whether `press` is bound to one of this player's game actions.
    pub(crate) fn is_action_input(&self, press: InputPress) -> bool {
        matches!(
            self.action_mapper.get_target(press),
            Some(BindingTarget::Action(_))
        )
    }

    /// Returns whether play has started or paused since the last call of [`Self::resume`].
    pub(crate) fn is_suspended(&self) -> bool {
        !self.has_resumed
    }

    /// Forgets the held actions until [`Self::resume`]. The caller must apply [`Input::ReleaseAll`] to the game.
    pub(crate) fn suspend(&mut self) {
        self.action_mapper.clear_held_actions();
        self.has_resumed = false;
    }

    /// Returns the game inputs that press the shift and soft-drop actions in `held_inputs`, and pre-charge DAS. Each
    /// held input comes with the number of ticks for which it has been held.
    pub(crate) fn resume(
        &mut self,
        held_inputs: impl Iterator<Item = (InputPress, u32)>,
        rules: &Rules,
    ) -> Vec<Input> {
        self.has_resumed = true;
        self.action_mapper.apply_held_inputs(held_inputs, rules)
    }

    /// Resumes with no action held, whichever keys are down.
    pub(crate) fn resume_without_held_inputs(&mut self) {
        self.action_mapper.clear_held_actions();
        self.has_resumed = true;
    }
}
