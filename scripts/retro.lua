-- Retro, similar to NES Tetris (1989): NRS, the NES randomizer, DAS 16 ticks, ARR 6, and no hold or hard drop.
local rules = require("luamino").ruleset({
  name = "Retro",
  description = "The 8-bit classic: one preview, no hold, no kicks, no hard drop and no mercy.",
  kind = "Marathon",
  field = { width = 10, height = 20, buffer = 2 },
  theme = { background = "#26262b", accent = "#f2ede0" },
  previews = 1,
  ghost = false,
  entry_delay = 10,
  clear_delay = 20,
  das = 16,
  arr = 6,
  soft_drop_rate = 2,
  fixed_handling = true,
})

require("parts.keys")(rules, { hard_drop = false, hold = false })
require("parts.nrs")(rules)
require("parts.reroll")(rules)
require("parts.goal")(rules)
rules:show("score", { label = "Score" })

-- Levels are applied before scoring, so a clear is scored at the level from after the clear.
require("parts.levels")(rules, {
  start = rules:option("level", { label = "Start level", min = 0, max = 19, default = 0 }),
  every = 10,
  first = function(level)
    return math.min(10 * level + 10, math.max(100, 10 * level - 50))
  end,
})
require("parts.speed")(rules, { curve = "retro" })
require("parts.score_retro")(rules)
rules:show("lines", { label = "Lines" })

-- ARE (entry delay) increases with the height at which the piece's pivot locks: 2 ticks for every 4 rows.
local PIVOT_BELOW_TOP = { I = 2, O = 0 }
rules:on("lock", "entry_delay", function(game, lock)
  local pivot_y = lock.piece.y - (PIVOT_BELOW_TOP[lock.piece.name] or 1)
  game.entry_delay = rules.entry_delay + 2 * math.min(4, (pivot_y + 1) // 4)
end)

-- Gravity on the first piece is delayed for 96 ticks, or until the player drops it.
rules:on("start", "hang", function(game)
  if game.fall_delay and game.fall_delay > 0 then
    game.state.delay_after_hang, game.fall_delay = game.fall_delay, 96
  end
end)
rules:on("drop", "hang", function(game, drop)
  if game.state.delay_after_hang and drop.cause ~= "script" then
    game.fall_delay, game.state.delay_after_hang = game.state.delay_after_hang, nil
  end
end)

require("retro.looks")(rules)

return rules
