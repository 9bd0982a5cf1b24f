-- Tests of the `openers` trainer.
local support = require("support")
local t = require("luamino.test")

local BOARDS = {
  { ".......J..", "L..ZZ.SJJJ", "LTTTZZSSOO", "LLTIIIISOO" },
  { "..L.......", "LLLZ.SS..J", "OOZZSSTTTJ", "OOZIIIITJJ" },
  { "LLL.....SS", "LOO....SST", "JOO...ZZTT", "JJJ....ZZT" },
  { "ILLL....SS", "ILOO...SST", "IJOO..ZZTT", "IJJJ...ZZT" },
}

local function place_piece(game, board)
  for _, placement in ipairs(game:placements()) do
    local is_expected = true
    for _, cell in ipairs(placement.cells) do
      is_expected = is_expected and (board[5 - cell.y] or ""):sub(cell.x, cell.x) == placement.name
    end
    if is_expected then
      return game:play(table.concat(placement.inputs, " ") .. " hard_drop")
    end
  end
  error("the " .. game.piece.name .. " cannot reach its place")
end

local function build_opener(game, board)
  repeat
    place_piece(game, board)
  until not game.piece
  support.await(game)
end

t.case("building every opener with the guide and from memory wins and saves progress", function()
  local game = t.game("openers")
  for index, board in ipairs(BOARDS) do
    for _, blind in ipairs({ false, true }) do
      t.equal({ game.state.opener, game.state.blind }, { index, blind })
      build_opener(game, board)
    end
  end
  t.equal({ game.result, game.state.slips, game.save.TKI }, { "won", 0, true })
end)

t.case("a misplaced piece restarts the opener with the guide", function()
  local game = t.game("openers", { set = { first = 3 } })
  build_opener(game, BOARDS[3])
  game:play("hard_drop")
  support.await(game)
  t.board(game, "")
  t.equal({ game.state.opener, game.state.blind, game.state.slips, game.save }, { 3, false, 1, {} })
end)
