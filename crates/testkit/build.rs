//! Exports the path of the checkout's `scripts` directory.

fn main() -> std::io::Result<()> {
    luamino_embed::export_scripts_directory("../../scripts")
}
