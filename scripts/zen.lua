-- Zen: an endless variant of `modern`. A top out empties the playfield instead of ending the game.
require("luamino").offer("rotation", "half_turn", "figures")
local rules = require("modern")

rules.name = "Zen"
rules.description = "No clock, no goal and no losing. Your lines add up from game to game."
rules.theme = { background = "#14281f", accent = "#9fd8a8" }
rules.state.target = false
rules:show("goal", nil)
rules:off("clear", "level")
rules:show("level", nil)

if not rules:option("gravity", { label = "Pieces fall", default = true, ranked = false }) then
  rules.fall_delay, rules.lock_delay = false, false
end

local PASTEL_COLORS =
  { I = "#9fd8df", O = "#eadfa3", T = "#c4a8dd", J = "#9bb0e0", L = "#e8bd98", S = "#a6d6a2", Z = "#e2a0a6" }
for name, color in pairs(PASTEL_COLORS) do
  rules.tiles[name] = { color = color, joined = true }
end

rules:on("top_out", "breathe", function(game)
  game.field:clear()
  game:say("Breathe")
end)

rules.save.lines = 0
rules:on("clear", "remember", function(game, clear)
  game.save.lines = game.save.lines + clear.lines
end)

-- Draws the saved line total, and one filled dot for each ten lines towards the next hundred.
rules:draw("garden", function(game, draw)
  local lines = game.save.lines
  draw:text(0.5, 2.4, tostring(lines), { align = "left", size = 1.5 })
  for dot_index = 1, 10 do
    draw:text(dot_index, 1, dot_index <= lines % 100 // 10 and "●" or "○", { color = "#9fd8a8", size = 0.9 })
  end
end, { label = "All your lines", width = 10, height = 3 })

return rules
