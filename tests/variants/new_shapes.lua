-- Test variant of `default`: replaces the tetrominoes with two custom pieces.
local rules = require("default")
rules.pieces = {
  Plus = { color = "#ff8800", shape = { ".#.", "###", ".#." } },
  Pip = { color = "#08f", shape = "#" },
}
return rules
