-- Assigns a random colour to each cell of every piece, for colour-matching games. Each colour also has a distinct
-- symbol.
local dealer = require("parts.support.dealer")
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

local COLORS = {
  { tile = "R", color = "#ee4b5e", mark = "♥" },
  { tile = "G", color = "#4cc96a", mark = "●" },
  { tile = "B", color = "#4483f0", mark = "■" },
  { tile = "Y", color = "#f5d142", mark = "★" },
  { tile = "P", color = "#b565e8", mark = "◆" },
  { tile = "W", color = "#e6ebf2", mark = "▲" },
}

---@param rules luamino.Rules
---@param options? { colors?: integer }
local function apply(rules, options)
  options = luamino.options(options, { colors = 4 })
  assert(COLORS[options.colors], 'the option "colors" must be from 1 to ' .. #COLORS)
  rules.state.colors = options.colors
  for _, entry in ipairs(COLORS) do
    rules.tiles[entry.tile] = { color = entry.color, mark = entry.mark }
  end

  dealer.set_painter(rules, function(game, cell_count)
    local tiles, color_count = "", math.min(game.state.colors, #COLORS)
    for _ = 1, cell_count do
      tiles = tiles .. COLORS[math.random(color_count)].tile
    end
    return tiles
  end)
end

return kinds.part("paint", apply)
