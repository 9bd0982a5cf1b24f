-- The `find_clears` shared by the colour-matching parts. Garbage tiles never match, but are removed when adjacent
-- to a match.
local kinds = require("parts.support.kinds")

local NEIGHBOUR_OFFSETS = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }

---@param rules luamino.Rules
---@param min_size integer
---@param find_matches fun(field: luamino.Field, min_size: integer): luamino.Cell[]
---@param bot_hint? table The value for `rules.bot.clears`.
local function apply(rules, min_size, find_matches, bot_hint)
  rules.state.match = min_size
  rules.bot.clears = bot_hint

  function rules.find_clears(game)
    local field = game.field
    local cells = find_matches(field, game.state.match)
    for index = 1, #cells do
      for _, offset in ipairs(NEIGHBOUR_OFFSETS) do
        local x, y = cells[index].x + offset[1], cells[index].y + offset[2]
        -- `field:get` also returns "#" for walls. That is harmless: out-of-bounds cells are ignored on removal.
        if field:get(x, y) == "#" then
          cells[#cells + 1] = { x = x, y = y }
        end
      end
    end
    return cells[1] and { cells = cells }
  end
end

return kinds.part("clears", apply)
