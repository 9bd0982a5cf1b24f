-- Jewels, similar to Columns: the piece is a column of three tiles, which the player cycles instead of rotating.
local rules = require("luamino").ruleset({
  name = "Jewels",
  description = "Cycle a column of jewels to line up three alike: across, down or diagonally.",
  kind = "Colours",
  field = { width = 6, height = 15 },
  theme = { background = "#2d1040", accent = "#f07bff" },
  previews = 2,
  lock_delay = 30,
  soft_drop_locks = false,
  clear_delay = 24,
})

rules.pieces.Column = { shapes = { { "#", "#", "#" } }, tile = "R" }

require("parts.keys")(rules, { turns = false, hold = false })
require("parts.cycle")(rules)
require("parts.colors")(rules, { colors = 5 })
require("parts.fall_apart")(rules)
require("parts.match_lines")(rules, { least = 3 })

require("parts.goal")(rules, { text = "Line up 3 alike" })
require("parts.score_chains")(rules, { points = 10 })
local level = rules:option("level", { label = "Start level", min = 1, max = 7, default = 1 })
require("parts.levels")(rules, { start = level, every = 36, count = "cells" })
require("parts.speed")(rules, { curve = "gentle" })

-- Add a sixth colour at level 8.
rules:on("level:changed", "colors", function(game, change)
  if change.from < 8 and change.to >= 8 then
    game.state.colors = game.state.colors + 1
    game:say("A new jewel")
  end
end)

return rules
