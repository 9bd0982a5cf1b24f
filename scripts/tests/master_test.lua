-- Tests of the `master` ruleset: ARS, IRS, timing, levels, scoring and grades.
local support = require("support")
local t = require("luamino.test")

t.case("pieces have the ARS shapes and spawn positions", function()
  support.check_pieces("master", {
    T = { 4, 21, ".../###/.#.", ".#./##./.#.", ".../.#./###", ".#./.##/.#." },
    J = { 4, 21, ".../###/..#", ".#./.#./##.", ".../#../###", ".##/.#./.#." },
    L = { 4, 21, ".../###/#..", "##./.#./.#.", ".../..#/###", ".#./.#./.##" },
    Z = { 4, 21, ".../##./.##", "..#/.##/.#." },
    S = { 4, 21, ".../.##/##.", "#../##./.#." },
    I = { 4, 21, "..../####/..../....", "..#./..#./..#./..#." },
    O = { 5, 20, "##/##" },
  })
end)

-- Fills `cells` and rotates a new piece clockwise. Returns { rotation state, left column of its bounding box }.
local function rotate_with_obstacles(ruleset, name, cells)
  local game = t.game(ruleset, { pieces = name })
  for _, cell in ipairs(cells) do
    game.field:set(cell[1], cell[2], "#")
  end
  game:play("rotate_cw")
  return { game.piece.rotation, game.piece.x }
end

t.case("wall kicks test right, then left, except for the I", function()
  t.equal(rotate_with_obstacles("master", "Z", { { 6, 21 }, { 7, 21 } }), { 1, 3 })
  t.equal(rotate_with_obstacles("master", "S", { { 4, 21 } }), { 1, 5 })
  t.equal(rotate_with_obstacles("master", "I", { { 6, 18 } }), { 0, 4 })
end)

t.case("the centre column rule rejects a kick unless an earlier cell is also blocked", function()
  t.equal(rotate_with_obstacles("master", "L", { { 5, 19 } }), { 0, 4 })
  t.equal(rotate_with_obstacles("master", "L", { { 5, 19 }, { 4, 21 } }), { 1, 5 })
  t.equal(rotate_with_obstacles("master", "T", { { 5, 21 } }), { 0, 4 })
  t.equal(rotate_with_obstacles("master", "J", { { 5, 21 } }), { 0, 4 })
end)

t.case("the centre column rule is added and removed with the ARS piece set", function()
  t.equal(rotate_with_obstacles("variants/default_with_ars", "L", { { 5, 19 } }), { 0, 4 })
  t.equal(rotate_with_obstacles("variants/master_with_srs", "L", { { 5, 18 } })[1], 1)
end)

t.case("IRS rotates a spawning piece only if the rotated state fits", function()
  for key, state in pairs({ rotate_cw = 1, rotate_ccw = 3 }) do
    local game = t.game("master", { pieces = "OTT" })
    support.land(game)
    game:play("+" .. key .. " wait:30")
    t.equal(game.piece.rotation, state)
    support.land(game)
    game.field:set(5, 21, "#")
    game:play("wait:30")
    t.equal({ game.piece.rotation, game.over }, { 0, false })
  end
end)

t.case("gravity matches the table at both ends of each level range", function()
  -- stylua: ignore
  local steps = {
    0, 4, 30, 6, 35, 8, 40, 10, 50, 12, 60, 16, 70, 32, 80, 48, 90, 64, 100, 80, 120, 96, 140, 112, 160, 128,
    170, 144, 200, 4, 220, 32, 230, 64, 233, 96, 236, 128, 239, 160, 243, 192, 247, 224, 251, 256, 300, 512,
    330, 768, 360, 1024, 400, 1280, 420, 1024, 450, 768, 500,
  }
  local game = t.game("master")
  for index = 1, #steps - 1, 2 do
    for _, level in ipairs({ steps[index], steps[index + 2] - 1 }) do
      support.set_level(game, level)
      t.equal(game.fall_delay, 256 / steps[index + 1], "level " .. level)
      t.equal(game.ghost, level < 100, "the ghost at " .. level)
    end
  end
end)

