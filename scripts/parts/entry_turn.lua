-- Initial Rotation System (IRS): if a rotation key is held when a piece spawns, it spawns rotated, provided that it
-- fits.
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  function rules.entry_rotation(game)
    return game:is_down("rotate_cw") and 1 or game:is_down("rotate_ccw") and 3 or game:is_down("rotate_180") and 2 or 0
  end
end
