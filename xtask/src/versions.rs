//! Regenerates `builtin-versions.txt`, which lists the version and the code hash of each built-in script.

use luamino_replay::hash_bytes;
use luamino_script::normalize_source;
use luamino_testkit::read_builtin_scripts;

use crate::{TaskResult, get_repository_root, write_file};

const FIRST_VERSION: &str = "1";

pub(crate) fn refresh_versions() -> TaskResult {
    let path = get_repository_root().join("crates/storage/data/builtin-versions.txt");
    let manifest = std::fs::read_to_string(&path)?;
    write_file(
        &path,
        regenerate_manifest(&manifest, &read_builtin_scripts()),
    )
}

/// Returns the comments of `manifest` and a line for each of `scripts`, which are pairs of path and text.
/// A script keeps the version that `manifest` lists for it.
fn regenerate_manifest(manifest: &str, scripts: &[(String, String)]) -> String {
    let comments = manifest.lines().filter(|line| line.starts_with('#'));
    let entries = scripts.iter().map(|(path, text)| {
        let listed_version = manifest.lines().find_map(|line| {
            let mut tokens = line.split_whitespace();
            (tokens.next()? == path).then(|| tokens.next())?
        });
        let version = listed_version.unwrap_or(FIRST_VERSION);
        let hash = hash_bytes(normalize_source(text).as_bytes());
        format!("{path} {version} {hash:016x}\n")
    });
    comments
        .map(|line| format!("{line}\n"))
        .chain(entries)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regenerating_manifest_keeps_comments_and_raised_versions() {
        let scripts = ["a.lua", "new.lua"].map(|path| (path.to_string(), String::new()));
        assert_eq!(
            regenerate_manifest("# comment\na.lua 7 0\ndeleted.lua 2 0\n", &scripts),
            "# comment\na.lua 7 cbf29ce484222325\nnew.lua 1 cbf29ce484222325\n"
        );
    }
}
