//! Parses the arguments of `rules:option`.

use luamino_engine::{GameOption, OptionDomain, Scalar, is_same_name};
use mlua::Value;

use super::panel::format_label;
use super::{ParseResult, ValueNode};
use crate::OptionValues;

const MAX_CHOICES: usize = 100;
const MAX_NAME_BYTES: usize = 60;
const MAX_NUMBER: i64 = 1_000_000_000;

/// Parses an option's declaration. Its value is the one in `option_values` if that is valid, or else its default.
pub(crate) fn parse_option(
    name: Value,
    entry: Value,
    option_values: &OptionValues,
) -> ParseResult<GameOption> {
    let name_node = ValueNode::from_root("the option's name", name);
    let name = name_node.parse_string()?;
    let is_identifier = name
        .chars()
        .all(|character| character.is_alphanumeric() || character == '_');
    if name.is_empty() || name.len() > MAX_NAME_BYTES || !is_identifier {
        return Err(name_node.create_type_error("one word, such as \"level\""));
    }
    let title = format!("the option {name}");
    let entry = ValueNode::from_root(&title, entry);
    entry.check_keys(
        "option setting",
        &["label", "min", "max", "choices", "default", "ranked"],
    )?;
    let domain = parse_option_domain(&entry)?;
    let [first, _] = domain.extremes();
    let mut option = GameOption {
        label: entry
            .get("label")
            .parse_optional(ValueNode::parse_label)?
            .unwrap_or_else(|| format_label(&name)),
        name,
        domain,
        default: first.clone(),
        value: first,
        is_ranked: entry
            .get("ranked")
            .parse_optional(ValueNode::parse_boolean)?
            .unwrap_or(true),
    };
    let default = entry.get("default");
    if let Some(default_value) = default.parse_optional(parse_option_value)? {
        let is_allowed = option
            .parse(&default_value.to_string())
            .is_ok_and(|parsed| parsed == default_value);
        if !is_allowed {
            return Err(default.create_type_error(&option.domain.describe()));
        }
        option.default = default_value;
    }
    let raw_value = find_raw_value(option_values, &option.name)
        .and_then(|raw_value| option.parse(raw_value).ok());
    option.value = raw_value.unwrap_or_else(|| option.default.clone());
    Ok(option)
}

/// Returns the value given for the option `name`, preferring an exact match to a case-insensitive one.
fn find_raw_value<'a>(option_values: &'a OptionValues, name: &str) -> Option<&'a String> {
    let find_ignoring_case = || {
        option_values
            .iter()
            .find(|(key, _)| is_same_name(key, name))
    };
    option_values
        .get(name)
        .or_else(|| find_ignoring_case().map(|(_, value)| value))
}

fn parse_option_domain(entry: &ValueNode) -> ParseResult<OptionDomain> {
    let (min, max, choices) = (entry.get("min"), entry.get("max"), entry.get("choices"));
    let has_range = !(min.value.is_nil() && max.value.is_nil());
    match (has_range, choices.value.is_nil()) {
        (true, true) => {
            let min_value = min.parse_integer(-MAX_NUMBER..=MAX_NUMBER)?;
            Ok(OptionDomain::Range(
                min_value..=max.parse_integer(min_value..=MAX_NUMBER)?,
            ))
        }
        (false, false) => parse_choices(&choices).map(OptionDomain::Choices),
        (false, true) if entry.get("default").value.is_boolean() => Ok(OptionDomain::Boolean),
        _ => Err(entry
            .create_error(" needs either min and max, or choices, or a default of true or false")),
    }
}

fn parse_choices(node: &ValueNode) -> ParseResult<Vec<Scalar>> {
    let choices = node.parse_list(parse_option_value)?;
    if !(1..=MAX_CHOICES).contains(&choices.len()) {
        return Err(node.create_error(&format!(" must be a list of 1 to {MAX_CHOICES} values")));
    }
    let texts: Vec<String> = choices.iter().map(Scalar::to_string).collect();
    match (1..texts.len()).find(|index| texts[..*index].contains(&texts[*index])) {
        Some(index) => Err(node.create_error(&format!(" has {} twice", texts[index]))),
        None => Ok(choices),
    }
}

fn parse_option_value(node: &ValueNode) -> ParseResult<Scalar> {
    match node.value {
        Value::String(_) => Ok(Scalar::from_text(node.parse_label()?.trim())),
        Value::Number(number) if number.fract() == 0.0 => {
            node.parse_integer(i64::MIN..=i64::MAX).map(Scalar::Integer)
        }
        Value::Number(_) => node.parse_number(-1e15..=1e15).map(Scalar::Float),
        _ => node.parse_scalar(),
    }
}
