//! Parses the table that a ruleset returns.

use luamino_engine::{GameOption, PanelEntry, Rules, Settings};
use luamino_grid::MAX_SIDE;

use super::actions::parse_actions;
use super::min_version::parse_min_version;
use super::options::parse_option;
use super::panel::{parse_panel_entry, parse_ranking_rule, parse_splits};
use super::pieces::parse_pieces_and_tiles;
use super::theme::parse_theme;
use super::{ParseResult, SETTINGS, ValueNode};
use crate::OptionValues;

const RULE_KEYS: [&str; 23] = [
    "name",
    "description",
    "kind",
    "author",
    "version",
    "needs",
    "field",
    "pieces",
    "tiles",
    "actions",
    "state",
    "data",
    "splits",
    "finesse",
    "rank",
    "score_version",
    "endless",
    "countdown",
    "save",
    "theme",
    "sounds",
    "music",
    "bot",
];
const DECISIONS: [&str; 3] = ["next_piece", "entry_rotation", "find_clears"];
/// The maximum number of entries in each of the panel, the results and the options.
const MAX_ENTRIES: usize = 32;
const MIN_WIDTH: i64 = 4;
const MAX_COUNTDOWN: f64 = 10.0;

/// Parses the rules table `node`. `registrations` holds what the scripts registered through its methods, and
/// `default_name` is used if it has no `name`.
pub(crate) fn parse_rules(
    node: &ValueNode,
    registrations: &ValueNode,
    default_name: &str,
    option_values: &OptionValues,
) -> ParseResult<Rules> {
    // The version is checked first, as rules for a later version may have keys that this one does not know.
    let min_version = node.get("needs").parse_optional(parse_min_version)?;
    let settings = SETTINGS.iter().map(|setting| setting.name);
    node.check_keys(
        "setting",
        &settings
            .chain(RULE_KEYS)
            .chain(DECISIONS)
            .collect::<Vec<_>>(),
    )?;
    node.get("endless")
        .parse_optional(ValueNode::parse_boolean)?;
    for decision in DECISIONS {
        node.get(decision)
            .parse_optional(ValueNode::parse_function)?;
    }
    let mut settings = Settings::default();
    for setting in SETTINGS {
        node.get(setting.name)
            .parse_optional(|value| (setting.set)(&mut settings, value))?;
    }

    let (field, max_side) = (node.get("field"), i64::from(MAX_SIDE));
    field.check_keys("field setting", &["width", "height", "buffer"])?;
    let width = field.get("width").parse_integer(MIN_WIDTH..=max_side)?;
    let height: i32 = field.get("height").parse_integer(1..=max_side)?;
    let buffer = field
        .get("buffer")
        .parse_optional(|buffer| buffer.parse_integer(0..=max_side))?
        .unwrap_or(0);
    if height + buffer > MAX_SIDE {
        let reason = format!(
            ": height + buffer is {}, but the limit is {max_side}",
            height + buffer
        );
        return Err(field
            .create_error(&reason)
            .with_candidate_path(&["field", "height"])
            .with_candidate_path(&["field", "buffer"]));
    }

    let (pieces, tiles) = parse_pieces_and_tiles(node, width, height + buffer)?;
    Ok(Rules {
        name: node
            .get("name")
            .parse_optional(ValueNode::parse_label)?
            .unwrap_or_else(|| default_name.into()),
        description: node
            .get("description")
            .parse_optional(ValueNode::parse_label)?
            .unwrap_or_default(),
        kind: node
            .get("kind")
            .parse_optional(ValueNode::parse_label)?
            .filter(|kind| !kind.trim().is_empty()),
        author: node.get("author").parse_optional(ValueNode::parse_label)?,
        version: node.get("version").parse_optional(ValueNode::parse_label)?,
        min_version,
        width,
        height,
        buffer,
        pieces,
        tiles,
        actions: parse_actions(node)?,
        settings,
        panel: parse_panel_entries(node, registrations, "panel", "show")?,
        results: parse_panel_entries(node, registrations, "results", "result")?,
        splits: node.get("splits").parse_optional(parse_splits)?,
        tracks_finesse: node
            .get("finesse")
            .parse_optional(ValueNode::parse_boolean)?
            .unwrap_or(false),
        options: parse_offered_options(node, registrations, option_values)?,
        theme: parse_theme(node)?,
        countdown: node
            .get("countdown")
            .parse_optional(|seconds| seconds.parse_number(0.0..=MAX_COUNTDOWN))?
            .unwrap_or_default(),
        has_key_handlers: ["press", "release"].iter().any(|event| {
            !registrations
                .get("handlers")
                .get(event)
                .get_item(1)
                .value
                .is_nil()
        }),
        rank: parse_ranking_rule(&node.get("rank"))?,
    })
}

fn parse_panel_entries(
    rules: &ValueNode,
    registrations: &ValueNode,
    list: &str,
    method: &str,
) -> ParseResult<Vec<PanelEntry>> {
    let entry =
        |entry: &ValueNode| parse_panel_entry(entry.get("name").value, entry.get("value").value);
    check_entry_count(rules, method, registrations.get(list).parse_list(entry)?)
}

fn parse_offered_options(
    rules: &ValueNode,
    registrations: &ValueNode,
    option_values: &OptionValues,
) -> ParseResult<Vec<GameOption>> {
    let option = |entry: &ValueNode| {
        let declared = entry.get("value");
        let read = || {
            parse_option(
                entry.get("name").value,
                declared.get("entry").value,
                option_values,
            )
        };
        declared
            .get("is_offered")
            .parse_boolean()?
            .then(read)
            .transpose()
    };
    check_entry_count(
        rules,
        "option",
        registrations
            .get("options")
            .parse_list(option)?
            .into_iter()
            .flatten()
            .collect(),
    )
}

fn check_entry_count<T>(rules: &ValueNode, method: &str, entries: Vec<T>) -> ParseResult<Vec<T>> {
    if entries.len() > MAX_ENTRIES {
        return Err(
            rules.create_error(&format!(":{method} was given more than {MAX_ENTRIES} keys"))
        );
    }
    Ok(entries)
}
