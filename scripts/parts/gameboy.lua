-- The left-handed Nintendo Rotation System, similar to Game Boy Tetris. It differs from `parts.nrs` in that pieces
-- spawn left of centre, and a vertical I, S or Z is one column further left.
local nrs = require("parts.nrs")
local piece_set = require("parts.support.piece_set")

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  nrs(rules, options)
  local pieces = rules.pieces
  pieces.I.shapes[2] = piece_set.picture(".#../.#../.#../.#..")
  pieces.S.shapes[2] = piece_set.picture("#../##./.#.")
  pieces.Z.shapes[2] = piece_set.picture(".#./##./#..")
  for name in ("TJLSZ"):gmatch(".") do
    pieces[name].entry = { 0, 1 }
  end
end
