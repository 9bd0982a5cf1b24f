-- Weighted randomizer: deals each piece with probability proportional to its weight. The default weight is 1.
local dealer = require("parts.support.dealer")
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? { weights?: table<string, number> }
return function(rules, options)
  options = luamino.options(options, { weights = {} })

  dealer.set_randomizer(rules, { weights = options.weights }, function(game, names)
    local weights, total_weight = game.state.weights, 0
    for _, name in ipairs(names) do
      total_weight = total_weight + (weights[name] or 1)
    end
    local remaining_weight = math.random() * total_weight
    for _, name in ipairs(names) do
      remaining_weight = remaining_weight - (weights[name] or 1)
      if remaining_weight < 0 then
        return name
      end
    end
    return dealer.any(game, names)
  end)
end
