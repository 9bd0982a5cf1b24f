-- Pills, similar to Dr. Mario: runs of four clear germs (viruses), which never fall. A pill's two halves fall
-- together until one is cleared.
local rules = require("luamino").ruleset({
  name = "Pills",
  description = "Line up four of a colour with two-colour pills, until no germ is left.",
  kind = "Colours",
  field = { width = 8, height = 16, buffer = 1 },
  theme = { background = "#0f2f33", accent = "#5fe3c0" },
  previews = 1,
  entry_delay = 8,
  clear_delay = 20,
  collapse = "pieces",
  collapse_delay = 8,
})
local stage = rules:option("stage", { label = "First stage", min = 0, max = 20, default = 0 })
local speed = rules:option("speed", { label = "Speed", choices = { "Low", "Medium", "High" }, default = "Medium" })
local speed_index = ({ Low = 1, Medium = 2, High = 3 })[speed]
rules.fall_delay = ({ 40, 26, 14 })[speed_index]

-- A pill rotates in a 2 by 2 box, and these offsets, by rotation state, keep its bottom-left cell fixed. A rotation
-- to horizontal can wall kick one cell left.
local STATE_OFFSETS, kicks = { [0] = { 0, 0 }, { 0, 0 }, { 0, -1 }, { -1, 0 } }, {}
for from = 0, 3 do
  for to = (from + 1) % 2, 3, 2 do
    local dx, dy = STATE_OFFSETS[to][1] - STATE_OFFSETS[from][1], STATE_OFFSETS[to][2] - STATE_OFFSETS[from][2]
    kicks[from .. ">" .. to] = { { dx, dy }, to % 2 == 0 and { dx - 1, dy } or nil }
  end
end
rules.pieces.Pill = { shape = { "..", "##" }, kicks = kicks, tile = "R", entry = { 0, 1 } }

for tile, color in pairs({ R = "#f0506e", Y = "#f7d046", B = "#45a8f5" }) do
  rules.tiles[tile] = { color = color, joined = true }
  rules.tiles[tile:lower()] = { matches = tile, fixed = true, mark = "✹" }
end

local PILL_TILES = { "R", "Y", "B" }
function rules.next_piece()
  return { name = "Pill", tiles = PILL_TILES[math.random(3)] .. PILL_TILES[math.random(3)] }
end

require("parts.keys")(rules, { hold = false })
require("parts.match_lines")(rules, { least = 4, diagonals = false })
rules:show("score", { label = "Score" })
require("parts.germs")(rules, { tiles = { "r", "y", "b" }, stage = stage })
rules:result("stage", { label = "Stage" })

-- The points per germ double with each germ that one pill clears, up to the sixth.
rules.state.haul = 0
rules:on("germ:cleared", "score", function(game)
  game.score = game.score + (100 * speed_index << math.min(game.state.haul, 5))
  game.state.haul = game.state.haul + 1
end)

rules:on("lock", "pace", function(game)
  game.state.haul = 0
  if game.placed % 10 == 0 and game.fall_delay then
    game.fall_delay = math.min(game.fall_delay, math.max(5, game.fall_delay - 1))
  end
end)

-- Evaluator weights for the bot, from `luamino tune`.
-- stylua: ignore
rules.bot.weights = {
  fired = 73, fired_squared = 23, spent = 8, upright_pair = 3, level_pair = 62, slant_pair = 7, tile = -313,
  clash = -13, fixed = -832, burying = -21, buried_clash = -609, buried_pair = 373, fixed_run = 185,
  fixed_pair = 127, gap = -37, bump = -5, tower = -1, spire = -36, choke = 0, bowl = -3,
}

return rules
