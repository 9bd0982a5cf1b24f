-- Colour clears similar to Puyo Puyo: removes each connected group of at least `least` tiles of one colour. It
-- replaces line clears.
local luamino = require("luamino")
local install_color_clears = require("parts.support.matches")

---@param field luamino.Field
---@param min_size integer
---@return luamino.Cell[]
local function find_groups(field, min_size)
  local cells = {}
  for _, group in ipairs(field:groups(min_size)) do
    if group.tile ~= "#" then
      table.move(group.cells, 1, #group.cells, #cells + 1, cells)
    end
  end
  return cells
end

---@param rules luamino.Rules
---@param options? { least?: integer }
return function(rules, options)
  install_color_clears(rules, luamino.options(options, { least = 4 }).least, find_groups, { groups = "match" })
end
