//! The options that a ruleset declares for the player, and the parsing of their values.

use std::ops::RangeInclusive;

use crate::Scalar;
use crate::suggest::{escape_control_characters, is_same_name};

/// The set of values that an option accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum OptionDomain {
    Boolean,
    Range(RangeInclusive<i64>),
    Choices(Vec<Scalar>),
}

/// A value that is outside an option's domain.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "the option {} is {}, not \"{}\"",
    escape_control_characters(.name),
    escape_control_characters(&.domain.describe()),
    escape_control_characters(&format!("{:.60}", .raw_value))
)]
pub struct OptionValueError {
    pub name: String,
    pub domain: OptionDomain,
    pub raw_value: String,
}

/// One call of `rules:option`.
#[derive(Clone, Debug, PartialEq)]
pub struct GameOption {
    pub name: String,
    pub label: String,
    pub domain: OptionDomain,
    pub default: Scalar,
    /// The value that the rules were loaded with.
    pub value: Scalar,
    /// Whether each value has a separate leaderboard.
    pub is_ranked: bool,
}

impl GameOption {
    /// Parses `raw_value`, ignoring case. The error lists the valid values.
    pub fn parse(&self, raw_value: &str) -> Result<Scalar, OptionValueError> {
        let raw_value = raw_value.trim();
        let parsed_value = match &self.domain {
            OptionDomain::Boolean => parse_boolean(raw_value),
            OptionDomain::Range(range) => raw_value
                .parse()
                .ok()
                .filter(|number| range.contains(number))
                .map(Scalar::Integer),
            OptionDomain::Choices(choices) => find_choice(choices, raw_value),
        };
        parsed_value.ok_or_else(|| OptionValueError {
            name: self.name.clone(),
            domain: self.domain.clone(),
            raw_value: raw_value.into(),
        })
    }

    /// Returns the value that is `steps` positions after the current one, wrapping around at the ends.
    pub fn cycle_value(&self, steps: i64) -> Scalar {
        match (&self.domain, &self.value) {
            (OptionDomain::Boolean, Scalar::Boolean(flag)) => {
                Scalar::Boolean(*flag == (steps % 2 == 0))
            }
            (OptionDomain::Range(range), Scalar::Integer(number)) => {
                let value_count = range.end() - range.start() + 1;
                Scalar::Integer(
                    range.start() + (number - range.start() + steps).rem_euclid(value_count),
                )
            }
            (OptionDomain::Choices(choices), value) => {
                let index = choices
                    .iter()
                    .position(|choice| choice == value)
                    .unwrap_or(0);
                choices[(index as i64 + steps).rem_euclid(choices.len() as i64) as usize].clone()
            }
            _ => self.default.clone(),
        }
    }
}

impl OptionDomain {
    /// Returns a description of the valid values, for error messages.
    pub fn describe(&self) -> String {
        match self {
            Self::Boolean => "true or false".into(),
            Self::Range(range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Self::Choices(choices) => {
                let choices: Vec<String> = choices.iter().map(Scalar::to_string).collect();
                format!("one of {}", choices.join(", "))
            }
        }
    }

    /// Returns the first and the last valid value.
    pub fn extremes(&self) -> [Scalar; 2] {
        match self {
            Self::Boolean => [false, true].map(Scalar::Boolean),
            Self::Range(range) => [*range.start(), *range.end()].map(Scalar::Integer),
            Self::Choices(choices) => [0, choices.len() - 1].map(|index| choices[index].clone()),
        }
    }
}

fn parse_boolean(raw_value: &str) -> Option<Scalar> {
    match raw_value.to_lowercase().as_str() {
        "true" | "on" | "yes" => Some(Scalar::Boolean(true)),
        "false" | "off" | "no" => Some(Scalar::Boolean(false)),
        _ => None,
    }
}

fn find_choice(choices: &[Scalar], raw_value: &str) -> Option<Scalar> {
    let is_exact = |choice: &&Scalar| choice.to_string() == raw_value;
    let is_equivalent = |choice: &&Scalar| match choice {
        Scalar::Boolean(_) => parse_boolean(raw_value).as_ref() == Some(*choice),
        Scalar::Integer(number) => raw_value.parse() == Ok(*number as f64),
        Scalar::Float(number) => raw_value.parse() == Ok(*number),
        Scalar::Text(_) => is_same_name(&choice.to_string(), raw_value),
    };
    choices
        .iter()
        .find(is_exact)
        .or_else(|| choices.iter().find(is_equivalent))
        .cloned()
}
