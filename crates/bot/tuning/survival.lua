-- Tuning scenario: endless `master` at 20G, with garbage inserted at an increasing rate. The search's survival
-- weights were tuned on it.
local rules = require("master")

rules.rank = { by = "placed" }
rules.fall_delay, rules.state.target = 0, false

rules:on("settle", "rising", function(game)
  if game:random("rising") < game.placed / 1500 then
    local hole = game:random("rising", 10)
    game.field:push(("#"):rep(hole - 1) .. "." .. ("#"):rep(10 - hole))
  end
end)

return rules
