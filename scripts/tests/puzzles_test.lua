-- Tests of the `puzzles` ruleset: solutions, scoring and navigation.
local puzzles = require("puzzles.fields")
local solutions = require("puzzle_solutions")
local support = require("support")
local t = require("luamino.test")

local function solve_puzzle(game)
  for _, moves in ipairs(solutions[puzzles[game.state.puzzle].name]) do
    game:play(moves)
    support.await(game)
  end
end

for index, puzzle in ipairs(puzzles) do
  t.case(("%s is solved by its solution, and not by hard drops alone"):format(puzzle.name), function()
    local game = t.game("puzzles")
    game:restart({ puzzle = index })
    repeat
      game:play("hard_drop")
      support.await(game)
    until game.placed == 0
    t.equal({ game.state.puzzle, game.state.solved, game.over }, { index, 0, false })
    t.board(game, puzzle.board)
    solve_puzzle(game)
    t.equal({ game.state.puzzle, game.state.solved }, { index % #puzzles + 1, 1 })
  end)
end

t.case("solving every puzzle wins the game", function()
  local game = t.game("puzzles")
  for _ = 1, #puzzles do
    t.equal(game.over, false)
    solve_puzzle(game)
  end
  t.equal({ game.result, game.state.solved }, { "won", 16 })
end)

t.case("a puzzle adds points per piece only on its first solution", function()
  local game = t.game("puzzles")
  game:play("next")
  solve_puzzle(game)
  t.equal(game.score, 200)
  game:play("previous")
  solve_puzzle(game)
  t.equal(game.score, 200)
end)

t.case("retry restarts the puzzle, and navigation wraps around the list", function()
  local game = t.game("puzzles")
  game:play("next hard_drop retry")
  t.equal({ game.state.title, game.piece.name, game.queue }, { "2. Side by side", "O", { { name = "J" } } })
  t.board(game, puzzles[2].board)
  game:play("previous*2")
  t.equal(game.state.puzzle, #puzzles)
end)

t.case("a solved puzzle is counted once and then skipped", function()
  local game = t.game("puzzles")
  game:play("next")
  solve_puzzle(game)
  game:play("previous")
  t.equal(game.state.goal, "Empty the field (solved)")
  solve_puzzle(game)
  game:play("previous*2")
  solve_puzzle(game)
  t.equal({ game.state.solved, game.state.puzzle }, { 2, 3 })
end)

t.case("a T-spin puzzle is not solved by a clear without a spin", function()
  local game = t.game("puzzles")
  game:play("next*4")
  game.field:load("###...####\n####.#####")
  game:play("rotate_cw*2 hard_drop wait:15")
  t.equal({ game.lines, game.state.solved, game:said() }, { 2, 0, { "Try again" } })
end)
