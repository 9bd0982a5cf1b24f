-- Statistics HUD: a side panel box with pieces per second (PPS), keys per piece (KPP), finesse faults, combo and
-- back-to-back. The last two are read from the scoring part's state, if it has them.
local finesse = require("parts.finesse")
local add_statistics_panel = require("parts.support.ledger")
local luamino = require("luamino")

---@class parts.FiguresOptions
---@field pace? boolean
---@field keys? boolean
---@field faults? boolean
---@field combo? boolean
---@field back_to_back? boolean

---@param rules luamino.Rules
---@param options? parts.FiguresOptions
return function(rules, options)
  options = luamino.options(options, { pace = true, keys = true, faults = true, combo = true, back_to_back = true })
  local rows = {}

  ---@param is_enabled boolean?
  ---@param label string
  ---@param get_value fun(game: luamino.Game): any
  local function add_row(is_enabled, label, get_value)
    rows[#rows + 1] = is_enabled and { label, get_value } or nil
  end

  add_row(options.pace, "Pieces/s", function(game)
    return ("%.2f"):format(60 * game.placed / math.max(60, game.tick))
  end)
  add_row(options.keys, "Keys/piece", function(game)
    return ("%.2f"):format(game.state.presses / math.max(1, game.placed))
  end)
  add_row(options.faults, "Faults", function(game)
    return game.state.faults
  end)
  add_row(options.combo, "Combo", function(game)
    return game.state.combo or 0
  end)
  add_row(options.back_to_back, "Back to back", function(game)
    return game.state.back_to_back and "●" or "○"
  end)
  add_statistics_panel(rules, "figures", "Figures", rows)

  if options.keys then
    rules.state.presses = 0
    rules:on("press", "figures", function(game)
      game.state.presses = game.state.presses + 1
    end)
  end
  if options.faults then
    finesse(rules)
    rules.finesse = false
    rules:result("faults", { label = "Faults" })
  end
end
