-- Tests of the colour-matching rulesets `jewels` and `chains`.
local support = require("support")
local t = require("luamino.test")

local function drop_piece(ruleset, piece, board, moves)
  local game = t.game(ruleset, { pieces = piece, board = board })
  game:play((moves or "") .. " hard_drop")
  support.await(game)
  return game
end

t.case("the column cycles in both directions", function()
  t.board(drop_piece("jewels", "Column:RGB", "", "cycle"), "..B...\n..R...\n..G...")
  t.board(drop_piece("jewels", "Column:RGB", "", "cycle_back"), "..G...\n..B...\n..R...")
end)

t.case("three jewels clear horizontally, vertically and diagonally", function()
  t.board(drop_piece("jewels", "Column:GBR", "RR...."), "..G...\n..B...")
  t.board(drop_piece("jewels", "Column:GRR", "..R..."), "..G...")
  t.board(drop_piece("jewels", "Column:RGB", ".R....\nRY...."), "..G...\n.YB...")
  t.board(drop_piece("jewels", "Column:RGB", "...R..\n...YR."), "..G...\n..BY..")
end)

t.case("a run cannot bend or wrap around the walls", function()
  t.equal(drop_piece("jewels", "Column:GRR", ".R....").score, 0)
  t.equal(drop_piece("jewels", "Column:GBY", "R...RR\nR...YB\nBG..BR").score, 0)
  t.equal(drop_piece("jewels", "Column:GBY", "Y...RR\nR...YB").score, 0)
end)

t.case("a jewel in two runs is scored once", function()
  local game = drop_piece("jewels", "Column:RRR", "RR....")
  t.board(game, "")
  t.equal(game.score, 50)
end)

t.case("each link of a jewel chain doubles the points", function()
  local game = drop_piece("jewels", "Column:BGR", "RR.GG.")
  t.board(game, "..B...")
  t.equal({ game.score, game.state.best_chain, game.tick }, { 30 + 60, 2, 48 })
  t.equal(game:said(), { "Chain 2: x2" })
end)

t.case("jewels gains a colour at level 8", function()
  local game = t.game("jewels", { pieces = "Column:RRR" })
  game.state.level, game.state.level_in = 7, 3
  game:play("hard_drop wait:24")
  t.equal({ game.state.level, game.state.colors }, { 8, 6 })
end)

t.case("a pair splits when it locks", function()
  t.board(drop_piece("chains", "Pair:RG", "..B...\n..Y...", "rotate_cw"), "..G...\n..B...\n..YR..")
end)

t.case("a pair rotates at a wall, on the floor and in a well", function()
  t.board(drop_piece("chains", "Pair:RG", "", "left*2 rotate_ccw"), "RG....")
  t.board(drop_piece("chains", "Pair:RG", "", "soft_drop*12 rotate_cw rotate_cw"), "..G...\n..R...")
  t.board(drop_piece("chains", "Pair:RG", ".B.B..\n.Y.Y..", "soft_drop*12 rotate_180"), ".BGB..\n.YRY..")
end)

t.case("a group clears only with four orthogonally connected tiles", function()
  t.board(drop_piece("chains", "Pair:RR", "RR...."), "")
  t.equal(drop_piece("chains", "Pair:RR", ".R....").score, 0)
  t.equal(drop_piece("chains", "Pair:RB", "RRR...", "right").score, 0)
end)

t.case("a chain of three scores 40, 80 and 160", function()
  local game = drop_piece("chains", "Pair:YR", "...GB.\n...RGB\n...RGB\n...RGB")
  t.board(game, "..Y...")
  t.equal({ game.score, game.state.best_chain }, { 280, 3 })
end)
