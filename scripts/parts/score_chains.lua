-- Chain scoring: each removed cell scores `points` times the level, doubled for each link after the first.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

-- Caps the multiplier's exponent, so that the score cannot overflow an integer.
local MAX_DOUBLINGS = 20

---@param chain integer
---@return integer
local function get_chain_multiplier(chain)
  return 1 << math.min(chain - 1, MAX_DOUBLINGS)
end

---@param rules luamino.Rules
---@param options? { points?: integer }
local function apply(rules, options)
  options = luamino.options(options, { points = 10 })
  rules.state.cell_points = options.points
  rules.state.best_chain = 0

  local links = {}
  for link = 1, MAX_DOUBLINGS + 1 do
    links[link] = options.points * get_chain_multiplier(link)
  end
  -- `extra` is unbounded, because garbage cells also score and the level can rise during a chain.
  rules.bot.score = { links = links, times = "level", extra = math.huge }

  rules:on("remove", "chain", function(game, remove)
    game.state.best_chain = math.max(game.state.best_chain, remove.chain)
    if remove.chain > 1 then
      game:say(("Chain %d: x%d"):format(remove.chain, get_chain_multiplier(remove.chain)))
    end
  end)

  rules:on("clear", "score", function(game, clear)
    local level = math.max(1, game.state.level or 1)
    game.score = game.score + #clear.cells * game.state.cell_points * level * get_chain_multiplier(clear.chain)
  end)

  rules:show("score", { label = "Score" })
  rules:show("best_chain", { label = "Best chain" })
end

return kinds.part("scoring", apply)
