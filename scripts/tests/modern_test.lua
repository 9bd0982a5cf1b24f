-- Tests of the `modern` ruleset and its variants `sprint` and `invisible`.
local support = require("support")
local t = require("luamino.test")

t.case("the next queue shows five pieces, and hold works once per piece", function()
  local game = t.game("modern", { pieces = "TIO" })
  t.equal(#game.queue, 5)
  game:play("rotate_cw hold hold")
  t.equal({ game.piece.name, game.held.name }, { "I", "T" })
  game:play("hard_drop hold")
  t.equal({ game.piece.name, game.piece.rotation, game.held.name }, { "T", 0, "O" })
end)

t.case("soft drop does not lock, and lock delay is 30 ticks", function()
  local game = t.game("modern")
  game:play("soft_drop*30 +soft_drop wait:29")
  t.equal(game.placed, 0)
  game:play("wait:1")
  t.equal(game.placed, 1)
end)

t.case("ARE and line clear delay are zero", function()
  local game = t.game("modern", { pieces = "IO", board = "###....###" })
  game:play("hard_drop")
  t.equal({ game.lines, game.piece.name, game.tick }, { 1, "O", 0 })
end)

t.case("gravity follows the Guideline curve", function()
  local game = t.game("modern")
  -- stylua: ignore
  for level, ticks in ipairs({
    60, 47.58, 37.0678, 28.3637, 21.3118, 15.7202, 11.3806, 8.0841, 5.6329, 3.8491,
    2.5786, 1.6931, 1.0892, 0.6864, 0.4235, 0.2558, 0.1512, 0.0874, 0.05, 0.05,
  }) do
    support.set_level(game, level)
    support.near(game.fall_delay, ticks, 0.0001, "level " .. level)
  end
end)

t.case("the level rises every ten lines until the win at 150", function()
  local game = t.game("modern")
  t.equal(game.state.goal, "Clear 150 lines")
  for lines = 2, 148, 2 do
    support.clear(game, 2)
    t.equal(game.state.level, 1 + lines // 10, lines .. " lines")
  end
  t.equal(game.over, false)
  support.clear(game, 2)
  t.equal(game.result, "won")
end)

t.case("the game is endless without a target", function()
  local game = t.game("variants/modern_endless")
  for _ = 1, 40 do
    support.clear(game, 4)
  end
  t.equal({ game.over, game.state.level, game.state.goal }, { false, 17, "Score all you can" })
end)

t.case("block out: spawning inside the stack loses the game", function()
  t.equal(t.game("modern", { pieces = "T", board = ("....#.....\n"):rep(21) }).result, "lost")
end)

t.case("lock out: only a piece entirely above the playfield loses the game", function()
  for height, is_over in pairs({ [19] = false, [20] = true }) do
    local game = t.game("modern", { pieces = "OO", board = ("##........\n"):rep(height) })
    game:move(0, 1)
    game:play("left*4 hard_drop")
    t.equal({ game.placed, game.over }, { 1, is_over }, "on a stack of " .. height)
  end
end)

t.case("sprint is a time-ranked race to 40 lines at constant gravity", function()
  local game = t.game("sprint")
  t.equal(game.state.goal, "Clear 40 lines")
  for _ = 1, 13 do
    support.clear(game, 3)
  end
  t.equal({ game.over, game.fall_delay }, { false, 60 })
  game:play("wait:100")
  support.clear(game, 1)
  t.equal({ game.result, game.tick }, { "won", 100 })
  t.equal(t.game("variants/described").state.rank, { by = "tick", lowest = true, won = true })
end)

t.case("a peek in invisible reveals the stack for one piece", function()
  local game = t.game("invisible")
  t.equal({ game.stack_visible, game.ghost }, { 180, false })
  game:play("peek")
  t.equal(game.state.peeks, 3)
  game:play("hard_drop peek*2")
  t.equal({ game.state.peeks, game.stack_visible }, { 2, true })
  support.clear(game, 4)
  t.equal({ game.state.peeks, game.stack_visible }, { 3, 180 })
end)
