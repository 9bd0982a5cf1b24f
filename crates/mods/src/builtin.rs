//! The built-in scripts: those embedded in the executable, or those in the directory `LUAMINO_SCRIPTS`.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::mod_layout::{collect_sorted_scripts, list_scripts_in};

/// The result of a build script's call of `luamino_embed::embed_scripts`.
pub struct BuiltinScripts {
    /// The path and the contents of each embedded script, image and sound.
    pub files: &'static [(&'static str, &'static [u8])],
    /// The checkout's `scripts/` directory, if the program was built there and not installed.
    pub checkout_directory: Option<&'static str>,
}

static BUILTIN_SCRIPTS: OnceLock<BuiltinScripts> = OnceLock::new();

/// Registers the scripts that the calling crate's build script embedded. Calls after the first have no effect.
///
/// This crate cannot embed them itself: a published package contains only files below its manifest, so only the root
/// package contains `scripts/`.
#[macro_export]
macro_rules! register_builtin_scripts {
    () => {
        $crate::builtin::register_scripts($crate::builtin::BuiltinScripts {
            files: include!(concat!(env!("OUT_DIR"), "/scripts.rs")),
            checkout_directory: option_env!("LUAMINO_CHECKOUT_SCRIPTS"),
        })
    };
}

/// Sets the built-in scripts of this process, unless they are already set.
pub fn register_scripts(scripts: BuiltinScripts) {
    BUILTIN_SCRIPTS.get_or_init(|| scripts);
}

fn get_registered_scripts() -> &'static BuiltinScripts {
    BUILTIN_SCRIPTS
        .get()
        .expect("the program calls register_builtin_scripts! before it loads a ruleset")
}

/// Returns the directory that overrides the embedded scripts, if any. An executable built in the checkout is not
/// rebuilt when scripts are edited, so it reads the checkout's `scripts/` for as long as that exists.
pub fn get_override_directory() -> Option<PathBuf> {
    match std::env::var_os("LUAMINO_SCRIPTS") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => get_registered_scripts()
            .checkout_directory
            .map(PathBuf::from)
            .filter(|directory| directory.is_dir()),
    }
}

/// Returns the contents of the embedded file `path`, regardless of any override directory.
pub fn read_embedded(path: &str) -> Option<Vec<u8>> {
    get_registered_scripts()
        .files
        .iter()
        .find(|(embedded_path, _)| *embedded_path == path)
        .map(|(_, bytes)| bytes.to_vec())
}

/// Lists the paths of the built-in rulesets and parts, sorted.
pub fn list_paths() -> Vec<String> {
    let list_embedded = || {
        collect_sorted_scripts(
            get_registered_scripts()
                .files
                .iter()
                .map(|(path, _)| path.into()),
        )
    };
    let mut paths = get_override_directory()
        .map_or_else(list_embedded, |directory| list_scripts_in(&directory));
    paths.retain(|path| !path.starts_with("tests/"));
    paths
}

/// Returns whether a built-in ruleset or a directory of built-in parts is called `name`.
pub(crate) fn is_builtin_name(name: &str) -> bool {
    let is_named = |path: &String| path.split(['.', '/']).next() == Some(name);
    list_paths().iter().any(is_named)
}
