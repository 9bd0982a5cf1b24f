//! A mod's directory in memory, which a test can edit while the game runs.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use luamino_script::{Asset, AssetError, Origin, ScriptId, Sources};
use luamino_testkit::builtin_sources;

/// The path of the main script.
pub(super) const MAIN_PATH: &str = "variant.lua";

/// The sources of a mod. For a script that the mod lacks, `require` falls back to the built-in one.
#[derive(Default)]
pub(super) struct EditableSources(Mutex<State>);

#[derive(Default)]
struct State {
    /// The text of each of the mod's scripts, by path.
    scripts: BTreeMap<String, String>,
    assets: BTreeMap<String, Arc<Asset>>,
    /// Whether the next call of `poll_changes` reports a change.
    has_changed: bool,
    /// The path and text of a script to write during the next load.
    deferred_write: Option<(String, String)>,
    read_counts: BTreeMap<ScriptId, usize>,
}

/// Returns a script that requires the ruleset `base` as `rules`, and runs `edits` from line 2 on.
fn format_variant(base: &str, edits: &str) -> String {
    format!("local rules = require(\"{base}\")\n{edits}\nreturn rules\n")
}

impl EditableSources {
    /// Creates a mod that runs the Lua code `edits` after it requires the default ruleset.
    pub(super) fn new(edits: &str) -> Arc<Self> {
        Self::from_base("default", edits)
    }

    /// Creates a mod that runs the Lua code `edits` after it requires the ruleset `base`.
    pub(super) fn from_base(base: &str, edits: &str) -> Arc<Self> {
        let sources = Self::default();
        sources.write_file(MAIN_PATH, &format_variant(base, edits));
        sources.discard_changes();
        Arc::new(sources)
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    /// Rewrites the main script as [`Self::new`] would with `edits`, and reports a change.
    pub(super) fn save_edits(&self, edits: &str) {
        self.write_file(MAIN_PATH, &format_variant("default", edits));
    }

    pub(super) fn write_file(&self, path: &str, text: &str) {
        let mut state = self.lock_state();
        state.scripts.insert(path.into(), text.into());
        state.has_changed = true;
    }

    pub(super) fn remove_file(&self, path: &str) {
        let mut state = self.lock_state();
        state.scripts.remove(path);
        state.has_changed = true;
    }

    /// Keeps `poll_changes` from reporting the changes so far.
    pub(super) fn discard_changes(&self) {
        self.lock_state().has_changed = false;
    }

    /// Writes `text` to `path` in the middle of the next load, to simulate a race with an editor.
    pub(super) fn write_file_during_load(&self, path: &str, text: &str) {
        self.lock_state().deferred_write = Some((path.into(), text.into()));
    }

    /// Adds or replaces the image or sound at `path`. As with real sources, this reports no change.
    pub(super) fn write_asset(&self, path: &str, bytes: Vec<u8>) {
        self.lock_state()
            .assets
            .insert(path.into(), Asset::new(path.into(), bytes));
    }

    pub(super) fn get_read_count(&self, id: &ScriptId) -> usize {
        self.lock_state().read_counts.get(id).copied().unwrap_or(0)
    }
}

impl Sources for EditableSources {
    fn main_script_id(&self) -> ScriptId {
        ScriptId::new(Origin::User, MAIN_PATH)
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        let mut state = self.lock_state();
        *state.read_counts.entry(id.clone()).or_default() += 1;
        if id.origin == Origin::Builtin {
            return builtin_sources("default").read_script(id);
        }
        let text = state.scripts.get(&id.path).cloned();
        // Change detection reads only scripts that existed, so reading a missing file means a load is in progress.
        if text.is_none()
            && let Some((path, deferred_text)) = state.deferred_write.take()
        {
            state.scripts.insert(path, deferred_text);
            state.has_changed = true;
        }
        Ok(text.map(String::into_bytes))
    }

    fn load_asset(&self, path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        Ok(self.lock_state().assets.get(path).cloned())
    }

    fn poll_changes(&self) -> bool {
        std::mem::take(&mut self.lock_state().has_changed)
    }
}
