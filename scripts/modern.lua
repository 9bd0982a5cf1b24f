-- Modern, a Guideline-style marathon: SRS, 7-bag, hold, T-spins, combos and back-to-back.
local rules = require("luamino").ruleset({
  name = "Modern",
  description = "The marathon of today: bags of seven, hold, T-spins and combos, through 15 levels.",
  kind = "Marathon",
  field = { width = 10, height = 20, buffer = 20 },
  theme = { background = "#111d3f", accent = "#4fa8ff" },
  previews = 5,
  lock_delay = 30,
  lock_resets = 15,
  soft_drop_locks = false,
  soft_drop_carries = true,
  finesse = true,
})
local level = rules:option("level", { label = "Start level", min = 1, max = 20, default = 1 })
local goal = rules:option("goal", { label = "Lines", choices = { 150, 200, 300, "Endless" }, default = 150 })

require("parts.keys")(rules)
require("parts.srs")(rules)
require("parts.turning")(rules)
require("parts.bag")(rules)
require("parts.lock_out")(rules)
-- A variant can set `rules.state.target = false` for an endless game.
require("parts.goal")(rules, { target = goal ~= "Endless" and goal, of = "lines" })

-- Scoring is applied before levels, so a clear is scored at the level from before the clear.
require("parts.spins")(rules)
require("parts.score_modern")(rules)
require("parts.levels")(rules, { start = level, every = 10 })
require("parts.speed")(rules, { curve = "modern" })
rules:show("lines", { label = "Lines" })

if rules:option("figures", { label = "Live figures", default = false, ranked = false }) then
  require("parts.figures")(rules)
end

return rules
