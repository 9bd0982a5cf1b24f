//! Builds the results dialog of a single-player game.

use luamino_engine::{
    Outcome, PanelStyle, Rules, Stat, TICKS_PER_SECOND, escape_control_characters,
};
use luamino_replay::{format_tick_difference, format_ticks};
use luamino_script::Game;
use luamino_storage::Score;

use super::{Dialog, DialogLayout, Split, TextBlock};
use crate::i18n::Language;
use crate::view::hud::{HudStat, format_game_stat, format_integer};

/// If there are more splits, only every second, third or nth one is shown.
const MAX_SPLITS: usize = 5;
const STATS_PER_ROW: usize = 4;

type LabelledValue = (String, String);

impl Dialog {
    pub fn from_finished_game(game: &Game, language: Language) -> Self {
        Self::from_results(game, None, language)
    }

    /// Returns the results dialog of `game`. `best` is the player's best score, excluding this game.
    pub fn from_results(game: &Game, best: Option<&Score>, language: Language) -> Self {
        let rules = game.rules();
        let is_won = game.engine().outcome() == Some(Outcome::Won);
        let mut leading_stats = rules.summary_stats(is_won);
        let stat = leading_stats.find(|stat| game.get_stat(stat).as_number().is_some());
        let stat = stat.unwrap_or(&Stat::Lines);
        let (label, value) = format_game_stat(game, stat, language);
        let mut text_blocks = vec![TextBlock::Headline(label, value)];
        if let Some(best) = best
            && (is_won || !rules.rank.won_only)
        {
            text_blocks.extend(format_gap_to_best(game, best, language).map(TextBlock::Text));
        }
        let ruleset_stats = collect_ruleset_stats(game, stat, language);
        let rows = ruleset_stats.chunks(STATS_PER_ROW).map(<[_]>::to_vec);
        let rows = rows.chain([
            collect_totals(game, stat, language),
            collect_clear_counts(game, language),
        ]);
        text_blocks.extend(rows.filter(|stats| !stats.is_empty()).map(TextBlock::Stats));
        text_blocks.extend(build_splits_block(game, best, language));
        Self {
            title: language
                .get_text(if is_won { "won" } else { "game_over" })
                .into(),
            layout: DialogLayout::BesideField,
            text_blocks,
            ..Self::default()
        }
    }
}

impl Language {
    /// Returns the label that `rules` give to `stat`, and `value` formatted as they would display it.
    pub fn format_stat(self, rules: &Rules, stat: &Stat, value: f64) -> (String, String) {
        let label = match (rules.find_panel_entry(stat), stat) {
            (Some(entry), _) => self.translate_phrase(&entry.label),
            (None, Stat::State(key)) => escape_control_characters(key),
            (None, Stat::Score) => self.get_text("score").into(),
            (None, Stat::Lines) => self.get_text("lines").into(),
            (None, Stat::Placed) => self.get_text("pieces").into(),
            (None, Stat::Tick) => self.get_text("time").into(),
        };
        let value = if is_time_stat(rules, stat) {
            format_ticks(value as u64)
        } else {
            format_number(value)
        };
        (label, value)
    }
}

fn is_time_stat(rules: &Rules, stat: &Stat) -> bool {
    let entry = rules.find_panel_entry(stat);
    *stat == Stat::Tick || entry.is_some_and(|entry| entry.style == PanelStyle::Time)
}

fn format_number(value: f64) -> String {
    match value.abs() {
        1e15.. => format!("{value:.2e}"),
        _ if value.fract() == 0.0 => format_integer(value as i64),
        _ => format!("{value:.2}"),
    }
}

fn format_gap_to_best(game: &Game, best: &Score, language: Language) -> Option<String> {
    let rules = game.rules();
    let stat = &rules.rank.by;
    let best = best.value.as_f64()?;
    let difference = game.get_stat(stat).as_number()? - best;
    let gap = match difference {
        _ if is_time_stat(rules, stat) => format_tick_difference(difference as i64),
        0.0 => "±0".into(),
        ..0.0 => format!("−{}", format_number(-difference)),
        _ => format!("+{}", format_number(difference)),
    };
    let (_, best) = language.format_stat(rules, stat, best);
    Some(language.format_text_with_values("gap_to_best", &[gap, best]))
}

