//! Embeds the built-in scripts, sets the Emscripten link flags, and writes the fallback font (Unifont), which the page
//! fetches on demand.

use std::path::Path;
use std::{env, fs, io};

const LINK_FLAGS: [&str; 13] = [
    // A higher optimization level runs Binaryen, and the version in conda-forge's Emscripten is too old for that.
    "-O1",
    "-Wl,--compress-relocations,--strip-debug",
    "-sMODULARIZE",
    "-sEXPORT_ES6",
    "-sENVIRONMENT=web,worker",
    "-sINVOKE_RUN=0",
    "-sALLOW_MEMORY_GROWTH",
    "-sSTACK_SIZE=8388608",
    "-sDYNAMIC_EXECUTION=0",
    // `plotters` references wasm-bindgen imports to measure the labels of sweep charts. The page never draws those.
    "-sERROR_ON_UNDEFINED_SYMBOLS=0",
    "-sWARN_ON_UNDEFINED_SYMBOLS=0",
    "-sEXPORTED_FUNCTIONS=_main,_letterbox,_deliver",
    "-sEXPORTED_RUNTIME_METHODS=ENV,FS,HEAPU8,callMain",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // This crate is never packaged, so it can read outside its directory.
    luamino_embed::embed_scripts("../../scripts")?;
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("emscripten") {
        return Ok(());
    }
    for flag in LINK_FLAGS {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    let output_directory = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR for build scripts");
    fs::write(
        Path::new(&output_directory).join("glyphs.bin"),
        encode_fallback_font(),
    )
}

/// Encodes Unifont in the format that `luamino_render::load_fallback_font` reads: for each code point below 65,536, one
/// byte for the width, then 16 rows as little-endian `u16`s.
fn encode_fallback_font() -> Vec<u8> {
    let mut records = vec![[0; 33]; 1 << 16];
    for (character, glyph) in unifont::enumerate_glyphs() {
        let rows = match glyph {
            unifont::Glyph::Halfwidth(rows) => rows.map(u16::from),
            unifont::Glyph::Fullwidth(rows) => *rows,
        };
        let record = &mut records[character as usize];
        record[0] = glyph.get_width() as u8;
        record[1..].copy_from_slice(rows.map(u16::to_le_bytes).as_flattened());
    }
    records.into_flattened()
}
