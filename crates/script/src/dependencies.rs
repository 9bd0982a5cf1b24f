//! Finds the files that a ruleset can use under any options, so that a copy of it is complete.
//!
//! The ruleset is loaded once for each value of each option. Every script that is found is then scanned for the arguments
//! of `require` and for image and sound paths, which covers branches and drawing functions that no load runs. A computed
//! name is a [`PathPattern`], and is matched against the directory listings of the sources.

mod expressions;
mod path_pattern;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use luamino_engine::OptionDomain;

use crate::vm::list_module_candidates;
use crate::{
    Asset, DEFINITIONS, Game, LoadOptions, Origin, ScriptId, Sources, list_parent_prefixes,
};
use path_pattern::{PathPattern, Vocabulary};

/// The most values of one numeric option that are loaded, besides its maximum.
const MAX_RANGE_VALUES: usize = 64;
/// The most directories that are listed for one pattern.
const MAX_LISTED_DIRECTORIES: usize = 1000;

/// The files that a ruleset can use.
#[derive(Default)]
pub struct Dependencies {
    /// The text of each script that is not built in.
    pub scripts: BTreeMap<ScriptId, String>,
    /// The paths of images and sounds, as scripts write them. A path may name a missing file.
    pub assets: BTreeSet<String>,
    /// The other images and sounds beside the main script that a computed name could mean.
    pub possible_assets: BTreeSet<String>,
}

impl Dependencies {
    /// Finds the dependencies of the ruleset that `game` was loaded from.
    pub fn find(game: &Game) -> Self {
        let mut search = DependencySearch {
            sources: game.sources(),
            found: Self::default(),
            vocabulary: Vocabulary::default(),
        };
        search.add_builtin_words(game);
        search.add_loaded_files(game);
        for load_options in list_option_variants(game) {
            if let Ok(variant) = Game::load_with_options(game.sources(), &load_options) {
                search.add_loaded_files(&variant);
            }
        }
        search.add_required_scripts();
        search.add_named_assets();
        search.found
    }
}

/// Returns load options that together give each option of `game` each of its values. The first sets no option, and
/// each other one changes one option of `game`'s load options.
pub fn list_option_variants(game: &Game) -> Vec<LoadOptions> {
    let base = game.load_options().with_print_disabled();
    let mut variants = vec![LoadOptions {
        options: BTreeMap::new(),
        ..base.clone()
    }];
    for option in &game.rules().options {
        let values: Vec<String> = match &option.domain {
            OptionDomain::Boolean => vec!["false".into(), "true".into()],
            OptionDomain::Choices(choices) => choices.iter().map(ToString::to_string).collect(),
            OptionDomain::Range(range) => {
                let numbers = range.clone().take(MAX_RANGE_VALUES).chain([*range.end()]);
                numbers.map(|number| number.to_string()).collect()
            }
        };
        for value in values {
            let mut load_options = base.clone();
            (load_options.options)
                .retain(|name, _| !luamino_engine::is_same_name(name, &option.name));
            load_options.options.insert(option.name.clone(), value);
            variants.push(load_options);
        }
    }
    variants
}

struct DependencySearch {
    sources: Arc<dyn Sources>,
    found: Dependencies,
    vocabulary: Vocabulary,
}

impl DependencySearch {
    /// Adds the strings that the engine and the built-in scripts can pass to a user script, such as `"won"`.
    fn add_builtin_words(&mut self, game: &Game) {
        let scripts = game.bundle().scripts.iter();
        let builtin_scripts = scripts.filter(|(id, _)| id.origin == Origin::Builtin);
        let script_words = builtin_scripts.flat_map(|(_, text)| expressions::list_words(text));
        let definition_lines = DEFINITIONS.iter().flat_map(|(_, text)| text.lines());
        let api_words = definition_lines.flat_map(|line| line.split('"').skip(1).step_by(2));
        for word in script_words
            .chain(api_words)
            .flat_map(str::split_whitespace)
        {
            self.vocabulary.add_word(word);
        }
    }

    fn add_loaded_files(&mut self, game: &Game) {
        for (id, text) in &game.bundle().scripts {
            if id.origin == Origin::User && !self.found.scripts.contains_key(id) {
                self.add_script(id.clone(), text.clone());
            }
        }
        let rules = game.rules();
        (self.found.assets).extend(rules.asset_paths().into_iter().map(String::from));
        let piece_names = rules.pieces.iter().map(|piece| piece.name.clone());
        let tile_names = rules.tiles.keys().map(char::to_string);
        let option_values = rules.options.iter().map(|option| option.value.to_string());
        for word in piece_names.chain(tile_names).chain(option_values) {
            self.vocabulary.add_word(&word);
        }
    }

