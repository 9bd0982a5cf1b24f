//! A reference to a ruleset: its sources, and the key under which its options and bindings are saved.

use std::path::Path;
use std::sync::Arc;

use luamino_script::{Origin, ScriptBundle, Sources};

use crate::platform::Platform;

#[derive(Clone)]
pub(crate) struct RulesetRef {
    pub sources: Arc<dyn Sources>,
    /// A built-in ruleset's name or a user ruleset's path, in lower case. It is `None` for a replay's or a room's
    /// scripts.
    pub settings_key: Option<String>,
}

impl RulesetRef {
    pub(crate) fn new(sources: Arc<dyn Sources>, platform: &dyn Platform) -> Self {
        let main_script = sources.main_script_id();
        let settings_key = match main_script.origin {
            Origin::Builtin => main_script.module_name(),
            Origin::User => platform
                .user_files()
                .get_canonical_path(Path::new(&sources.label(&main_script))),
        };
        Self {
            sources,
            settings_key: Some(settings_key.to_lowercase()),
        }
    }

    pub(crate) fn from_replay_scripts(scripts: Arc<ScriptBundle>) -> Self {
        Self {
            sources: scripts,
            settings_key: None,
        }
    }

    pub(crate) fn is_from_replay(&self) -> bool {
        self.settings_key.is_none()
    }

    /// Returns sources that serve the earlier `scripts`, but keep this ruleset's progress, images and sounds.
    pub(crate) fn create_pinned_sources(&self, scripts: Arc<ScriptBundle>) -> Arc<dyn Sources> {
        scripts.with_assets_of(self.sources.clone())
    }
}
