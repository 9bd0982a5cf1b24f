-- Piece swap: adds the `change` action, which replaces the active piece with the next one in the queue. Each
-- cleared line grants one more use.
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? { changes?: integer, keys?: string[] }
return function(rules, options)
  -- If the rules have a hold action, it already uses the C key.
  options = luamino.options(options, { changes = 8, keys = { rules.actions.hold and "e" or "c" } })
  rules.state.changes = options.changes

  rules.actions.change = {
    keys = options.keys,
    label = "Change",
    cost = "changes",
    -- If the new piece would overlap the stack, the swap fails and no use is spent.
    run = function(game)
      return game:swap_piece()
    end,
  }

  rules:on("clear", "changes", function(game, clear)
    game.state.changes = game.state.changes + clear.lines
  end)

  rules:show("changes", { label = "Changes" })
end
