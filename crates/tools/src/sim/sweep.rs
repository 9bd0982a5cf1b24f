//! Parses the comma-separated value lists of `sim --set`, and builds their Cartesian product.

use luamino_script::OptionValues;

use crate::error::{CommandError, CommandResult};

const MAX_COMBINATIONS: usize = 1_000;

/// Each `--set` name with its values, in command-line order.
pub(super) struct Sweep(Vec<(String, Vec<String>)>);

impl Sweep {
    pub(super) fn new(set: Vec<(String, String)>) -> CommandResult<Self> {
        let mut lists = Vec::new();
        let mut combination_count = 1_usize;
        for (name, raw_value) in set {
            let values = split_values(&raw_value);
            if values.len() > 1 && values.iter().any(String::is_empty) {
                let message = format!("--set {name}: the list has an empty value");
                return Err(CommandError::Usage(message));
            }
            combination_count = combination_count.saturating_mul(values.len());
            lists.push((name, values));
        }
        if combination_count > MAX_COMBINATIONS {
            let message = format!("--set: the lists make over {MAX_COMBINATIONS} combinations");
            return Err(CommandError::Usage(message));
        }
        Ok(Self(lists))
    }

    /// Lists the names that have more than one value.
    pub(super) fn list_swept_names(&self) -> impl Iterator<Item = &String> {
        let lists = self.0.iter().filter(|(_, values)| values.len() > 1);
        lists.map(|(name, _)| name)
    }

    /// Lists all combinations, with the last list varying fastest. With no list, there is one combination.
    pub(super) fn list_combinations(&self) -> Vec<OptionValues> {
        let mut combinations = vec![OptionValues::new()];
        for (name, values) in &self.0 {
            let mut extended = Vec::new();
            for option_values in &combinations {
                for value in values {
                    let mut option_values = option_values.clone();
                    option_values.insert(name.clone(), value.clone());
                    extended.push(option_values);
                }
            }
            combinations = extended;
        }
        combinations
    }
}

/// Splits `raw_value` at each comma that is not escaped as `\,`.
fn split_values(raw_value: &str) -> Vec<String> {
    let mut values: Vec<String> = Vec::new();
    for part in raw_value.split(',') {
        match values.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => {
                last.pop();
                last.push(',');
                last.push_str(part);
            }
            None => values.push(part.into()),
        }
    }
    values.iter().map(|value| value.trim().into()).collect()
}
