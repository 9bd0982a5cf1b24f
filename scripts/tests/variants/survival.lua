-- Survival mode, similar to TGM2's Death: 20G with decreasing delays, initial hold (IHS), a time limit at level
-- 500, and a one-minute credit roll with only the stack's outline visible.
local rules = require("master")
require("parts.keys")(rules)
require("parts.ars_floor")(rules)
rules.fall_delay, rules.state.target = 0, false
-- { ARE, lock delay } in ticks, for each section of 100 levels.
local DELAYS = { [0] = { 18, 30 }, { 14, 26 }, { 14, 22 }, { 8, 18 }, { 7, 15 }, { 6, 15 } }

local function update_for_level(game, change)
  local level = game.state.level
  game.entry_delay, game.lock_delay = table.unpack(DELAYS[math.min(5, level // 100)])
  if level >= 500 and (change.from or 0) < 500 and game.tick > 205 * 60 then
    game:finish("lost")
  elseif level >= 999 then
    game.field:clear()
    game.stack_visible = "outline"
    game:after(3600, "roll:over")
  end
end
rules:on("start", "delays", update_for_level)
rules:on("level:changed", "delays", update_for_level)

rules:on("spawn", "hold on entry", function(game)
  if game:is_down("hold") then
    game:act("hold")
  end
end)

rules:on("roll:over", function(game)
  game:finish("won")
end)

return rules
