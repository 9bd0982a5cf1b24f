-- Colour clears similar to Columns and Dr. Mario: removes each horizontal, vertical or diagonal run of at least
-- `least` tiles of one colour. It replaces line clears.
--
-- The playfield's picture is scanned as a flat array in which each direction is a fixed stride. The newline
-- characters act as sentinels that end a run at the walls.
local luamino = require("luamino")
local install_color_clears = require("parts.support.matches")

local NEVER_MATCHES = { [("."):byte()] = true, [("#"):byte()] = true, [("\n"):byte()] = true }

---@param field luamino.Field
---@param min_length integer
---@param match_aliases table<string, string> Maps a tile to the tile that it matches as, where the two differ.
---@param diagonals boolean?
---@return luamino.Cell[]
local function find_runs(field, min_length, match_aliases, diagonals)
  local picture = next(match_aliases) and field:picture():gsub(utf8.charpattern, match_aliases) or field:picture()
  local tiles, stride = { utf8.codepoint(picture, 1, -1) }, field.width + 1
  local steps = diagonals and { 1, stride - 1, stride, stride + 1 } or { 1, stride }
  local top_row, cells = (#tiles + 1) // stride, {}
  for first = 1, #tiles do
    local tile = tiles[first]
    for direction = 1, NEVER_MATCHES[tile] and 0 or #steps do
      local step = steps[direction]
      if tiles[first - step] ~= tile then
        local last = first
        while tiles[last + step] == tile do
          last = last + step
        end
        if last - first >= (min_length - 1) * step then
          for index = first, last, step do
            cells[#cells + 1] = { x = index % stride, y = top_row - index // stride }
          end
        end
      end
    end
  end
  return cells
end

---@param rules luamino.Rules
---@param options? { least?: integer, diagonals?: boolean }
return function(rules, options)
  options = luamino.options(options, { least = 3, diagonals = true })
  local match_aliases = {}
  rules:finally("list matching tiles", function()
    for character, tile in pairs(type(rules.tiles) == "table" and rules.tiles or {}) do
      match_aliases[character] = type(tile) == "table" and tile.matches or nil
    end
  end)
  install_color_clears(rules, options.least, function(field, min_length)
    return find_runs(field, min_length, match_aliases, options.diagonals)
  end, { runs = "match", diagonals = options.diagonals })
end
