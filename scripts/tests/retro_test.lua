-- Tests of the `retro` ruleset: NRS, gravity, DAS, ARE, levels and scoring.
local support = require("support")
local t = require("luamino.test")

t.case("pieces have the NRS shapes and spawn positions", function()
  support.check_pieces("retro", {
    T = { 5, 21, ".../###/.#.", ".#./##./.#.", ".#./###/...", ".#./.##/.#." },
    J = { 5, 21, ".../###/..#", ".#./.#./##.", "#../###/...", ".##/.#./.#." },
    L = { 5, 21, ".../###/#..", "##./.#./.#.", "..#/###/...", ".#./.#./.##" },
    Z = { 5, 21, ".../##./.##", "..#/.##/.#." },
    S = { 5, 21, ".../.##/##.", ".#./.##/..#" },
    I = { 4, 22, "..../..../####/....", "..#./..#./..#./..#." },
    O = { 5, 20, "##/##" },
  })
end)

t.case("wall kicks, hold and hard drop are unavailable", function()
  local game = t.game("retro", { pieces = "T" })
  game:play("rotate_ccw left*9 rotate_cw")
  t.equal(game.piece.rotation, 3)
  t.equal({ (pcall(game.play, game, "hold")), (pcall(game.play, game, "hard_drop")), #game.queue }, { false, false, 1 })
end)

t.case("gravity matches the table at every level", function()
  local game = t.game("retro")
  -- stylua: ignore
  for index, ticks in ipairs({
    48, 43, 38, 33, 28, 23, 18, 13, 8, 6, 5, 5, 5, 4, 4, 4, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,
  }) do
    support.set_level(game, index - 1)
    t.equal(game.fall_delay, ticks, "level " .. index - 1)
  end
end)

t.case("gravity on the first piece is delayed for 96 ticks, or until a soft drop", function()
  local game = t.game("retro", { pieces = "O" })
  for _, step in ipairs({ { 95, 20 }, { 1, 19 }, { 47, 19 }, { 1, 18 } }) do
    game:play("wait:" .. step[1])
    t.equal(game.piece.y, step[2], "at tick " .. game.tick)
  end
  game = t.game("variants/retro_19", { pieces = "O" })
  game:play("soft_drop wait:4")
  t.equal(game.piece.y, 17)
end)

t.case("clears are scored at the level from after the clear, up to 999,999", function()
  for lines, points in ipairs({ 40, 100, 300, 1200 }) do
    local game = t.game("retro")
    t.equal(support.clear(game, lines), points)
    game.state.level_in = 1
    t.equal(support.clear(game, lines), 2 * points)
    game.score = 999990
    t.equal(support.clear(game, lines), 9)
  end
end)

t.case("only the uninterrupted soft drop before the lock scores points", function()
  local game = t.game("retro", { pieces = "OO" })
  game:play("soft_drop*5 wait:10 +soft_drop wait:26 -soft_drop")
  t.equal({ game.placed, game.score }, { 1, 13 })
  support.await(game)
  game:play("soft_drop*16 wait:48")
  t.equal({ game.placed, game.score }, { 2, 13 })
end)

t.case("a higher start level needs more lines for the first level up", function()
  for start, lines in pairs({ [0] = 10, [5] = 60, [9] = 100, [15] = 100, [16] = 110, [18] = 130, [19] = 140 }) do
    local game = t.game("retro")
    game:restart({ level = start })
    t.equal(game.state.level_in, lines, "from level " .. start)
  end
  local game = t.game("variants/retro_19")
  for lines = 2, 150, 2 do
    support.clear(game, 2)
    t.equal(game.state.level, lines < 140 and 19 or lines < 150 and 20 or 21, lines .. " lines")
  end
end)

t.case("DAS is 16 ticks and ARR is 6", function()
  local game = t.game("retro", { pieces = "O" })
  for _, step in ipairs({ { "+left", 4 }, { "wait:15", 4 }, { "wait:1", 3 }, { "wait:5", 3 }, { "wait:1", 2 } }) do
    game:play(step[1])
    t.equal(game.piece.x, step[2], "at tick " .. game.tick)
  end
end)

t.case("ARE increases with the lock height of the pivot", function()
  local game = t.game("retro")
  for name in ("TOI"):gmatch(".") do
    for pivot, ticks in pairs({
      [2] = 10,
      [3] = 12,
      [6] = 12,
      [7] = 14,
      [10] = 14,
      [11] = 16,
      [14] = 16,
      [15] = 18,
      [18] = 18,
    }) do
      game.field:clear()
      game:swap_piece(name)
      game:move(0, pivot - 20)
      game:lock()
      t.equal(support.await(game), ticks, name .. " at " .. pivot)
    end
  end
end)

t.case("line clear delay is 20 ticks", function()
  local game = t.game("retro", { pieces = "I", board = "###....###" })
  support.land(game)
  t.equal(support.await(game), 30)
end)
