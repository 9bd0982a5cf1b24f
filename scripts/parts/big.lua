-- Big mode, similar to TGM's: scales the pieces defined so far, and their wall kicks, by 2. Pieces shift two
-- columns at a time, and two rows count as one line.
local luamino = require("luamino")

---Returns the picture of `piece` in state `rotation`, with each cell scaled to 2 by 2.
---@param piece luamino.PieceRules
---@param rotation integer
---@return string[]
local function scale_shape(piece, rotation)
  local cells, width, height = luamino.cells(piece, rotation)
  local rows = {}
  for row = 1, 2 * height do
    rows[row] = (".."):rep(width)
  end
  for _, cell in ipairs(cells) do
    for row = 2 * (height - cell.y) + 1, 2 * (height - cell.y) + 2 do
      rows[row] = rows[row]:sub(1, 2 * cell.x - 2) .. "##" .. rows[row]:sub(2 * cell.x + 1)
    end
  end
  return rows
end

---@param piece luamino.PieceRules
---@param field_width integer
---@return luamino.PieceRules
local function scale_piece(piece, field_width)
  local shapes, kicks = {}, {}
  for rotation = 0, 3 do
    shapes[rotation + 1] = scale_shape(piece, rotation)
  end
  for transition, offsets in pairs(piece.kicks or {}) do
    kicks[transition] = {}
    for index, offset in ipairs(offsets) do
      kicks[transition][index] = { 2 * offset[1], 2 * offset[2] }
    end
  end
  -- If centring leaves an odd margin, shift the spawn position left to align it with the 2-cell grid.
  local spawn_offset, margin = piece.entry or { 0, 0 }, (field_width - #shapes[1][1]) // 2
  spawn_offset = { 2 * spawn_offset[1] - margin % 2, 2 * spawn_offset[2] }
  return { color = piece.color, tile = piece.tile, shapes = shapes, kicks = kicks, entry = spawn_offset }
end

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  for name, piece in pairs(rules.pieces) do
    local _, width, height = luamino.cells(piece, 0)
    assert(math.max(width, height) <= 4, ('the piece "%s" cannot be doubled: its box must fit 4 by 4'):format(name))
    rules.pieces[name] = scale_piece(piece, rules.field.width)
  end

  for name, dx in pairs({ left = -2, right = 2 }) do
    if rules.actions[name] then
      rules.actions[name].run = function(game)
        return game:move(dx, 0)
      end
    end
  end

  rules.bot.clears = { rows = true }
  function rules.find_clears(game)
    local rows = game.field:full_rows()
    return { rows = rows, lines = (#rows + 1) // 2 }
  end
end
