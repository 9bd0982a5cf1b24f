//! Formats the statistics of the side panel (the HUD).

use luamino_engine::{GaugeMax, PanelEntry, PanelStyle, Stat, escape_control_characters};
use luamino_replay::format_ticks;
use luamino_script::{Data, Game};

use crate::i18n::Language;

/// A larger count is shown as a number, because so many pips cannot be counted at a glance.
const MAX_PIPS: f64 = 20.0;
/// Longer text is truncated. `game.state` may hold far more than a panel can show.
const MAX_TEXT_CHARS: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub struct HudStat {
    pub label: String,
    pub gauge: Gauge,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gauge {
    Number(String),
    Pips { filled: u32, total: u32 },
    Bar { fraction: f32, caption: String },
    Text(String),
}

impl HudStat {
    /// Returns the statistic that `entry` describes, or `None` while its value is nil.
    pub(super) fn from_entry(game: &Game, entry: &PanelEntry, language: Language) -> Option<Self> {
        let value = game.get_stat(&entry.stat);
        let max = entry.max.as_ref().and_then(|max| match max {
            GaugeMax::Fixed(max) => Some(*max),
            GaugeMax::Stat(stat) => game.get_stat(stat).as_number(),
        });
        let gauge = match (entry.style, value.as_number(), max) {
            _ if value == Data::default() => return None,
            (PanelStyle::Time, Some(ticks), _) => Gauge::Number(format_ticks(ticks as u64)),
            (PanelStyle::Pips, Some(count), _)
                if (0.0..=MAX_PIPS).contains(&count) && max.is_none_or(|max| max <= MAX_PIPS) =>
            {
                Gauge::Pips {
                    filled: count as u32,
                    total: max.unwrap_or(0.0).max(count) as u32,
                }
            }
            (PanelStyle::Bar, Some(count), Some(max)) => Gauge::Bar {
                fraction: if max > 0.0 {
                    (count / max).clamp(0.0, 1.0) as f32
                } else {
                    0.0
                },
                caption: format!("{} / {}", format_number(count), format_number(max)),
            },
            (PanelStyle::Text, ..) => Gauge::Text(format_value(&value, language)),
            _ => Gauge::Number(format_value(&value, language)),
        };
        Some(Self {
            label: language.translate_phrase(&entry.label),
            gauge,
        })
    }
}

impl Gauge {
    pub(super) fn into_text(self) -> String {
        match self {
            Self::Number(text) | Self::Text(text) | Self::Bar { caption: text, .. } => text,
            Self::Pips { filled, total } => {
                "●".repeat(filled as usize) + &"○".repeat((total - filled) as usize)
            }
        }
    }
}

fn format_value(value: &Data, language: Language) -> String {
    match (value, value.as_number()) {
        (Data::Integer(integer), _) => format_integer(*integer),
        (_, Some(float)) => format_number(float),
        (Data::Boolean(is_on), _) => language.get_text(if *is_on { "on" } else { "off" }).into(),
        _ => {
            let text = value.to_string();
            match text.char_indices().nth(MAX_TEXT_CHARS) {
                Some((end, _)) => escape_control_characters(&text[..end]) + "…",
                None => language.translate_phrase(&escape_control_characters(&text)),
            }
        }
    }
}

/// Returns the label and the current value of `stat`. A value that counts ticks is formatted as a time.
pub(super) fn format_game_stat(game: &Game, stat: &Stat, language: Language) -> (String, String) {
    let rules = game.rules();
    let entry = (rules.panel.iter().chain(&rules.results)).find(|entry| entry.stat == *stat);
    let is_time = *stat == Stat::Tick || entry.is_some_and(|entry| entry.style == PanelStyle::Time);
    let label = match (entry, stat) {
        (Some(entry), _) => language.translate_phrase(&entry.label),
        (None, Stat::State(key)) => escape_control_characters(key),
        (None, Stat::Score) => language.get_text("score").into(),
        (None, Stat::Lines) => language.get_text("lines").into(),
        (None, Stat::Placed) => language.get_text("pieces").into(),
        (None, Stat::Tick) => language.get_text("time").into(),
    };
    let value = game.get_stat(stat);
    (
        label,
        value.as_number().filter(|_| is_time).map_or_else(
            || format_value(&value, language),
            |ticks| format_ticks(ticks as u64),
        ),
    )
}

fn format_number(value: f64) -> String {
    match value.abs() {
        1e15.. => format!("{value:.2e}"),
        _ if value.fract() == 0.0 => format_integer(value as i64),
        _ => format!("{value:.2}"),
    }
}

/// Formats `integer` with thousands separators, as in `1,234,567`.
pub fn format_integer(integer: i64) -> String {
    let mut text = integer.unsigned_abs().to_string();
    for index in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(index, ',');
    }
    if integer < 0 {
        format!("−{text}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_integer_inserts_thousands_separators() {
        let texts = [0, 999, 1000, 123_456, -1_234_567].map(format_integer);
        assert_eq!(texts, ["0", "999", "1,000", "123,456", "−1,234,567"]);
    }
}
