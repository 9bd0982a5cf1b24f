//! The WebAssembly module that runs and renders the game. It excludes the bot and the CLI commands to stay small,
//! because the game cannot start until it has loaded.

luamino_web::export_request_handler!(luamino_web::Page);

fn main() {}
