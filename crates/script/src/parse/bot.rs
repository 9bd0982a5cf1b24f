//! Parses `rules.bot`.

use luamino_engine::{BuiltinAction, Rules, Stat, format_unknown_name};

use super::{ParseResult, ValueNode};
use crate::{AttackHints, BotHints, ClearRule, Goal, NumberSource, RewardTable, SpinRule};

const KEYS: [&str; 13] = [
    "clears", "spins", "score", "attack", "bag", "wins_by", "cycle", "no_kicks", "weights", "use",
    "value", "goal", "wait",
];
const REWARD_KEYS: [&str; 12] = [
    "lines",
    "spin",
    "mini",
    "combo",
    "perfect",
    "perfect_in_all",
    "links",
    "hard",
    "back_to_back",
    "times",
    "extra",
    "carries",
];
const ATTACK_KEYS: [&str; 4] = ["sent", "incoming", "cap", "cells"];
/// The paths in `rules.bot` at which a string names a stat.
const STAT_PATHS: [&str; 13] = [
    "clears.groups",
    "clears.runs",
    "score.times",
    "score.carries.combo",
    "score.carries.back_to_back",
    "attack.times",
    "attack.carries.combo",
    "attack.carries.back_to_back",
    "attack.sent",
    "attack.incoming",
    "attack.cap",
    "bag",
    "wins_by",
];
const MAX_NAMES: usize = 200;
const MAX_WEIGHT: i64 = 10_000;

/// Parses `rules.bot`. An unknown action or piece is not an error, as a variant may have removed it; it is added to
/// `invalid_references`.
pub(crate) fn parse_bot_hints(bot: &ValueNode, rules: &Rules) -> ParseResult<BotHints> {
    bot.check_keys("key", &KEYS)?;
    let (weights, uses) = (bot.get("weights"), bot.get("use"));
    let weight = |name: String| {
        let weight = weights.get(&name).parse_integer(-MAX_WEIGHT..=MAX_WEIGHT)?;
        Ok((name, weight))
    };
    let mut invalid_references = Vec::new();
    let mut resolve = |path: &[&str], lookup: Result<usize, String>| {
        let path = Vec::from_iter(path.iter().map(|key| key.to_string()));
        lookup
            .map_err(|reason| invalid_references.push((path, reason)))
            .ok()
    };
    let mut usable_actions = Vec::new();
    for name in uses.list_names(MAX_NAMES)? {
        uses.get(&name).parse_function()?;
        usable_actions.extend(resolve(&["use", &name], find_special_action(rules, &name)));
    }
    let (no_kicks_node, mut no_kicks) = (bot.get("no_kicks"), Vec::new());
    for name in no_kicks_node.list_names(MAX_NAMES)? {
        let states = no_kicks_node
            .get(&name)
            .parse_list(|state| state.parse_integer(0..=3))?;
        let lookup = rules.find_piece(&name).map_err(|error| error.to_string());
        if let Some(kind) = resolve(&["no_kicks", &name], lookup) {
            no_kicks.extend(states.into_iter().map(|state| (kind, state)));
        }
    }
    let cycle = bot.get("cycle").parse_optional(ValueNode::parse_string)?;
    let cycle = cycle.and_then(|name| resolve(&["cycle"], find_special_action(rules, &name)));
    let score = |score: &ValueNode| {
        score
            .check_keys("key", &REWARD_KEYS)
            .and_then(|()| parse_reward_table(score))
    };
    Ok(BotHints {
        clears: bot.get("clears").parse_optional(parse_clear_rule)?,
        spins: bot.get("spins").parse_optional(parse_spin_rule)?,
        score: bot.get("score").parse_optional(score)?,
        attack: bot.get("attack").parse_optional(parse_attack_hints)?,
        bag_key: bot.get("bag").parse_optional(ValueNode::parse_string)?,
        wins_by: bot.get("wins_by").parse_optional(parse_stat)?,
        cycle_action: cycle,
        no_kicks,
        weights: ParseResult::from_iter(weights.list_names(MAX_NAMES)?.into_iter().map(weight))?,
        usable_actions,
        invalid_references,
        state_keys: STAT_PATHS
            .iter()
            .filter_map(|path| get_state_key(bot, path))
            .collect(),
        has_value: bot
            .get("value")
            .parse_optional(ValueNode::parse_function)?
            .is_some(),
        has_wait: bot
            .get("wait")
            .parse_optional(ValueNode::parse_function)?
            .is_some(),
        has_goal: bot
            .get("goal")
            .parse_optional(ValueNode::parse_function)?
            .is_some(),
    })
}

fn get_state_key(bot: &ValueNode, path: &str) -> Option<(Vec<String>, String)> {
    let path = Vec::from_iter(path.split('.'));
    match Stat::from_name(&bot.get_value_at(&path).as_string()?.to_str().ok()?) {
        Stat::State(key) => Some((path.into_iter().map(String::from).collect(), key)),
        _ => None,
    }
}

/// Returns the index of the action `name`, which must be hold or a custom action, not one that moves the piece.
fn find_special_action(rules: &Rules, name: &str) -> Result<usize, String> {
    let names = rules.actions.iter().map(|action| &action.name);
    let action = rules
        .find_action(name)
        .ok_or_else(|| format_unknown_name("action", name, names))?;
    match rules.actions[action].builtin {
        None | Some(BuiltinAction::Hold) => Ok(action),
        Some(_) => Err(format!(
            "the bot steers with \"{name}\"; only hold and the rules' own actions can be named"
        )),
    }
}