/// Returns the statistics that the ruleset adds: `rules:result` entries, counters and finesse.
fn collect_ruleset_stats(
    game: &Game,
    headline_stat: &Stat,
    language: Language,
) -> Vec<LabelledValue> {
    let entries = game.rules().results.iter();
    let mut stats: Vec<LabelledValue> = entries
        .filter(|entry| entry.stat != *headline_stat)
        .filter_map(|entry| HudStat::from_entry(game, entry, language))
        .map(|stat| (stat.label, stat.gauge.into_text()))
        .collect();
    let result_stats = game.result_stats();
    for (label, count) in result_stats.counts.iter() {
        stats.push((language.translate_phrase(label), format_integer(*count)));
    }
    let finesse = result_stats.finesse;
    if game.rules().tracks_finesse && finesse.piece_count > 0 {
        let percent = 100 * u64::from(finesse.piece_count - finesse.fault_count)
            / u64::from(finesse.piece_count);
        stats.push((language.get_text("finesse").into(), format!("{percent}%")));
        stats.push((
            language.get_text("faults").into(),
            format_integer(finesse.fault_count.into()),
        ));
    }
    stats
}

fn collect_totals(game: &Game, headline_stat: &Stat, language: Language) -> Vec<LabelledValue> {
    let engine = game.engine();
    let seconds = engine.ticks() as f64 / f64::from(TICKS_PER_SECOND);
    let pieces_per_second = if seconds > 0.0 {
        engine.lock_count() as f64 / seconds
    } else {
        0.0
    };
    let first = match headline_stat {
        Stat::Tick => ("lines", format_integer(engine.lines() as i64)),
        _ => ("time", format_ticks(engine.ticks())),
    };
    let totals = [
        first,
        ("pieces", format_integer(engine.lock_count() as i64)),
        ("pace", format!("{pieces_per_second:.2}")),
        (
            "clears",
            format_integer(engine.clear_stats().clear_count.into()),
        ),
    ];
    totals
        .map(|(key, value)| (language.get_text(key).into(), value))
        .into()
}

fn collect_clear_counts(game: &Game, language: Language) -> Vec<LabelledValue> {
    let clear_stats = game.engine().clear_stats();
    let mut counts = Vec::new();
    if clear_stats.counts_by_size != [0; 4] {
        counts.extend(
            ["singles", "doubles", "triples", "quads"]
                .into_iter()
                .zip(clear_stats.counts_by_size),
        );
    }
    if clear_stats.longest_chain > 1 {
        counts.push(("best_chain", clear_stats.longest_chain));
    }
    let format_count =
        |(key, count): (_, u32)| (language.get_text(key).into(), format_integer(count.into()));
    counts.into_iter().map(format_count).collect()
}

fn build_splits_block(game: &Game, best: Option<&Score>, language: Language) -> Option<TextBlock> {
    let rules = game.rules();
    let declared = rules.splits.as_ref()?;
    let result_stats = game.result_stats();
    let step = result_stats.splits.len().div_ceil(MAX_SPLITS).max(1);
    let split = |(index, tick): (usize, &u64)| {
        let threshold = declared.threshold(index);
        let (label, threshold_text) = language.format_stat(rules, &declared.by, threshold as f64);
        let best = best.and_then(|best| best.find_split_tick(&declared.by, threshold));
        let gap = best.map(|best| *tick as i64 - best as i64);
        Split {
            label: format!("{label} {threshold_text}"),
            time: format_ticks(*tick),
            time_difference: gap.map(format_tick_difference).unwrap_or_default(),
            is_behind: gap.is_some_and(|gap| gap > 0),
        }
    };
    let selected_splits = result_stats
        .splits
        .iter()
        .enumerate()
        .rev()
        .step_by(step)
        .rev();
    let selected_splits: Vec<Split> = selected_splits.map(split).collect();
    (!selected_splits.is_empty()).then_some(TextBlock::Splits(selected_splits))
}
