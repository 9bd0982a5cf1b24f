-- Campaign: a sequence of stages with star ratings. This file installs every mechanic that a stage can enable. The
-- stages are defined in campaign/stages.lua.
local rules = require("luamino").ruleset({
  name = "Campaign",
  description = "Thirteen stages, each with a twist of its own. Use few pieces to earn three stars.",
  kind = "Challenges",
  field = { width = 10, height = 20, buffer = 4 },
  theme = { background = "#2b2110", accent = "#ffd166" },
  previews = 3,
  fall_delay = 50,
  lock_delay = 30,
  lock_resets = 15,
  soft_drop_locks = false,
})

require("parts.keys")(rules)
require("parts.srs")(rules)
require("parts.lock_out")(rules)
require("parts.spins")(rules)
require("parts.score_modern")(rules)
require("parts.garbage")(rules, { pieces = false })
rules:show("score", nil)

rules.tiles["*"] = { color = "#7df0e0", mark = "◆" }
rules.pieces.Dot = { color = "#ffffff", shape = "#", entry = { 0, 1 } }
rules.pieces.Plus = { color = "#ff7ab8", shape = { ".#.", "###", ".#." }, entry = { 0, 2 } }
rules.pieces.Cup = { color = "#a5d84a", shape = { "#.#", "###" }, entry = { 0, 2 } }

-- Weighted bag randomizer: the bag holds `weights[name]` copies of each piece, 1 by default.
rules.state.bag, rules.state.weights = {}, { Dot = 0, Cup = 0, Plus = 0 }
function rules.next_piece(game)
  local bag = game.state.bag
  if #bag == 0 then
    for name in pairs(rules.pieces) do
      for _ = 1, game.state.weights[name] or 1 do
        bag[#bag + 1] = name
      end
    end
  end
  return table.remove(bag, math.random(#bag))
end

rules.bot.clears = { rows = true }
function rules.find_clears(game)
  if game.state.by_color then
    local group = game.field:groups(6)[1]
    return group and { cells = group.cells }
  end
  return { rows = game.field:full_rows() }
end

require("parts.stages")(rules, { list = require("campaign.stages") })

return rules
