-- Test variant of `master`: replaces its piece set, randomizer, scoring, levels and gravity curve.
local rules = require("master")
rules.pieces.Dot = { shape = "#" }
require("parts.pentominoes")(rules)
require("parts.bag")(rules)
require("parts.score_retro")(rules)
require("parts.levels")(rules, { start = 2, every = 1 })
require("parts.speed")(rules, { curve = { [2] = 30, [4] = 10 } })
return rules
