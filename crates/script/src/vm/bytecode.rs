//! A process-wide bytecode cache. Compilation is most of the cost of a new Lua state, and the same few scripts are
//! loaded for every game, fork and test.

use std::sync::{Arc, Mutex, PoisonError};

use luamino_engine::Edition;
use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table};

/// The total size of source text above which the cache is cleared.
const MAX_CACHED_SOURCE_BYTES: usize = 4 << 20;

struct CompiledChunk {
    name: String,
    text: String,
    /// Part of the cache key, as the compiler folds constants such as `2 ^ 0.5`, whose value depends on the edition.
    edition: Edition,
    code: Arc<[u8]>,
}

static BYTECODE_CACHE: Mutex<Vec<CompiledChunk>> = Mutex::new(Vec::new());

/// Loads `text` as a function with the chunk name `name`. Its globals are `env`, or else the unrestricted ones.
pub(super) fn load_cached(
    lua: &Lua,
    name: &str,
    text: &str,
    edition: Edition,
    env: Option<Table>,
) -> mlua::Result<Function> {
    let lock_cache = || {
        BYTECODE_CACHE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    };
    let is_same = |entry: &&CompiledChunk| {
        entry.edition == edition && entry.name == name && entry.text == text
    };
    let code = lock_cache()
        .iter()
        .find(is_same)
        .map(|entry| entry.code.clone());
    let mut chunk = match &code {
        Some(code) => lua.load(&**code).set_mode(ChunkMode::Binary),
        None => lua.load(text).set_mode(ChunkMode::Text),
    };
    if let Some(env) = env {
        chunk = chunk.set_environment(env);
    }
    let function = chunk.set_name(format!("={name}")).into_function()?;
    if code.is_none() {
        let mut cache = lock_cache();
        if cache.iter().map(|entry| entry.text.len()).sum::<usize>() > MAX_CACHED_SOURCE_BYTES {
            cache.clear();
        }
        cache.push(CompiledChunk {
            name: name.into(),
            text: text.into(),
            edition,
            code: function.dump(false).into(),
        });
    }
    Ok(function)
}

/// Runs one of the host's own Lua files with the unrestricted globals.
pub(crate) fn run_host_script<R: FromLuaMulti>(
    lua: &Lua,
    text: &str,
    arguments: impl IntoLuaMulti,
) -> mlua::Result<R> {
    load_cached(lua, "[host]", text, Edition::CURRENT, None)?.call(arguments)
}
