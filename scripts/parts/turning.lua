-- Rotation system selector, for rules that use `parts.srs`: adds the options `rotation` and `half_turn` (180-degree
-- rotation). At their defaults, it changes nothing.
local luamino = require("luamino")

local ROTATION_SYSTEMS = { "srs", "srs_half", "ars", "ars_floor", "sega", "nrs", "gameboy" }

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  local system = rules:option("rotation", { label = "Rotation", choices = ROTATION_SYSTEMS, default = "srs" })
  local half_turn = rules:option("half_turn", { label = "Half turn", default = false, ranked = false })
  if system ~= "srs" then
    require("parts." .. system)(rules)
  end
  if half_turn or system == "srs_half" then
    rules.actions.rotate_180 = { keys = { "a" }, label = "Half turn" }
  end
end
