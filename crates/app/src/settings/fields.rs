//! The settings that a menu row can adjust, and how one step changes each of them.

use luamino_engine::{Settings, TICKS_PER_SECOND};
use luamino_render::{Language, Skin};

use super::handling::{HandlingOverrides, MAX_HANDLING_MS};
use super::model::{MAX_PERCENT, PlayerSettings};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SettingField {
    Language,
    Volume,
    MusicVolume,
    FullScreen,
    Ghost,
    Patterns,
    Flashes,
    Skin,
    Effects,
    KeysPanel,
    Countdown,
    /// A handling setting of the player with this index.
    Handling(usize, HandlingField),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HandlingField {
    Das,
    Arr,
    SoftDrop,
    RepeatPause,
    SoftDropCarries,
    HardDropGuard,
}

/// Returns `milliseconds` moved by `step`. The step size is 1 ms up to 50 ms, and 5 ms above that.
fn step_milliseconds(milliseconds: f64, step: i32) -> f64 {
    let step_size = if milliseconds + f64::from(step) > 50.0 {
        5.0
    } else {
        1.0
    };
    (((milliseconds / step_size).round() + f64::from(step)) * step_size).min(MAX_HANDLING_MS)
}

const COUNTDOWN_CHOICES: [Option<f64>; 6] =
    [Some(0.0), Some(0.5), Some(1.0), Some(1.5), Some(2.0), None];

/// Moves `value` by `step` through `choices`, wrapping around, or resets it to `default_value` if `step` is `None`.
/// A value that is not in `choices` is treated as the first.
fn cycle_value<T: Copy + PartialEq>(
    value: &mut T,
    choices: &[T],
    step: Option<i32>,
    default_value: T,
) {
    let index = choices.iter().position(|other| other == value).unwrap_or(0) as i32;
    *value = step.map_or(default_value, |step| {
        choices[(index + step).rem_euclid(choices.len() as i32) as usize]
    });
}

impl SettingField {
    /// Adjusts this field of `settings` by `step`, or resets it to its default if `step` is `None`.
    pub(crate) fn adjust(
        self,
        settings: &mut PlayerSettings,
        step: Option<i32>,
        engine_settings: &Settings,
    ) {
        let defaults = PlayerSettings::default();
        let toggle =
            |is_on: &mut bool, default_value| *is_on = step.map_or(default_value, |_| !*is_on);
        let adjust_percent = |percent_value: &mut u8, default_value| {
            let apply_step = |step| percent_value.saturating_add_signed(5 * step as i8);
            *percent_value = step.map_or(default_value, apply_step).min(MAX_PERCENT);
        };
        match self {
            Self::Language => {
                let choices: Vec<_> = [None]
                    .into_iter()
                    .chain(Language::all().map(Some))
                    .collect();
                cycle_value(&mut settings.language, &choices, step, defaults.language);
            }
            Self::Volume => adjust_percent(&mut settings.volume, defaults.volume),
            Self::MusicVolume => adjust_percent(&mut settings.music_volume, defaults.music_volume),
            Self::FullScreen => toggle(&mut settings.full_screen, defaults.full_screen),
            Self::Ghost => toggle(&mut settings.ghost, defaults.ghost),
            Self::Patterns => toggle(&mut settings.patterns, defaults.patterns),
            Self::Flashes => toggle(
                &mut settings.flashes_and_shakes,
                defaults.flashes_and_shakes,
            ),
            Self::Skin => cycle_value(&mut settings.skin, Skin::ALL, step, defaults.skin),
            Self::Effects => adjust_percent(&mut settings.effects, defaults.effects),
            Self::KeysPanel => toggle(&mut settings.keys_panel, defaults.keys_panel),
            Self::Countdown => cycle_value(
                &mut settings.countdown,
                &COUNTDOWN_CHOICES,
                step,
                defaults.countdown,
            ),
            Self::Handling(player_index, field) => field.adjust(
                &mut settings.handling_overrides[player_index],
                step,
                engine_settings,
            ),
        }
    }
}

impl HandlingField {
    /// Adjusts this field of `handling` by `step`. An unset duration starts from the ruleset's value in
    /// `engine_settings`, and stepping below zero unsets it again.
    fn adjust(
        self,
        handling: &mut HandlingOverrides,
        step: Option<i32>,
        engine_settings: &Settings,
    ) {
        let defaults = HandlingOverrides::default();
        let adjust_duration = |override_ms: &mut Option<f64>, ruleset_ticks: f64| {
            let current_ms =
                override_ms.unwrap_or(ruleset_ticks * 1000.0 / f64::from(TICKS_PER_SECOND));
            let min_ms = if override_ms.is_some() { -1.0 } else { 0.0 };
            *override_ms = step
                .map(|step| step_milliseconds(current_ms, step).max(min_ms))
                .filter(|milliseconds| *milliseconds >= 0.0);
        };
        match self {
            Self::RepeatPause => {
                adjust_duration(&mut handling.repeat_pause_ms, engine_settings.repeat_pause)
            }
            Self::SoftDropCarries => {
                let choices = [
                    None,
                    Some(!engine_settings.soft_drop_carries),
                    Some(engine_settings.soft_drop_carries),
                ];
                cycle_value(&mut handling.soft_drop_carries, &choices, step, None);
            }
            Self::Das => adjust_duration(&mut handling.das_ms, engine_settings.das),
            Self::Arr => adjust_duration(&mut handling.arr_ms, engine_settings.arr),
            Self::SoftDrop => {
                adjust_duration(&mut handling.soft_drop_ms, engine_settings.soft_drop_rate)
            }
            Self::HardDropGuard => {
                let apply_step =
                    |step| step_milliseconds(handling.hard_drop_guard_ms, step).max(0.0);
                handling.hard_drop_guard_ms = step.map_or(defaults.hard_drop_guard_ms, apply_step);
            }
        }
    }
}
