-- Tuning scenario: repeats the last stage of `pills`. The bot weights in `pills` were tuned to maximise its
-- `state.progress`.
local rules = require("pills")

local STAGE_BONUS = 60

rules.state.stage, rules.state.progress = 20, 0

rules:on("germ:cleared", "progress", function(game)
  game.state.progress = game.state.progress + 1
end)

rules:on("settle", "germs", function(game)
  if game.state.germs == 0 then
    game:restart({ progress = game.state.progress + STAGE_BONUS })
  end
end)

return rules
