//! The key of a leaderboard: a hash of everything that must be equal for two games to be comparable.
//!
//! Stored scores depend on every byte that is hashed here. `docs/formats.md` lists them.

use luamino_engine::{GameOption, Rules, Stat};
use luamino_replay::{hash_bytes, write_bytes};
use luamino_script::{Game, Origin, ScriptBundle, ScriptId, normalize_source};

use super::migration_v1;

/// A line for each built-in script: its path, its declared version and the hash of its code.
const MANIFEST: &str = include_str!("../../data/builtin-versions.txt");
/// The same lines for the scripts of earlier releases.
const RELEASED_VERSIONS: &str = include_str!("../../data/released-versions.txt");
const FIRST_VERSION: &str = "1";

pub(super) fn compute_game_key(game: &Game) -> String {
    let options = list_ranked_options(game.rules());
    compute_leaderboard_key(
        game.bundle(),
        format_declared_version(game).as_deref(),
        &options,
    )
}

/// Returns the ranked options that differ from their defaults, sorted by name. Defaults are excluded so that a
/// ruleset can gain options and keep its leaderboard.
pub(super) fn list_ranked_options(rules: &Rules) -> Vec<&GameOption> {
    let affects_key = |option: &&GameOption| option.is_ranked && option.value != option.default;
    let mut options: Vec<&GameOption> = rules.options.iter().filter(affects_key).collect();
    options.sort_by_key(|option| &option.name);
    options
}

/// Returns `rules.score_version` joined with the ranking rule, as times and scores are not comparable under any version.
pub(super) fn format_declared_version(game: &Game) -> Option<String> {
    let rank = &game.rules().rank;
    let format_order = |lowest_first| if lowest_first { "lowest" } else { "highest" };
    let version = game.score_version()?;
    let mut tokens = vec![
        &*version,
        format_order(rank.lowest_first),
        get_stat_key(&rank.by),
    ];
    for tie_break in &rank.tie_breaks {
        tokens.extend([
            format_order(tie_break.lowest_first),
            get_stat_key(&tie_break.by),
        ]);
    }
    Some(tokens.join(" "))
}

pub(super) fn get_stat_key(stat: &Stat) -> &str {
    match stat {
        Stat::Score => "score",
        Stat::Lines => "lines",
        Stat::Placed => "placed",
        Stat::Tick => "tick",
        Stat::State(key) => key,
    }
}

/// Hashes `scripts` and `options` into a key. If `declared_version` is given, it replaces the code of all user scripts.
pub(super) fn compute_leaderboard_key(
    scripts: &ScriptBundle,
    declared_version: Option<&str>,
    options: &[&GameOption],
) -> String {
    let mut bytes = Vec::new();
    let mut write_entry = |kind: &str, path: &str, value: &str| {
        for text in [kind, path, value] {
            write_bytes(&mut bytes, text);
        }
    };
    let main_kind = match scripts.main.origin {
        Origin::User => "own main",
        Origin::Builtin => "built-in main",
    };
    write_entry(
        main_kind,
        &scripts.main.path,
        declared_version.unwrap_or_default(),
    );
    for (id, text) in &scripts.scripts {
        if id.origin == Origin::User && declared_version.is_some() {
            continue;
        }
        let code = normalize_source(text);
        if id.origin == Origin::User {
            write_entry("own", &id.path, &code);
            continue;
        }
        match find_builtin_version(&id.path, &code) {
            // Version 1 scripts are not hashed, so that a built-in ruleset can start to require a new part.
            Some(FIRST_VERSION) => {}
            Some(version) => write_entry("version", &id.path, version),
            None => write_entry("edited", &id.path, &code),
        }
    }
    for option in options {
        write_entry("option", &option.name, &option.value.to_string());
    }
    format!("{:016x}", hash_bytes(&bytes))
}

/// Returns whether `recorded` and `current` have the same user scripts, and built-in scripts of the same versions.
pub(crate) fn have_same_versions(recorded: &ScriptBundle, current: &ScriptBundle) -> bool {
    let is_user_script = |(id, _): &(&ScriptId, &String)| id.origin == Origin::User;
    let user_scripts = recorded.scripts.iter().filter(is_user_script);
    user_scripts.eq(current.scripts.iter().filter(is_user_script))
        && compute_leaderboard_key(recorded, None, &[])
            == compute_leaderboard_key(current, None, &[])
}

/// Returns the version of the built-in script at `path`, or `None` if its normalised `code` has been edited.
fn find_builtin_version(path: &str, code: &str) -> Option<&'static str> {
    let code_hash = hash_code(code);
    if let Some((version, listed_hash)) = find_manifest_entry(MANIFEST, path)
        && listed_hash == code_hash
    {
        return Some(version);
    }
    let mut released = RELEASED_VERSIONS
        .lines()
        .filter_map(|line| find_manifest_entry(line, path));
    if let Some((version, _)) = released.find(|(_, listed_hash)| *listed_hash == code_hash) {
        return Some(version);
    }
    let is_as_released = normalize_source(migration_v1::get_builtin_script(path)?) == code;
    is_as_released.then_some(FIRST_VERSION)
}

fn hash_code(code: &str) -> String {
    format!("{:016x}", hash_bytes(code.as_bytes()))
}

/// Returns the version and the code hash that `manifest` lists for `path`.
fn find_manifest_entry<'a>(manifest: &'a str, path: &str) -> Option<(&'a str, &'a str)> {
    manifest.lines().find_map(|line| {
        let mut tokens = line.split_whitespace();
        if tokens.next()? != path {
            return None;
        }
        Some((tokens.next()?, tokens.next()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn manifest_lists_hash_of_every_builtin_script() {
        let scripts = luamino_testkit::read_builtin_scripts();
        let stale_paths = Vec::from_iter(scripts.iter().filter_map(|(path, text)| {
            let listed_hash = find_manifest_entry(MANIFEST, path).map(|(_, hash)| hash);
            (listed_hash != Some(&hash_code(&normalize_source(text)))).then_some(path)
        }));
        let entry_count = MANIFEST
            .lines()
            .filter(|line| !line.starts_with('#'))
            .count();
        assert!(
            stale_paths.is_empty() && entry_count == scripts.len(),
            "data/builtin-versions.txt is stale: run `cargo xtask refresh-versions`. \
             It lists {entry_count} of {} scripts, and lacks the hashes of {stale_paths:?}",
            scripts.len()
        );
    }

    /// A changed key hides the scores that users have stored under the old one.
    #[test]
    fn score_keys_match_their_snapshot() {
        use luamino_script::LoadOptions;
        use luamino_testkit::{builtin_sources, list_builtin_names, variant_sources};

        let declared_version =
            "rules.score_version = 2 rules.rank = { by = { 'tick', 'score' }, lowest = true }";
        let builtins = list_builtin_names()
            .into_iter()
            .map(|name| (name.clone(), builtin_sources(&name), None));
        let others = [
            (
                "option".into(),
                builtin_sources("modern"),
                Some(("level".into(), "5".into())),
            ),
            (
                "user script".into(),
                variant_sources("default", "rules.previews = 3 -- comment"),
                None,
            ),
            (
                "score_version".into(),
                variant_sources("default", declared_version),
                None,
            ),
        ];
        let lines = builtins.chain(others).map(|(name, sources, option)| {
            let load_options = LoadOptions {
                options: option.into_iter().collect(),
                ..LoadOptions::default()
            };
            format!(
                "{name}: {}\n",
                compute_game_key(&Game::load_with_options(sources, &load_options).unwrap())
            )
        });
        expect_test::expect_file!["keys.txt"].assert_eq(&String::from_iter(lines));
    }
}
