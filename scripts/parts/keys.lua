-- Binds the standard actions to their default keys. B is left unbound for `parts.bomb`.
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? { turns?: boolean, half_turn?: boolean, hard_drop?: boolean, hold?: boolean }
return function(rules, options)
  options = luamino.options(options, { turns = true, half_turn = false, hard_drop = true, hold = true })

  ---Binds the action `name` to the keys in the varargs, or removes the action unless `is_enabled`.
  ---@param name string
  ---@param is_enabled boolean?
  ---@param label string
  ---@param ... string
  local function bind_action(name, is_enabled, label, ...)
    -- An existing action keeps its `enabled` callback and its cost.
    local action = rules.actions[name] or { enabled = (rules.data.turn_vetoes or {})[name] }
    action.label, action.keys = label, { ... }
    rules.actions[name] = is_enabled and action or nil
  end

  bind_action("left", true, "Left", "left")
  bind_action("right", true, "Right", "right")
  bind_action("soft_drop", true, "Soft drop", "down")
  bind_action("hard_drop", options.hard_drop, "Hard drop", "space")
  bind_action("rotate_cw", options.turns, "Turn right", "up", "x")
  bind_action("rotate_ccw", options.turns, "Turn left", "z")
  bind_action("rotate_180", options.half_turn, "Half turn", "a")
  -- `parts.change` already uses the C key.
  if rules.actions.change then
    bind_action("hold", options.hold, "Hold", "shift")
  else
    bind_action("hold", options.hold, "Hold", "c", "shift")
  end
end
