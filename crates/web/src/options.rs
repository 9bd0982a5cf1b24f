//! The options of the current game, in the form that `--set` takes.

use std::sync::Arc;

use luamino_engine::is_same_name;
use luamino_script::{Game, LoadOptions, OptionValues, Sources};

/// Returns the options, settings and state keys that were set for `game` and that its rules accept,
/// except options at their default value.
pub(crate) fn get_non_default_options(game: &Game) -> OptionValues {
    let mut options = get_accepted_options(game);
    for option in &game.rules().options {
        if option.value == option.default {
            options.retain(|name, _| !is_same_name(name, &option.name));
        }
    }
    options
}

/// Returns the entries of `options` that the ruleset in `sources` accepts, or all if it does not load.
pub(crate) fn filter_accepted_options(
    sources: Arc<dyn Sources>,
    options: OptionValues,
) -> OptionValues {
    let load_options = LoadOptions {
        options,
        ..LoadOptions::default().with_print_disabled()
    };
    match Game::load_with_options(sources, &load_options) {
        Ok(game) => get_accepted_options(&game),
        Err(_) => load_options.options,
    }
}

fn get_accepted_options(game: &Game) -> OptionValues {
    let accepted = game.list_applied_values();
    let mut options = game.load_options().options;
    options.retain(|name, value| {
        let is_valid = match game
            .rules()
            .options
            .iter()
            .find(|option| is_same_name(&option.name, name))
        {
            Some(option) => option.parse(value).is_ok(),
            None => true,
        };
        is_valid && accepted.iter().any(|(other, _)| is_same_name(name, other))
    });
    options
}
