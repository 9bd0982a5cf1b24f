-- Scoring similar to TGM's: (ceil((level + lines) / 4) + rows soft-dropped) x lines x combo, times 4 for a perfect
-- clear (bravo).
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? {}
local function apply(rules, options)
  luamino.options(options, {})
  rules.state.combo = 1
  rules.state.soft_rows = 0

  rules:on("drop", "soft_rows", function(game, drop)
    if drop.cause == "soft" then
      game.state.soft_rows = game.state.soft_rows + drop.rows
    end
  end)

  -- Locking the piece with a soft drop counts as one more row.
  rules:on("lock", "soft_lock", function(game)
    if game:is_down("soft_drop") then
      game.state.soft_rows = game.state.soft_rows + 1
    end
  end)

  rules:on("clear", "score", function(game, clear)
    local state, lines = game.state, clear.lines
    if lines > 0 then
      local bravo_multiplier = game.field:is_empty() and 4 or 1
      local base = math.ceil(((state.level or 0) + lines) / 4) + state.soft_rows
      state.combo = state.combo + 2 * lines - 2
      game.score = game.score + base * lines * state.combo * bravo_multiplier
      if bravo_multiplier > 1 then
        game:say("Bravo")
      end
    end
  end)

  rules:on("settle", "no_clear", function(game, settle)
    game.state.soft_rows = 0
    if settle.lines == 0 then
      game.state.combo = 1
    end
  end)

  rules:show("score", { label = "Score" })
end

return kinds.part("scoring", apply)
