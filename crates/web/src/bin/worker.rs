//! The WebAssembly module of a Web Worker. It handles bot and audio jobs, and its `main` runs `check`, `test`
//! or `sim`.

luamino_web::export_request_handler!(luamino_web::Worker);

fn main() -> std::process::ExitCode {
    luamino_web::run_tool_command()
}
