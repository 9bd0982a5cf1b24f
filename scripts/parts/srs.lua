-- The seven tetrominoes under the Guideline's Super Rotation System (SRS): pieces rotate about the centre of their
-- bounding box, with five wall kick tests. They spawn just above the visible playfield and immediately move down
-- one row.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")
local piece_set = require("parts.support.piece_set")

-- Kick offsets for clockwise rotations, by source state. The inverse rotation uses the same offsets, negated.
local KICKS = {
  [0] = { { 0, 0 }, { -1, 0 }, { -1, 1 }, { 0, -2 }, { -1, -2 } },
  [1] = { { 0, 0 }, { 1, 0 }, { 1, -1 }, { 0, 2 }, { 1, 2 } },
  [2] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, -2 }, { 1, -2 } },
  [3] = { { 0, 0 }, { -1, 0 }, { -1, -1 }, { 0, 2 }, { -1, 2 } },
}
local I_KICKS = {
  [0] = { { 0, 0 }, { -2, 0 }, { 1, 0 }, { -2, -1 }, { 1, 2 } },
  [1] = { { 0, 0 }, { -1, 0 }, { 2, 0 }, { -1, 2 }, { 2, -1 } },
  [2] = { { 0, 0 }, { 2, 0 }, { -1, 0 }, { 2, 1 }, { -1, -2 } },
  [3] = { { 0, 0 }, { 1, 0 }, { -2, 0 }, { 1, -2 }, { -2, 1 } },
}

---@param color string
---@param shape string
---@param clockwise_kicks table<integer, luamino.Offset[]>
---@return luamino.PieceRules
local function create_piece(color, shape, clockwise_kicks)
  local kicks = {}
  for from, offsets in pairs(clockwise_kicks) do
    local to, forward, inverse = (from + 1) % 4, {}, {}
    for index, offset in ipairs(offsets) do
      forward[index], inverse[index] = { offset[1], offset[2] }, { -offset[1], -offset[2] }
    end
    kicks[from .. ">" .. to], kicks[to .. ">" .. from] = forward, inverse
  end
  return { color = color, shape = piece_set.picture(shape), kicks = kicks, entry = { 0, 2 } }
end

---@param rules luamino.Rules
---@param options? {}
local function apply(rules, options)
  luamino.options(options, {})
  piece_set.replace(rules, {
    I = create_piece("#35c9e8", "..../####/..../....", I_KICKS),
    O = create_piece("#f5d142", "##/##", {}),
    T = create_piece("#b05ce0", ".#./###/...", KICKS),
    J = create_piece("#4472e8", "#../###/...", KICKS),
    L = create_piece("#f2923a", "..#/###/...", KICKS),
    S = create_piece("#5bcf5b", ".##/##./...", KICKS),
    Z = create_piece("#ea4f5a", "##./.##/...", KICKS),
  })

  rules:on("spawn", "step_down", function(game)
    game:move(0, -1)
  end)
end

return kinds.part("pieces", apply)
