-- Piece generation: composes `rules.next_piece` from two functions, which parts may set in either order. The
-- randomizer chooses the piece's name, and the optional painter assigns a tile to each of its cells.
local kinds = require("parts.support.kinds")

local dealer = {}

---@alias parts.Randomizer fun(game: luamino.Game, names: string[]): string|luamino.Dealt|nil
---@alias parts.Painter fun(game: luamino.Game, cell_count: integer): string?

-- Maps each `next_piece` function built by this module to the randomizer that it wraps.
---@type table<function, parts.Randomizer>
local randomizer_by_function = {}

---Memoryless randomizer: returns one of `names`, uniformly at random.
---@param names string[]
---@return string
function dealer.any(_, names)
  return names[math.random(#names)]
end

---@param piece luamino.PieceRules
---@return integer
local function count_cells(piece)
  local picture = piece.shape or piece.shapes[1]
  local text = type(picture) == "table" and table.concat(picture) or tostring(picture)
  local tiles = text:gsub("[%s.]", "")
  return utf8.len(tiles) or 0
end

-- Caches each ruleset's sorted piece names and the cell count of each piece.
---@type table<luamino.Rules, { names: string[], sizes: table<any, integer> }>
local pieces_by_rules = {}

---@param rules luamino.Rules
local function cache_pieces(rules)
  local names, sizes = {}, {}
  for name, piece in pairs(type(rules.pieces) == "table" and rules.pieces or {}) do
    table.insert(names, name)
    -- Ignore an invalid piece here: validation reports it later, with the line that defined it.
    local is_valid, size = pcall(count_cells, piece)
    sizes[name] = is_valid and size or nil
  end
  pieces_by_rules[rules] = { names = names, sizes = sizes }
end

---@param rules luamino.Rules
---@param randomizer parts.Randomizer
local function install_next_piece(rules, randomizer)
  local painter = rules.data.painter

  function rules.next_piece(game)
    local pieces = pieces_by_rules[rules]
    local name = randomizer(game, pieces.names)
    local tiles = painter and pieces.sizes[name] and painter(game, pieces.sizes[name])
    if tiles then
      return { name = name, tiles = tiles }
    end
    return name
  end
  randomizer_by_function[rules.next_piece] = randomizer

  -- Deferred until loading ends, because a variant may still add or remove pieces.
  rules:finally("list pieces", function()
    cache_pieces(rules)
  end)
end

---@param rules luamino.Rules
---@param state table<string, any> The initial values of the randomizer's state keys.
---@param randomizer parts.Randomizer Receives the sorted names of all pieces.
local function set_randomizer(rules, state, randomizer)
  for key, value in pairs(state) do
    rules.state[key] = value
  end
  install_next_piece(rules, randomizer)
end

---Replaces the randomizer and its state, and keeps the painter.
dealer.set_randomizer = kinds.part("randomizer", set_randomizer)

---Replaces the painter, and keeps the randomizer, which may be a custom `next_piece` function.
---@param rules luamino.Rules
---@param painter parts.Painter Returns one tile per cell, or nil to keep the piece's default tiles.
function dealer.set_painter(rules, painter)
  rules.data.painter = painter
  install_next_piece(rules, randomizer_by_function[rules.next_piece] or rules.next_piece or dealer.any)
end

return dealer
