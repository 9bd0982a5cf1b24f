-- Tests of modes that are not built in, to check that the API can express them. Each mode is a script in variants/.
local support = require("support")
local t = require("luamino.test")

t.case("four intact pieces form a gold square, whose rows score a bonus", function()
  local game = t.game("variants/squares", { pieces = "O O O O I" })
  game:play("left*4 hard_drop left*2 hard_drop left*4 hard_drop left*2 hard_drop")
  t.board(game, ("GGGG......\n"):rep(4))
  game.field:set(5, 1, "#")
  game.field:set(6, 1, "#")
  game:play("right*3 soft_drop*19")
  local score_before = game.score
  game:play("hard_drop")
  t.equal(game.score - score_before, 100 + 1000)
end)

t.case("four_wide rebuilds its walls, and ends when the combo breaks", function()
  local game = t.game("variants/four_wide", { pieces = "I O" })
  game:play("hard_drop")
  t.equal({ game.lines, game.field:column_height(1), game.save.best }, { 1, 18, 1 })
  game:play("hard_drop")
  t.equal(game.result, "lost")
end)

t.case("survival has initial hold (IHS), and is won after a timed credit roll", function()
  local game = t.game("variants/survival", { pieces = "T I O" })
  game:play("hard_drop +hold wait:20 -hold")
  t.equal({ game.held.name, game.piece.name }, { "I", "O" })
  support.set_level(game, 999)
  t.equal({ game.stack_visible, game.lock_delay }, { "outline", 15 })
  game.lock_delay = 4000
  game:play("wait:3600")
  t.equal(game.result, "won")
end)
