-- Master, similar to Tetris The Grand Master (TGM): ARS, IRS, the history randomizer, grades, and gravity up to
-- 20G.
local rules = require("luamino").ruleset({
  name = "Master",
  description = "The arcade trial: reach level 999 as gravity climbs to instant, and earn a grade.",
  kind = "Marathon",
  field = { width = 10, height = 20, buffer = 1 },
  theme = { background = "#1c1210", accent = "#e0b04a" },
  previews = 1,
  entry_delay = 30,
  clear_delay = 41,
  lock_delay = 30,
  das = 15,
  arr = 1,
  soft_drop_rate = 1,
  soft_drop_carries = true,
  fixed_handling = true,
  countdown = 3,
  splits = { by = "level", every = 100 },
})

require("parts.keys")(rules, { hard_drop = false, hold = false })
require("parts.ars")(rules)
require("parts.entry_turn")(rules)
require("parts.history")(rules, { start = { "Z", "Z", "Z", "Z" }, first = { "I", "J", "L", "T" } })

-- Scoring is applied before levels, so a clear is scored at the level from before the clear.
require("parts.score_master")(rules)
local level = rules:option("level", { label = "Start level", choices = { 0, 100, 200, 300, 400, 500 }, default = 0 })
require("parts.level_stops")(rules, { start = level, last = 999 })
require("parts.speed")(rules, { curve = "master" })
require("parts.grades")(rules)
require("parts.goal")(rules, { target = 999, of = "level" })
rules:show("tick", { label = "Time", style = "time" })

---Shows the ghost piece only below level 100.
---@param game luamino.Game
local function update_ghost(game)
  game.ghost = rules.ghost and game.state.level < 100
end
rules:on("start", "ghost", update_ghost)
rules:on("level:changed", "ghost", update_ghost)

rules:draw("section", function(game, draw)
  local current_level = game.state.level or 0
  for section = 0, 9 do
    local left, fraction = section + 0.5, math.max(0, math.min(1, current_level / 100 - section))
    draw:rect(left, 0.6, left + 0.85, 1.2, { color = "#080a12" })
    draw:rect(left, 0.6, left + 0.85 * fraction, 1.2, { color = "#ffd166" })
  end
  local section_end = math.min(game.state.last_level or 999, current_level // 100 * 100 + 100)
  draw:text(0.5, 2.2, current_level .. " / " .. section_end, { align = "left", size = 1.2 })
end, { label = "Section", width = 10, height = 2.8 })

return rules
