//! The `TestHost` implementation that finds rulesets and starts games and matches for one test file.

use std::path::PathBuf;
use std::sync::Arc;

use luamino_bot::Bot;
use luamino_engine::is_same_name;
use luamino_mods::{DiskSources, mod_layout, rulesets};
use luamino_replay::Session;
use luamino_script::{
    Coverage, Game, LoadOptions, OptionValues, Sources, StartOptions, TestGameConfig, TestHost,
    TestTarget,
};
use luamino_versus::{DisplayName, Match, Participant, SharedStart};

use super::targets::{TestGame, TestMatch};

pub(super) struct TestFileHost {
    pub file: PathBuf,
    /// The directory of `file` and those above it, up to the root of its mod.
    pub search_directories: Vec<PathBuf>,
    /// The values of `--set`. Options that a test sets itself take precedence.
    pub option_values: OptionValues,
    pub filter: Option<String>,
    pub coverage: Option<Coverage>,
}

impl TestFileHost {
    fn complete_load_options(&self, mut load_options: LoadOptions) -> LoadOptions {
        for (name, value) in &self.option_values {
            let is_same = |existing_name: &String| is_same_name(existing_name, name);
            if !load_options.options.keys().any(is_same) {
                load_options.options.insert(name.clone(), value.clone());
            }
        }
        load_options.instrumentation.coverage = self.coverage.clone();
        load_options
    }
}

impl TestHost for TestFileHost {
    /// A test may start a ruleset of its mod or a built-in one, and reach no other file.
    fn find_ruleset(&self, ruleset: &str) -> Result<Arc<dyn Sources>, String> {
        find_ruleset(&self.search_directories, ruleset)
    }

    fn begin_game(
        &self,
        sources: Arc<dyn Sources>,
        load_options: LoadOptions,
        start: &StartOptions,
    ) -> Result<Box<dyn TestTarget>, String> {
        let load_options = self.complete_load_options(load_options);
        let game = Game::load_with_options(sources, &load_options).map_err(Into::into);
        let session = game.and_then(|mut game| {
            game.enable_presentation_events(true);
            Session::begin(game, start)
        });
        Ok(Box::new(TestGame {
            session: session.map_err(|error| format!("the game does not start\n{error}"))?,
            bot: Bot::new(start.seed),
        }))
    }

    fn begin_match(&self, seats: Vec<TestGameConfig>) -> Result<Box<dyn TestTarget>, String> {
        let format_start_error = |message: String| format!("the match does not start\n{message}");
        let mut shared_start = SharedStart::from_seed(0);
        let mut participants = Vec::new();
        for TestGameConfig {
            sources,
            load_options,
            start_options: start,
        } in seats
        {
            let game = Game::load_with_options(sources, &self.complete_load_options(load_options));
            let mut game = game.map_err(|error| format_start_error(error.to_string()))?;
            game.enable_presentation_events(true);
            shared_start.seed = start.seed;
            shared_start.pieces = start.pieces;
            participants.push(Participant {
                name: DisplayName::new("Test"),
                game,
                board: start.board,
            });
        }
        let seats = Match::start(participants, shared_start)
            .map_err(|error| error.to_string())
            .and_then(TestMatch::new);
        Ok(Box::new(seats.map_err(format_start_error)?))
    }

    fn should_run_case(&self, case: &str) -> bool {
        let full_name = format!("{}: {case}", self.file.display()).to_lowercase();
        self.filter
            .as_ref()
            .is_none_or(|filter| full_name.contains(&filter.to_lowercase()))
    }
}

/// Looks for `ruleset` in each of `directories`, and then among the built-in rulesets.
fn find_ruleset(directories: &[PathBuf], ruleset: &str) -> Result<Arc<dyn Sources>, String> {
    let name = ruleset.trim_suffix(".lua");
    let mut known_names = Vec::new();
    for directory in directories {
        for path in mod_layout::list_scripts_in(&directory.join(".")) {
            if mod_layout::strip_extension(&path) == name.trim_start_matches("./") {
                return Ok(Arc::new(DiskSources::from_path(&directory.join(path))));
            }
            known_names.push(mod_layout::strip_extension(&path).to_string());
        }
    }
    for entry in rulesets::list_builtin() {
        if entry.name == name.trim_prefix(rulesets::BUILTIN_PREFIX) {
            return Ok(entry.sources());
        }
        known_names.push(entry.name);
    }
    Err(luamino_engine::format_unknown_name(
        "ruleset",
        ruleset,
        known_names,
    ))
}
