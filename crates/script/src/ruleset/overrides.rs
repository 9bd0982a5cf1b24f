//! Applies `--set` to settings and state keys, with the same effect as an assignment at the end of the ruleset.

use luamino_engine::{
    GameOption, Settings, escape_control_characters, format_unknown_name, is_same_name,
};
use mlua::{Lua, Table, Value};

use crate::parse::{SETTINGS, ValueNode};
use crate::{Data, OptionValues, OrderedFloat};

const STATE_PREFIX: &str = "state.";

/// The result of applying the `--set` values.
#[derive(Default)]
pub(crate) struct Overrides {
    /// The settings and state keys that were set, with their names in the rules' letter case.
    pub applied: Vec<(String, Data)>,
    /// An error message for each value that was invalid, and therefore ignored.
    pub errors: Vec<String>,
}

/// A ruleset whose scripts have finished loading.
pub(crate) struct OverrideTarget<'a> {
    pub lua: &'a Lua,
    pub rules: &'a Table,
    /// The settings that a part suggested and no later line assigned.
    pub suggested: &'a Table,
    pub state: &'a Data,
    pub options: &'a [GameOption],
}

impl OverrideTarget<'_> {
    /// Applies each of `option_values`. A name that matches an option takes precedence over a setting, and is only
    /// validated here, as options took effect while the scripts ran.
    pub(crate) fn apply_overrides(&self, option_values: &OptionValues) -> Overrides {
        let mut overrides = Overrides::default();
        for (name, raw_value) in option_values {
            let is_named = |option: &&GameOption| is_same_name(&option.name, name);
            if let Some(option) = self.options.iter().find(is_named) {
                let error = option.parse(raw_value).err();
                overrides
                    .errors
                    .extend(error.map(|error| error.to_string()));
                continue;
            }
            let result = match name.split_at_checked(STATE_PREFIX.len()) {
                Some((prefix, path)) if prefix.eq_ignore_ascii_case(STATE_PREFIX) => {
                    self.set_state(path, raw_value.trim())
                }
                _ => self.set_setting(name, raw_value.trim()),
            };
            match result {
                Ok(applied) => overrides.applied.push(applied),
                Err(reason) => overrides.errors.push(escape_control_characters(&reason)),
            }
        }
        overrides
    }

    fn set_setting(&self, name: &str, raw_value: &str) -> Result<(String, Data), String> {
        let mut settings = SETTINGS.iter();
        let Some(setting) = settings.find(|setting| setting.name.eq_ignore_ascii_case(name)) else {
            let options = self.options.iter().map(|option| option.name.clone());
            let settings = SETTINGS.iter().map(|setting| setting.name.into());
            let keys = self.state.list_scalar_paths().into_iter();
            let keys = keys.map(|path| format!("{STATE_PREFIX}{path}"));
            return Err(format_unknown_name(
                "option",
                name,
                options.chain(settings).chain(keys),
            ));
        };
        let data = infer_value(&raw_value.to_lowercase());
        let value = data.to_lua(self.lua).map_err(|error| error.to_string())?;
        let node = ValueNode::from_root(setting.name, value.clone());
        (setting.set)(&mut Settings::default(), &node)
            .map_err(|value_error| value_error.message)?;
        self.suggested
            .raw_set(setting.name, Value::Nil)
            .and_then(|()| self.rules.raw_set(setting.name, value))
            .map_err(|error| error.to_string())?;
        Ok((setting.name.into(), data))
    }

    fn set_state(&self, path: &str, raw_value: &str) -> Result<(String, Data), String> {
        let Some((keys, old_value)) = self.state.find_by_path(path) else {
            return Err(format_unknown_name(
                "state key",
                path,
                self.state.list_scalar_paths(),
            ));
        };
        let key_names = Vec::from_iter(keys.iter().map(Data::to_string));
        let name = format!("{STATE_PREFIX}{}", key_names.join("."));
        let new_value = parse_replacement(old_value, raw_value)
            .map_err(|requirement| format!("{name} {requirement}, not \"{raw_value:.60}\""))?;
        let write = || {
            let mut table = self.rules.clone();
            let mut key = Data::from_text("state").to_lua(self.lua)?;
            for next in &keys {
                table = table.raw_get(key)?;
                key = next.to_lua(self.lua)?;
            }
            table.raw_set(key, new_value.to_lua(self.lua)?)
        };
        write().map_err(|error| error.to_string())?;
        Ok((name, new_value))
    }
}

/// Parses `raw_value` as the type of `old_value`. Scripts use `false` for an absent number, so either may replace
/// the other. However, 0 may not replace `false`, as it is truthy in Lua.
fn parse_replacement(old_value: &Data, raw_value: &str) -> Result<Data, &'static str> {
    let new_value = infer_value(raw_value);
    match (old_value, &new_value) {
        (Data::Text(_), _) => Ok(Data::from_text(raw_value)),
        (Data::Table(_), _) => Err("is a table, so name a key inside it"),
        (Data::Boolean(_), Data::Boolean(_)) => Ok(new_value),
        (Data::Boolean(false), _) if new_value.as_number().is_some_and(|number| number != 0.0) => {
            Ok(new_value)
        }
        (Data::Boolean(_), _) => Err("must be true or false"),
        (_, Data::Integer(_) | Data::Float(_) | Data::Boolean(false)) => Ok(new_value),
        _ => Err("must be a number"),
    }
}

fn infer_value(raw_value: &str) -> Data {
    match (
        raw_value.to_lowercase().as_str(),
        raw_value.parse(),
        raw_value.parse(),
    ) {
        ("true" | "on" | "yes", ..) => Data::Boolean(true),
        ("false" | "off" | "no", ..) => Data::Boolean(false),
        (_, Ok(integer), _) => Data::Integer(integer),
        (_, _, Ok(number)) if f64::is_finite(number) => Data::Float(OrderedFloat(number)),
        _ => Data::from_text(raw_value),
    }
}
