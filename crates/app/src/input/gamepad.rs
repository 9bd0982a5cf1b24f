//! Gamepad input: SDL mappings, the mapping wizard, and the conversion of device states to press and release events.

mod button;
mod error;
mod event;
mod mapping;
mod mapping_db;
mod mapping_file;
mod raw;
mod state;
#[cfg(test)]
mod tests;
mod tracker;
mod wizard;

pub use button::Button;
pub(crate) use button::assign_default_buttons;
pub use error::{MappingError, MappingSyntaxError};
pub(crate) use event::{GamepadContext, GamepadEvent};
pub use mapping::GamepadMapping;
pub use mapping_db::MappingDb;
pub use mapping_file::MappingFile;
pub use raw::{RawGamepadState, RawInput};
pub use state::{GamepadState, GamepadUpdate};
pub(crate) use tracker::GamepadTracker;
pub(crate) use wizard::{MappingWizard, WIZARD_PROMPTS, WizardChoice};
