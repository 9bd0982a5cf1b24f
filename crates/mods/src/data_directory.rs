//! Locates the user data directory, without creating it.

use std::path::PathBuf;

use directories::ProjectDirs;

/// Returns the directory of `settings.toml`, the scores, `rules/` and `replays/`: `LUAMINO_HOME`, or the platform's
/// default. Returns `None` if the user has no home directory.
pub fn get_path() -> Option<PathBuf> {
    let override_path = std::env::var_os("LUAMINO_HOME").filter(|path| !path.is_empty());
    override_path
        .map(PathBuf::from)
        .or_else(|| Some(ProjectDirs::from("", "", "luamino")?.data_dir().into()))
}

pub fn get_rules_directory() -> Option<PathBuf> {
    Some(get_path()?.join("rules"))
}
