-- Tests of `t.match`, the test library's multiplayer harness.
local t = require("luamino.test")

t.case("the last surviving board wins, and simultaneous losses draw", function()
  local match = t.match("default", { seats = 3 })
  match.boards[1]:play("hard_drop*20")
  t.equal({ match.over, match.winner }, { false })
  match.boards[3]:play("wait:1 hard_drop*20")
  t.equal({ match.over, match.winner, match.boards[2].result }, { true, 2, "won" })

  match = t.match("default")
  match:wait(100000)
  t.equal({ match.over, match.winner }, { true })
end)

t.case("boards share only the clock and the seed", function()
  local match = t.match("default", { seed = 4, boards = { [2] = "#........." } })
  local first, second = match.boards[1], match.boards[2]
  t.equal(first.piece.name, second.piece.name)
  t.board(second, "#.........")
  first:bot(3)
  assert(first.tick > 0)
  t.equal({ first.placed, second.placed, second.tick }, { 3, 0, first.tick })
  second:say("Hello")
  t.equal({ first:said(), second:said() }, { {}, { "Hello" } })
end)

t.case("a write to one board's state applies when another board advances the clock", function()
  local edit = "rules:on('tick', function(game) game.score = game.state.bombs end)"
  local match = t.match("default", { edit = edit })
  match.boards[2].state.bombs = 9
  match.boards[1]:play("wait:1")
  t.equal(match.boards[2].score, 9)
end)

t.case("the match clock advances during a choice", function()
  local match = t.match("default")
  match.boards[1]:choose("Which?", { "This", "That" })
  match.boards[1]:play("wait:300")
  t.equal(match.boards[1]:choice(), nil)
end)

t.case("a script error, an undo and an invalid option each raise an error", function()
  local match = t.match("default", { edit = "\nrules:on('my:gift', function(_, gift) return gift.a.b end)" })
  t.raises("no undo", function()
    match.boards[1]:play("undo")
  end)
  match.boards[1]:send("my:gift")
  t.raises("edit:2", function()
    match:wait(1)
  end)
  local invalid_options = { seats = { seats = 9 }, board = { board = "" }, ["1 to 2"] = { boards = { "", "", "" } } }
  for text, options in pairs(invalid_options) do
    t.raises(text, function()
      t.match("default", options)
    end)
  end
end)

t.case("a script error after the match is decided raises an error", function()
  for _, event in ipairs({ "rival_out", "finish" }) do
    local edit = ("\nrules:on('%s', function(game) assert(game.seat == 1) end)"):format(event)
    local match = t.match("default", { edit = edit })
    t.raises("edit:2", function()
      match.boards[1]:play("hard_drop*20 wait:1")
    end)
  end
end)
