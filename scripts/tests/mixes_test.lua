-- Tests of parts in combination with rulesets that do not normally use them. The combinations are in variants/.
local support = require("support")
local t = require("luamino.test")

t.case("parts.bomb works in modern", function()
  local game = t.game("variants/modern_with_bombs")
  game:play("hard_drop hard_drop bomb")
  t.board(game, "")
  t.equal(game.state.bombs, 2)
end)

t.case("SRS wall kicks work in retro", function()
  local game = t.game("variants/retro_with_srs", { pieces = "T" })
  game:play("rotate_cw left*9 rotate_cw soft_drop*20")
  t.board(game, "TTT.......\n.T........")
end)

t.case("a swap in default draws from the 7-bag", function()
  local game, pieces = t.game("variants/default_with_bags"), {}
  for index = 1, 7 do
    pieces[index] = game.piece
    game:play("change")
  end
  t.equal(support.tally(pieces), { I = 1, O = 1, T = 1, J = 1, L = 1, S = 1, Z = 1 })
end)

t.case("garbage in chains never matches, and is cleared by an adjacent group", function()
  local game = t.game("variants/chains_with_garbage", { pieces = "Pair:RR Pair:RR Pair:GB" })
  local function count_garbage_cells()
    return select(2, game.field:picture():gsub("#", ""))
  end
  t.equal(count_garbage_cells(), 10)
  game.field:load("#####.\n#####.")
  game:play("hard_drop hard_drop")
  support.await(game)
  t.board(game, "##.##.\n#####.")
  game:play("hard_drop")
  t.equal(count_garbage_cells(), 9 + 5)
end)

t.case("a part completely replaces the previous part of its kind", function()
  local game = t.game("variants/replaced_parts")
  local state = game.state
  t.equal({ state.history, state.combo, state.last_level }, {})
  t.equal({ state.level, game.fall_delay }, { 2, 30 })
  t.equal(support.clear(game, 2), 100 * 3)
  t.equal({ game.state.level, game.fall_delay }, { 4, 10 })
  local counts = support.tally(support.dealt(game, 60))
  assert(counts.Dot and counts.X and not counts.T, "the variant's own piece stays, and the tetrominoes go")
end)

t.case("pentominoes can be added to the tetrominoes", function()
  local counts = support.tally(support.dealt(t.game("variants/both_sets"), 25), 1, 25)
  t.equal({ counts.T, counts.T5, counts.I, counts.X }, { 1, 1, 1, 1 })
end)

t.case("a variant's fall_delay overrides the gravity curve", function()
  local game = t.game("variants/modern_own_speed")
  t.equal(game.fall_delay, 7)
  support.set_level(game, 2)
  t.equal(game.fall_delay, 7)
end)

t.case("a time goal replaces a line goal", function()
  local game = t.game("variants/modern_timed")
  t.equal(game.state.goal, "Last 2 seconds")
  game:play("wait:119")
  t.equal(game.over, false)
  game:play("wait:1")
  t.equal(game.result, "won")
end)

t.case("the error for an invalid part option names that option", function()
  local error_messages = t.game("variants/bad_options").state.complaints
  for option in ("kicks curve count of colors list"):gmatch("%S+") do
    assert(error_messages[option]:find('"' .. option .. '"'), error_messages[option])
  end
end)
