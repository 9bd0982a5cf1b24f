-- Test variant of `default`: one bomb, which removes only the bottom two rows.
local rules = require("default")
rules.state.bombs = 1
rules.actions.bomb.run = function(game)
  game.field:remove_rows({ 1, 2 })
end
return rules
