-- Tests of the `blast` ruleset: blast radius and bomb chains.
local support = require("support")
local t = require("luamino.test")

-- Drops a vertical I along the right wall, and returns the game before the stack collapses.
local function detonate(board)
  local game = t.game("blast", { pieces = "I", board = board })
  game:play("rotate_cw right*4 hard_drop")
  return game
end

t.case("a row without a bomb clears without a blast", function()
  local game = detonate("*#######..\n#########.")
  t.board(game, ".........I\n.........I\n*#######.I\n..........")
end)

t.case("a one-line clear has a blast radius of 1", function()
  t.board(
    detonate("########..\n########..\n###*#####."),
    [[
    .........I
    ########.I
    ##...###.I
    ..........]]
  )
end)

t.case("a two-line clear has a blast radius of 2", function()
  t.board(
    detonate("########..\n########..\n########..\n###*#####.\n#########."),
    [[
    ########..
    #.....##.I
    #.....##.I
    ..........
    ..........]]
  )
end)

t.case("only bombs within the blast radius detonate in the next link", function()
  local game = detonate("#####.*#..\n####*###..\n###*#####.")
  t.board(game, ".........I\n#####.*#.I\n##..!###.I\n..........")
  support.await(game)
  t.equal({ game.state.best_chain, game.lines, game.tick }, { 2, 1, 60 })
  t.board(game, ".........I\n###...*#.I\n##....##.I")
  t.equal(game.score, 10 * 12 + 2 * 10 * 4)
end)

t.case("a bomb piece keeps its tiles through hold and rotation", function()
  local game = t.game("blast", { pieces = "T:*... O O" })
  game:play("hold left*4 hard_drop hold rotate_cw hard_drop")
  t.board(game, "....T.....\nOO..T*....\nOO..T.....")
end)
