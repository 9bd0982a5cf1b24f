//! The `--set` flag, which sets a ruleset's options, settings and state keys.

use std::sync::Arc;

use luamino_engine::is_same_name;
use luamino_script::{Game, LoadOptions, OptionValues, Sources};

use crate::error::{CommandError, CommandResult};

#[derive(clap::Args)]
pub struct SetArgs {
    /// Set an option, a setting or state.KEY; repeatable. `luamino list RULESET` shows the options
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    set: Vec<(String, String)>,
}

fn parse_assignment(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) => Ok((name.trim().into(), value.trim().into())),
        None => Err("write it as NAME=VALUE; `luamino list RULESET` shows the options".into()),
    }
}

impl SetArgs {
    /// Returns the name-value pairs in command-line order. If a name is repeated, in any letter case, the last one wins.
    pub(crate) fn list_assignments(&self) -> Vec<(String, String)> {
        let mut assignments: Vec<(String, String)> = Vec::new();
        for (name, value) in &self.set {
            assignments.retain(|(earlier, _)| !is_same_name(earlier, name));
            assignments.push((name.clone(), value.clone()));
        }
        assignments
    }

    pub fn to_option_values(&self) -> OptionValues {
        self.list_assignments().into_iter().collect()
    }

    /// Loads `sources` with these option values in place of those in `load_options`. Fails if one is invalid.
    pub fn load_game(
        &self,
        sources: Arc<dyn Sources>,
        load_options: LoadOptions,
    ) -> CommandResult<Game> {
        let options = self.to_option_values();
        load_game_strictly(
            sources,
            &LoadOptions {
                options,
                ..load_options
            },
        )
    }
}

/// Loads `sources`, and fails if the ruleset rejects an option name or value of `load_options`.
pub fn load_game_strictly(
    sources: Arc<dyn Sources>,
    load_options: &LoadOptions,
) -> CommandResult<Game> {
    let game = Game::load_with_options(sources, load_options)?;
    let errors = game.list_option_errors();
    if errors.is_empty() {
        return Ok(game);
    }
    let ruleset = game.bundle().main.module_name();
    let message = errors.join("\n");
    Err(CommandError::Usage(format!(
        "--set for {ruleset}: {message}"
    )))
}
