-- Puzzles: preset playfields with fixed piece queues and no gravity. They are defined in puzzles/fields.lua.
local rules = require("luamino").ruleset({
  name = "Puzzles",
  description = "Fields to solve with the pieces given, from a first drop to twists with one solution.",
  kind = "Challenges",
  field = { width = 10, height = 14, buffer = 4 },
  theme = { background = "#172f2b", accent = "#ffc2a0" },
  previews = 7,
  fall_delay = false,
  soft_drop_locks = false,
  clear_delay = 15,
})

require("parts.keys")(rules, { hold = false })
require("parts.srs")(rules)
require("parts.turning")(rules)
require("parts.spins")(rules)
rules.bot.clears = { rows = true }
local puzzles = require("puzzles.fields")
local first = rules:option("first", { label = "First puzzle", min = 1, max = #puzzles, default = 1, ranked = false })
require("parts.puzzles")(rules, { list = puzzles, start = first })

-- Saved progress is for display only, so every game has the same win condition.
rules:on("settle", "puzzles:remember", function(game)
  for name in pairs(game.state.solved_names or {}) do
    game.save[name] = true
  end
end)
rules:draw("ever solved", function(game, draw)
  for index, puzzle in ipairs({ table.unpack(rules.data.puzzles or {}, 1, 16) }) do
    draw:cell((index - 1) % 8 + 1, 2 - (index - 1) // 8, {
      color = game.save[puzzle.name] and "#ffd166" or "#080a12",
      outline = index == game.state.puzzle and "#6fd3ff" or nil,
      size = 0.8,
    })
  end
end, { label = "Ever solved", width = 8, height = 2 })

return rules
