//! The `luamino` program.

/// Lua allocates and frees many small blocks for each event, at which the system allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    luamino::run()
}