    fn add_script(&mut self, id: ScriptId, text: String) {
        for word in expressions::list_words(&text) {
            self.vocabulary.add_literal(word);
        }
        self.found.scripts.insert(id, text);
    }

    /// Adds the scripts that the found scripts can require, transitively.
    fn add_required_scripts(&mut self) {
        let mut pending: Vec<ScriptId> = self.found.scripts.keys().cloned().collect();
        while let Some(requirer) = pending.pop() {
            let directory = requirer.mod_directory().unwrap_or_default();
            for pattern in expressions::list_module_patterns(&self.found.scripts[&requirer]) {
                for path in self.expand_pattern(&pattern, [directory]) {
                    let stem = path.trim_suffix(".lua");
                    let Some((id, text)) = self.resolve_module(&requirer, stem) else {
                        continue;
                    };
                    if id.origin == Origin::User && !self.found.scripts.contains_key(&id) {
                        pending.push(id.clone());
                        self.add_script(id, text);
                    }
                }
            }
        }
    }

    /// Returns the id and the text of the script that `requirer` gets for the path `stem`, which has no extension.
    fn resolve_module(&self, requirer: &ScriptId, stem: &str) -> Option<(ScriptId, String)> {
        let candidates = list_module_candidates(requirer.mod_directory().unwrap_or_default(), stem);
        let mut others = candidates.into_iter().filter(|id| id != requirer);
        let (id, bytes) =
            others.find_map(|id| self.sources.read_script(&id).ok()?.map(|bytes| (id, bytes)))?;
        Some((id, String::from_utf8(bytes).ok()?))
    }

    fn add_named_assets(&mut self) {
        let scripts = &self.found.scripts;
        let directories: BTreeSet<&str> = (scripts.keys().filter_map(ScriptId::mod_directory))
            .chain([""])
            .collect();
        let patterns: BTreeSet<PathPattern> = (scripts.values())
            .flat_map(|text| expressions::list_asset_patterns(text))
            .collect();
        let paths: Vec<String> = (patterns.iter())
            .flat_map(|pattern| self.expand_pattern(pattern, directories.iter().copied()))
            .filter(|path| Asset::has_asset_extension(path))
            .collect();
        self.found.assets.extend(paths);
        let is_possible = |name: &String| {
            Asset::has_asset_extension(name)
                && !self.found.assets.contains(name)
                && patterns
                    .iter()
                    .any(|pattern| pattern.can_match_file_name(name))
        };
        let names = self.sources.list_directory("").into_iter();
        self.found.possible_assets = names.filter(is_possible).collect();
    }

    /// Returns the paths that `pattern` can produce, relative to any of `directories` or to a parent directory of the ruleset.
    fn expand_pattern<'a>(
        &self,
        pattern: &PathPattern,
        directories: impl IntoIterator<Item = &'a str>,
    ) -> Vec<String> {
        if let Some(path) = pattern.as_literal() {
            return Vec::from_iter(is_relative_path(path).then(|| path.into()));
        }
        let roots = directories.into_iter().map(String::from);
        let mut paths = Vec::new();
        for root in roots.chain(list_parent_prefixes()) {
            let mut pending = vec![String::new()];
            for _ in 0..MAX_LISTED_DIRECTORIES {
                let Some(directory) = pending.pop() else {
                    break;
                };
                for name in self.sources.list_directory(&format!("{root}{directory}")) {
                    let path = format!("{directory}{name}");
                    if !pattern.matches(&path, &self.vocabulary) {
                        continue;
                    }
                    if path.ends_with('/') {
                        pending.push(path);
                    } else if !path.to_lowercase().ends_with("_test.lua") {
                        paths.push(path);
                    }
                }
            }
        }
        paths
    }
}

/// Whether `path` stays inside the directory that it is joined to, and has no hidden component.
fn is_relative_path(path: &str) -> bool {
    let is_plain = |component: &str| {
        !component.is_empty() && !component.starts_with('.') && !component.contains(['\\', ':'])
    };
    path.split('/').all(is_plain)
}
