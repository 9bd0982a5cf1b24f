-- The presentation of `retro`: a palette for each level, and a panel with the I-piece drought and the four-line
-- clear rate. State keys and handler names have the prefix "retro:", to avoid collisions with a variant's.
local add_statistics_panel = require("parts.support.ledger")

-- The colours of { J and S, L and Z } for each level from 0. The list repeats every ten levels.
-- stylua: ignore
local LEVEL_PALETTES = {
  { "#3f6df0", "#e8503a" }, { "#2fb02f", "#b5e61d" }, { "#d43fd0", "#f58af0" }, { "#3f6df0", "#5bd95b" },
  { "#e42a6a", "#5bf09a" }, { "#5bf09a", "#6f8cff" }, { "#f0481a", "#8a8a94" }, { "#7a4dff", "#b8173a" },
  { "#2b58f5", "#f0481a" }, { "#f0481a", "#fca548" },
}

---@param rules luamino.Rules
return function(rules)
  ---Applies the current level's palette, except to pieces whose colour or tile a variant has overridden.
  ---@param game luamino.Game
  local function update_palette(game)
    local palette = LEVEL_PALETTES[(math.tointeger(game.state.level) or 0) % #LEVEL_PALETTES + 1]
    for name, index in pairs({ J = 1, S = 1, L = 2, Z = 2 }) do
      local piece = rules.pieces[name]
      if piece and piece.color == LEVEL_PALETTES[1][index] and not piece.tile and not (rules.tiles or {})[name] then
        game.palette[name] = palette[index]
      end
    end
  end
  rules:on("start", "retro:colors", update_palette)
  rules:on("level:changed", "retro:colors", update_palette)

  rules:on("lock", "retro:drought", function(game, lock)
    game.state["retro:drought"] = lock.piece.name == "I" and 0 or (game.state["retro:drought"] or 0) + 1
  end)

  rules:on("clear", "retro:fours", function(game, clear)
    if clear.lines >= 4 then
      game.state["retro:fours"] = (game.state["retro:fours"] or 0) + clear.lines
    end
  end)

  ---@param game luamino.Game
  ---@return integer
  local function get_drought(game)
    return game.state["retro:drought"] or 0
  end

  ---@param game luamino.Game
  ---@return string
  local function format_four_line_rate(game)
    return 100 * (game.state["retro:fours"] or 0) // math.max(1, game.lines) .. "%"
  end
  add_statistics_panel(rules, "figures", "Figures", {
    { "Drought", get_drought },
    { "Four-row rate", format_four_line_rate },
  })
end
