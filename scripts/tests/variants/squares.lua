-- Square mode, similar to The New Tetris: four intact pieces that fill 4 by 4 cells become a gold square, or a
-- silver one if their types differ. Clearing its rows scores a bonus.
local rules = require("modern")
rules.tiles.G, rules.tiles.V = { color = "#ffd166", joined = true }, { color = "#cfd6e6", joined = true }
local BONUS = { G = 1000, V = 500 }

-- Returns the gold or silver tile if the 4 by 4 area at (`left`, `bottom`) is four intact pieces, and otherwise
-- nil.
local function get_square_tile(field, left, bottom)
  local cell_counts, is_mixed = {}, false
  for cell = 0, 15 do
    local x, y = left + cell % 4, bottom + cell // 4
    local piece_id = field:data(x, y)
    if not piece_id then
      return nil
    end
    cell_counts[piece_id] = (cell_counts[piece_id] or 0) + 1
    is_mixed = is_mixed or field:get(x, y) ~= field:get(left, bottom)
  end
  for _, cell_count in pairs(cell_counts) do
    if cell_count < 4 then
      return nil
    end
  end
  return is_mixed and "V" or "G"
end

rules:on("lock", "squares", function(game, lock)
  local field = game.field
  for _, cell in ipairs(lock.piece.cells) do
    field:set_data(cell.x, cell.y, game.placed)
  end
  for left = 1, field.width - 3 do
    for bottom = 1, field:column_height(left) - 3 do
      local square_tile = get_square_tile(field, left, bottom)
      for cell = 0, square_tile and 15 or -1 do
        field:set(left + cell % 4, bottom + cell // 4, square_tile)
        field:set_data(left + cell % 4, bottom + cell // 4, nil)
      end
    end
  end
end)

rules:on("clear", "metal", function(game, clear)
  for _, cell in ipairs(clear.cells) do
    game.score = game.score + (BONUS[cell.tile] or 0) // 4
  end
end)

return rules
