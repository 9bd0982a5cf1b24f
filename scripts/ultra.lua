-- Ultra, a score attack: a variant of `modern` with a time limit.
require("luamino").offer("rotation", "half_turn", "figures")
local rules = require("modern")

rules.name = "Ultra"
rules.description = "Score all you can in two minutes."
rules.kind = "Against the clock"
rules.countdown = 3
rules.theme = { background = "#33101a", accent = "#ffc9b8" }

local minutes = rules:option("minutes", { label = "Minutes", choices = { 1, 2, 3, 5 }, default = 2 })
require("parts.goal")(rules, { target = 3600 * minutes, of = "tick", text = "Score for %s seconds" })

-- Disable levels, so that the score multiplier stays at 1.
rules:off("clear", "level")
rules:show("level", nil)
rules:result("lines", { label = "Lines" })

rules:draw("clock", function(game, draw)
  local target, field = game.state.target or 0, game.field
  local remaining_ticks = math.max(0, target - game.tick)
  local seconds, centre_x = (remaining_ticks + 59) // 60, field.width / 2 + 0.5
  local color = seconds <= 10 and "#ff6b6b" or "#ffffff"
  local time_text = ("%d:%02d"):format(seconds // 60, seconds % 60)
  draw:rect(0.5, 0.5, field.width + 0.5, 0.5 + field.height * remaining_ticks / math.max(1, target), {
    color = "#ff6b6b14",
    under = true,
  })
  draw:text(centre_x, 0.75 * field.height, time_text, { color = color .. "70", size = 3, under = true })
end)

return rules
