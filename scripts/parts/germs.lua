-- Stages of germs (viruses), similar to Dr. Mario. Germs are fixed tiles. Clearing the last one starts the next
-- stage, which has four more.
local luamino = require("luamino")

local STAGE_PAUSE_TICKS = 90

---Places the stage's germs in random cells. Two germs of one colour are never exactly two cells apart in a row or
---column, which prevents runs of three.
---@param game luamino.Game
---@param tiles string[]
local function place_germs(game, tiles)
  local field, state, free_cells = game.field, game.state, {}
  for y = 1, math.min(field.height - 3, 10 + math.max(0, state.stage - 13) // 2) do
    for x = 1, field.width do
      free_cells[#free_cells + 1] = { x, y }
    end
  end
  while #free_cells > 0 and state.germs < 4 * (state.stage + 1) do
    local x, y = table.unpack(table.remove(free_cells, math.random(#free_cells)))
    for offset = 0, #tiles - 1 do
      local tile = tiles[(state.germs + offset) % #tiles + 1]
      local has_horizontal_conflict = field:get(x - 2, y) == tile or field:get(x + 2, y) == tile
      if not has_horizontal_conflict and field:get(x, y - 2) ~= tile and field:get(x, y + 2) ~= tile then
        field:set(x, y, tile)
        state.germs = state.germs + 1
        break
      end
    end
  end
end

---@param rules luamino.Rules
---@param options? { tiles?: string[], stage?: integer, last?: integer }
return function(rules, options)
  options = luamino.options(options, { tiles = {}, stage = 0, last = 20 })
  assert(#options.tiles > 0, 'the option "tiles" needs the tile of at least one germ')
  rules.state.stage, rules.state.germs, rules.state.stage_score = options.stage, 0, 0
  local is_germ = {}
  for _, tile in ipairs(options.tiles) do
    is_germ[tile] = true
  end

  rules:on("start", "germs", function(game)
    game.score = game.state.stage_score
    place_germs(game, options.tiles)
  end)

  rules:on("remove", "germs", function(game, remove)
    for _, cell in ipairs(remove.cells) do
      if is_germ[cell.tile] then
        game.state.germs = game.state.germs - 1
        game:emit("germ:cleared", cell)
      end
    end
  end)

  rules:on("settle", "germs", function(game)
    if game.state.germs > 0 then
      return
    elseif game.state.stage >= options.last then
      return game:finish("won")
    end
    game:say("Stage clear")
    game:sound("level")
    game.entry_delay = STAGE_PAUSE_TICKS + 1
    game:after(STAGE_PAUSE_TICKS, "stage:next")
  end)

  rules:on("stage:next", "germs", function(game)
    game:restart({ stage = game.state.stage + 1, stage_score = game.score })
  end)

  rules:show("stage", { label = "Stage" })
  rules:show("germs", { label = "Germs" })
end
