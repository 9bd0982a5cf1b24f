-- Tests of the built-in rulesets' options and statistics, and of the parts that the options select.
local support = require("support")
local t = require("luamino.test")

local function play_with_system(system, piece, board, moves)
  local game = t.game("modern", { set = { rotation = system }, pieces = piece, board = board })
  game.lock_delay, game.fall_delay = false, false
  game:play(moves)
  return game
end

t.case("the level option sets gravity, and the goal option sets the target", function()
  t.equal(t.game("retro", { set = { level = 18 } }).state.delay_after_hang, 3)
  t.equal(t.game("master", { set = { level = 500 } }).fall_delay, 0)
  t.equal(t.game("modern", { set = { goal = "Endless" } }).state.target, false)
  t.equal(t.game("sprint", { set = { goal = 20 } }).state.goal, "Clear 20 lines")
  t.equal(t.game("sprint").options, { goal = 40, level = 1, rotation = "srs", half_turn = false, figures = false })
end)

t.case("180-degree rotation is off by default, and kicks only under srs_half", function()
  assert(not pcall(play_with_system, "srs", "T", nil, "rotate_180"))
  local game = t.game("modern", { set = { half_turn = true }, pieces = "T" })
  game:play("soft_drop*25 rotate_180")
  t.equal(game.piece.rotation, 0)
  t.equal(play_with_system("srs_half", "T", nil, "soft_drop*25 rotate_180").piece.rotation, 2)
end)

t.case("ars_floor adds floor kicks for the I and the T", function()
  for system, states in pairs({ ars = { 0, 1 }, ars_floor = { 1, 2 } }) do
    t.equal(play_with_system(system, "I", nil, "soft_drop*25 rotate_cw").piece.rotation, states[1])
    t.equal(
      play_with_system(system, "T", "####.#####", "soft_drop rotate_cw soft_drop*25 rotate_cw").piece.rotation,
      states[2]
    )
  end
end)

t.case("sega has no wall kicks", function()
  for system, rotation in pairs({ ars = 2, sega = 1 }) do
    t.equal(play_with_system(system, "T", nil, "soft_drop rotate_cw right*9 rotate_cw").piece.rotation, rotation)
  end
end)

t.case("gameboy uses left-handed rotation states and spawn positions", function()
  t.equal(support.shape(play_with_system("gameboy", "I", nil, "rotate_cw"), 4), ".#../.#../.#../.#..")
  t.equal(support.shape(play_with_system("gameboy", "S", nil, "rotate_cw"), 3), "#../##./.#.")
  t.equal(play_with_system("gameboy", "T", nil, "").piece.x, play_with_system("nrs", "T", nil, "").piece.x - 1)
end)

t.case("big mode moves on a 2-cell grid and counts two rows as one line", function()
  local game = t.game("variants/modern_big", { pieces = "I T O" })
  game:play("hard_drop rotate_ccw +right wait:30 -right hard_drop")
  t.board(game, "........TT\n........TT\n......TTTT\n......TTTT")
  t.equal(game.lines, 1)
end)

t.case("the statistics panel counts key presses and finesse faults", function()
  local game = t.game("sprint", { set = { figures = true }, pieces = "O O" })
  game:play("left right hard_drop left hard_drop")
  t.equal({ game.state.presses, game.state.faults }, { 5, 1 })
end)

t.case("retro's level palette does not override a variant's piece colour", function()
  local game, pink_game = t.game("retro"), t.game("variants/retro_pink")
  support.set_level(game, 1)
  support.set_level(pink_game, 1)
  t.equal({ game.palette.J, pink_game.palette.J, pink_game.palette.S }, { "#2fb02f", "#ff00ff", "#2fb02f" })
end)

t.case("retro counts the I drought and four-line clears", function()
  local game = t.game("retro", { pieces = "I O T" })
  for _, lines in ipairs({ 4, 1, 0 }) do
    support.clear(game, lines)
  end
  t.equal({ game.state["retro:drought"], game.state["retro:fours"] }, { 2, 4 })
end)

t.case("puzzles saves solved puzzles without counting them in a new game", function()
  local game = t.game("puzzles", { save = { Twins = true } })
  game:play("rotate_cw right*5 hard_drop wait:20")
  t.equal({ game.save, game.state.solved }, { { Twins = true, ["The well"] = true }, 1 })
  t.equal(t.game("puzzles", { set = { first = 3 } }).state.title, "3. Twins")
end)
