//! The LuaLS definitions of the Lua API.

/// The name and text of each definition file.
pub const DEFINITIONS: [(&str, &str); 2] = [
    ("luamino.lua", include_str!("../definitions/luamino.lua")),
    (
        "luamino/test.lua",
        include_str!("../definitions/luamino/test.lua"),
    ),
];
