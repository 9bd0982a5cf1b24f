-- Tests of the `pills` ruleset: germ placement, rotation, clears and stages.
local support = require("support")
local t = require("luamino.test")

local function count_germs(game)
  return select(2, game.field:picture():gsub("%l", ""))
end

t.case("each stage adds four germs, with no run of three", function()
  for _, stage in ipairs({ 0, 7, 20 }) do
    local game = t.game("pills", { set = { stage = stage }, seed = stage })
    t.equal(count_germs(game), game.state.germs)
    support.near(game.state.germs, 4 * stage + 4, stage == 20 and 4 or 0, "germs")
    assert(not game.field:picture():find("(%l)%1%1"))
  end
end)

t.case("rotation keeps a pill's bottom-left cell fixed and reorders its halves", function()
  local game = t.game("pills", { pieces = "Pill:RB" })
  game:play("soft_drop*2")
  local function get_corner_and_tiles()
    local first, second = table.unpack(game.piece.cells)
    return { first.x, second.y, first.tile .. second.tile }
  end
  local x, y = table.unpack(get_corner_and_tiles())
  for _, tiles in ipairs({ "RB", "BR", "BR", "RB" }) do
    game:play("rotate_cw")
    t.equal(get_corner_and_tiles(), { x, y, tiles })
  end
end)

t.case("after a clear, the remaining half falls and other germs do not", function()
  local game = t.game("pills", { pieces = "Pill:RB", board = "...R...y\n...R....\n...r...." })
  game:play("hard_drop")
  support.await(game)
  t.board(game, ".......y\n........\n....B...")
  t.equal({ game.score, game.state.germs }, { 200, 3 })
end)

t.case("an intact pill is supported by either half, and diagonals do not clear", function()
  local game = t.game("pills", { pieces = "Pill:RB", board = "..rB....\n.r......\nr......." })
  game:play("hard_drop")
  support.await(game)
  t.board(game, "...RB...\n..rB....\n.r......\nr.......")
end)

t.case("clearing the last germ advances the stage, or wins on the last stage", function()
  for stage, expected in pairs({ [0] = { 1, false }, [20] = { 20, true } }) do
    local game = t.game("pills", { pieces = "Pill:RR", board = ".rr.....", set = { stage = stage } })
    game.state.germs = 2
    game:play("hard_drop")
    support.await(game)
    t.equal({ game.state.stage, game.result == "won" }, expected)
    t.equal(game.score, 200 + 400)
  end
end)
