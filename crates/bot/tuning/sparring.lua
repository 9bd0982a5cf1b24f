-- Tuning scenario: `versus` against a simulated rival that sends about 0.7 lines per piece. The bot weights in
-- `parts.attack` were tuned on it.
local rules = require("versus")

local ATTACK_SIZES = { 1, 2, 4, 4, 5, 5, 5, 7 }

rules:on("settle", "sparring", function(game)
  if game:random("sparring") < 0.17 then
    game:emit("attack:sent", { lines = ATTACK_SIZES[game:random("sparring", #ATTACK_SIZES)] })
  end
end)

return rules
