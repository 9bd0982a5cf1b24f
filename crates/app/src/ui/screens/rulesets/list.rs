//! The sorted list behind the Rulesets screen. It reads names and kinds from the scripts' text where it can, so that
//! few rulesets have to be executed.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use luamino_engine::escape_control_characters;
use luamino_render::Language;
use luamino_script::{Game, StaticMetadata};
use luamino_storage::{Leaderboards, UserData};

use crate::game::ruleset_ref::RulesetRef;
use crate::platform::{ListedRuleset, Platform};
use crate::ui::screens::ruleset_info::RulesetInfoCache;
use crate::ui::search_filter::{fold_case, translate_to_all_languages};

/// If there are at most this many mods, they are executed to get their exact names and kinds. Otherwise that metadata
/// is read from their source text.
const MAX_MODS_TO_EXECUTE: usize = 16;
const MAX_RECENT_RULESETS: usize = 3;

pub(super) struct RulesetListItem {
    pub entry: ListedRuleset,
    /// The value of `rules.name`, if it is known.
    name: Option<String>,
    /// The value of `rules.kind`, if it is known. The list is grouped by it.
    kind: Option<String>,
    /// The case-folded text that the search filter matches against.
    pub search_text: String,
    info_cache: OnceCell<RulesetInfoCache>,
}

pub(super) struct RulesetList {
    /// The built-in rulesets followed by the user's, with each set sorted by kind.
    pub rulesets: Vec<RulesetListItem>,
    /// The indices in `rulesets` of the most recently played rulesets.
    pub recent_indices: Vec<usize>,
    pub platform: Rc<dyn Platform>,
    leaderboards: Rc<Leaderboards>,
}

impl RulesetListItem {
    /// Returns the row's label. A mod is labeled with its file name, because it often inherits its base ruleset's name.
    pub(super) fn format_label(&self, language: Language) -> String {
        match &self.name {
            Some(name) if !self.entry.is_user_ruleset => language.translate_phrase(name),
            _ => escape_control_characters(&self.entry.name),
        }
    }

    pub(super) fn format_group_heading(&self, language: Language) -> String {
        match (&self.kind, self.entry.is_user_ruleset) {
            (Some(kind), false) => language.translate_phrase(kind),
            (Some(kind), true) => language.format_text("own_kind", language.translate_phrase(kind)),
            (None, false) => language.get_text("no_kind").into(),
            (None, true) => language.get_text("own_no_kind").into(),
        }
    }
}

impl RulesetList {
    pub(super) fn new(
        platform: Rc<dyn Platform>,
        leaderboards: Leaderboards,
        user_data: Option<&UserData>,
    ) -> Self {
        let rulesets = sort_by_kind(create_items(platform.user_files().list_rulesets()));
        let games = user_data.into_iter().flat_map(UserData::list_last_games);
        let recent_indices = games.filter_map(|game| {
            rulesets.iter().position(|item| {
                item.entry.is_user_ruleset == game.is_user_script && item.entry.name == game.ruleset
            })
        });
        Self {
            recent_indices: recent_indices.take(MAX_RECENT_RULESETS).collect(),
            rulesets,
            platform,
            leaderboards: Rc::new(leaderboards),
        }
    }

    pub(super) fn get_info_cache(&self, index: usize) -> &RulesetInfoCache {
        let item = &self.rulesets[index];
        item.info_cache.get_or_init(|| {
            let ruleset = RulesetRef::new(item.entry.sources.clone(), &*self.platform);
            RulesetInfoCache::new(ruleset, self.leaderboards.clone())
        })
    }
}

/// Creates a list item for each of `entries`. A ruleset without a kind inherits that of the ruleset that it requires.
fn create_items(entries: Vec<ListedRuleset>) -> Vec<RulesetListItem> {
    let should_execute_mods =
        entries.iter().filter(|entry| entry.is_user_ruleset).count() <= MAX_MODS_TO_EXECUTE;
    let read_metadata = |entry: &ListedRuleset| {
        if entry.is_user_ruleset
            && should_execute_mods
            && let Ok(game) = Game::load_with_print_disabled(entry.sources.clone())
        {
            return StaticMetadata {
                name: Some(game.rules().name.clone()),
                kind: game.rules().kind.clone(),
                base: None,
            };
        }
        StaticMetadata::from_sources(&*entry.sources)
    };
    let all_metadata: Vec<StaticMetadata> = entries.iter().map(read_metadata).collect();
    // If two rulesets have the same name, `require` resolves to the first, so that one is inserted last.
    let names = entries.iter().map(|entry| entry.name.clone());
    let metadata_by_name: HashMap<String, &StaticMetadata> =
        names.zip(&all_metadata).rev().collect();
    let create_item = |(entry, metadata): (ListedRuleset, &StaticMetadata)| {
        let bases = std::iter::successors(Some(metadata), |metadata| {
            metadata_by_name.get(metadata.base.as_ref()?).copied()
        });
        // Limit the depth, because mods can require each other in a cycle.
        let kind = bases.take(8).find_map(|metadata| metadata.kind.as_deref());
        let name = metadata.name.as_deref();
        let phrases =
            [name, kind].map(|phrase| translate_to_all_languages(phrase.unwrap_or_default()));
        RulesetListItem {
            search_text: fold_case(&format!("{}\n{}", entry.name, phrases.join("\n"))),
            name: name.map(escape_control_characters),
            kind: kind.map(|kind| escape_control_characters(kind.trim())),
            entry,
            info_cache: OnceCell::new(),
        }
    };
    entries
        .into_iter()
        .zip(&all_metadata)
        .map(create_item)
        .collect()
}

/// Sorts `rulesets` by kind, with the built-in ones before the user's. The first ruleset's kind comes first, and the
/// other kinds follow alphabetically. Kinds that differ only in case take the spelling of their first occurrence.
fn sort_by_kind(mut rulesets: Vec<RulesetListItem>) -> Vec<RulesetListItem> {
    let mut spellings: HashMap<String, String> = HashMap::new();
    for kind in rulesets.iter_mut().filter_map(|item| item.kind.as_mut()) {
        let spelling = spellings
            .entry(fold_case(kind))
            .or_insert_with(|| kind.clone());
        kind.clone_from(spelling);
    }
    let first_kind = rulesets.first().and_then(|item| item.kind.clone());
    rulesets.sort_by_cached_key(|item| {
        let kind = &item.kind;
        (
            item.entry.is_user_ruleset,
            kind.is_none(),
            *kind != first_kind,
            kind.as_deref().map(fold_case),
        )
    });
    rulesets
}
