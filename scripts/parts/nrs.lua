-- The seven tetrominoes under the Nintendo Rotation System (NRS), similar to NES Tetris. There are no wall kicks,
-- and I, S and Z have two rotation states. Rotating at the spawn position needs two buffer rows.
local luamino = require("luamino")
local piece_set = require("parts.support.piece_set")

local pictures = piece_set.pictures

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  local white, blue, red = "#e8ecf5", "#3f6df0", "#e8503a"
  -- stylua: ignore
  piece_set.replace(rules, {
    T = { color = white, entry = { 1, 1 }, shape = piece_set.picture(".../###/.#.") },
    J = { color = blue, entry = { 1, 1 }, shape = piece_set.picture(".../###/..#") },
    L = { color = red, entry = { 1, 1 }, shape = piece_set.picture(".../###/#..") },
    Z = { color = red, entry = { 1, 1 }, shapes = pictures(".../##./.##", "..#/.##/.#.") },
    S = { color = blue, entry = { 1, 1 }, shapes = pictures(".../.##/##.", ".#./.##/..#") },
    I = { color = white, entry = { 0, 2 }, shapes = pictures("..../..../####/....", "..#./..#./..#./..#.") },
    O = { color = white, shapes = pictures("##/##") },
  })
end