t.case("gravity is 20G from level 500", function()
  local game = t.game("master", { pieces = "OO" })
  game.state.level = 500
  support.clear(game, 0)
  t.equal(game.piece.y, 4)
end)

t.case("ARE is 30 ticks, line clear delay 41, and lock delay 30 without move reset", function()
  local game = t.game("master", { pieces = "IO", board = "###....###" })
  support.land(game)
  t.equal(support.await(game), 71)
  game:play("soft_drop*18 wait:20 left wait:9")
  t.equal(game.placed, 1)
  game:play("wait:1")
  t.equal({ game.placed, support.await(game) }, { 2, 30 })
end)

t.case("DAS is 15 ticks with ARR 1, and charges during ARE", function()
  local game = t.game("master", { pieces = "OO" })
  game:play("+left wait:14")
  t.equal(game.piece.x, 4)
  game:play("wait:2 -left")
  t.equal(game.piece.x, 2)
  support.land(game)
  game:play("+right wait:33")
  t.equal(game.piece.x, 8)
end)

t.case("pieces and lines add levels, and only a clear passes a level stop", function()
  local game = t.game("master")
  t.equal(game.state.level, 0)
  support.clear(game, 2)
  t.equal(game.state.level, 3)
  for _, stop in ipairs({ 99, 499, 899, 998 }) do
    game.state.level = stop - 1
    support.clear(game, 0)
    support.clear(game, 0)
    t.equal({ game.state.level, game.over }, { stop, false })
    support.clear(game, 2)
    t.equal(game.state.level, math.min(stop + 3, 999))
  end
  t.equal(game.result, "won")
end)

t.case("the score depends on level, combo, soft drop and bravo", function()
  local game = t.game("master")
  t.equal(support.clear(game, 4), 28)
  t.equal(support.clear(game, 2), 2 * 2 * 9, "at level 5, in a combo")
  support.clear(game, 0)
  t.equal(support.clear(game, 1), 3, "at level 9")

  game = t.game("master", { pieces = "I", board = "###....###" })
  game:play("soft_drop*20 wait:41")
  t.equal(game.score, (1 + 19 + 1) * 4)
end)

t.case("each grade starts at its score threshold", function()
  -- stylua: ignore
  local scores = {
    400, 800, 1400, 2000, 3500, 5500, 8000, 12000, 16000, 22000, 30000, 40000, 52000, 66000, 82000, 100000, 120000,
  }
  local function get_grade_name(index)
    return index <= 8 and tostring(9 - index) or "S" .. index - 8
  end
  local game = t.game("master")
  for index, score in ipairs(scores) do
    for shortfall = 1, 0, -1 do
      game.score, game.state.level = score - shortfall - 1, 0
      support.clear(game, 1)
      t.equal({ game.score, game.state.grade }, { score - shortfall, get_grade_name(index - shortfall) })
    end
  end
end)

t.case("the GM grade requires the score and time limits at all three checkpoints", function()
  local function play_to_final_grade(failed_checkpoint, points_short, ticks_late)
    local game = t.game("master")
    for index, checkpoint in ipairs({ { 300, 12000, 15300 }, { 500, 40000, 27000 }, { 999, 126000, 48600 } }) do
      local is_failed = index == failed_checkpoint
      game.field:clear()
      game:swap_piece("O")
      game:move(0, 21 - game.piece.y)
      game.fall_delay, game.lock_delay, game.clear_delay = false, false, 0
      game:play("wait:" .. checkpoint[3] - game.tick + (is_failed and ticks_late or 0))
      game.state.level = checkpoint[1] - 1
      game.score = checkpoint[2] - math.ceil(checkpoint[1] / 4) - (is_failed and points_short or 0)
      support.clear(game, 1)
    end
    t.equal(game.result, "won")
    return game.state.grade
  end
  t.equal(play_to_final_grade(0), "GM")
  for index = 1, 3 do
    t.equal(
      { play_to_final_grade(index, 1, 0), play_to_final_grade(index, 0, 1) },
      { "S9", "S9" },
      "checkpoint " .. index
    )
  end
end)
