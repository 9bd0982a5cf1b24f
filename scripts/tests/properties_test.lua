-- Property-based tests: invariants that must hold after every random or bot move.
local support = require("support")
local t = require("luamino.test")

local RUN_LIMITS = { games = 4, moves = 250 }

for _, ruleset in ipairs(support.RULESETS) do
  t.property(ruleset .. ": the score is never negative, and the piece is never in the stack", ruleset, function(game)
    assert(game.score >= 0)
    assert(game.over or not game.piece or game:fits(0, 0))
  end, RUN_LIMITS)
end

t.property("default: bombs never increase, and swaps come only from lines", "default", function(game)
  local state = game.state
  assert(state.bombs >= 0 and state.bombs <= 3)
  assert(state.changes >= 0 and state.changes <= 8 + game.lines)
  t.equal(game.score % 100, 0)
end, RUN_LIMITS)

t.property("modern: the level and the tile count follow from lines and pieces", "modern", function(game)
  t.equal(game.state.level, 1 + game.lines // 10)
  t.equal(#game.field:picture():gsub("[%s.]", ""), 4 * game.placed - 10 * game.lines)
end, RUN_LIMITS)

t.property("pills: state.germs equals the germ count of the playfield", "pills", function(game)
  t.equal(select(2, game.field:picture():gsub("%l", "")), game.state.germs)
end, RUN_LIMITS)

t.property("zone: the meter stays between 0 and 20", "zone", function(game)
  assert(game.state.meter >= 0 and game.state.meter <= 20)
end, { games = 4, moves = 250, edit = "rules.state.meter = 19" })
