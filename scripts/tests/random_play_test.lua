-- Fuzz test: plays random inputs in every built-in ruleset, and checks that no script raises an error.
local support = require("support")
local t = require("luamino.test")

local ACTIONS = "left right soft_drop hard_drop rotate_cw rotate_ccw rotate_180 hold "
  .. "bomb change cycle cycle_back peek retry next previous zone"

local function play_random_inputs(ruleset)
  local game, actions, lock_count = t.game(ruleset, { seed = 5 }), {}, 0
  for name in ACTIONS:gmatch("%S+") do
    actions[#actions + 1] = pcall(game.play, game, "-" .. name) and name or nil
  end
  for step = 1, 1000 do
    local placed, action = game.placed, actions[math.random(#actions)]
    local moves = { action, action, "+" .. action, "-" .. action, "wait:" .. math.random(40), "soft_drop*25" }
    game:play(game:choice() and "choose:1" or step % 97 == 0 and "undo" or moves[math.random(#moves)])
    -- Force a clear periodically, because random input rarely fills a row.
    if step % 30 == 0 and game.piece then
      support.clear(game, math.random(4))
    end
    lock_count = lock_count + (game.placed > placed and 1 or 0)
    game = game.over and t.game(ruleset, { seed = step }) or game
  end
  assert(lock_count >= 30, "only " .. lock_count .. " pieces locked")
end

for _, ruleset in ipairs(support.RULESETS) do
  t.case(ruleset .. " runs random inputs without an error", function()
    play_random_inputs(ruleset)
  end)
end
