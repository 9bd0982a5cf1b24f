//! Holds the player's settings, saves them to their file, and forwards volume and full-screen changes to the shell.

use luamino_render::{Appearance, Language};

use crate::platform::{Platform, PlatformRequest};
use crate::settings::{MissingFilePolicy, PlayerSettings, SettingsFile};
use crate::ui::notifications::Notifications;

pub(crate) struct SettingsManager {
    settings: PlayerSettings,
    /// The settings file, or `None` if changes cannot be saved.
    file: Option<SettingsFile>,
    system_language: Language,
}

impl SettingsManager {
    pub(crate) fn load(
        platform: &dyn Platform,
        missing_file_policy: MissingFilePolicy,
        notifications: &mut Notifications,
    ) -> Self {
        let text_file = platform.user_files().open_text_file("settings.toml");
        let mut file = text_file.map(SettingsFile::new);
        let loaded = file.as_mut().map(|file| file.load(missing_file_policy));
        let (settings, errors) = loaded.unwrap_or_default();
        for error in errors {
            notifications.show_error(error);
        }
        notifications.push_request(PlatformRequest::SetVolume(settings.volume));
        if settings.full_screen {
            notifications.push_request(PlatformRequest::SetFullScreen(true));
        }
        Self {
            settings,
            file,
            system_language: Language::from_locale(&platform.locale()),
        }
    }

    pub(crate) fn settings(&self) -> &PlayerSettings {
        &self.settings
    }

    pub(crate) fn is_first_launch(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.is_new)
    }

    /// Applies `update` to record the window's new size or mode, without sending any request to the shell.
    pub(crate) fn record_window_state(&mut self, update: impl FnOnce(&mut PlayerSettings)) {
        update(&mut self.settings);
    }

    /// Applies `update`, and requests any new volume or full-screen mode. Nothing is written until [`Self::save`].
    pub(crate) fn update_settings(
        &mut self,
        notifications: &mut Notifications,
        update: impl FnOnce(&mut PlayerSettings),
    ) {
        let old_settings = self.settings.clone();
        update(&mut self.settings);
        if self.settings.volume != old_settings.volume {
            notifications.push_request(PlatformRequest::SetVolume(self.settings.volume));
        }
        if self.settings.full_screen != old_settings.full_screen {
            notifications.push_request(PlatformRequest::SetFullScreen(self.settings.full_screen));
        }
    }

    pub(crate) fn save(&mut self, notifications: &mut Notifications) {
        if let Some(file) = &mut self.file
            && let Err(error) = file.save(&self.settings)
        {
            notifications.show_error(self.language().format_text("settings_not_saved", error));
        }
    }

    pub(crate) fn language(&self) -> Language {
        self.settings.language.unwrap_or(self.system_language)
    }

    pub(crate) fn appearance(&self) -> Appearance {
        Appearance {
            language: self.language(),
            shows_ghost: self.settings.ghost,
            shows_patterns: self.settings.patterns,
            reduced_motion: !self.settings.flashes_and_shakes,
            skin: self.settings.skin,
            effect_percent: self.settings.effects,
            shows_keys: self.settings.keys_panel,
        }
    }
}
