//! Embeds the built-in scripts. This is done in the root package, the only published one that contains `scripts/`.

fn main() -> std::io::Result<()> {
    luamino_embed::embed_scripts("scripts")
}
