-- Blast, similar to Bombliss: line clears detonate bombs, and points come from the blasts and the resulting
-- cascades.
local rules = require("luamino").ruleset({
  name = "Blast",
  description = "Full rows set off the bombs in them. More rows blast wider, and bombs light each other.",
  kind = "Twists",
  field = { width = 10, height = 20, buffer = 4 },
  theme = { background = "#361a0c", accent = "#ff8a3d" },
  previews = 3,
  lock_delay = 30,
  lock_resets = 15,
  soft_drop_locks = false,
  clear_delay = 30,
  collapse = "groups",
})

require("parts.keys")(rules)
require("parts.srs")(rules)
require("parts.turning")(rules)
require("parts.bag")(rules)
require("parts.lock_out")(rules)
require("parts.blasts")(rules, { chance = 0.5, reach = 1 })

require("parts.goal")(rules, { text = "Chain the bombs" })
require("parts.score_chains")(rules, { points = 10 })
local level = rules:option("level", { label = "Start level", min = 1, max = 20, default = 1 })
require("parts.levels")(rules, { start = level, every = 150, count = "cells" })
require("parts.speed")(rules, { curve = "modern" })
rules:show("lines", { label = "Lines" })

return rules
