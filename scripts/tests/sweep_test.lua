-- Tests of the `sweep` ruleset: square detection and the timeline.
local t = require("luamino.test")

local function pad_board(...)
  local rows = { ... }
  for index, row in ipairs(rows) do
    rows[index] = row .. ("."):rep(16 - #row)
  end
  return table.concat(rows, "\n")
end

t.case("overlapping squares all clear once the timeline has passed them", function()
  local game = t.game("sweep", { board = pad_board("..B", "..AAAB", "..AAAB") })
  game:play("wait:59")
  t.equal(game.lines, 0)
  game:play("wait:10")
  t.equal({ game.lines, game.score }, { 2, 80 })
  t.board(game, pad_board(".....B", "..B..B"))
end)

t.case("the active piece can move while the stack collapses", function()
  local game = t.game("sweep", { board = pad_board("..B", "..AA", "..AA") })
  game:play("wait:45")
  t.equal(game.field:get(3, 1), nil)
  local x = game.piece.x
  game:play("right")
  t.equal(game.piece.x, x + 1)
end)

t.case("a square formed behind the timeline clears on the next pass", function()
  local game = t.game("sweep", { pieces = "Square:AAAA" })
  game:play("wait:60 left*7 hard_drop wait:180")
  t.equal(game.lines, 0)
  game:play("wait:20")
  t.equal({ game.lines, game.score }, { 1, 10040 })
end)

t.case("squares at the right wall clear at the time that the tempo sets", function()
  local game = t.game("sweep", { board = ("B" .. ("."):rep(13) .. "AA\n"):rep(2), set = { tempo = 180 } })
  game:play("wait:155")
  t.equal(game.lines, 1)
end)

t.case("the squares of a hidden stack are not marked", function()
  local game = t.game("sweep")
  local empty_count = #game:drawn()
  local tile = game.piece.cells[1].tile
  game.field:load((tile:rep(2) .. ("."):rep(14) .. "\n"):rep(2))
  t.equal(#game:drawn(), empty_count + 1)
  game.stack_visible = false
  t.equal(#game:drawn(), empty_count)
end)
