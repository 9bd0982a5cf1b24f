//! Sets the `has_alsa` cfg if libasound is installed. Only tests use it: without the library, the tests that need
//! it are reported as ignored.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(has_alsa)");
    let multiarch = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let directories = [multiarch.as_str(), "/usr/lib64", "/usr/lib"];
    let libraries = directories.map(|directory| Path::new(directory).join("libasound.so.2"));
    if let Some(library) = libraries.iter().find(|library| library.exists()) {
        println!("cargo::rerun-if-changed={}", library.display());
        println!("cargo::rustc-cfg=has_alsa");
    }
}
