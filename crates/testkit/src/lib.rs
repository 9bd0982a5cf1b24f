//! Loads the checkout's scripts for the tests and benchmarks of crates that do no file I/O themselves.
//!
//! Internal to luamino. The functions panic on failure, as they are only used in tests.

mod fake_sources;
mod greedy_move;

use std::path::PathBuf;
use std::sync::Arc;

use luamino_script::{Game, Sources, StartOptions, parse_moves};

pub use fake_sources::FakeSources;
pub use greedy_move::find_greedy_move;

fn get_scripts_directory() -> PathBuf {
    PathBuf::from(env!("LUAMINO_CHECKOUT_SCRIPTS"))
}

/// Returns the names of the built-in rulesets, sorted.
pub fn list_builtin_names() -> Vec<String> {
    let files = std::fs::read_dir(get_scripts_directory())
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let stems = files.filter_map(|name| Some(name.to_str()?.strip_suffix(".lua")?.to_string()));
    let mut names: Vec<String> = stems.filter(|name| !name.ends_with("_test")).collect();
    names.sort();
    names
}

/// Returns the relative path and the text of each built-in script except tests, in directory order.
/// Path separators and line endings are those of Unix on every platform.
pub fn read_builtin_scripts() -> Vec<(String, String)> {
    let directory = get_scripts_directory();
    let mut scripts = Vec::new();
    for entry in walkdir::WalkDir::new(&directory).sort_by_file_name() {
        let file = entry.unwrap().into_path();
        let path = file.strip_prefix(&directory).unwrap().to_str().unwrap();
        let path = path.replace('\\', "/");
        if path.ends_with(".lua") && !path.ends_with("_test.lua") && !path.starts_with("tests/") {
            let text = std::fs::read_to_string(&file).unwrap();
            scripts.push((path, text.replace("\r\n", "\n")));
        }
    }
    scripts
}

/// Returns the sources of the built-in ruleset called `name`.
pub fn builtin_sources(name: &str) -> Arc<dyn Sources> {
    Arc::new(FakeSources::from_builtin(name))
}

/// Returns sources made of the user's `scripts`, as pairs of path and text. The first is the ruleset.
pub fn sources_from_files(scripts: &[(&str, &str)]) -> Arc<dyn Sources> {
    Arc::new(FakeSources::from_files(scripts))
}

/// Returns sources whose `variant.lua` loads the built-in ruleset `base` as `rules`, with `edits` from line 2 on.
pub fn variant_sources(base: &str, edits: &str) -> Arc<dyn Sources> {
    sources_from_files(&[(
        "variant.lua",
        &format!("local rules = require(\"{base}\")\n{edits}\nreturn rules\n"),
    )])
}

/// Adds `assets`, which are images and sounds as pairs of path and bytes, to `scripts`.
pub fn with_assets(scripts: Arc<dyn Sources>, assets: &[(&str, &[u8])]) -> Arc<dyn Sources> {
    Arc::new(FakeSources::from_sources(scripts).with_assets(assets))
}

/// Returns the bytes of a PNG file that is filled with the RGBA `color`.
pub fn encode_solid_png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
    let mut png_bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut png_bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels = color.repeat((width * height) as usize);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    png_bytes
}

/// Loads a game from `sources`, and starts it with `start_options`.
pub fn start_game(sources: Arc<dyn Sources>, start_options: &StartOptions) -> Game {
    let mut game = Game::load(sources).unwrap_or_else(|error| panic!("{error}"));
    game.begin(start_options)
        .unwrap_or_else(|error| panic!("{error}"));
    game
}

/// Plays `moves`, in the notation of `--moves` but without `undo`, and returns any script error.
pub fn try_play_moves(game: &mut Game, moves: &str) -> Result<(), luamino_script::ScriptError> {
    let moves = parse_moves(game.rules(), moves).unwrap();
    moves
        .flat_map(|step| step.to_inputs())
        .try_for_each(|input| game.apply_input(input))
}

/// Plays `moves` as [`try_play_moves`] does, and panics on a script error.
pub fn play_moves(game: &mut Game, moves: &str) {
    try_play_moves(game, moves).unwrap_or_else(|error| panic!("{error}"));
}
