-- Play this ruleset with `luamino NAME.lua`. Saving the file hot reloads the running game.
---@type luamino.Rules
local rules = require("BASE")

rules.name = "NAME"
rules.description = "My own rules."

-- Keep all mutable data in game.state, which starts as a copy of rules.state.
rules.state.clears = 0
rules:show("clears", { label = "Clears" })

-- Registers an event handler. Another handler with the same event and name replaces it.
rules:on("clear", "count clears", function(game)
  game.state.clears = game.state.clears + 1
end)

-- To try an example, uncomment its line and save.
-- rules.previews = 3
-- rules.fall_delay = 20 -- gravity in ticks per row, at 60 ticks per second
-- rules.pieces.Plus = { color = "#ff8800", shape = { ".#.", "###", ".#." } }
-- rules:on("clear", "score", function(game, clear) game.score = game.score + 250 * clear.lines end)

return rules
