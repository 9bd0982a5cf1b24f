-- Rogue, a roguelike variant of `default`: every four lines, the player chooses a perk or a curse.
local rules = require("default")

rules.name = "Rogue"
rules.description = "Every four lines, pick a perk to survive or a curse to score. They all stack."
rules.theme = { background = "#2c0f27", accent = "#7ff0d8" }
rules.kind = "Twists"

-- Mechanics that the perks and curses enable. All are inactive at the start.
rules.pieces.Dot = { color = "#ffffff", shape = "#", entry = { 2, 0 } }
rules.pieces.Plus = { color = "#ff8800", shape = { ".#.", "###", ".#." }, entry = { 2, 0 } }
rules.pieces.Cup = { color = "#8866ff", shape = { "#.#", "###" }, entry = { 2, 0 } }
require("parts.weighted")(rules, { weights = { Dot = 0, Plus = 0, Cup = 0 } })
require("parts.garbage")(rules, { pieces = false })

require("parts.perks")(rules, { every = 4, list = require("rogue.perks") })
require("parts.goal")(rules)

-- `state.bonus` is a percentage of the points that the "score" handler awarded for the clear.
rules.state.bonus = 0
rules:on("remove", "bonus", function(game)
  game.state.score_before = game.score
end)
rules:on("clear", "bonus", function(game)
  local points = game.score - (game.state.score_before or game.score)
  game.score, game.state.score_before = game.score + points * game.state.bonus // 100, nil
end)
rules:show("bonus", { label = "Bonus %" })

rules:on("clear", "salvage", function(game, clear)
  local bombs = clear.lines >= 3 and game.state.perks.Salvage
  if bombs then
    game.state.bombs = game.state.bombs + bombs
    game:say("+" .. bombs .. (bombs == 1 and " bomb" or " bombs"))
  end
end)

rules:on("top_out", "lives", function(game)
  if (game.state.lives or 0) > 0 then
    game.state.lives = game.state.lives - 1
    game.field:clear()
    game:say("Second wind")
    game:sound("bomb")
  end
end)
rules:show("lives", { label = "Lives", style = "pips" })

rules:draw("perks", function(game, draw)
  local lines = {}
  for name, count in pairs(game.state.perks or {}) do
    lines[#lines + 1] = count > 1 and name .. " x" .. count or name
  end
  local line_height = math.min(1, 10 / #lines)
  for index, line in ipairs(lines) do
    draw:text(0.5, 10.5 - line_height * (index - 0.5), line, { align = "left", size = 0.8 * line_height })
  end
end, { label = "Perks", width = 8, height = 10 })

return rules
