-- The 18 one-sided pentominoes. Their wall kicks try sideways offsets first, then downward ones, then upward ones.
-- Pieces four or five cells long also try offsets of two cells.
local luamino = require("luamino")
local piece_set = require("parts.support.piece_set")

-- Each entry is { colour, shape }, and mirror images share a line. The suffix 5 distinguishes a name from a
-- tetromino's.
-- stylua: ignore
local SHAPES = {
  F = { "#e8705a", "#../###/.#." }, E = { "#5ab8e8", "..#/###/.#." },
  J5 = { "#4472e8", "#.../####" }, L5 = { "#f2923a", "...#/####" },
  N = { "#d94f8e", "##../.###" }, H = { "#3fbf9a", "..##/###." },
  P = { "#8f7df0", "##./###" }, Q = { "#e0b040", ".##/###" },
  Y = { "#a6d94a", "..#./####" }, R = { "#f08fc0", ".#../####" },
  Z5 = { "#e03e4e", "##./.#./.##" }, S5 = { "#4fc24f", ".##/.#./##." },
  I5 = { "#40e0e0", "#####" },
  T5 = { "#b05ce0", ".#./.#./###" },
  U = { "#f5e663", "#.#/###" },
  V = { "#c98a5a", "#../#../###" },
  W = { "#9fb8f5", "#../##./.##" },
  X = { "#eef0f5", ".#./###/.#." },
}

-- Kick offsets for clockwise and 180-degree rotations. Counter-clockwise rotations mirror them horizontally.
local NEAR_KICKS = { { 0, 0 }, { -1, 0 }, { 1, 0 }, { 0, -1 }, { -1, -1 }, { 1, -1 }, { 0, 1 }, { -1, 1 }, { 1, 1 } }
local FAR_KICKS = { { -2, 0 }, { 2, 0 }, { 0, -2 }, { 0, 2 } }

---@param is_long boolean
---@return table<string, luamino.Offset[]>
local function build_kick_table(is_long)
  local kick_table = {}
  for from = 0, 3 do
    for quarter_turns = 1, 3 do
      local offsets, x_sign = {}, quarter_turns == 3 and -1 or 1
      for _, list in ipairs(is_long and { NEAR_KICKS, FAR_KICKS } or { NEAR_KICKS }) do
        for _, offset in ipairs(list) do
          offsets[#offsets + 1] = { offset[1] * x_sign, offset[2] }
        end
      end
      kick_table[from .. ">" .. (from + quarter_turns) % 4] = offsets
    end
  end
  return kick_table
end

---@param rules luamino.Rules
---@param options? { add?: boolean }
return function(rules, options)
  options = luamino.options(options, { add = false })
  local pieces = {}
  for name, entry in pairs(SHAPES) do
    local color, shape = entry[1], entry[2]
    local width = #shape:match("[^/]+")
    -- Raise the spawn position of a long piece, to offset the empty rows at the top of its bounding box.
    local spawn_dy = math.max(0, width - 3)
    pieces[name] =
      { color = color, shape = piece_set.picture(shape), kicks = build_kick_table(width > 3), entry = { 0, spawn_dy } }
  end
  local install = options.add and piece_set.add or piece_set.replace
  install(rules, pieces)
end
