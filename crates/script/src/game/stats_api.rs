//! Implements `game:count` and `game:peak`, which record statistics for the results screen.

use std::sync::Arc;

use super::methods::{Access, MethodRegistry};
use super::state::ResultStats;
use crate::parse::{ParseResult, ValueNode};

const MAX_COUNTS: usize = 32;

pub(super) fn add_methods(game: &MethodRegistry) -> mlua::Result<()> {
    game.add(
        "count",
        ["label", "amount"],
        Access::Write,
        |context, _, [label, amount]| {
            let amount: i64 = amount.parse_optional(parse_any_integer)?.unwrap_or(1);
            let stats = &mut context.host_state.borrow_mut().result_stats;
            update_counter(stats, label.parse_label()?, |count| {
                count.unwrap_or(0).saturating_add(amount)
            })
        },
    )?;
    game.add(
        "peak",
        ["label", "value"],
        Access::Write,
        |context, _, [label, value]| {
            let value = parse_any_integer(&value)?;
            let stats = &mut context.host_state.borrow_mut().result_stats;
            update_counter(stats, label.parse_label()?, |peak| {
                peak.unwrap_or(value).max(value)
            })
        },
    )
}

fn parse_any_integer(node: &ValueNode) -> ParseResult<i64> {
    node.parse_integer(i64::MIN..=i64::MAX)
}

fn update_counter(
    stats: &mut ResultStats,
    label: String,
    update: impl Fn(Option<i64>) -> i64,
) -> mlua::Result<()> {
    let counts = Arc::make_mut(&mut stats.counts);
    if let Some((_, count)) = counts
        .iter_mut()
        .find(|(counter_label, _)| **counter_label == label)
    {
        *count = update(Some(*count));
    } else if counts.len() < MAX_COUNTS {
        counts.push((label.into(), update(None)));
    } else {
        return Err(mlua::Error::runtime(format!(
            "game:count and game:peak were given more than {MAX_COUNTS} labels"
        )));
    }
    Ok(())
}
