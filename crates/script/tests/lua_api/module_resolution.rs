//! Tests of which file a `require` name resolves to, and of which file's `score_version` applies.

use std::sync::Arc;

use luamino_engine::Edition;
use luamino_script::{Game, LoadOptions, Origin, ScriptBundle, ScriptId, Sources};
use luamino_testkit::{builtin_sources, sources_from_files};

/// Returns a mod of a newer version of `default`, which has gained `line` and a part `extra`. The mod has its own
/// files with the names of that part and of the bomb part.
fn create_mod_of_newer_default(line: &str) -> Arc<dyn Sources> {
    let mut bundle = ScriptBundle::clone(Game::load(builtin_sources("default")).unwrap().bundle());
    let default = bundle.scripts.get_mut(&bundle.main).unwrap();
    *default = default.replace("return rules", &format!("{line}\nreturn rules"));
    let create_part = |key: &str| format!("return function(rules) rules.state.{key} = true end");
    let main = "local rules = require('default') require('parts.extra')(rules) return rules";
    let added = [
        (
            Origin::Builtin,
            "parts/extra.lua",
            create_part("builtin_extra"),
        ),
        (
            Origin::Builtin,
            "parts/alias.lua",
            "return require('parts.extra')".into(),
        ),
        (
            Origin::Builtin,
            "parts/lazy.lua",
            "return function(rules) require('parts.extra')(rules) end".into(),
        ),
        (Origin::User, "parts/extra.lua", create_part("own_extra")),
        (Origin::User, "parts/bomb.lua", create_part("own_bomb")),
        (Origin::User, "mod.lua", main.into()),
    ];
    bundle
        .scripts
        .extend(added.map(|(origin, path, text)| (ScriptId::new(origin, path), text)));
    bundle.main = ScriptId::new(Origin::User, "mod.lua");
    Arc::new(bundle)
}

fn list_state_keys(part: &str, edition: Edition) -> Vec<String> {
    let sources = create_mod_of_newer_default(&format!("require('parts.{part}')(rules)"));
    let setup = LoadOptions {
        edition,
        ..LoadOptions::default()
    };
    let game = Game::load_with_options(sources, &setup).unwrap();
    let entries = game.initial_state().entries().iter();
    entries.map(|(key, _)| key.to_string()).collect()
}

#[test]
fn user_file_overrides_any_builtin_part_of_its_name() {
    for part in ["extra", "alias", "lazy"] {
        let expected = ["changes", "last", "own_bomb", "own_extra"];
        assert_eq!(list_state_keys(part, Edition::CURRENT), expected, "{part}");
    }
}

#[test]
fn user_file_overrides_only_listed_parts_in_edition_2() {
    for part in ["extra", "alias", "lazy"] {
        let expected = ["builtin_extra", "changes", "last", "own_bomb", "own_extra"];
        assert_eq!(list_state_keys(part, Edition::SECOND), expected, "{part}");
    }
}

#[test]
fn score_version_is_not_inherited() {
    let base = "local rules = require('default') rules.score_version = 3 return rules";
    let load_score_version = |main| {
        Game::load(sources_from_files(&[
            ("main.lua", main),
            ("base.lua", base),
        ]))
        .unwrap()
        .score_version()
    };
    assert_eq!(load_score_version(base).as_deref(), Some("3"));
    assert_eq!(load_score_version("return require('base')"), None);
    let overriding_main =
        "local rules = require('base') rules.score_version = 'b' require('parts.bag') return rules";
    assert_eq!(load_score_version(overriding_main).as_deref(), Some("b"));
}
