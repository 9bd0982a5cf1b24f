//! Builds Lua 5.4 with `c/luamino.h` included in each of its source files.

use std::env;
use std::path::Path;

#[expect(
    unsafe_code,
    reason = "lua-src takes compiler flags only from the environment"
)]
fn main() {
    println!("cargo::rerun-if-changed=c");
    println!("cargo::rerun-if-env-changed=CFLAGS");
    let inherited_flags = env::var("CFLAGS").unwrap_or_default();
    let include_directory =
        Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join("c");
    let include_directory = include_directory.display().to_string();
    let quote = |flag: &str| {
        shlex::try_quote(flag)
            .expect("a flag has no NUL")
            .into_owned()
    };
    // MSVC accepts both flags too. A header is needed because MSVC's `-D` cannot define function-like macros.
    let lua_flags = [
        format!("-I{include_directory}"),
        "-DLUA_USER_H=<luamino.h>".into(),
    ];
    let flags = inherited_flags
        .split_whitespace()
        .chain(lua_flags.iter().map(String::as_str));
    let flags: Vec<String> = flags.map(quote).collect();
    // SAFETY: no other thread has been started.
    unsafe {
        env::set_var("CFLAGS", flags.join(" "));
        env::set_var("CC_SHELL_ESCAPED_FLAGS", "1");
    }
    let lua = lua_src::Build::new()
        .debug(false)
        .opt_level("2")
        .build(lua_src::Lua54);
    println!(
        "cargo::rustc-link-search=native={}",
        lua.lib_dir().display()
    );
    for library in lua.libs() {
        // GNU ld processes this crate before mlua, and would discard the symbols that only mlua uses.
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
}
