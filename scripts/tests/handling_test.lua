-- Tests of input handling, lock delay and top out, covering bugs that are common in falling-block games.
local support = require("support")
local t = require("luamino.test")

t.case("DAS to the right resumes after a tap of left", function()
  for ruleset, width in pairs({ modern = 10, retro = 10, master = 10, pentomino = 12, jewels = 6 }) do
    local game = t.game(ruleset)
    game:play("+right wait:3 left wait:60")
    t.equal(game:fits(1, 0), false, ruleset)
    assert(game.piece.x > width - 5, ruleset)
  end
end)

t.case("a rotation and a hard drop in one tick apply in input order", function()
  local game = t.game("modern", { pieces = "II" })
  game:play("+rotate_cw +hard_drop wait:1")
  t.board(game, (".....I....\n"):rep(4))
  game = t.game("modern", { pieces = "II" })
  game:play("+hard_drop +rotate_cw wait:1")
  t.board(game, "...IIII...")
  t.equal(game.piece.rotation, 1)
end)

t.case("DAS 7.5 with ARR 0 shifts once immediately and reaches the wall on tick 8", function()
  local game = t.game("modern", { pieces = "O" })
  game.das, game.arr = 7.5, 0
  for _, step in ipairs({ { "+left", 4 }, { "wait:7", 4 }, { "wait:1", 1 } }) do
    game:play(step[1])
    t.equal(game.piece.x, step[2], "at tick " .. game.tick)
  end
end)

t.case("a grounded piece locks after its 15th move reset", function()
  for _, moves in ipairs({ { "left", "right" }, { "rotate_cw", "rotate_ccw" } }) do
    local game = t.game("modern", { pieces = "O" })
    game:play("soft_drop*20")
    for reset = 1, 15 do
      game:play("wait:29")
      t.equal(game.placed, 0, "before reset " .. reset)
      game:play(moves[reset % 2 + 1])
    end
    t.equal(game.placed, 1)
  end
end)

t.case("reaching a new lowest row restores the move resets", function()
  local game = t.game("modern", { pieces = "O", board = "....######" })
  game:play("soft_drop*20" .. (" right left"):rep(6) .. " left left soft_drop" .. (" left right"):rep(7))
  t.equal(game.placed, 0)
  game:play("left")
  t.equal(game.placed, 1)
end)

t.case("lock delay starts at landing, even under slower gravity", function()
  local game = t.game("modern", { pieces = "O", board = ("....##....\n"):rep(18) })
  game.fall_delay, game.lock_delay = 200, 5
  game:play("wait:204")
  t.equal({ game.piece.y, game.placed }, { 20, 0 })
  game:play("wait:1")
  t.equal(game.placed, 1)
end)

t.case("garbage tops out only when it pushes a tile above the buffer", function()
  local game = t.game("dig", { pieces = "O", board = ("#.........\n"):rep(30) })
  game:emit("garbage:send", { rows = 10 })
  t.equal({ game.field:column_height(1), game.over }, { 40, false })
  game:emit("garbage:send", { rows = 1 })
  t.equal(game.result, "lost")
end)

t.case("garbage tops out only when it pushes the active piece above the buffer", function()
  local game = t.game("dig", { pieces = "O", board = ("....##....\n"):rep(19) })
  game:emit("garbage:send", { rows = 19 })
  t.equal({ game.piece.y, game.over }, { 40, false })
  game:emit("garbage:send", { rows = 1 })
  t.equal(game.result, "lost")
end)

t.case("every piece can rotate at its spawn position without topping out", function()
  for _, ruleset in ipairs(support.RULESETS) do
    local game = t.game(ruleset)
    game:play(game:choice() and "choose:1" or "")
    -- Reset the weights, so that `rogue` also deals its pieces of weight 0.
    game.state.weights = {}
    local has_fixed_queue = ruleset == "puzzles" or ruleset == "openers"
    for name in pairs(support.tally(support.dealt(has_fixed_queue and t.game("modern") or game, 200))) do
      for _, turns in ipairs({ 1, -1, 2 }) do
        assert(game:swap_piece(name))
        for _ = 1, 4 do
          local description = ("%s in %s, turned by %d"):format(name, ruleset, turns)
          t.equal({ game:rotate(turns), game.over }, { true, false }, description)
        end
      end
    end
  end
end)

t.case("a piece with one or two rotation states can rotate 180 degrees", function()
  for _, ruleset in ipairs({ "variants/retro_half_turn", "variants/master_half_turn" }) do
    for name in ("OISZ"):gmatch(".") do
      local game = t.game(ruleset, { pieces = name })
      local cells = game.piece.cells
      game:play("rotate_180")
      t.equal({ game.piece.rotation, game.piece.cells }, { 2, cells }, name)
    end
  end
end)
