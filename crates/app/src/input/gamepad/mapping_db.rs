//! The database of the player's gamepad mappings, looked up by GUID.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::error::MappingError;
use super::mapping::GamepadMapping;
use super::state::GamepadState;

const FILE_HEADER: &str =
    "# luamino's gamepad layouts, format 1: a line of SDL's notation for each model.\n";
/// Newer versions of SDL put a checksum of the pad's name in these bits of a GUID.
const GUID_CHECKSUM_MASK: u128 = 0xffff << 96;
/// These bits of a GUID hold the model's version number.
const GUID_VERSION_MASK: u128 = 0xffff << 16;

#[derive(Default)]
pub struct MappingDb {
    by_model: BTreeMap<u128, GamepadMapping>,
}

impl MappingDb {
    /// Adds every valid line of `text`. Returns the first invalid line's error.
    pub fn load_from_text(&mut self, source_name: &str, text: &str) -> Result<(), MappingError> {
        let mut first_error = None;
        for (line, line_number) in split_lines(text).zip(1..) {
            match GamepadMapping::parse(line) {
                Ok(Some(mapping)) => self.insert(mapping),
                Ok(None) => {}
                Err(cause) => {
                    first_error.get_or_insert_with(|| MappingError::Syntax {
                        source_name: source_name.into(),
                        line_number,
                        cause,
                    });
                }
            }
        }
        first_error.map_or(Ok(()), Err)
    }

    /// Adds `mapping`, replacing any earlier mapping for the same model.
    pub fn insert(&mut self, mapping: GamepadMapping) {
        self.by_model
            .insert(mapping.guid & !GUID_CHECKSUM_MASK, mapping);
    }

    /// Applies the mapping for the model of `gamepad`, or else that for another version of the same model.
    pub fn apply(&self, gamepad: &mut GamepadState) {
        let model = gamepad.guid & !GUID_CHECKSUM_MASK;
        let find_other_version = || {
            let mut candidates = self
                .by_model
                .range(model & !GUID_VERSION_MASK..=model | GUID_VERSION_MASK);
            let found = candidates
                .find(|(other, _)| *other | GUID_VERSION_MASK == model | GUID_VERSION_MASK);
            found.map(|(_, mapping)| mapping)
        };
        if let Some(mapping) = self.by_model.get(&model).or_else(find_other_version) {
            mapping.apply(gamepad);
        }
    }

    /// Returns the file's `old_text` with `mapping` in place of any line for the same model. All other lines are kept.
    pub fn upsert_mapping_line(old_text: Option<&str>, mapping: &GamepadMapping) -> String {
        let is_replaced = |line: &str| {
            let other = GamepadMapping::parse(line).ok().flatten();
            other.is_some_and(|other| {
                other.guid | GUID_CHECKSUM_MASK == mapping.guid | GUID_CHECKSUM_MASK
            })
        };
        let retained_lines =
            split_lines(old_text.unwrap_or(FILE_HEADER)).filter(|line| !is_replaced(line));
        let retained_lines: String = retained_lines.flat_map(|line| [line, "\n"]).collect();
        format!("{retained_lines}{mapping}\n")
    }
}

/// Returns the lines of `text`, without any leading byte order mark.
fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines()
}
