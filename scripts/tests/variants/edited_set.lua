-- Test variant of `modern`: edits the piece set after the 7-bag is installed.
local rules = require("modern")
rules.pieces.S = nil
rules.pieces.Dot = { shape = "#" }
return rules
