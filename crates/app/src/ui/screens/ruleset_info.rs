//! Loads and caches what the menus show about a ruleset before it is played, for the selected option values.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use luamino_engine::{GameOption, Rules, is_same_name};
use luamino_script::{Game, LoadOptions, OptionValues, ScriptError};
use luamino_storage::{Leaderboard, Leaderboards};

use super::thumbnail::Thumbnail;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::uses_saved_progress;
use crate::ui::screen::ScreenContext;

/// The metadata of a ruleset that was loaded with particular option values.
pub(super) struct RulesetInfo {
    pub rules: Result<Arc<Rules>, ScriptError>,
    /// The ruleset's options. They are listed even if their values make loading fail, so that the player can fix them.
    pub options: Vec<GameOption>,
    /// Whether the ruleset keeps progress in `game.save`.
    pub has_progress: bool,
    /// The leaderboard for these option values, if there is one.
    pub leaderboard: Option<Leaderboard>,
    /// The source of the menu's thumbnail, or `None` if the rules failed to load.
    pub thumbnail: Option<Rc<Thumbnail>>,
    /// The option values that the ruleset was loaded with.
    option_values: OptionValues,
}

fn load_game(ruleset: &RulesetRef, option_values: &OptionValues) -> Result<Game, ScriptError> {
    let load_options = LoadOptions {
        options: option_values.clone(),
        ..LoadOptions::default()
    };
    Game::load_with_options(ruleset.sources.clone(), &load_options.with_print_disabled())
}

/// Returns `option` with its value taken from `option_values`, or with its default if that is missing or invalid.
pub(crate) fn resolve_option(option: &GameOption, option_values: &OptionValues) -> GameOption {
    let entry = option_values
        .iter()
        .find(|(name, _)| is_same_name(name, &option.name));
    let value = entry.and_then(|(_, raw_value)| option.parse(raw_value).ok());
    GameOption {
        value: value.unwrap_or_else(|| option.default.clone()),
        ..option.clone()
    }
}

impl RulesetInfo {
    fn load(
        ruleset: &RulesetRef,
        option_values: OptionValues,
        leaderboards: &Leaderboards,
    ) -> Self {
        let game = load_game(ruleset, &option_values);
        let options = match &game {
            Ok(game) => game.rules().options.clone(),
            Err(_) if option_values.is_empty() => Vec::new(),
            Err(_) => {
                let default_game = load_game(ruleset, &OptionValues::new());
                let declared_options = default_game.iter().flat_map(|game| &game.rules().options);
                declared_options
                    .map(|option| resolve_option(option, &option_values))
                    .collect()
            }
        };
        Self {
            options,
            has_progress: game.as_ref().is_ok_and(uses_saved_progress),
            leaderboard: game
                .as_ref()
                .ok()
                .and_then(|game| leaderboards.find_for_game(game)),
            thumbnail: game
                .as_ref()
                .ok()
                .map(|game| Rc::new(Thumbnail::from_game(game))),
            rules: game.map(|game| game.rules().clone()),
            option_values,
        }
    }
}

/// Caches the `RulesetInfo` of one ruleset, and reloads it only when the selected option values change.
pub(super) struct RulesetInfoCache {
    pub ruleset: RulesetRef,
    leaderboards: Rc<Leaderboards>,
    cached_info: RefCell<Option<Rc<RulesetInfo>>>,
}

impl RulesetInfoCache {
    pub(super) fn new(ruleset: RulesetRef, leaderboards: Rc<Leaderboards>) -> Self {
        Self {
            ruleset,
            leaderboards,
            cached_info: RefCell::default(),
        }
    }

    pub(super) fn is_loaded(&self) -> bool {
        self.cached_info.borrow().is_some()
    }

    /// Returns the ruleset's metadata for the option values that are selected in `context`.
    pub(super) fn get_or_load(&self, context: &ScreenContext<'_>) -> Rc<RulesetInfo> {
        let option_values = context
            .solo_game
            .get_next_options(&self.ruleset, context.settings);
        let mut cached_info = self.cached_info.borrow_mut();
        cached_info.take_if(|info| info.option_values != option_values);
        cached_info
            .get_or_insert_with(|| {
                Rc::new(RulesetInfo::load(
                    &self.ruleset,
                    option_values,
                    &self.leaderboards,
                ))
            })
            .clone()
    }
}
