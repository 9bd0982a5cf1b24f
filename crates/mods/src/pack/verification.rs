//! Checks that a pack holds every script that its ruleset loads, under each value of each option.

use std::io;
use std::sync::Arc;

use luamino_script::{Game, Origin, ScriptError, ScriptId, Sources, list_option_variants};

use super::archive::Pack;
use crate::loader::DiskSources;

/// A pack and the built-in scripts, as on a machine with no mod installed.
struct IsolatedPack {
    pack: Pack,
    builtin_sources: DiskSources,
}

impl Sources for IsolatedPack {
    fn main_script_id(&self) -> ScriptId {
        ScriptId::new(Origin::User, &self.pack.main_script)
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        match id.origin {
            Origin::User => Ok(self.pack.get_file(&id.path).map(Vec::from)),
            Origin::Builtin => self.builtin_sources.read_script(id),
        }
    }
}

impl Pack {
    /// Fails unless the pack loads the same scripts as `original` wherever `original` loads.
    pub fn verify_scripts(&self, original: &Game) -> Result<(), ScriptError> {
        let sources = Arc::new(IsolatedPack {
            pack: self.clone(),
            builtin_sources: DiskSources::from_builtin(self.name()),
        });
        for load_options in list_option_variants(original) {
            let Ok(expected) = Game::load_with_options(original.sources(), &load_options) else {
                continue;
            };
            let add_context = |error: ScriptError| {
                let options = load_options
                    .options
                    .iter()
                    .map(|(name, value)| format!(" --set {name}={value}"));
                error.with_note(&format!("in the packed copy{}", String::from_iter(options)))
            };
            let actual =
                Game::load_with_options(sources.clone(), &load_options).map_err(add_context)?;
            let mut scripts = expected.bundle().scripts.iter();
            if let Some((id, _)) =
                scripts.find(|(id, text)| actual.bundle().scripts.get(id) != Some(text))
            {
                let label = original.sources().label(id);
                return Err(add_context(ScriptError::from_file(
                    &label,
                    "this script is missing or differs",
                )));
            }
        }
        Ok(())
    }
}
