//! The screen for the handling settings (DAS, ARR, DCD, SDF and others), with a preview game to test them on.

use luamino_engine::{Key, TICKS_PER_SECOND};
use luamino_render::{DialogLayout, PlayfieldView, Row, RowKind, TextBlock};

use crate::commands::AppCommand;
use crate::settings::{HandlingField, SettingField};
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

pub(crate) struct HandlingScreen {
    /// Whether input goes to the preview game instead of the menu.
    pub is_previewing: bool,
    /// The local player whose handling is edited: 0 or 1.
    pub player_index: usize,
}

fn round_to_decimals(number: f64, decimal_count: i32) -> f64 {
    let scale = 10f64.powi(decimal_count);
    (number * scale).round() / scale
}

impl Screen for HandlingScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        let mut menu = Menu::new(language, "handling", DialogLayout::Split);
        if self.player_index > 0 {
            menu.dialog.title = language.get_text("second_handling").into();
        }
        let engine = context.solo_game.game().engine();
        let overrides = context.settings.handling_overrides[self.player_index].to_engine_handling();
        let mut settings = *engine.settings();
        // Show the player's values even if the ruleset sets `fixed_handling`, and therefore ignores them.
        let is_fixed = std::mem::take(&mut settings.fixed_handling);
        let effective_handling = settings.resolve_handling(&overrides);
        let format_duration = |ticks: f64| {
            let milliseconds = ticks * 1000.0 / f64::from(TICKS_PER_SECOND);
            let numbers = [
                round_to_decimals(milliseconds, 1),
                round_to_decimals(ticks, 2),
            ];
            language
                .format_text_with_values("ms_and_frames", &numbers.map(|number| number.to_string()))
        };
        let soft_drop_carry_text = language.get_text(if effective_handling.soft_drop_carries {
            "on"
        } else {
            "off"
        });
        // Each entry is (field, label key, description key, formatted value, whether it is the ruleset's default).
        let fields = [
            (
                HandlingField::Das,
                "das",
                "das_about",
                format_duration(effective_handling.das),
                overrides.das.is_none(),
            ),
            (
                HandlingField::Arr,
                "arr",
                "arr_about",
                format_duration(effective_handling.arr),
                overrides.arr.is_none(),
            ),
            (
                HandlingField::RepeatPause,
                "repeat_pause",
                "repeat_pause_about",
                format_duration(effective_handling.repeat_pause),
                overrides.repeat_pause.is_none(),
            ),
            (
                HandlingField::SoftDrop,
                "soft_drop",
                "soft_drop_about",
                format_duration(effective_handling.soft_drop),
                overrides.soft_drop_rate.is_none(),
            ),
            (
                HandlingField::SoftDropCarries,
                "carries",
                "carries_about",
                soft_drop_carry_text.into(),
                overrides.soft_drop_carries.is_none(),
            ),
            (
                HandlingField::HardDropGuard,
                "guard",
                "guard_about",
                format_duration(overrides.drop_guard),
                false,
            ),
        ];
        if let Some(preview_game) = context.preview_game {
            menu.add_text_block(TextBlock::Thumbnail(PlayfieldView::from_engine(
                &preview_game.game().engine(),
                context.appearance,
            )));
        }
        for (index, (field, label_key, description_key, value, is_ruleset_default)) in
            fields.into_iter().enumerate()
        {
            let mut row = Row::new(language.get_text(label_key)).with_value(value);
            row.kind = RowKind::Stepper;
            menu.add_row(
                row,
                AppCommand::AdjustSetting(
                    SettingField::Handling(self.player_index, field),
                    Some(1),
                ),
            );
            if index == selected && !self.is_previewing {
                menu.add_translated_text(TextBlock::Text, description_key);
                if is_ruleset_default {
                    menu.add_translated_text(TextBlock::Note, "from_the_rules");
                }
                menu.hints.pop();
                menu.add_key_hint(&[Key::Left, Key::Right], "change");
                menu.add_key_hint(&[Key::Backspace], "reset");
            }
        }
        if self.is_previewing {
            menu.add_button("stop_trying", Some(Key::Escape), AppCommand::Back);
            menu.add_translated_text(TextBlock::Highlight, "trying_about");
            menu.hints.clear();
        } else if context.preview_game.is_some() {
            menu.add_button(
                "try_handling",
                None,
                AppCommand::PreviewHandling(self.player_index),
            );
        }
        if is_fixed {
            menu.add_translated_text(TextBlock::Warning, "handling_is_fixed");
        }
        menu
    }

    fn kind(&self) -> ScreenKind {
        if self.is_previewing {
            ScreenKind::Preview
        } else {
            ScreenKind::Menu
        }
    }
}
