-- Adds the `bomb` action, which empties the playfield. It scores no points and does not move the active piece.
local luamino = require("luamino")

---Returns the filled cells, or every cell of the field if the flash would reveal a hidden stack.
---@param game luamino.Game
---@return luamino.Cell[]
local function get_flash_cells(game)
  local field, cells, is_hidden = game.field, {}, game.stack_visible ~= true
  for x = 1, field.width do
    for y = 1, is_hidden and field.height or field:column_height(x) do
      cells[#cells + 1] = (is_hidden or field:get(x, y)) and { x = x, y = y } or nil
    end
  end
  return cells
end

---@param rules luamino.Rules
---@param options? { bombs?: integer, bomb_for_four?: boolean, keys?: string[] }
return function(rules, options)
  options = luamino.options(options, { bombs = 3, bomb_for_four = false, keys = { "b" } })
  rules.state.bombs = options.bombs
  rules.state.bomb_for_four = options.bomb_for_four

  rules.actions.bomb = {
    keys = options.keys,
    label = "Bomb",
    cost = "bombs",
    run = function(game)
      game:flash(get_flash_cells(game))
      game:sound("bomb")
      game.field:clear()
    end,
  }

  rules:on("clear", "bomb_for_four", function(game, clear)
    if clear.lines >= 4 and game.state.bomb_for_four then
      game.state.bombs = game.state.bombs + 1
      game:say("+1 bomb")
    end
  end)

  rules:show("bombs", { label = "Bombs", style = "pips" })
end
