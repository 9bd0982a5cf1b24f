-- Adds the `cycle` and `cycle_back` actions, similar to Columns: they shift the active piece's tiles cyclically by
-- one cell.
local luamino = require("luamino")

---Returns an action's `run` function that shifts the tiles by `step` cells, in reading order.
---@param step integer
---@return fun(game: luamino.Game): boolean
local function create_cycle_action(step)
  return function(game)
    local cells, tiles = game:cells(), {}
    for index, cell in ipairs(cells) do
      tiles[(index - 1 + step) % #cells + 1] = cell.tile
    end
    game:sound("swap")
    return game:paint(table.concat(tiles))
  end
end

---@param rules luamino.Rules
---@param options? { keys?: string[], back_keys?: string[] }
return function(rules, options)
  -- Default to the rotation keys, unless the ruleset has rotation actions.
  local are_rotation_keys_free = not (rules.actions.rotate_cw or rules.actions.rotate_ccw)
  options = luamino.options(options, {
    keys = are_rotation_keys_free and { "up", "x" } or { "g" },
    back_keys = are_rotation_keys_free and { "z" } or { "f" },
  })
  rules.actions.cycle = { keys = options.keys, label = "Cycle down", run = create_cycle_action(1) }
  rules.actions.cycle_back = { keys = options.back_keys, label = "Cycle up", run = create_cycle_action(-1) }
  rules.bot.cycle = "cycle"
end
