-- TGM history randomizer: rolls up to `draws` times for a piece that is not among the last `size` pieces dealt, and
-- accepts the final roll regardless. Repeats are rare but possible.
local dealer = require("parts.support.dealer")
local luamino = require("luamino")

---@param list string[]
---@param name string
---@return boolean
local function contains(list, name)
  for index = 1, #list do
    if list[index] == name then
      return true
    end
  end
  return false
end

---@param rules luamino.Rules
---@param options? { size?: integer, draws?: integer, start?: string[], first?: string[] }
return function(rules, options)
  options = luamino.options(options, { size = 4, draws = 4, start = {}, first = {} })
  local initial_state = {
    history = options.start,
    history_size = options.size,
    history_draws = options.draws,
    first_pieces = options.first,
  }

  dealer.set_randomizer(rules, initial_state, function(game, names)
    local state = game.state
    if state.first_pieces then
      local allowed = {}
      for _, name in ipairs(state.first_pieces) do
        allowed[#allowed + 1] = rules.pieces[name] and name or nil
      end
      names, state.first_pieces = #allowed > 0 and allowed or names, nil
    end

    local name = dealer.any(game, names)
    for _ = 2, state.history_draws do
      if not contains(state.history, name) then
        break
      end
      name = dealer.any(game, names)
    end

    table.insert(state.history, name)
    while #state.history > math.max(0, state.history_size) do
      table.remove(state.history, 1)
    end
    return name
  end)
end
