-- Bomb clears, similar to Bombliss. Some pieces contain a bomb cell. Clearing a row detonates its bombs, and each
-- empties a square whose radius is `reach` times the number of rows cleared. A bomb inside that square is lit
-- instead of removed, and detonates in the next link of the chain.
local dealer = require("parts.support.dealer")
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

local BOMB, LIT_BOMB = "*", "!"

---Returns every playfield cell within `radius` columns and rows of any of `bombs`, without duplicates.
---@param field luamino.Field
---@param bombs luamino.Cell[]
---@param radius integer
---@return luamino.Cell[]
local function get_blast_cells(field, bombs, radius)
  local cells, seen = {}, {}
  for _, bomb in ipairs(bombs) do
    for y = math.max(1, bomb.y - radius), math.min(field.height + field.buffer, bomb.y + radius) do
      for x = math.max(1, bomb.x - radius), math.min(field.width, bomb.x + radius) do
        local key = y * field.width + x
        if not seen[key] then
          seen[key], cells[#cells + 1] = true, { x = x, y = y }
        end
      end
    end
  end
  return cells
end

---Returns the bombs that detonate in this link: those in the full `rows`, and every lit bomb.
---@param field luamino.Field
---@param rows integer[]
---@return luamino.Cell[]
local function find_active_bombs(field, rows)
  local bombs, is_full = {}, {}
  for _, y in ipairs(rows) do
    is_full[y] = true
  end
  for _, group in ipairs(field:groups()) do
    for _, cell in ipairs((group.tile == BOMB or group.tile == LIT_BOMB) and group.cells or {}) do
      bombs[#bombs + 1] = (group.tile == LIT_BOMB or is_full[cell.y]) and cell or nil
    end
  end
  return bombs
end

---@param game luamino.Game
---@return luamino.Found?
local function find_clears(game)
  local field, state = game.field, game.state
  local rows = field:full_rows()
  if #rows == 0 and not field:picture():find(LIT_BOMB, 1, true) then
    state.blast_rows = 0
    return nil
  end
  -- The blast radius follows the largest row count of the chain so far.
  state.blast_rows = math.max(state.blast_rows, #rows, 1)
  local cells = {}
  for _, cell in ipairs(get_blast_cells(field, find_active_bombs(field, rows), state.blast_rows * state.blast_reach)) do
    cells[#cells + 1] = field:get(cell.x, cell.y) ~= BOMB and cell or nil
  end
  return { rows = rows, cells = cells }
end

---Handles `remove`: lights the bombs within the radius of those that were removed, and flashes the blast area.
---@param game luamino.Game
---@param remove luamino.ClearEvent
local function light_bombs(game, remove)
  local field, detonated = game.field, {}
  for _, cell in ipairs(remove.cells) do
    detonated[#detonated + 1] = (cell.tile == BOMB or cell.tile == LIT_BOMB) and cell or nil
  end
  if #detonated > 0 then
    -- Newly lit bombs are excluded from the flash, so that the player can see the next link.
    local emptied = {}
    for _, cell in ipairs(get_blast_cells(field, detonated, game.state.blast_rows * game.state.blast_reach)) do
      if field:get(cell.x, cell.y) == BOMB then
        field:set(cell.x, cell.y, LIT_BOMB)
      else
        emptied[#emptied + 1] = cell
      end
    end
    -- The flash would reveal where the bombs of a hidden stack are.
    game:flash(game.stack_visible == true and emptied or {})
    game:sound("bomb")
    game:emit("blast:done", { bombs = detonated })
  end
end

---@param rules luamino.Rules
---@param chance number
local function install_bomb_painter(rules, chance)
  rules.state.blast_chance = chance
  dealer.set_painter(rules, function(game, cell_count)
    if math.random() < game.state.blast_chance then
      local bomb_offset = math.random(cell_count) - 1
      return ("."):rep(bomb_offset) .. BOMB .. ("."):rep(cell_count - bomb_offset - 1)
    end
  end)
end

---@param rules luamino.Rules
---@param reach integer
local function install_blast_clears(rules, reach)
  rules.state.blast_reach = reach
  rules.state.blast_rows = 0
  rules.find_clears = find_clears
  rules:on("remove", "blast", light_bombs)
end

---@param rules luamino.Rules
---@param options? { chance?: number, reach?: integer }
return function(rules, options)
  options = luamino.options(options, { chance = 0.5, reach = 1 })
  rules.tiles[BOMB] = { color = "#f2f2f2", mark = "●" }
  rules.tiles[LIT_BOMB] = { color = "#ff5a1f", mark = "★" }
  -- This part has two kinds, so that a later part can replace either one independently.
  kinds.part("paint", install_bomb_painter)(rules, options.chance)
  kinds.part("clears", install_blast_clears)(rules, options.reach)
end
