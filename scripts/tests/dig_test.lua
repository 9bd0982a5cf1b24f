-- Tests of the `dig` ruleset: garbage generation, timing and the win condition.
local support = require("support")
local t = require("luamino.test")

local function get_garbage_rows(game)
  local rows = {}
  for row in game.field:picture():gmatch("%S+") do
    rows[#rows + 1] = row:find("#") and row or nil
  end
  return rows
end

local function clear_garbage_row(game)
  game:swap_piece("I")
  game.field:load("###....###\n" .. (".#########\n"):rep(4))
  game:play("hard_drop")
end

t.case("the game starts with eight garbage rows, with no two adjacent holes aligned", function()
  for seed = 1, 5 do
    local rows = get_garbage_rows(t.game("dig", { seed = seed }))
    t.equal(#rows, 8)
    for index, row in ipairs(rows) do
      assert(row:match("^#*%.#*$") and row ~= rows[index + 1], row)
    end
  end
end)

t.case("a garbage row is inserted after every eighth piece", function()
  local game = t.game("dig", { pieces = "IIIIIIII" })
  game:play(("left*3 hard_drop right*3 hard_drop "):rep(3) .. "hard_drop")
  t.equal(#get_garbage_rows(game), 8)
  game:play("hard_drop")
  t.equal(#get_garbage_rows(game), 9)
end)

t.case("a garbage row is inserted after 900 ticks", function()
  local game = t.game("dig")
  game:play("wait:899")
  t.equal(#get_garbage_rows(game), 8)
  game:play("wait:1")
  t.equal(#get_garbage_rows(game), 9)
end)

t.case("only garbage rows count, and the garbage is refilled to four rows", function()
  local game = t.game("dig")
  support.clear(game, 2)
  t.equal({ game.state.dug, #get_garbage_rows(game) }, { 0, 4 })
  clear_garbage_row(game)
  t.equal({ game.state.dug, #get_garbage_rows(game) }, { 1, 4 })
end)

t.case("every tenth garbage row shortens the interval, and the fiftieth wins", function()
  local game = t.game("dig")
  t.equal(game.state.goal, "Dig 50 grey rows")
  for _ = 1, 49 do
    clear_garbage_row(game)
  end
  t.equal({ game.over, game.state.garbage_pieces }, { false, 4 })
  clear_garbage_row(game)
  t.equal(game.result, "won")
end)
