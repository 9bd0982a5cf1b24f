-- Dig, a cheese race: a variant of `modern` whose goal is to clear garbage rows while more are inserted.
require("luamino").offer("rotation", "half_turn", "figures")
local rules = require("modern")

rules.name = "Dig"
rules.description = "Dig out 50 grey rows while more rise from below, ever faster."
rules.theme = { background = "#2b2019", accent = "#d9a273" }
rules.kind = "Against the clock"
rules.countdown = 3
rules.rank = { by = "dug" }
rules.splits = { by = "dug", every = 10 }
rules.state.dug = 0

require("parts.garbage")(rules, { rows = 8, pieces = 8, ticks = 900 })
local goal = rules:option("goal", { label = "Rows", choices = { 10, 20, 50, 100 }, default = 50 })
require("parts.goal")(rules, { target = goal, of = "dug", text = "Dig %s grey rows" })

-- Disable levels, so that gravity is constant and only the garbage rate increases.
rules:off("clear", "level")
rules:show("level", nil)
rules:show("lines", nil)
rules:show("dug", { label = "Dug", style = "bar", max = "target" })
rules:show("tick", { label = "Time", style = "time" })

rules:on("clear", "dug", function(game, clear)
  local state, counted = game.state, {}
  for _, cell in ipairs(clear.cells) do
    if cell.tile == "#" and not counted[cell.y] then
      counted[cell.y], state.dug = true, state.dug + 1
      -- Shorten the garbage intervals after every tenth garbage row cleared.
      if state.dug % 10 == 0 then
        state.garbage_pieces = state.garbage_pieces and math.max(3, state.garbage_pieces - 1)
        state.garbage_ticks = state.garbage_ticks and state.garbage_ticks * 5 // 6
        game:say("Faster")
        game:sound("level")
      end
    end
  end
end)

rules.bot.clears = { rows = true }

-- After a clear, refill the garbage to at least four rows, so that a fast player never has to wait.
rules:on("settle", "refill", function(game, settle)
  for y = 1, settle.lines > 0 and 4 or 0 do
    if game.field:get(1, y) ~= "#" and game.field:get(2, y) ~= "#" then
      return game:emit("garbage:send", { rows = 5 - y })
    end
  end
end)

return rules
