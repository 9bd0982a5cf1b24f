-- Tests of Guideline scoring: line clears, T-spins, back-to-back, combos, perfect clears and drops.
local support = require("support")
local t = require("luamino.test")

local FULL_ROW = "##########\n"

-- Positions a T in rotation `state` with its centre at (`x`, `y`), plays `moves`, and hard drops. Returns the
-- points.
local function play_spin(game, board, state, x, y, moves)
  local score_before = game.score
  game.field:clear()
  game:swap_piece("T")
  game:rotate(state)
  assert(game:move(x - 1 - game.piece.x, y + 1 - game.piece.y))
  game.field:load(board)
  game:play(moves .. " hard_drop")
  return game.score - score_before
end

-- Each entry is { spin kind, lines, points }, followed by the arguments of `play_spin` after `game`.
local SPIN_CASES = {
  { "full", 0, 400, ".###......\n..#...###.\n.###.#####", 1, 5, 2, "rotate_cw" },
  { "full", 1, 800, "####......\n###...###.\n####.#####", 1, 5, 2, "rotate_cw" },
  { "full", 2, 1200, "####......\n###...####\n####.#####", 1, 5, 2, "rotate_cw" },
  { "full", 3, 1600, "####......\n###.......\n###.######\n###..#####\n###.######", 0, 5, 4, "rotate_cw" },
  { "mini", 0, 100, ".########.", 0, 2, 2, "rotate_cw" },
  { "mini", 1, 200, ".#########", 0, 2, 2, "rotate_cw" },
  { "mini", 2, 400, "....#.....\n..........\n####......\n####..####\n####.#####", 2, 5, 4, "rotate_ccw" },
}

t.case("line clears are multiplied by the level from before the clear", function()
  for lines, points in ipairs({ 100, 300, 500, 800 }) do
    local game = t.game("modern")
    game.state.level, game.state.level_in = 3, 1
    t.equal(support.clear(game, lines), 3 * points, lines .. " lines")
    t.equal(game.state.level, 4)
  end
end)

t.case("T-spins and mini T-spins score by their line count", function()
  for _, case in ipairs(SPIN_CASES) do
    local game, description = t.game("modern"), case[1] .. " of " .. case[2]
    game.state.level = 2
    t.equal(play_spin(game, table.unpack(case, 4)), 2 * case[3], description)
    t.equal({ game.state.spin, game.lines }, { case[1], case[2] }, description)
  end
end)

t.case("the last SRS kick upgrades a mini to a full T-spin", function()
  local game = t.game("modern")
  local board = "####......\n###.......\n###.######\n###..#####\n###..#####"
  t.equal(play_spin(game, board, 0, 5, 4, "rotate_cw"), 1200)
  t.equal(game:said(), { "T-spin double" })
end)

t.case("a T-spin requires a rotation as the last move and three filled corners", function()
  local game = t.game("modern", { pieces = "TTT", board = ".#########" })
  game:play("rotate_cw left*4 hard_drop")
  t.equal({ game.state.spin, game.lines }, { false, 1 })
  play_spin(game, ".##.#.....\n.#........\n.#########", 0, 4, 2, "rotate_cw rotate_ccw left right")
  t.equal(game.state.spin, false)
  play_spin(game, "####.#####", 1, 5, 2, "rotate_cw")
  t.equal(game.state.spin, false)
end)

t.case("T-spins are detected under NRS", function()
  local game = t.game("variants/nrs_with_spins")
  t.equal(play_spin(game, SPIN_CASES[3][4], 3, 5, 2, "rotate_cw"), 1200)
end)

t.case("back-to-back survives a lock without a clear, and ends at a non-difficult clear", function()
  local game = t.game("modern")
  game.state.level_in = 99
  local points = {}
  for index, lines in ipairs({ 4, 0, 4, 0, 1, 0, 4, 0 }) do
    points[index] = support.clear(game, lines)
  end
  t.equal(points, { 800, 0, 1200, 0, 100, 0, 800, 0 })
  t.equal(play_spin(game, table.unpack(SPIN_CASES[1], 4)), 400)
  t.equal(play_spin(game, table.unpack(SPIN_CASES[3], 4)), 1800)
end)

t.case("each consecutive clear adds 50 combo points, until a lock clears nothing", function()
  local game, points = t.game("modern"), {}
  for index, lines in ipairs({ 1, 1, 2, 0, 1 }) do
    points[index] = support.clear(game, lines)
  end
  t.equal(points, { 100, 150, 400, 0, 100 })
end)

t.case("a perfect clear adds a bonus by line count", function()
  local function play_perfect_clear(game, lines)
    local score_before = game.score
    game:swap_piece("I")
    game.field:load("###....###\n" .. FULL_ROW:rep(lines - 1))
    support.land(game)
    return game.score - score_before
  end
  for lines, points in ipairs({ 100 + 800, 300 + 1200, 500 + 1800, 800 + 2000 }) do
    t.equal(play_perfect_clear(t.game("modern"), lines), points, lines .. " lines")
  end
  local game = t.game("modern")
  support.clear(game, 4)
  support.clear(game, 0)
  t.equal(play_perfect_clear(game, 4), 4400)
end)

t.case("soft drop scores 1 per row and hard drop 2, at any level", function()
  local game = t.game("modern", { pieces = "O" })
  game.state.level = 5
  game:play("wait:60 soft_drop*3 hard_drop")
  t.equal(game.score, 3 + 2 * 15)
end)
