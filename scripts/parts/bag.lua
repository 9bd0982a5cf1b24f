-- Bag randomizer (7-bag, with tetrominoes): deals `copies` of every piece in random order, then refills the bag.
-- Each piece is drawn when it is needed, so `game.state.bag` reveals which pieces remain but not their order.
local dealer = require("parts.support.dealer")
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? { copies?: integer }
return function(rules, options)
  options = luamino.options(options, { copies = 1 })
  rules.bot.bag = "bag"

  dealer.set_randomizer(rules, { bag = {}, bag_copies = options.copies }, function(game, names)
    local bag = game.state.bag
    while true do
      if #bag == 0 then
        for _ = 1, math.max(1, game.state.bag_copies) do
          table.move(names, 1, #names, #bag + 1, bag)
        end
      end
      local name = table.remove(bag, math.random(#bag))
      -- A hot reload may have removed this piece from the rules since the bag was filled.
      if rules.pieces[name] then
        return name
      end
    end
  end)
end
