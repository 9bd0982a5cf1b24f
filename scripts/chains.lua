-- Chains, similar to Puyo Puyo: pairs split on landing, connected groups of four clear, and cascades form chains.
local rules = require("luamino").ruleset({
  name = "Chains",
  description = "Join four of a colour to pop them. Every link of a chain doubles the points.",
  kind = "Colours",
  field = { width = 6, height = 13, buffer = 1 },
  theme = { background = "#12331c", accent = "#b8f05a" },
  previews = 2,
  lock_delay = 30,
  lock_resets = 8,
  soft_drop_locks = false,
  clear_delay = 28,
})

-- The second cell rotates around the pivot cell. If its destination is blocked, the pair kicks the opposite way.
local kicks = {}
for to, kick_offset in pairs({ [0] = { 0, -1 }, { -1, 0 }, { 0, 1 }, { 1, 0 } }) do
  for quarter_turns = 1, 3 do
    kicks[(to + quarter_turns) % 4 .. ">" .. to] = { { 0, 0 }, kick_offset }
  end
end
rules.pieces.Pair = { shape = { ".#.", ".#.", "..." }, kicks = kicks, tile = "R" }

require("parts.keys")(rules, { half_turn = true, hold = false })
local colors = rules:option("colors", { label = "Colours", min = 3, max = 6, default = 4 })
require("parts.colors")(rules, { colors = colors })
require("parts.fall_apart")(rules)
require("parts.match_groups")(rules, { least = 4 })

require("parts.goal")(rules, { text = "Join 4 alike" })
require("parts.score_chains")(rules, { points = 10 })
local level = rules:option("level", { label = "Start level", min = 1, max = 20, default = 1 })
require("parts.levels")(rules, { start = level, every = 40, count = "cells" })
require("parts.speed")(rules, { curve = "gentle" })

return rules
