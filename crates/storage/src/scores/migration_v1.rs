//! The built-in scripts of the first release, whose leaderboards are keyed by the exact text of their scripts.
//!
//! If a leaderboard's replays were deleted, these scripts are the only way to find the ruleset that it belongs to.

use std::sync::{Arc, LazyLock};

use luamino_engine::Edition;
use luamino_replay::{decompress_scripts, load_with_print_disabled};
use luamino_script::{LoadOptions, Origin, ScriptBundle, ScriptId};

static V1_BUILTINS: LazyLock<ScriptBundle> = LazyLock::new(|| {
    let compressed = include_bytes!("../../data/first-release.scripts");
    decompress_scripts(compressed).expect("the set is frozen, and a test unpacks it")
});

pub(super) fn get_builtin_script(path: &str) -> Option<&'static str> {
    let text = V1_BUILTINS
        .scripts
        .get(&ScriptId::new(Origin::Builtin, path));
    text.map(String::as_str)
}

/// Returns the bundle that the first release would have loaded from the user scripts of `current`.
pub(super) fn reconstruct_bundle(current: &ScriptBundle) -> Option<Arc<ScriptBundle>> {
    let mut available = current.clone();
    available.scripts.retain(|id, _| id.origin == Origin::User);
    available.scripts.extend(V1_BUILTINS.scripts.clone());
    let load_options = LoadOptions {
        edition: Edition::FIRST,
        ..LoadOptions::default()
    };
    let game = load_with_print_disabled(&Arc::new(available), &load_options).ok()?;
    Some(game.bundle().clone())
}
