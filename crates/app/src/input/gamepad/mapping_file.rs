//! Loads and saves the player's gamepad mappings: `gamecontrollerdb.txt` in the user data directory, and SDL's
//! environment variable.

use std::io;

use super::error::MappingError;
use super::mapping::GamepadMapping;
use super::mapping_db::MappingDb;
use crate::platform::{TextFile, UserFiles};

/// The size limit of the file, which is several times the size of SDL's complete database.
const MAX_BYTES: usize = 4 << 20;

/// The mapping file. Without a user data directory nothing is saved, and mappings last until the window closes.
pub struct MappingFile(Option<Box<dyn TextFile>>);

impl MappingFile {
    pub const ENVIRONMENT_VARIABLE: &str = "SDL_GAMECONTROLLERCONFIG";

    pub fn from_user_files(files: &dyn UserFiles) -> Self {
        Self(files.open_text_file("gamecontrollerdb.txt"))
    }

    /// Returns all valid mappings, and the errors for the rest. `variable_value` is the value of
    /// [`Self::ENVIRONMENT_VARIABLE`], whose mappings override those in the file.
    pub fn load_with_overrides(&self, variable_value: &str) -> (MappingDb, Vec<MappingError>) {
        let mut mappings = MappingDb::default();
        let mut errors = Vec::new();
        if let Some(file) = &self.0 {
            match read_text(&**file) {
                Ok(text) => errors.extend(
                    mappings
                        .load_from_text(&file.name(), &text.unwrap_or_default())
                        .err(),
                ),
                Err(cause) => errors.push(MappingError::Read {
                    source_name: file.name(),
                    cause,
                }),
            }
        }
        errors.extend(
            mappings
                .load_from_text(Self::ENVIRONMENT_VARIABLE, variable_value)
                .err(),
        );
        (mappings, errors)
    }

    /// Adds or replaces `mapping` in the file. The file is reread first, as the player or another window may have
    /// edited it.
    pub fn save_mapping(&self, mapping: &GamepadMapping) -> Result<(), MappingError> {
        let Some(file) = &self.0 else { return Ok(()) };
        read_text(&**file)
            .and_then(|old_text| {
                file.replace(&MappingDb::upsert_mapping_line(
                    old_text.as_deref(),
                    mapping,
                ))
            })
            .map_err(|cause| MappingError::Save {
                source_name: file.name(),
                cause,
            })
    }
}

