//! The data model of the player's settings.

mod binding_override;

use std::collections::BTreeMap;

use luamino_engine::Handling;
use luamino_render::{Language, Skin};
use luamino_script::OptionValues;

use super::binding_scope::BindingTable;
use super::handling::HandlingOverrides;
use super::input::BoundInput;
use super::two_player_defaults::MAX_LOCAL_PLAYERS;
pub(super) use binding_override::{ADD_KEY, BindingOverride, REMOVE_KEY};

pub(crate) const MAX_PERCENT: u8 = 100;
pub(super) const MAX_COUNTDOWN_SECONDS: f64 = 10.0;
pub(super) const MAX_WINDOW_SIDE: u32 = 16_384;

pub(super) const FORMAT_VERSION: i64 = 1;
/// The keyword that makes a duration or a binding use the ruleset's default.
pub(super) const UNSET_KEYWORD: &str = "default";
/// The keyword that selects the language from the system locale.
pub(super) const AUTO_KEYWORD: &str = "auto";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayerSettings {
    /// The UI language. `None` follows the system locale.
    pub language: Option<Language>,
    /// The sound effect volume, from 0 to [`MAX_PERCENT`].
    pub volume: u8,
    pub music_volume: u8,
    pub full_screen: bool,
    /// Whether the ghost piece is shown, if the ruleset allows it.
    pub ghost: bool,
    /// Whether each kind of tile has a pattern as well as a colour.
    pub patterns: bool,
    pub flashes_and_shakes: bool,
    pub skin: Skin,
    /// The intensity of visual effects, from 0 to [`MAX_PERCENT`].
    pub effects: u8,
    /// Whether the panel that lists the key bindings is shown.
    pub keys_panel: bool,
    /// The maximum length of a countdown, in seconds. `None` uses the ruleset's length.
    pub countdown: Option<f64>,
    /// The logical size that the window last had.
    pub window_size: Option<(u32, u32)>,
    /// The name that other players in a room see.
    pub name: Option<String>,
    /// The handling of each local player. The first entry also applies to single-player games.
    pub handling_overrides: [HandlingOverrides; MAX_LOCAL_PLAYERS],
    /// The player's changes to the bindings, by table and lower-case action or shortcut name.
    pub(super) binding_overrides: BTreeMap<(BindingTable, String), BindingOverride>,
    /// The saved option values, by ruleset settings key. Both the keys and the option names are in lower case.
    pub(super) options: BTreeMap<String, OptionValues>,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            language: None,
            volume: 70,
            music_volume: 70,
            full_screen: false,
            ghost: true,
            patterns: false,
            flashes_and_shakes: true,
            skin: Skin::default(),
            effects: 100,
            keys_panel: true,
            countdown: None,
            window_size: None,
            name: None,
            handling_overrides: Default::default(),
            binding_overrides: Default::default(),
            options: BTreeMap::new(),
        }
    }
}

impl PlayerSettings {
    /// Returns the handling for single-player games, in ticks.
    pub(crate) fn get_single_player_handling(&self) -> Handling {
        self.handling_overrides[0].to_engine_handling()
    }

    /// Returns the option values that are saved for `ruleset_key`.
    pub(crate) fn get_saved_options(&self, ruleset_key: Option<&str>) -> OptionValues {
        let saved_options = ruleset_key.and_then(|ruleset_key| self.options.get(ruleset_key));
        saved_options.cloned().unwrap_or_default()
    }

    /// Saves `raw_value` as the option `name` of `ruleset_key`. `None` restores the ruleset's default.
    pub(crate) fn set_option(&mut self, ruleset_key: &str, name: &str, raw_value: Option<String>) {
        let options = self.options.entry(ruleset_key.into()).or_default();
        options.remove(name);
        options.extend(raw_value.map(|raw_value| (name.into(), raw_value)));
        self.options.retain(|_, options| !options.is_empty());
    }

    /// Applies `edit` to the override of `name` in `table`, and deletes an override that changes nothing.
    pub(super) fn edit_override(
        &mut self,
        table: &BindingTable,
        name: &str,
        edit: impl FnOnce(&mut BindingOverride),
    ) {
        let key = (table.clone(), name.to_lowercase());
        let mut entry = self.binding_overrides.remove(&key).unwrap_or_default();
        edit(&mut entry);
        if entry != BindingOverride::default() {
            self.binding_overrides.insert(key, entry);
        }
    }

    /// Binds `name` to exactly the inputs in `input_names`. A reserved or unknown input is an error, and changes
    /// nothing.
    pub(crate) fn replace_binding(
        &mut self,
        table: impl Into<BindingTable>,
        name: &str,
        input_names: &[&str],
    ) -> Result<(), String> {
        let table = table.into();
        let entry = BindingOverride::from_replacement(table.device.parse_inputs(input_names)?);
        self.edit_override(&table, name, |old| *old = entry);
        Ok(())
    }

    pub(crate) fn reset_binding(&mut self, table: &BindingTable, name: &str) {
        self.binding_overrides
            .remove(&(table.clone(), name.to_lowercase()));
    }

    /// Returns the override of `name` in `table`, if there is one.
    pub(crate) fn get_binding_override(
        &self,
        table: &BindingTable,
        name: &str,
    ) -> Option<&BindingOverride> {
        self.binding_overrides
            .get(&(table.clone(), name.to_lowercase()))
    }

    /// Returns whether the player added `bound_input` to any table and name for which `matches_entry` is true.
    pub(crate) fn has_user_binding(
        &self,
        bound_input: BoundInput,
        matches_entry: impl Fn(&BindingTable, &str) -> bool,
    ) -> bool {
        let mut overrides = self.binding_overrides.iter();
        overrides.any(|((table, name), entry)| {
            entry.added.contains(&bound_input) && matches_entry(table, name)
        })
    }
}
