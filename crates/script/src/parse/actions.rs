//! Parses `rules.actions`.

use luamino_engine::{Action, BuiltinAction, Key, MAX_ACTIONS, find_closest_name};
use mlua::Value;

use super::panel::format_label;
use super::{ParseResult, ValueNode};

pub(super) fn parse_actions(rules: &ValueNode) -> ParseResult<Vec<Action>> {
    let table = rules.get("actions");
    let mut actions: Vec<Action> = Vec::new();
    for name in table.list_names(MAX_ACTIONS)? {
        let node = table.get(&name);
        let action = parse_action(&node, &name, &rules.get("state"))?;
        for other in &actions {
            if let Some(key) = action
                .default_keys
                .iter()
                .find(|key| other.default_keys.contains(key))
            {
                let reason = format!(
                    ": the key \"{key}\" is used by both {} and {name}",
                    other.name
                );
                return Err(node
                    .get("keys")
                    .create_error(&reason)
                    .with_candidate_path(&["actions", &other.name, "keys"]));
            }
        }
        actions.push(action);
    }
    actions.sort_by_key(|action| (action.builtin.is_none(), action.builtin));
    Ok(actions)
}

fn parse_action(node: &ValueNode, name: &str, state: &ValueNode) -> ParseResult<Action> {
    let is_valid_name = name
        .starts_with(|character: char| character.is_alphanumeric() || character == '_')
        && name
            .chars()
            .all(|character| character.is_alphanumeric() || "_-".contains(character));
    if !is_valid_name || name.len() > 60 || ["undo", "wait", "choose"].contains(&name) {
        return Err(
            node.create_error(": an action's name is one word, and not undo, wait or choose")
        );
    }
    node.check_keys(
        "action setting",
        &["keys", "label", "run", "enabled", "cost", "anytime"],
    )?;
    let builtin = BuiltinAction::NAMED
        .iter()
        .find(|(builtin_name, _)| *builtin_name == name)
        .map(|(_, builtin)| *builtin);
    let has_run = node
        .get("run")
        .parse_optional(ValueNode::parse_function)?
        .is_some();
    if builtin.is_none() && !has_run {
        let suggestion = find_closest_name(name, BuiltinAction::NAMED.map(|(name, _)| name));
        let hint = suggestion
            .map(|suggestion| format!("; did you mean \"{suggestion}\"?"))
            .unwrap_or_default();
        let reason = format!(" is not built in, so it needs run = function(game) ... end{hint}");
        return Err(node
            .create_error(&reason)
            .with_candidate_path(&["actions", name, "run"]));
    }
    let cost = node.get("cost").parse_optional(|cost| {
        cost.parse_string()
            .map_err(|_| cost.create_type_error("the name of a key of game.state"))
    })?;
    // A missing key is not yet an error, as a `start` handler may add it.
    if let Some(balance) = cost.as_deref().map(|key| state.get(key))
        && !matches!(
            balance.value,
            Value::Nil | Value::Integer(_) | Value::Number(_)
        )
    {
        return Err(balance.create_type_error(&format!("a number, as it is the cost of {name}")));
    }
    let parse_key = |key: &ValueNode| key.add_context(Key::parse_action_key(&key.parse_string()?));
    let keys = node
        .get("keys")
        .parse_optional(|keys| keys.parse_list(parse_key))?
        .unwrap_or_default();
    Ok(Action {
        name: name.into(),
        label: node
            .get("label")
            .parse_optional(ValueNode::parse_label)?
            .unwrap_or_else(|| format_label(name)),

        default_keys: keys,
        builtin,
        cost,
        has_run_callback: has_run,
        is_anytime: node
            .get("anytime")
            .parse_optional(ValueNode::parse_boolean)?
            .unwrap_or(false),
        has_enabled_callback: node
            .get("enabled")
            .parse_optional(ValueNode::parse_function)?
            .is_some(),
    })
}