fn read_text(file: &dyn TextFile) -> io::Result<Option<String>> {
    let Some(bytes) = file.read(MAX_BYTES + 1)? else {
        return Ok(None);
    };
    if bytes.len() > MAX_BYTES {
        return Err(io::Error::other("the file exceeds the size limit of 4 MB"));
    }
    let text =
        String::from_utf8(bytes).map_err(|_| io::Error::other("the file is not valid UTF-8"))?;
    Ok(Some(text))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use luamino_testkit::builtin_sources;

    use super::*;
    use crate::tests::fake_platform::FakePlatform;
    use crate::{App, AppEvent, Button, GameConfig, GamepadState, PlatformRequest, RawInput};

    fn format_mapping_line(guid: u128, target: &str) -> String {
        format!("{guid:032x},Pad,{target}:b0")
    }

    fn create_mapping(guid: u128, target: &str) -> GamepadMapping {
        GamepadMapping::parse(&format_mapping_line(guid, target))
            .unwrap()
            .unwrap()
    }

    fn get_first_button(mappings: &MappingDb, guid: u128) -> Option<Button> {
        let mut gamepad = GamepadState {
            guid,
            raw: [(RawInput::Button(0), 1.0)].into(),
            ..GamepadState::default()
        };
        mappings.apply(&mut gamepad);
        gamepad.buttons.pop_first()
    }

    #[test]
    fn saved_mappings_load_and_environment_variable_overrides_them() {
        let file = MappingFile::from_user_files(&FakePlatform::default());
        for (guid, target) in [(1, "a"), (2, "a"), (1, "start")] {
            file.save_mapping(&create_mapping(guid, target)).unwrap();
        }
        let (mappings, errors) =
            file.load_with_overrides(&format!("{}\nnonsense", format_mapping_line(2, "b")));
        assert_eq!(get_first_button(&mappings, 1), Some(Button::Start));
        assert_eq!(get_first_button(&mappings, 2), Some(Button::East));
        assert!(
            matches!(&errors[..], [error] if error.to_string().starts_with("SDL_GAMECONTROLLERCONFIG:2:"))
        );
    }

    /// Taps `button_numbers` on a gamepad whose driver reports every button as East. Returns the open dialog's title.
    fn tap_buttons(app: &mut App, mappings: &MappingDb, button_numbers: &[u32]) -> Option<String> {
        for (number, is_down) in button_numbers
            .iter()
            .flat_map(|number| [(*number, true), (*number, false)])
        {
            let mut gamepad = GamepadState {
                is_unmapped: true,
                raw: [(RawInput::Button(number), is_down.into())].into(),
                buttons: is_down.then_some(Button::East).into_iter().collect(),
                ..GamepadState::default()
            };
            mappings.apply(&mut gamepad);
            app.handle_event(AppEvent::Gamepad((3, Some(gamepad)), Duration::ZERO));
        }
        app.build_view().dialog.map(|dialog| dialog.title)
    }

    #[test]
    fn wizard_saves_working_mapping_for_unmapped_gamepad() {
        let file = MappingFile::from_user_files(&FakePlatform::default());
        let platform = FakePlatform::default();
        platform.settings.set_contents("");
        let mut app =
            App::from_ruleset(platform, builtin_sources("default"), GameConfig::default()).unwrap();
        let gamepad = GamepadState {
            is_unmapped: true,
            ..GamepadState::default()
        };
        app.handle_event(AppEvent::Gamepad((3, Some(gamepad)), Duration::ZERO));
        assert!(
            app.build_view()
                .toast
                .unwrap()
                .text
                .contains("Unknown gamepad")
        );
        assert_eq!(app.build_view().dialog, None);

        let empty_mappings = MappingDb::default();
        assert_eq!(
            tap_buttons(&mut app, &empty_mappings, &[5]).unwrap(),
            "Set up a gamepad"
        );
        // Button 2 is mapped to South and 9 to Start. Every other prompt is skipped.
        assert!(
            tap_buttons(
                &mut app,
                &empty_mappings,
                &[&[2; 8][..], &[9], &[2; 11]].concat()
            )
            .is_some()
        );
        assert_eq!(tap_buttons(&mut app, &empty_mappings, &[2]), None);
        assert_eq!(
            tap_buttons(&mut app, &empty_mappings, &[5]),
            None,
            "the wizard must open only once"
        );
        for request in app.take_requests() {
            if let PlatformRequest::SaveGamepadMapping(mapping) = request {
                file.save_mapping(&mapping).unwrap();
            }
        }
        let (mappings, _) = file.load_with_overrides("");
        assert_eq!(tap_buttons(&mut app, &mappings, &[9]).unwrap(), "Paused");
        assert_eq!(tap_buttons(&mut app, &mappings, &[2]), None);
    }

    #[test]
    fn unreadable_file_is_reported_and_not_overwritten() {
        let platform = FakePlatform::default();
        let file = MappingFile::from_user_files(&platform);
        for (bytes, expected_message) in [
            (vec![0xff, 0xfe], "UTF-8"),
            (vec![b'#'; MAX_BYTES + 1], "4 MB"),
        ] {
            platform.settings.set_contents(&bytes);
            assert!(
                file.load_with_overrides("").1[0]
                    .to_string()
                    .contains(expected_message)
            );
            assert!(
                file.save_mapping(&create_mapping(1, "a"))
                    .unwrap_err()
                    .to_string()
                    .starts_with("cannot save settings.toml")
            );
            assert!(platform.settings.bytes() == Some(bytes));
        }
    }
}
