//! Builds a pack from untrusted rules or files that are in memory.

use std::path::Path;

use luamino_script::{Asset, Origin};
use luamino_versus::RulesetPackage;

use super::archive::{Pack, check_portable, normalize_nfc};
use crate::error::PackError;
use crate::mod_layout;

impl Pack {
    /// Packs the user scripts, images and sounds of `rules`. Built-in scripts and other file types are omitted.
    pub fn from_rules(rules: &RulesetPackage) -> Result<Self, PackError> {
        let bundle = &rules.snapshot.scripts;
        let scripts = rules
            .scripts()
            .filter(|(id, _)| id.origin == Origin::User && mod_layout::is_lua(Path::new(&id.path)));
        let scripts = scripts.map(|(id, text)| (id.path.as_str(), text.as_bytes()));
        let assets = rules
            .assets
            .iter()
            .map(|(path, bytes)| (path.as_str(), &**bytes));
        let assets = assets.filter(|(path, _)| Asset::has_asset_extension(path));
        Self::from_files(&bundle.main.path, scripts.chain(assets))
    }

    pub fn from_files<'a>(
        main: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Self, PackError> {
        let mut pack = Self::default();
        for (path, bytes) in files {
            let result = check_contained_path(path).and_then(|()| pack.add_file(path, bytes));
            result.map_err(|error| error.in_entry(format!("{path:.200}")))?;
        }
        let main = normalize_nfc(main);
        let is_ruleset = mod_layout::is_lua(main.as_ref()) && !mod_layout::is_test(main.as_ref());
        if !is_ruleset || main.contains('/') || !pack.contains(&main) {
            return Err(PackError::InvalidMainScript.in_entry(format!("{main:.200}")));
        }
        pack.main_script = main;
        // The name will be used for a directory.
        check_portable(pack.name()).map_err(|error| error.in_entry(&pack.main_script))?;
        Ok(pack)
    }
}

/// Fails if `path` is absolute or has a hidden component. `..` counts as hidden.
fn check_contained_path(path: &str) -> Result<(), PackError> {
    let is_invalid_component =
        |component: &str| component.is_empty() || mod_layout::is_ignored_name(component);
    if path.split('/').any(is_invalid_component) {
        return Err(PackError::HiddenOrOutsideMod);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use luamino_script::{Origin, ScriptBundle, ScriptId};
    use luamino_versus::{RulesetPackage, RulesetSnapshot};

    use super::{Pack, PackError};

    fn list_packed_paths(main: &str, script: &str, asset: &str) -> Result<Vec<String>, PackError> {
        let create_user_id = |path| ScriptId::new(Origin::User, path);
        let ids = [
            create_user_id(main),
            create_user_id(script),
            ScriptId::new(Origin::Builtin, "modern.lua"),
        ];
        let scripts = Arc::new(ScriptBundle {
            main: create_user_id(main),
            scripts: ids.map(|id| (id, String::new())).into(),
        });
        let options = Default::default();
        let pack = Pack::from_rules(&RulesetPackage {
            snapshot: RulesetSnapshot { scripts, options },
            optional_scripts: Default::default(),
            assets: [(asset.into(), Arc::from([]))].into(),
        })?;
        Ok(pack.files().keys().cloned().collect())
    }

    #[test]
    fn pack_contains_only_user_scripts_and_assets() {
        let paths = list_packed_paths("a.lua", "lib/b.lua", "art/c.png").unwrap();
        assert_eq!(paths, ["a.lua", "art/c.png", "lib/b.lua"]);
        assert_eq!(
            list_packed_paths("a.lua", "b.sh", "c.exe").unwrap(),
            ["a.lua"]
        );
    }

    #[test]
    fn paths_outside_mod_directory_are_rejected() {
        for stem in [
            "../x",
            "/x",
            "a/../../x",
            "C:/x",
            "..\\x",
            ".git/x",
            "nul",
            "a//x",
        ] {
            let (script, image) = (format!("{stem}.lua"), format!("{stem}.png"));
            assert!(
                list_packed_paths(&script, "b.lua", "c.png").is_err(),
                "{stem}"
            );
            assert!(
                list_packed_paths("a.lua", &script, "c.png").is_err(),
                "{stem}"
            );
            assert!(
                list_packed_paths("a.lua", "b.lua", &image).is_err(),
                "{stem}"
            );
        }
        for main in ["lib/a.lua", "a_test.lua", "c.png", "a..lua", ".lua", ""] {
            assert!(list_packed_paths(main, "b.lua", "c.png").is_err(), "{main}");
        }
    }
}
