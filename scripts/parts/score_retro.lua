-- Scoring similar to NES Tetris: 40, 100, 300 or 1200 times (level + 1), plus one point per row of the
-- uninterrupted soft drop that ends in the lock.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

local POINTS = { [0] = 0, 40, 100, 300, 1200 }

---@param game luamino.Game
---@param points integer
local function award_points(game, points)
  game.score = math.min(game.score + points, game.state.score_limit or math.maxinteger)
end

---Returns the row count of the soft drop in progress, or 0 if it has missed a step and so was interrupted.
---@param game luamino.Game
---@param state table `game.state`. The caller passes it and `tick`, because reading fields of `game` is slow.
---@param tick integer
---@return integer
local function get_soft_drop_rows(game, state, tick)
  return tick - state.soft_tick - 1 < game.soft_drop_rate and state.soft_rows or 0
end

---@param rules luamino.Rules
---@param options? { limit?: integer|false }
local function apply(rules, options)
  options = luamino.options(options, { limit = 999999 })
  rules.state.score_limit = options.limit
  rules.state.soft_rows = 0
  rules.state.soft_tick = 0

  rules:on("clear", "score", function(game, clear)
    award_points(game, (POINTS[clear.lines] or (300 * clear.lines)) * ((game.state.level or 0) + 1))
  end)

  rules:on("drop", "soft_rows", function(game, drop)
    if drop.cause == "soft" then
      local state, tick = game.state, game.tick
      state.soft_rows, state.soft_tick = get_soft_drop_rows(game, state, tick) + drop.rows, tick
    end
  end)

  rules:on("lock", "drop_points", function(game)
    award_points(game, get_soft_drop_rows(game, game.state, game.tick))
    game.state.soft_rows = 0
  end)

  rules:show("score", { label = "Score" })
end

return kinds.part("scoring", apply)
