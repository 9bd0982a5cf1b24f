-- Test variant of `default`: replaces the scoring with 250 points per line.
local rules = require("default")
rules:on("clear", "score", function(game, clear)
  game.score = game.score + 250 * clear.lines
end)
return rules
