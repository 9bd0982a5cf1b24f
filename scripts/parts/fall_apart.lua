-- Cascade gravity: each tile falls independently, after every lock and after every clear.
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  rules.collapse = "cells"
  rules:on("lock", "fall_apart", function(game)
    game.field:collapse()
  end)
end
