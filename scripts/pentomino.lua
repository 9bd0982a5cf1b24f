-- Pentomino: a marathon with the 18 pentominoes, a wider playfield and gentler gravity.
local rules = require("luamino").ruleset({
  name = "Pentomino",
  description = "All 18 pieces of five cells, on a field twelve wide. Five lines at once are possible.",
  kind = "Twists",
  field = { width = 12, height = 22, buffer = 4 },
  theme = { background = "#1b1850", accent = "#9d9bff" },
  previews = 4,
  lock_delay = 40,
  lock_resets = 15,
  soft_drop_locks = false,
  soft_drop_carries = true,
  clear_delay = 12,
})

require("parts.keys")(rules, { half_turn = true })
require("parts.pentominoes")(rules)
require("parts.bag")(rules)

require("parts.goal")(rules, { target = 100, of = "lines" })
require("parts.score_modern")(rules)
local level = rules:option("level", { label = "Start level", min = 1, max = 20, default = 1 })
require("parts.levels")(rules, { start = level, every = 10 })
require("parts.speed")(rules, { curve = "gentle" })
rules:show("lines", { label = "Lines" })

-- Evaluator weights for the bot, from `luamino tune`.
-- stylua: ignore
rules.bot.weights = {
  pay = 33, single = -5, double = 28, triple = -4, largest = 0, tuck = -20, landing = -33, height = 48, high = 17,
  peril = -63, bulk = -10, hole = -185, holed_row = -1456, nook = 154, cover = -17, side = -165, step_1 = 35,
  step_2 = 6, step_3 = -38, steep = -70, pit = -81, well_rows = -5, well_depth = -139, well_at_1 = -26,
  well_at_2 = -8, well_at_3 = 3, well_at_4 = -26, back_to_back = 19, combo = -17, held_longest = 5,
}

return rules
