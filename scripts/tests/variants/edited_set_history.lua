-- Test variant of `master`: edits the piece set after the history randomizer is installed.
local rules = require("master")
rules.pieces.I, rules.pieces.Z = nil, nil
rules.pieces.Dot = { shape = "#" }
return rules
