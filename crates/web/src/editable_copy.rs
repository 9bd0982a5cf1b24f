//! Makes the current ruleset editable as files. A ruleset that is not the user's is copied to a temporary draft, which
//! is moved into the user's rules directory at its first edit.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use luamino_app::{ActiveRuleset, UserFiles};
use luamino_engine::is_same_name;
use luamino_mods::{Pack, builtin};
use luamino_script::{Origin, ScriptId, Sources};

use crate::replay_mod;

const DRAFTS_DIRECTORY: &str = "drafts";

/// Returns the files of `active_ruleset` as a pack. A built-in ruleset is copied under a name that is unused in
/// `rules_directory`.
pub(crate) fn build_ruleset_pack(
    active_ruleset: &ActiveRuleset<'_>,
    rules_directory: &Path,
    files: &dyn UserFiles,
) -> Result<Pack, String> {
    let main = active_ruleset.sources.main_script_id();
    match (main.origin, active_ruleset.game) {
        (Origin::Builtin, _) => copy_builtin_ruleset(&*active_ruleset.sources, rules_directory),
        (Origin::User, Some(game)) if active_ruleset.is_embedded => {
            replay_mod::build_pack(game, files).map_err(|error| error.to_string())
        }
        (Origin::User, _) => {
            let path = PathBuf::from(active_ruleset.sources.label(&main));
            Ok(Pack::from_directory(path.parent().unwrap_or(&path))?)
        }
    }
}

/// Copies a built-in ruleset's main script, and the scripts in the directory of the same name. Parts are not copied.
fn copy_builtin_ruleset(sources: &dyn Sources, rules_directory: &Path) -> Result<Pack, String> {
    let main = sources.main_script_id();
    let name =
        find_unused_name(rules_directory, &format!("my_{}", main.module_name()), '_') + ".lua";
    let path_prefix = format!("{}/", main.module_name());
    let mut files = Vec::new();
    for path in builtin::list_paths()
        .into_iter()
        .filter(|path| path.starts_with(&path_prefix))
    {
        let text = sources
            .read_script(&ScriptId::new(Origin::Builtin, &path))
            .map_err(|error| error.to_string())?;
        files.extend(text.map(|text| (path, text)));
    }
    let main_text = sources
        .read_script(&main)
        .map_err(|error| error.to_string())?;
    files.extend(main_text.map(|text| (name.clone(), text)));
    Pack::from_files(
        &name,
        files
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_slice())),
    )
    .map_err(|error| error.to_string())
}

/// Returns the path of the main script to edit: the ruleset's own if it is in `rules_directory`, or else a new draft's.
pub(crate) fn get_or_create_editable_copy(
    active_ruleset: &ActiveRuleset<'_>,
    rules_directory: &Path,
    files: &dyn UserFiles,
) -> Result<PathBuf, String> {
    let main = PathBuf::from(
        active_ruleset
            .sources
            .label(&active_ruleset.sources.main_script_id()),
    );
    if !active_ruleset.is_embedded && main.starts_with(rules_directory) {
        return Ok(main);
    }
    let pack = build_ruleset_pack(active_ruleset, rules_directory, files)?;
    let directory = Path::new(DRAFTS_DIRECTORY).join(pack.name());
    // Ignore the error, because the directory does not exist before the first draft.
    let _ = fs::remove_dir_all(DRAFTS_DIRECTORY);
    pack.unpack_into(&directory)
        .map_err(|error| error.to_string())?;
    Ok(directory.join(pack.main_script))
}

/// If `main` is in a draft, moves the draft into `rules_directory` under an unused name. Returns the main script's
/// resulting path.
pub(crate) fn install_draft(main: &Path, rules_directory: &Path) -> io::Result<PathBuf> {
    let (Some(draft_directory), Some(name), Some(file_name), true) = (
        main.parent(),
        main.file_stem(),
        main.file_name(),
        main.starts_with(DRAFTS_DIRECTORY),
    ) else {
        return Ok(main.into());
    };
    let directory = rules_directory.join(find_unused_name(
        rules_directory,
        &name.to_string_lossy(),
        '-',
    ));
    fs::create_dir_all(rules_directory)?;
    fs::rename(draft_directory, &directory)?;
    Ok(directory.join(file_name))
}

/// Returns `name` if `directory` has no such entry, or else `name`, `separator` and the first unused number from 2.
/// Names are compared case-insensitively.
fn find_unused_name(directory: &Path, name: &str, separator: char) -> String {
    let numbered_names = (2..).map(|number| format!("{name}{separator}{number}"));
    let mut names = std::iter::once(name.into()).chain(numbered_names);
    let entries = directory.read_dir().into_iter().flatten().flatten();
    let existing_names =
        Vec::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()));
    let unused_name =
        names.find(|name: &String| !existing_names.iter().any(|other| is_same_name(name, other)));
    unused_name.expect("the sequence of candidate names is infinite")
}
