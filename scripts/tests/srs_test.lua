-- Tests of the Super Rotation System (SRS): kick tables, shapes and spawn positions.
local support = require("support")
local t = require("luamino.test")

-- Each entry is { source state, target state, kick offsets of J, L, S, T and Z, kick offsets of I }.
local EXPECTED_KICKS = {
  { 0, 1, "0,0 -1,0 -1,1 0,-2 -1,-2", "0,0 -2,0 1,0 -2,-1 1,2" },
  { 1, 0, "0,0 1,0 1,-1 0,2 1,2", "0,0 2,0 -1,0 2,1 -1,-2" },
  { 1, 2, "0,0 1,0 1,-1 0,2 1,2", "0,0 -1,0 2,0 -1,2 2,-1" },
  { 2, 1, "0,0 -1,0 -1,1 0,-2 -1,-2", "0,0 1,0 -2,0 1,-2 -2,1" },
  { 2, 3, "0,0 1,0 1,1 0,-2 1,-2", "0,0 2,0 -1,0 2,1 -1,-2" },
  { 3, 2, "0,0 -1,0 -1,-1 0,2 -1,2", "0,0 -2,0 1,0 -2,-1 1,2" },
  { 3, 0, "0,0 -1,0 -1,-1 0,2 -1,2", "0,0 1,0 -2,0 1,-2 -2,1" },
  { 0, 3, "0,0 1,0 1,1 0,-2 1,-2", "0,0 -1,0 2,0 -1,2 2,-1" },
}

t.case("wall kick offsets match the SRS tables, in order", function()
  local kicks = t.game("variants/described").state.kicks
  for _, row in ipairs(EXPECTED_KICKS) do
    local transition = row[1] .. ">" .. row[2]
    for name in ("JLSTZI"):gmatch(".") do
      local offsets = {}
      for index, offset in ipairs(kicks[name][transition]) do
        offsets[index] = table.concat(offset, ",")
      end
      t.equal(table.concat(offsets, " "), row[name == "I" and 4 or 3], name .. " " .. transition)
    end
  end
  t.equal(kicks.O, {})
end)

t.case("pieces have the SRS shapes and spawn positions", function()
  support.check_pieces("modern", {
    I = { 4, 21, "..../####/..../....", "..#./..#./..#./..#.", "..../..../####/....", ".#../.#../.#../.#.." },
    O = { 5, 21, "##/##" },
    T = { 4, 21, ".#./###/...", ".#./.##/.#.", ".../###/.#.", ".#./##./.#." },
    J = { 4, 21, "#../###/...", ".##/.#./.#.", ".../###/..#", ".#./.#./##." },
    L = { 4, 21, "..#/###/...", ".#./.#./.##", ".../###/#..", "##./.#./.#." },
    S = { 4, 21, ".##/##./...", ".#./.##/..#", ".../.##/##.", "#../##./.#." },
    Z = { 4, 21, "##./.##/...", "..#/.##/.#.", ".../##./.##", ".#./##./#.." },
  })
end)

t.case("a piece that is blocked after spawning stays in the buffer", function()
  local game = t.game("modern", { pieces = "T", board = ("....#.....\n"):rep(20) })
  t.equal({ game.piece.y, game.over }, { 22, false })
end)

t.case("a rotation at the wall kicks away from the wall", function()
  local game = t.game("modern", { pieces = "I" })
  game:play("rotate_cw left*5 rotate_cw hard_drop")
  t.board(game, "IIII......")
end)
