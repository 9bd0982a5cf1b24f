-- Installs a piece set, replacing the previous set. Pieces that a variant added individually are kept.
local kinds = require("parts.support.kinds")

local piece_set = {}

local TETROMINOES = { "I", "O", "T", "J", "L", "S", "Z" }

---Converts text such as ".#./###" to a picture.
---@param text string Rows from top to bottom, separated by slashes.
---@return string
function piece_set.picture(text)
  return (text:gsub("/", "\n"))
end

---@param ... string One shape per rotation state, in the format of `piece_set.picture`.
---@return string[]
function piece_set.pictures(...)
  local pictures = {}
  for state, text in ipairs({ ... }) do
    pictures[state] = piece_set.picture(text)
  end
  return pictures
end

-- The piece names in each ruleset's current set. A ruleset with no entry is assumed to have the tetrominoes.
---@type table<luamino.Rules, string[]>
local names_by_rules = {}

---Adds `pieces` to the ruleset's current set.
---@param rules luamino.Rules
---@param pieces table<string, luamino.PieceRules>
function piece_set.add(rules, pieces)
  names_by_rules[rules] = names_by_rules[rules] or { table.unpack(TETROMINOES) }
  for name, piece in pairs(pieces) do
    table.insert(names_by_rules[rules], name)
    rules.pieces[name] = piece
  end
end

---@param rules luamino.Rules
---@param pieces table<string, luamino.PieceRules>
---@param registrations? parts.Traces What to remove when this set is replaced. See `kinds.claim`.
local function replace(rules, pieces, registrations)
  for _, name in ipairs(names_by_rules[rules] or TETROMINOES) do
    rules.pieces[name] = nil
  end
  names_by_rules[rules] = {}
  piece_set.add(rules, pieces)
  return function()
    kinds.take_out(rules, registrations or {})
  end
end

piece_set.replace = kinds.part("pieces", replace)

return piece_set
