-- The default ruleset: a marathon with bombs and piece swaps. Saving an edit hot reloads the running game.
local rules = require("luamino").ruleset({
  name = "Default",
  description = "Big clears in a row multiply. Three bombs and a piece change get you out of trouble.",
  kind = "Marathon",
  field = { width = 10, height = 16 },
  fall_delay = 61,
})

-- Each piece rotates about the centre of its 5x5 box, so even the O moves. There are no wall kicks.
for name, piece in pairs({
  T = { "#00ff00", { ".....", "..#..", ".###.", ".....", "....." } },
  J = { "#ff0000", { ".....", ".#...", ".###.", ".....", "....." } },
  L = { "#00ffff", { ".....", ".....", ".###.", ".#...", "....." } },
  O = { "#ffff00", { ".....", "..##.", "..##.", ".....", "....." } },
  I = { "#ff00ff", { "..#..", "..#..", "..#..", "..#..", "....." } },
  Z = { "#008080", { ".....", ".##..", "..##.", ".....", "....." } },
  S = { "#808000", { ".....", "..##.", ".##..", ".....", "....." } },
}) do
  rules.pieces[name] = { color = piece[1], shape = piece[2], entry = { 2, 0 } }
end

rules.actions = {
  left = { keys = { "a", "left" } },
  right = { keys = { "d", "right" } },
  soft_drop = { keys = { "s", "down" } },
  hard_drop = { keys = { "w", "space" } },
  rotate_ccw = { keys = { "r", "up" }, label = "Rotate" },
}

-- Clearing n lines scores n x n x 100, times the line count of the previous clear.
rules.state.last = 1
rules:on("clear", "score", function(game, clear)
  if clear.lines > 0 then
    game.score = game.score + clear.lines * clear.lines * game.state.last * 100
    game.state.last = clear.lines
  end
end)
rules:show("score", { label = "Score" })
rules:show("lines", { label = "Lines" })

-- B empties the playfield. C swaps the active piece for the next, and each cleared line grants another swap.
require("parts.bomb")(rules, { bombs = 3, bomb_for_four = false })
require("parts.change")(rules, { changes = 8 })

return rules
