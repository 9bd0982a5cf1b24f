//! Loads a ruleset: runs its scripts and compiles the table that they return.

mod bot_hints;
mod load_environment;
mod load_options;
mod overrides;

use std::sync::Arc;

use luamino_engine::Rules;
use mlua::{Table, Value};

use crate::diagnostics::locate_value_error;
use crate::parse::{
    ParseResult, ValueError, ValueNode, find_version_error, parse_bot_hints, parse_rules,
};
use crate::vm::{Vm, without_memory_limit};
use crate::{Data, ScriptError, Sources};
pub use bot_hints::{AttackHints, BotHints, ClearRule, Goal, NumberSource, RewardTable, SpinRule};
pub(crate) use load_environment::LoadEnvironment;
pub use load_options::{LoadOptions, OptionValues};
use overrides::{OverrideTarget, Overrides};

/// The initial values of a game, other than the settings.
#[derive(Debug, PartialEq, Eq, Default)]
pub(crate) struct InitialValues {
    /// The initial value of `game.state`.
    pub state: Data,
    /// The initial value of `game.save`.
    pub save: Data,
    /// The value of each option, whether or not it is offered to the player.
    pub options: Data,
    /// The keys of `game.state` that a restart preserves, from `rules:persist`.
    pub persistent_keys: Vec<String>,
    /// The settings that a part suggested and no later line assigned.
    suggested: Vec<String>,
}

impl InitialValues {
    pub(crate) fn is_suggested(&self, setting: &str) -> bool {
        self.suggested.iter().any(|name| name == setting)
    }
}

pub(crate) struct Ruleset {
    pub vm: Vm,
    pub rules: Arc<Rules>,
    pub initial_values: Arc<InitialValues>,
    pub score_version: Option<String>,
    pub overrides: Overrides,
    pub bot_hints: BotHints,
    /// The table that the main script returned.
    pub table: Table,
    /// The index of `table` among the ruleset tables that the scripts created.
    index: usize,
    /// Maps each event's name to its list of `{ name, value }` handler entries.
    pub handlers: Table,
    /// The list of `{ name, value }` entries that `rules:draw` registered.
    pub drawings: Table,
}

impl Ruleset {
    pub(crate) fn load(
        sources: Arc<dyn Sources>,
        load_options: &LoadOptions,
    ) -> Result<Self, ScriptError> {
        let default_name = sources.main_script_id().module_name();
        let LoadEnvironment {
            vm,
            created_rulesets,
            finalize_rules,
        } = LoadEnvironment::new(sources, load_options)?;
        let returned = vm.run_main().map_err(|error| {
            let mut tables = created_rulesets.sequence_values::<Table>().flatten();
            match tables.find_map(|rules| find_version_error(&rules)) {
                Some(note) => error.with_note(&note),
                None => error,
            }
        })?;
        let mut tables = created_rulesets
            .sequence_values::<Table>()
            .flatten()
            .enumerate();
        let Some((index, table)) =
            tables.find(|(_, table)| table.to_pointer() == returned.to_pointer())
        else {
            return Err(create_return_value_error(&vm, &returned));
        };
        let registrations =
            ValueNode::from_root("rules", vm.call(&vm.lua, &finalize_rules, &table)?);
        let node = ValueNode::from_root("rules", returned);
        let parse = || -> ParseResult<_> {
            let mut rules =
                parse_rules(&node, &registrations, &default_name, &load_options.options)?;
            node.get("save")
                .parse_optional(|save| save.expect_table().map(drop))?;
            node.get("state").expect_table()?;
            let mut state = node.get("state").copy_data()?;
            let suggested = registrations.get("suggested");
            let target = OverrideTarget {
                lua: &vm.lua,
                rules: &table,
                suggested: suggested.expect_table()?,
                state: &state,
                options: &rules.options,
            };
            let overrides = target.apply_overrides(&load_options.options);
            if !overrides.applied.is_empty() {
                rules = parse_rules(&node, &registrations, &default_name, &load_options.options)?;
                state = node.get("state").copy_data()?;
            }
            let initial_values = InitialValues {
                state,
                save: Data::from_entries(
                    node.get("save").copy_save_data()?.entries().iter().cloned(),
                ),
                options: registrations.get("values").copy_data()?,
                persistent_keys: registrations.get("persistent").list_names(usize::MAX)?,
                suggested: suggested.list_names(usize::from(u8::MAX))?,
            };
            let score_version = node
                .get("score_version")
                .parse_optional(ValueNode::parse_label)?;
            let bot_hints = node
                .get("bot")
                .parse_optional(|bot| parse_bot_hints(bot, &rules))?;
            Ok((
                rules,
                initial_values,
                score_version,
                overrides,
                bot_hints.unwrap_or_default(),
                registrations.get("handlers").expect_table()?.clone(),
                registrations.get("drawings").expect_table()?.clone(),
            ))
        };
        let (rules, initial_values, score_version, overrides, bot_hints, handlers, drawings) =
            without_memory_limit(&vm.lua, parse)
                .map_err(|value_error| locate_value_error(&vm, index, &value_error))?;
        Ok(Self {
            vm,
            rules: Arc::new(rules),
            initial_values: Arc::new(initial_values),
            score_version,
            overrides,
            bot_hints,
            table,
            index,
            handlers,
            drawings,
        })
    }

    /// Converts `value_error` to an error at the line that assigned the invalid value.
    pub(crate) fn locate_error(&self, value_error: &ValueError) -> ScriptError {
        locate_value_error(&self.vm, self.index, value_error)
    }
}

fn create_return_value_error(vm: &Vm, returned: &Value) -> ScriptError {
    let message = match returned {
        Value::Nil => "missing `return`: the file must end with `return rules`",
        _ => {
            "the file must return rules, made by require(\"luamino\").ruleset({ ... }) or taken from another ruleset, as in require(\"default\")"
        }
    };
    let modules = vm.modules.borrow();
    modules.create_error_at(modules.find_last_code_line(0), message)
}