fn parse_stat(key: &ValueNode) -> ParseResult<Stat> {
    Ok(Stat::from_name(&key.parse_string()?))
}

fn parse_any_number(number: &ValueNode) -> ParseResult<f64> {
    number.parse_number(f64::NEG_INFINITY..=f64::INFINITY)
}

fn parse_number_source(amount: &ValueNode) -> ParseResult<NumberSource> {
    parse_any_number(amount)
        .map(NumberSource::Constant)
        .or_else(|_| parse_stat(amount).map(NumberSource::Stat))
        .map_err(|_| amount.create_type_error("a number, or a key of game.state"))
}

fn parse_clear_rule(clears: &ValueNode) -> ParseResult<ClearRule> {
    clears.check_keys("key", &["rows", "groups", "runs", "diagonals"])?;
    let rows = clears
        .get("rows")
        .parse_optional(ValueNode::parse_boolean)?;
    let groups = clears.get("groups").parse_optional(parse_number_source)?;
    let runs = clears.get("runs").parse_optional(parse_number_source)?;
    let diagonals = clears
        .get("diagonals")
        .parse_optional(ValueNode::parse_boolean)?;
    match (rows, groups, runs) {
        (Some(true), None, None) => Ok(ClearRule::Rows),
        (None, Some(min_size), None) => Ok(ClearRule::Groups(min_size)),
        (None, None, Some(min_size)) => Ok(ClearRule::Runs {
            min_length: min_size,
            diagonals: diagonals.unwrap_or(false),
        }),
        _ => Err(clears.create_error(" must have one of rows = true, groups = N and runs = N")),
    }
}

fn parse_spin_rule(spins: &ValueNode) -> ParseResult<SpinRule> {
    spins.check_keys("key", &["picture", "least"])?;
    let picture_node = spins.get("picture");
    let picture = picture_node.parse_picture()?;
    if let Some((_, _, invalid_mark)) = picture.tiles().find(|(_, _, mark)| !"#fb".contains(*mark))
    {
        return picture_node.add_context(Err(format_unknown_name(
            "mark",
            &invalid_mark.to_string(),
            ["#", "f", "b"],
        )));
    }
    Ok(SpinRule {
        picture,
        min_corners: spins.get("least").parse_integer(0..=64)?,
    })
}

fn parse_reward_table(rewards: &ValueNode) -> ParseResult<RewardTable> {
    let list = |key| {
        let list = rewards
            .get(key)
            .parse_optional(|list| list.parse_list(parse_any_number));
        list.map(Option::unwrap_or_default)
    };
    let (bonus, carries) = (rewards.get("back_to_back"), rewards.get("carries"));
    bonus.parse_optional(|bonus| bonus.check_keys("key", &["times", "plus"]))?;
    carries.parse_optional(|carries| carries.check_keys("key", &["combo", "back_to_back"]))?;
    Ok(RewardTable {
        lines: list("lines")?,
        spin: list("spin")?,
        mini: list("mini")?,
        combo: list("combo")?,
        perfect_clear: list("perfect")?,
        perfect_clear_total: rewards
            .get("perfect_in_all")
            .parse_optional(parse_any_number)?,
        chain_steps: list("links")?,
        difficult_line_count: rewards
            .get("hard")
            .parse_optional(|lines| lines.parse_integer(1..=64))?,
        back_to_back_multiplier: bonus
            .get("times")
            .parse_optional(parse_any_number)?
            .unwrap_or(1.0),
        back_to_back_bonus: bonus
            .get("plus")
            .parse_optional(parse_any_number)?
            .unwrap_or(0.0),
        multiplier: rewards.get("times").parse_optional(parse_number_source)?,
        max_extra: rewards
            .get("extra")
            .parse_optional(parse_any_number)?
            .unwrap_or(0.0),
        combo_key: carries.get("combo").parse_optional(parse_stat)?,
        back_to_back_key: carries.get("back_to_back").parse_optional(parse_stat)?,
    })
}

fn parse_attack_hints(attack: &ValueNode) -> ParseResult<AttackHints> {
    attack.check_keys("key", &[&REWARD_KEYS[..], &ATTACK_KEYS].concat())?;
    Ok(AttackHints {
        rewards: parse_reward_table(attack)?,
        sent: parse_stat(&attack.get("sent"))?,
        incoming: parse_stat(&attack.get("incoming"))?,
        cap: parse_number_source(&attack.get("cap"))?,
        cells_per_line: attack.get("cells").parse_optional(parse_any_number)?,
    })
}

pub(crate) fn parse_goal(goal: &ValueNode) -> ParseResult<Goal> {
    goal.check_keys("key", &["empty", "lines", "spin"])?;
    let lines = goal
        .get("lines")
        .parse_optional(|lines| lines.parse_distance())?;
    let is_set = |key| Ok(goal.get(key).parse_optional(ValueNode::parse_boolean)? == Some(true));
    match lines.map(|lines| lines.max(0) as u32) {
        Some(lines) if is_set("spin")? => Ok(Goal::Spin(lines)),
        Some(lines) => Ok(Goal::Lines(lines)),
        None if is_set("empty")? => Ok(Goal::Empty),
        None => Err(goal.create_error(" must have lines = N or empty = true")),
    }
}
