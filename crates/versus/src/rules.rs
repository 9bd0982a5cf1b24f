//! Serialisable copies of a ruleset, for replay files and for sending to guests.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_script::{
    Asset, AssetError, Dependencies, Game, OptionValues, ScriptBundle, ScriptId, Sources,
    list_children,
};
use serde::{Deserialize, Serialize};

/// The scripts and option values that determine a game's behaviour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesetSnapshot {
    pub scripts: Arc<ScriptBundle>,
    pub options: OptionValues,
}

impl RulesetSnapshot {
    pub fn from_game(game: &Game) -> Self {
        Self {
            scripts: game.bundle().clone(),
            options: game.load_options().options,
        }
    }
}

/// A ruleset snapshot, with every other file that the ruleset can use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesetPackage {
    pub snapshot: RulesetSnapshot,
    /// The scripts that are loaded only with other option values.
    pub optional_scripts: BTreeMap<ScriptId, String>,
    /// The images and sounds, keyed by the paths that the scripts use.
    pub assets: BTreeMap<String, Arc<[u8]>>,
}

impl RulesetPackage {
    pub fn from_game(game: &Game) -> Self {
        let Dependencies {
            mut scripts,
            assets,
            ..
        } = Dependencies::find(game);
        scripts.retain(|id, _| !game.bundle().scripts.contains_key(id));
        let sources = game.sources();
        let read_asset = |path: String| {
            let asset = sources.load_asset(&path).ok()??;
            Some((path, asset.bytes.clone()))
        };
        Self {
            snapshot: RulesetSnapshot::from_game(game),
            optional_scripts: scripts,
            assets: assets.into_iter().filter_map(read_asset).collect(),
        }
    }

    /// Returns the scripts that the game loaded, then the optional ones.
    pub fn scripts(&self) -> impl Iterator<Item = (&ScriptId, &String)> {
        (self.snapshot.scripts.scripts.iter()).chain(&self.optional_scripts)
    }

    /// Returns a function that maps a snapshot to its sources. The sources include this package's images and sounds if
    /// the snapshot has the same scripts as this package.
    pub(crate) fn create_source_resolver(&self) -> impl Fn(&RulesetSnapshot) -> Arc<dyn Sources> {
        let package_sources = self.to_sources();
        move |rules| {
            if rules.scripts == self.snapshot.scripts {
                package_sources.clone()
            } else {
                rules.scripts.clone()
            }
        }
    }

    pub fn to_sources(&self) -> Arc<dyn Sources> {
        let to_asset = |(path, bytes): (&String, &Arc<[u8]>)| {
            (
                path.clone(),
                Asset::new(escape_control_characters(path), bytes.clone()),
            )
        };
        Arc::new(PackageSources {
            scripts: self.snapshot.scripts.clone(),
            optional_scripts: self.optional_scripts.clone(),
            assets: self.assets.iter().map(to_asset).collect(),
        })
    }
}

struct PackageSources {
    scripts: Arc<ScriptBundle>,
    optional_scripts: BTreeMap<ScriptId, String>,
    assets: BTreeMap<String, Arc<Asset>>,
}

impl Sources for PackageSources {
    fn main_script_id(&self) -> ScriptId {
        self.scripts.main_script_id()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        let text = (self.scripts.scripts.get(id)).or_else(|| self.optional_scripts.get(id));
        Ok(text.map(|text| text.clone().into_bytes()))
    }

    fn list_directory(&self, directory: &str) -> Vec<String> {
        let scripts = (self.scripts.scripts.keys()).chain(self.optional_scripts.keys());
        let paths = scripts.map(|id| &id.path).chain(self.assets.keys());
        list_children(paths.map(String::as_str), directory)
    }

    fn load_asset(&self, path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        Ok(self.assets.get(path).cloned())
    }
}
