//! Lists the rulesets, and resolves a RULESET argument: an installed mod, then a path, then a built-in ruleset.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_engine::is_same_name;
use luamino_script::Sources;
use luamino_versus::Invitation;

use crate::error::{ModError, ModResult};
use crate::loader::DiskSources;
use crate::mod_layout::{self, strip_extension};
use crate::pack::Pack;
use crate::{builtin, mod_scan};

/// The name of the ruleset that is played when none is named.
pub const DEFAULT: &str = "default";
/// The prefix that selects a built-in ruleset even if the user has a ruleset of its name.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// A ruleset that can be named without a path.
pub struct RulesetEntry {
    pub name: String,
    /// The path of its main script, or `None` if it is built in.
    pub path: Option<PathBuf>,
}

impl RulesetEntry {
    /// Creates the sources that load this ruleset.
    pub fn sources(&self) -> Arc<dyn Sources> {
        Arc::new(self.path.as_deref().map_or_else(
            || DiskSources::from_builtin(&self.name),
            DiskSources::from_path,
        ))
    }
}

/// Returns the built-in rulesets, then the installed mods.
pub fn list_all() -> Vec<RulesetEntry> {
    let mut rulesets = list_builtin();
    rulesets.extend(list_installed());
    rulesets
}

/// Returns the built-in rulesets, with the default one first.
pub fn list_builtin() -> Vec<RulesetEntry> {
    let paths = builtin::list_paths();
    let main_scripts = paths.iter().filter(|path| !path.contains('/'));
    let mut rulesets: Vec<RulesetEntry> = main_scripts
        .map(|path| RulesetEntry {
            name: strip_extension(path).into(),
            path: None,
        })
        .collect();
    rulesets.sort_by_key(|ruleset| ruleset.name != DEFAULT);
    rulesets
}

fn list_installed() -> Vec<RulesetEntry> {
    let to_entry = |installed: mod_scan::InstalledMod| RulesetEntry {
        name: installed.name,
        path: Some(installed.main_script),
    };
    mod_scan::scan_rules_directory()
        .mods
        .into_iter()
        .map(to_entry)
        .collect()
}

/// Finds the built-in ruleset `name`, with or without `builtin:`. It reads no user file, so `name` may be untrusted.
pub fn find_builtin(name: &str) -> Option<Arc<dyn Sources>> {
    find_by_name(&list_builtin(), name.trim_prefix(BUILTIN_PREFIX))
}

/// Finds `name` among `rulesets`, in exactly its letter case if possible.
fn find_by_name(rulesets: &[RulesetEntry], name: &str) -> Option<Arc<dyn Sources>> {
    let exact_match = rulesets.iter().find(|ruleset| ruleset.name == name);
    let ruleset = exact_match.or_else(|| {
        rulesets
            .iter()
            .find(|ruleset| is_same_name(&ruleset.name, name))
    });
    ruleset.map(RulesetEntry::sources)
}

/// Finds a script, with or without `.lua`, or the main script of a mod's directory.
fn find_by_path(argument: &str) -> Option<Arc<dyn Sources>> {
    let mut files = [argument.into(), format!("{argument}.lua").into()].into_iter();
    let main = (files.find(|path: &PathBuf| path.is_file()))
        .or_else(|| mod_layout::find_main_script(argument.as_ref()).ok())?;
    Some(Arc::new(DiskSources::from_path(&main)))
}

/// Resolves a RULESET argument. Only an unknown name is a usage error.
pub fn resolve_argument(argument: &str) -> ModResult<Arc<dyn Sources>> {
    let path = Path::new(argument);

    if let Some(name) = argument.strip_prefix(BUILTIN_PREFIX) {
        let names = list_builtin().into_iter().map(|ruleset| ruleset.name);
        return find_builtin(name).ok_or_else(|| ModError::UnknownBuiltin {
            name: name.into(),
            known_names: names.collect(),
        });
    }
    if mod_layout::is_test(path) {
        return Err(ModError::IsTest(path.into()));
    }
    let extension = path.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("replay") {
        return Err(ModError::IsReplay(path.into()));
    }
    if argument.parse::<Invitation>().is_ok() {
        return Err(ModError::IsInvitation(argument.into()));
    }
    if mod_layout::is_zip(path) && path.is_file() {
        return Ok(Arc::new(DiskSources::from_pack(
            path,
            Arc::new(Pack::read_zip(path)?),
        )));
    }
    let sources = find_by_name(&list_installed(), argument)
        .or_else(|| find_by_path(argument))
        .or_else(|| find_builtin(argument));
    if let Some(sources) = sources {
        return Ok(sources);
    }
    if path.is_dir() {
        return Err(ModError::IsDirectory(path.into()));
    }
    if mod_layout::is_lua(path)
        || mod_layout::is_zip(path)
        || argument.contains(std::path::is_separator)
    {
        return Err(ModError::NotFound(path.into()));
    }
    if let Some(directory) = builtin::get_override_directory()
        && !directory.join(DEFAULT).with_extension("lua").exists()
    {
        return Err(ModError::MissingBuiltinScripts(directory));
    }
    let names = list_all().into_iter().map(|ruleset| ruleset.name);
    Err(ModError::UnknownRuleset {
        name: argument.into(),
        known_names: names.collect(),
    })
}
