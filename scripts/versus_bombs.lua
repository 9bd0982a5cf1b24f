-- Versus bombs: a multiplayer variant of `default`. A bomb sends garbage back, and a piece swap cancels incoming
-- garbage.
local attacks = require("parts.support.attacks")
local rules = require("default")

rules.name = "Versus bombs"
rules.description = "A bomb throws half of your grey rows back, and a change blocks a line that is coming."
rules.kind = "Versus"
rules.theme = { background = "#2b1a0c", accent = "#ffa940" }
rules.countdown = 3

require("parts.goal")(rules, { text = "Outlast your rivals" })
-- The attack table is higher than usual, because `default` has no T-spins, next queue or wall kicks.
require("parts.attack")(rules, { lines = { 0, 2, 4, 6 }, cap = 4 })
require("parts.pressure")(rules)
rules:show("tick", { label = "Time", style = "time" })

-- A bomb attacks with half of the garbage rows that it removes.
local run_bomb = assert(rules.actions.bomb.run)
function rules.actions.bomb.run(game)
  local garbage_row_count = 0
  for row in game.field:picture():gmatch("%S+") do
    if row:find("#") then
      garbage_row_count = garbage_row_count + 1
    end
  end
  run_bomb(game)
  attacks.launch(game, garbage_row_count // 2)
end

local run_swap = assert(rules.actions.change.run)
function rules.actions.change.run(game)
  local has_swapped = run_swap(game)
  if has_swapped and game.state.incoming > 0 then
    attacks.cancel(game, 1)
    game:say("Blocked")
  end
  return has_swapped
end

-- Grant one swap per clear, not per line: one per line could cancel all the garbage that a rival can send.
rules:on("clear", "changes", function(game)
  game.state.changes = game.state.changes + 1
end)

return rules
