//! Sources that apply a test's `edit` to the rules just before the main script returns them.

use std::io;
use std::sync::Arc;

use crate::{Asset, AssetError, Origin, ScriptId, Sources};

/// The file name of the edit in error messages.
pub const EDIT_LABEL: &str = "edit";
const EDIT_MODULE: &str = "luamino_edit";

pub(super) struct PatchedSources {
    pub original: Arc<dyn Sources>,
    pub edit: String,
}

fn is_edit(id: &ScriptId) -> bool {
    id.origin == Origin::User && id.module_name() == EDIT_MODULE
}

impl Sources for PatchedSources {
    fn main_script_id(&self) -> ScriptId {
        self.original.main_script_id()
    }

    /// Wraps the main script in a function. The prefix has no newline, so that line numbers are preserved.
    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        if is_edit(id) {
            return Ok(Some(
                format!("return function(rules) {}\nend", self.edit).into(),
            ));
        }
        let text = self.original.read_script(id)?;
        let Some(text) = text.as_deref().filter(|_| *id == self.main_script_id()) else {
            return Ok(text);
        };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let suffix = format!("\nend)(...) require(\"{EDIT_MODULE}\")(rules) return rules");
        Ok(Some(
            [b"local rules = (function(...) ", text, suffix.as_bytes()].concat(),
        ))
    }

    fn load_asset(&self, path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        self.original.load_asset(path)
    }

    fn label(&self, id: &ScriptId) -> String {
        if is_edit(id) {
            EDIT_LABEL.into()
        } else {
            self.original.label(id)
        }
    }

    fn list_scripts(&self) -> Vec<ScriptId> {
        self.original.list_scripts()
    }
}
