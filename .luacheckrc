std = "lua54"
max_line_length = 120
exclude_files = { "target", "crates/web/page/node_modules" }

-- Definitions declare functions that have no bodies.
files["crates/script/definitions"] = { unused = false, max_line_length = false }
-- The sandbox replaces parts of the standard library.
files["crates/script/lua/library.lua"] = { globals = { "math", "string", "table" } }
