-- `parts.ars` with floor kicks, similar to TGM3: the I kicks off walls and the floor, and the T kicks up out of a
-- hole one cell wide.
local ars = require("parts.ars")

---@param rules luamino.Rules
---@param options? { centre_column?: boolean }
return function(rules, options)
  ars(rules, options)
  local kicks = {}
  for _, horizontal in ipairs({ 0, 2 }) do
    for _, vertical in ipairs({ 1, 3 }) do
      kicks[horizontal .. ">" .. vertical] = { { 0, 0 }, { 0, 1 }, { 0, 2 } }
      kicks[vertical .. ">" .. horizontal] = { { 0, 0 }, { 1, 0 }, { 2, 0 }, { -1, 0 } }
    end
  end
  rules.pieces.I.kicks = kicks
  table.insert(rules.pieces.T.kicks["1>2"], { 0, 1 })
  table.insert(rules.pieces.T.kicks["3>2"], { 0, 1 })
end
