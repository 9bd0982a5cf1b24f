-- Counts finesse faults: placements that took more key presses than the minimum. At spawn, it records the shortest
-- input sequence for every reachable placement; at lock, it compares that with the presses made. A key held until
-- the piece stops (DAS) counts as one press. Placements that need a soft drop are not checked.
local luamino = require("luamino")

local COUNTED_ACTIONS = { left = true, right = true, rotate_cw = true, rotate_ccw = true, rotate_180 = true }

---Returns a string that identifies the cells that `piece` occupies.
---@param piece luamino.Piece
---@return string
local function get_placement_key(piece)
  local coordinates = {}
  for index, cell in ipairs(piece.cells) do
    coordinates[index] = cell.x .. "," .. cell.y
  end
  return table.concat(coordinates, " ")
end

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  rules.state.faults = 0
  rules.state.wasted = 0
  rules.state.finesse_presses = 0
  rules.state.finesse_ways = {}

  rules:on("spawn", "finesse", function(game)
    local sequences = {}
    for _, placement in ipairs(game:placements({ held = true })) do
      local sequence = table.concat(placement.inputs, " ")
      sequences[get_placement_key(placement)] = not sequence:find("soft_drop") and sequence or nil
    end
    game.state.finesse_ways, game.state.finesse_presses = sequences, 0
  end)

  rules:on("press", "finesse", function(game, press)
    if COUNTED_ACTIONS[press.action] then
      game.state.finesse_presses = game.state.finesse_presses + 1
    end
  end)

  rules:on("lock", "finesse", function(game, lock)
    local state, inputs = game.state, {}
    local sequence = state.finesse_ways[get_placement_key(lock.piece)]
    for input in (sequence or ""):gmatch("%S+") do
      inputs[#inputs + 1] = input
    end
    local extra_presses = state.finesse_presses - #inputs
    if sequence and extra_presses > 0 then
      state.faults, state.wasted = state.faults + 1, state.wasted + extra_presses
      game:emit("finesse:fault", { piece = lock.piece, inputs = inputs, wasted = extra_presses })
    end
  end)
end
