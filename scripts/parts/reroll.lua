-- NES randomizer: rolls among all pieces plus one dummy value. If the result is the dummy or repeats the previous
-- piece, it rolls once more and accepts that result. Long droughts are possible.
local dealer = require("parts.support.dealer")
local luamino = require("luamino")

-- On the NES, the second roll adds the previous piece's orientation ID, which slightly biases the result.
local NES_PIECE_ORDER = { "T", "J", "Z", "O", "S", "L", "I" }
local ORIENTATION_IDS = { T = 2, J = 7, Z = 8, O = 10, S = 11, L = 14, I = 18 }

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})

  dealer.set_randomizer(rules, { last_dealt = false }, function(game, names)
    local previous_name = game.state.last_dealt
    local name = names[math.random(#names + 1)]
    if name == nil or name == previous_name then
      if table.concat(names, " ") == "I J L O S T Z" then
        name = NES_PIECE_ORDER[(math.random(0, 7) + (ORIENTATION_IDS[previous_name] or 0)) % 7 + 1]
      else
        name = dealer.any(game, names)
      end
    end
    game.state.last_dealt = name
    return name
  end)
end
