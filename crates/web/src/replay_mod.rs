//! Rebuilds the mod of a replay. A replay holds only scripts, so the images and sounds come from
//! the installed mod that it was played with.

use std::io;
use std::path::Path;
use std::sync::Arc;

use luamino_app::UserFiles;
use luamino_mods::{Pack, PackError, builtin};
use luamino_script::{Asset, AssetError, Game, REQUIRED_MODS, ScriptId, Sources};
use luamino_versus::RulesetPackage;

/// Sources that read the files embedded in a game or its replay, and fall back to those of an installed mod.
struct LayeredSources {
    embedded: Arc<dyn Sources>,
    installed: Arc<dyn Sources>,
}

impl Sources for LayeredSources {
    fn main_script_id(&self) -> ScriptId {
        self.embedded.main_script_id()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        match self.embedded.read_script(id)? {
            None => self.installed.read_script(id),
            bytes => Ok(bytes),
        }
    }

    fn load_asset(&self, path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        match self.embedded.load_asset(path) {
            Ok(Some(asset)) => Ok(Some(asset)),
            _ => self.installed.load_asset(path),
        }
    }

    fn list_directory(&self, directory: &str) -> Vec<String> {
        let mut names = self.embedded.list_directory(directory);
        names.extend(self.installed.list_directory(directory));
        names
    }
}

/// Returns the scripts of `game` with their images and sounds. If an installed mod still has exactly
/// those scripts, it returns that whole mod.
pub(crate) fn build_pack(game: &Game, files: &dyn UserFiles) -> Result<Pack, PackError> {
    let embedded = Pack::from_rules(&RulesetPackage::from_game(game))?;
    let count_equal_files = |pack: &Pack| {
        let is_equal = |(path, bytes): &(&String, &Vec<u8>)| {
            let installed = pack.files().get(*path);
            installed.is_some_and(|installed| is_same_content(installed, bytes))
        };
        embedded.files().iter().filter(is_equal).count()
    };
    // Reversed, so that the first listed mod wins a tie.
    let candidates = load_mods_with_main(&game.bundle().main, files)
        .into_iter()
        .rev();
    let Some((installed, pack)) = candidates.max_by_key(|(_, pack)| count_equal_files(pack)) else {
        return Ok(embedded);
    };
    if count_equal_files(&pack) == embedded.files().len() {
        return Ok(pack);
    }
    // The mod was edited since, or only shares the name, so files that the scripts cannot use stay private.
    let sources = Arc::new(LayeredSources {
        embedded: game.sources(),
        installed,
    });
    match Game::load_with_options(sources, &game.load_options().with_print_disabled()) {
        Ok(layered_game) => Pack::from_rules(&RulesetPackage::from_game(&layered_game)),
        Err(_) => Ok(embedded),
    }
}

/// Returns the images and sounds that the rules of `game` name, but that are neither in `pack` nor built in.
pub(crate) fn find_missing_assets(game: &Game, pack: &Pack) -> Vec<String> {
    let is_available = |name: &str| {
        let mut paths = pack.files().keys();
        paths.any(|path| strip_mod_prefix(path) == name) || builtin::read_embedded(name).is_some()
    };
    let names = game.rules().asset_paths().into_iter();
    names
        .filter(|name| !is_available(name))
        .map(String::from)
        .collect()
}

fn load_mods_with_main(main: &ScriptId, files: &dyn UserFiles) -> Vec<(Arc<dyn Sources>, Pack)> {
    let rulesets = files.list_rulesets().into_iter();
    rulesets
        .filter(|ruleset| ruleset.sources.main_script_id() == *main)
        .filter_map(|ruleset| {
            let main_path = ruleset.sources.label(main);
            let pack = Pack::from_directory(Path::new(&main_path).parent()?).ok()?;
            Some((ruleset.sources, pack))
        })
        .collect()
}

/// A replay's scripts have LF line endings and no byte-order mark, whatever their files had.
fn is_same_content(installed: &[u8], embedded: &[u8]) -> bool {
    let normalize = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    installed == embedded
        || str::from_utf8(installed).is_ok_and(|text| normalize(text).as_bytes() == embedded)
}

/// Returns the path by which scripts name a file, without any `required.mods/NAME/`.
fn strip_mod_prefix(path: &str) -> &str {
    let inner = path.strip_prefix(REQUIRED_MODS);
    inner
        .and_then(|inner| inner.split_once('/'))
        .map_or(path, |(_, inner)| inner)
}
