//! Identifies the tables of the settings file that hold key and button bindings.

use super::input::Device;
use super::two_player_defaults::MAX_LOCAL_PLAYERS;

/// The TOML table names of the two local players.
pub(super) const PLAYER_TABLE_NAMES: [&str; MAX_LOCAL_PLAYERS] = ["player_1", "player_2"];

/// Selects whose bindings to resolve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BindingProfile {
    /// The only local player, in the ruleset with this settings key.
    SinglePlayer(Option<String>),
    /// The player with this index, of two local players.
    TwoPlayer(usize),
}

/// What a binding table applies to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BindingScope {
    /// The actions of every ruleset.
    Global,
    /// The actions of the ruleset with this settings key.
    Ruleset(String),
    /// The actions of the player with this index, of two local players.
    Player(usize),
    /// The app's shortcuts.
    Shortcuts,
}

/// Identifies one table of bindings in the settings file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BindingTable {
    pub device: Device,
    pub scope: BindingScope,
}

impl BindingProfile {
    /// Returns the binding table of the other player who shares `device`. Only a keyboard is shared.
    pub(super) fn get_other_player_table(&self, device: Device) -> Option<BindingTable> {
        match (self, device) {
            (Self::TwoPlayer(player_index), Device::Keyboard) => {
                Some(BindingScope::Player(1 - player_index).into_table(device))
            }
            _ => None,
        }
    }
}

impl BindingScope {
    pub(crate) fn into_table(self, device: Device) -> BindingTable {
        BindingTable {
            device,
            scope: self,
        }
    }
}

impl From<Device> for BindingTable {
    fn from(device: Device) -> Self {
        BindingScope::Global.into_table(device)
    }
}

impl BindingTable {
    /// Returns the table's TOML name, without its ruleset or player component.
    pub(super) fn name(&self) -> &'static str {
        match (self.device, &self.scope) {
            (Device::Keyboard, BindingScope::Global | BindingScope::Player(_)) => "keys",
            (Device::Keyboard, BindingScope::Ruleset(_)) => "keys_for",
            (Device::Keyboard, BindingScope::Shortcuts) => "window_keys",
            (Device::Gamepad, BindingScope::Global | BindingScope::Player(_)) => "gamepad",
            (Device::Gamepad, BindingScope::Ruleset(_)) => "gamepad_for",
            (Device::Gamepad, BindingScope::Shortcuts) => "window_gamepad",
        }
    }

    /// Returns the components of the table's full TOML header, such as `["keys_for", "sprint"]`.
    pub(super) fn get_toml_path(&self) -> Vec<&str> {
        match &self.scope {
            BindingScope::Ruleset(key) => vec![self.name(), key],
            BindingScope::Player(player_index) => {
                vec![PLAYER_TABLE_NAMES[*player_index], self.name()]
            }
            BindingScope::Global | BindingScope::Shortcuts => vec![self.name()],
        }
    }
}
