//! Loads and saves `settings.toml` through the shell's `TextFile`.

use std::fmt;

use luamino_engine::escape_control_characters;

use super::model::PlayerSettings;
use super::parse::{ParseError, parse_settings};
use super::serialize::apply_changes;
use crate::platform::TextFile;

pub(super) const TEMPLATE: &str = include_str!("template.toml");
const MAX_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MissingFilePolicy {
    /// Create the file from the commented template.
    Create,
    Skip,
}

/// An error or warning about the settings file. It is displayed as `file:line: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SettingsError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for SettingsError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        formatter.write_str(&escape_control_characters(&format!(
            "{}{line}: {}",
            self.file, self.message
        )))
    }
}

pub(crate) struct SettingsFile {
    text_file: Box<dyn TextFile>,
    /// The settings that this window last loaded or saved. Only differences from them are written.
    baseline: PlayerSettings,
    /// Whether the file did not exist when it was loaded, which indicates the first launch.
    pub is_new: bool,
}

impl SettingsFile {
    pub(crate) fn new(text_file: Box<dyn TextFile>) -> Self {
        Self {
            text_file,
            baseline: PlayerSettings::default(),
            is_new: false,
        }
    }

    /// Returns the settings and the diagnostics to show: either one error, with the default settings, or warnings about
    /// keys that look misspelt.
    pub(crate) fn load(
        &mut self,
        missing_file_policy: MissingFilePolicy,
    ) -> (PlayerSettings, Vec<SettingsError>) {
        self.is_new = matches!(self.text_file.read(0), Ok(None));
        if missing_file_policy == MissingFilePolicy::Create && self.is_new {
            // An unwritable directory is not reported until there is a change to save.
            let _ = self.text_file.replace(TEMPLATE);
        }
        let load_result = self.read_text().and_then(|text| self.parse(&text));
        let (settings, diagnostics) =
            load_result.unwrap_or_else(|error| (PlayerSettings::default(), vec![error]));
        self.baseline = settings.clone();
        (settings, diagnostics)
    }

    /// Writes the values that changed since the last load or save into the file's current text, so that other edits are
    /// preserved. An invalid file is an error, and is not modified.
    pub(crate) fn save(&mut self, settings: &PlayerSettings) -> Result<(), SettingsError> {
        if *settings == self.baseline {
            return Ok(());
        }
        let text = self.read_text()?;
        self.parse(&text)?;
        let edited_text = apply_changes(&text, &self.baseline, settings)
            .map_err(|error| self.create_error(error.message()))?;
        // Never write a file that the next launch would reject.
        self.parse(&edited_text)?;
        self.text_file
            .replace(&edited_text)
            .map_err(|error| self.create_error(format!("cannot be saved: {error}")))?;
        self.baseline = settings.clone();
        Ok(())
    }

    /// Returns the error that would make [`Self::load`] fall back on the defaults.
    pub(super) fn validate(&self) -> Result<(), SettingsError> {
        self.parse(&self.read_text()?).map(drop)
    }

    fn read_text(&self) -> Result<String, SettingsError> {
        match self.text_file.read(MAX_BYTES + 1) {
            Err(error) => Err(self.create_error(format!("cannot be read: {error}"))),
            Ok(None) => Ok(TEMPLATE.into()),
            Ok(Some(bytes)) if bytes.len() > MAX_BYTES => {
                Err(self.create_error(format!("is larger than {} KiB", MAX_BYTES / 1024)))
            }
            Ok(Some(bytes)) => String::from_utf8(bytes).map_err(|error| SettingsError {
                line: Some(get_line_number(
                    error.as_bytes(),
                    error.utf8_error().valid_up_to(),
                )),
                ..self.create_error("is not UTF-8 text; save it as UTF-8")
            }),
        }
    }

    fn parse(&self, text: &str) -> Result<(PlayerSettings, Vec<SettingsError>), SettingsError> {
        const MAX_WARNINGS: usize = 5;
        let to_settings_error = |parse_error: ParseError| SettingsError {
            line: parse_error
                .span
                .map(|span| get_line_number(text.as_bytes(), span.start)),
            ..self.create_error(parse_error.message)
        };
        let (settings, warnings) = parse_settings(text).map_err(to_settings_error)?;
        Ok((
            settings,
            warnings
                .into_iter()
                .take(MAX_WARNINGS)
                .map(to_settings_error)
                .collect(),
        ))
    }

    fn create_error(&self, message: impl Into<String>) -> SettingsError {
        SettingsError {
            file: self.text_file.name(),
            line: None,
            message: message.into(),
        }
    }
}

/// Returns the 1-based number of the line of `text` that contains the byte at `offset`.
fn get_line_number(text: &[u8], offset: usize) -> usize {
    text.iter()
        .take(offset)
        .filter(|byte| **byte == b'\n')
        .count()
        + 1
}
