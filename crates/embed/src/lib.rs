//! The build step that embeds the built-in scripts in the executable.
//!
//! Internal to luamino: this API may change in any release.
//!
//! An installed executable must embed the current scripts, but editing a script must not make
//! `cargo run` rebuild, and Cargo does not tell a build script which of the two cases it is in.
//! The feature `checkout` distinguishes them: only `luamino-testkit` enables it, and that crate is a default
//! member of the workspace but is not part of an install.

use std::path::Path;
use std::{env, fs, io};

use walkdir::WalkDir;

const EXTENSIONS: [&str; 4] = [".lua", ".png", ".wav", ".ogg"];

/// Sets the compile-time variable `LUAMINO_CHECKOUT_SCRIPTS` to the absolute path of `directory`.
pub fn export_scripts_directory(directory: &str) -> io::Result<()> {
    let directory = Path::new(directory).canonicalize()?;
    println!(
        "cargo::rustc-env=LUAMINO_CHECKOUT_SCRIPTS={}",
        directory.display()
    );
    println!("cargo::rerun-if-changed=Cargo.toml");
    Ok(())
}

/// Writes `$OUT_DIR/scripts.rs`: the path and bytes of each script, image and sound in `directory`, except tests.
/// With the feature `checkout`, it also sets `LUAMINO_CHECKOUT_SCRIPTS`, and an edit does not trigger a rebuild.
pub fn embed_scripts(directory: &str) -> io::Result<()> {
    let mut scripts = Vec::new();
    for entry in WalkDir::new(directory).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path
            .strip_prefix(directory)
            .unwrap_or(&path)
            .to_string_lossy()
            .replace('\\', "/");
        if EXTENSIONS.iter().any(|extension| name.ends_with(extension))
            && !name.starts_with("tests/")
        {
            let bytes = fs::read(&path)?;
            scripts.push(format!("({name:?}, b\"{}\")", bytes.escape_ascii()));
        }
    }
    if cfg!(feature = "checkout") {
        export_scripts_directory(directory)?;
    } else {
        println!("cargo::rerun-if-changed={directory}");
    }
    let output_directory = env::var_os("OUT_DIR").ok_or(io::Error::other(
        "OUT_DIR is not set: call this from a build script",
    ))?;
    fs::write(
        Path::new(&output_directory).join("scripts.rs"),
        format!("&[{}]", scripts.join(",")),
    )
}
