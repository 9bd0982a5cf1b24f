-- The seven tetrominoes under the Arika Rotation System (ARS), similar to Tetris The Grand Master (TGM). Pieces are
-- aligned to the bottom of their bounding box. J, L, S, T and Z kick one cell right, then one cell left.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")
local piece_set = require("parts.support.piece_set")

local pictures = piece_set.pictures
local ROTATION_ACTIONS = { rotate_cw = 1, rotate_ccw = -1 }
local HAS_CENTRE_COLUMN_RULE = { J = true, L = true, T = true }
-- The rotation states in which a piece is horizontal.
local FLAT_STATES = { 0, 2 }

---Returns a piece with the ARS wall kicks. The varargs are its shapes, one for each rotation state.
---@param color string
---@param ... string
---@return luamino.PieceRules
local function create_piece(color, ...)
  local kicks = {}
  for from = 0, 3 do
    for _, quarter_turns in pairs(ROTATION_ACTIONS) do
      kicks[from .. ">" .. (from + quarter_turns) % 4] = { { 0, 0 }, { 1, 0 }, { -1, 0 } }
    end
  end
  return { color = color, shapes = pictures(...), kicks = kicks, entry = { 0, 1 } }
end

---Applies the centre column rule: a horizontal J, L or T may not rotate if the first blocked cell of its rotated
---shape, in reading order, is in the centre column of its bounding box.
---@param game luamino.Game
---@param quarter_turns integer
---@return boolean
local function is_rotation_allowed(game, quarter_turns)
  local piece = game.piece
  if piece and HAS_CENTRE_COLUMN_RULE[piece.name] and piece.rotation % 2 == 0 then
    for _, cell in ipairs(game:cells(quarter_turns)) do
      if game.field:get(cell.x, cell.y) then
        return cell.x ~= piece.x + 1
      end
    end
  end
  return true
end

---@param rules luamino.Rules
---@param options? { centre_column?: boolean }
local function apply(rules, options)
  options = luamino.options(options, { centre_column = true })

  piece_set.replace(rules, {
    T = create_piece("#35c9e8", ".../###/.#.", ".#./##./.#.", ".../.#./###", ".#./.##/.#."),
    J = create_piece("#4472e8", ".../###/..#", ".#./.#./##.", ".../#../###", ".##/.#./.#."),
    L = create_piece("#f2923a", ".../###/#..", "##./.#./.#.", ".../..#/###", ".#./.#./.##"),
    Z = create_piece("#5bcf5b", ".../##./.##", "..#/.##/.#."),
    S = create_piece("#c653d6", ".../.##/##.", "#../##./.#."),
    I = { color = "#ea4f5a", shapes = pictures("..../####/..../....", "..#./..#./..#./..#."), entry = { 0, 1 } },
    O = { color = "#f5d142", shapes = pictures("##/##") },
  })

  rules.bot.no_kicks = options.centre_column and { J = FLAT_STATES, L = FLAT_STATES, T = FLAT_STATES } or nil

  -- If `parts.keys` is applied later, it reads the rotation actions' `enabled` callbacks from this table.
  -- Despite the name, each function returns true to allow its rotation.
  rules.data.turn_vetoes = {}
  local is_replaced = false
  for name, quarter_turns in pairs(options.centre_column and ROTATION_ACTIONS or {}) do
    local function is_enabled(game)
      return is_replaced or is_rotation_allowed(game, quarter_turns)
    end
    rules.data.turn_vetoes[name] = is_enabled
    if rules.actions[name] then
      rules.actions[name].enabled = is_enabled
    end
  end

  -- Undo function. An action created after this part keeps its `enabled` callback when another piece set replaces
  -- this one, so the callback must then allow every rotation.
  return function()
    is_replaced = true
  end
end

return kinds.part("pieces", apply)
