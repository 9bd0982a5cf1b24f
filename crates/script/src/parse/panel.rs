//! Parses `rules:show`, `rules.rank` and `rules.splits`, which select the stats that are displayed and ranked.

use luamino_engine::{GaugeMax, PanelEntry, PanelStyle, RankingRule, Splits, Stat, TieBreak};
use mlua::Value;

use super::{ParseResult, ValueNode};

const MAX_RANK_KEYS: usize = 8;
const STYLES: [(&str, PanelStyle); 5] = [
    ("number", PanelStyle::Number),
    ("pips", PanelStyle::Pips),
    ("bar", PanelStyle::Bar),
    ("time", PanelStyle::Time),
    ("text", PanelStyle::Text),
];

/// Derives a default label from `name`: `hard_drop` becomes `Hard drop`.
pub(super) fn format_label(name: &str) -> String {
    let mut characters = name
        .chars()
        .map(|character| if character == '_' { ' ' } else { character });
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

pub(crate) fn parse_panel_entry(key: Value, entry: Value) -> ParseResult<PanelEntry> {
    let key = ValueNode::from_root("the key to show", key).parse_string()?;
    let entry = ValueNode::from_root("the panel entry", entry);
    entry.check_keys("panel setting", &["label", "style", "max"])?;
    let style = entry
        .get("style")
        .parse_optional(|style| style.parse_enum("style", &STYLES))?;
    let max = entry.get("max").parse_optional(|max| match max.value {
        Value::String(_) => Ok(GaugeMax::Stat(Stat::from_name(&max.parse_string()?))),
        _ => max.parse_number(0.0..=1e15).map(GaugeMax::Fixed),
    })?;
    if style == Some(PanelStyle::Bar) && max.is_none() {
        return Err(entry.create_error(" needs a max, at which its bar is full"));
    }
    Ok(PanelEntry {
        stat: Stat::from_name(&key),
        label: entry
            .get("label")
            .parse_optional(ValueNode::parse_label)?
            .unwrap_or_else(|| format_label(&key)),
        style: style.unwrap_or(PanelStyle::Number),
        max,
    })
}

pub(super) fn parse_ranking_rule(rank: &ValueNode) -> ParseResult<RankingRule> {
    rank.parse_optional(|rank| rank.check_keys("rank setting", &["by", "lowest", "won"]))?;
    let parse_flag = |key| {
        Ok(rank
            .get(key)
            .parse_optional(ValueNode::parse_boolean)?
            .unwrap_or(false))
    };
    let by = rank.get("by");
    let mut sort_keys = match by.value {
        Value::Nil => vec![parse_sort_key("score")],
        Value::Table(_) => by.parse_list(|key| Ok(parse_sort_key(&key.parse_string()?)))?,
        _ => vec![parse_sort_key(&by.parse_string()?)],
    };
    if !(1..=MAX_RANK_KEYS).contains(&sort_keys.len()) {
        return Err(by.create_error(&format!(" must be a list of 1 to {MAX_RANK_KEYS} keys")));
    }
    let first = sort_keys.remove(0);
    Ok(RankingRule {
        by: first.by,
        lowest_first: parse_flag("lowest")? || first.lowest_first,
        won_only: parse_flag("won")?,
        tie_breaks: sort_keys,
    })
}

pub(super) fn parse_splits(splits: &ValueNode) -> ParseResult<Splits> {
    splits.check_keys("split setting", &["by", "every"])?;
    let by = splits.get("by").parse_optional(ValueNode::parse_string)?;
    Ok(Splits {
        by: by.map_or(Stat::Lines, |key| Stat::from_name(&key)),
        every: splits.get("every").parse_integer(1..=1_000_000_000)?,
    })
}

/// Parses a ranking key. A leading `-` ranks the lowest value first.
fn parse_sort_key(key: &str) -> TieBreak {
    let ascending_key = key.strip_prefix('-');
    TieBreak {
        by: Stat::from_name(ascending_key.unwrap_or(key)),
        lowest_first: ascending_key.is_some(),
    }
}
