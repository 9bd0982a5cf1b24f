-- Test variant of `retro`: edits the piece set after the NES randomizer is installed.
local rules = require("retro")
rules.pieces.I = nil
rules.pieces.Dot = { shape = "#" }
return rules
