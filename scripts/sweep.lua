-- Sweep, similar to Lumines: 2 by 2 pieces in two colours. The timeline of `parts.sweeper` clears single-colour
-- squares.
local rules = require("luamino").ruleset({
  name = "Sweep",
  description = "Build squares of one colour ahead of the line, which sweeps them away while you play on.",
  kind = "Colours",
  field = { width = 16, height = 10, buffer = 2 },
  theme = { background = "#2a1238", accent = "#ff9a4d" },
  previews = 3,
  ghost = false,
  lock_delay = 20,
  soft_drop_locks = false,
  collapse_delay = 2,
})

rules.tiles.A = { color = "#ff8a3d" }
rules.tiles.B = { color = "#c9d6f2", mark = "•" }
rules.pieces.Square = { shape = { "##", "##" }, tile = "A", entry = { 0, 2 } }

function rules.next_piece()
  local tiles = ""
  for _ = 1, 4 do
    tiles = tiles .. (math.random(2) == 1 and "A" or "B")
  end
  return { name = "Square", tiles = tiles }
end

require("parts.keys")(rules, { hold = false })
require("parts.lock_out")(rules)
require("parts.fall_apart")(rules)
local tempo = rules:option("tempo", { label = "Tempo", choices = { 90, 120, 150, 180 }, default = 120 })
-- `tempo` is in beats per minute, and the timeline moves two columns per beat.
require("parts.sweeper")(rules, { delay = 1800 // tempo })

-- Each square counts as a line, and squares may overlap.
rules:on("clear", "score", function(game, clear)
  local is_bonus_clear = clear.lines >= 4
  game.score = game.score + clear.lines * (is_bonus_clear and 160 or 40) + (game.field:is_empty() and 10000 or 0)
  if is_bonus_clear then
    game:say(clear.lines .. " squares")
  end
end)
rules:show("score", { label = "Score" })
rules:show("lines", { label = "Squares" })
require("parts.levels")(rules, { every = 20 })
require("parts.speed")(rules, { curve = "gentle" })

return rules
