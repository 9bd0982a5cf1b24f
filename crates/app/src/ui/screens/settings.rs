//! The Settings screen.

use luamino_engine::Key;
use luamino_render::{DialogLayout, PlayfieldView, Row, RowKind, TextBlock};

use crate::commands::AppCommand;
use crate::settings::{Device, SettingField};
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

pub(crate) struct SettingsScreen;

/// Returns the adjustable settings in menu order, as (field, label key, description key, formatted value).
fn list_setting_fields(
    context: &ScreenContext<'_>,
) -> [(SettingField, &'static str, &'static str, String); 11] {
    let ScreenContext {
        language, settings, ..
    } = *context;
    let translate = |key| language.get_text(key).to_string();
    let format_toggle = |is_on| translate(if is_on { "on" } else { "off" });
    let format_percent = |percentage: u8| format!("{percentage}%");
    let language_text = translate(if settings.language.is_some() {
        "language_name"
    } else {
        "system_language"
    });
    let countdown = match settings.countdown {
        None => translate("ruleset_decides"),
        Some(0.0) => translate("off"),
        Some(seconds) => language.format_text("at_most_seconds", seconds),
    };
    [
        (
            SettingField::Language,
            "language",
            "language_about",
            language_text,
        ),
        (
            SettingField::Countdown,
            "countdown",
            "countdown_about",
            countdown,
        ),
        (
            SettingField::Skin,
            "skin",
            "skin_about",
            settings.skin.label(language).into(),
        ),
        (
            SettingField::Patterns,
            "patterns",
            "patterns_about",
            format_toggle(settings.patterns),
        ),
        (
            SettingField::Ghost,
            "ghost",
            "ghost_about",
            format_toggle(settings.ghost),
        ),
        (
            SettingField::Effects,
            "effects",
            "effects_about",
            format_percent(settings.effects),
        ),
        (
            SettingField::Flashes,
            "flashes",
            "flashes_about",
            format_toggle(settings.flashes_and_shakes),
        ),
        (
            SettingField::KeysPanel,
            "keys_panel",
            "keys_panel_about",
            format_toggle(settings.keys_panel),
        ),
        (
            SettingField::Volume,
            "volume",
            "volume_about",
            format_percent(settings.volume),
        ),
        (
            SettingField::MusicVolume,
            "music_volume",
            "music_volume_about",
            format_percent(settings.music_volume),
        ),
        (
            SettingField::FullScreen,
            "full_screen",
            "full_screen_about",
            format_toggle(settings.full_screen),
        ),
    ]
}

impl Screen for SettingsScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        let mut menu = Menu::new(language, "settings", DialogLayout::Split);
        let mut text_keys = Vec::new();
        for (command, label_key, description_key) in [
            (AppCommand::OpenHandling(0), "handling", "handling_about"),
            (
                AppCommand::OpenBindings(Device::Keyboard),
                "keys",
                "keys_about",
            ),
            (
                AppCommand::OpenBindings(Device::Gamepad),
                "gamepad",
                "gamepad_about",
            ),
        ] {
            menu.add_button(label_key, None, command);
            text_keys.push((label_key, description_key));
        }
        for (field, label_key, description_key, value) in list_setting_fields(context) {
            let mut row = Row::new(language.get_text(label_key)).with_value(value);
            row.kind = RowKind::Stepper;
            menu.add_row(row, AppCommand::AdjustSetting(field, Some(1)));
            text_keys.push((label_key, description_key));
        }
        if let Some(AppCommand::AdjustSetting(field, _)) = menu.commands.get(selected) {
            if matches!(
                field,
                SettingField::Skin | SettingField::Patterns | SettingField::Ghost
            ) && let Some(preview_game) = context.preview_game
            {
                menu.add_text_block(TextBlock::Thumbnail(PlayfieldView::from_engine(
                    &preview_game.game().engine(),
                    context.appearance,
                )));
            }
            menu.hints.pop();
            menu.add_key_hint(&[Key::Left, Key::Right], "change");
            menu.add_key_hint(&[Key::Backspace], "reset");
        }
        if let Some((label_key, description_key)) = text_keys.get(selected) {
            menu.add_translated_text(TextBlock::Heading, label_key);
            menu.add_translated_text(TextBlock::Text, description_key);
        }
        menu
    }
}
