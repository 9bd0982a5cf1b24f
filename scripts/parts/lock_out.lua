-- Guideline lock out: the game tops out when a piece locks entirely above the visible playfield.
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})

  rules:on("lock", "lock_out", function(game, lock)
    local piece, height = lock.piece, game.field.height
    -- Cells are in reading order, so the last one is the lowest.
    if piece.y > height and piece.cells[#piece.cells].y > height then
      game:top_out("lock_out")
    end
  end)
end
