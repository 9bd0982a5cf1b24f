-- Nuisance (ojama) attacks, similar to Puyo Puyo: colour chains send garbage cells to a rival. A chain first
-- cancels incoming garbage. Incoming garbage drops only after a lock that clears nothing.
local attacks = require("parts.support.attacks")
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

local DEFAULTS = {
  -- A link scores 10 points per cell, times the sum of three bonuses, indexed by its position in the chain, its
  -- number of colours, and the size of each group. An index past the end of a list uses its last entry.
  chain = { 0, 8, 16, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 480, 512 },
  colors = { 0, 3, 6, 12, 24 },
  group = { 0, 0, 0, 0, 2, 3, 4, 5, 6, 7, 10 },
  -- Points per garbage cell sent.
  points = 70,
  -- All clear bonus: the garbage cells that emptying the playfield adds to the next chain.
  perfect = 30,
  -- Garbage cells per attack line, balanced for matches against rulesets that clear rows.
  cells_a_line = 2.5,
  cancels = true,
  delay = 20,
  cap = 30,
  target = "turns",
}

---Returns `list[index]`, the last entry if `index` is past the end, or 0 if `list` is empty.
---@param list number[]
---@param index integer
---@return number
local function get_clamped(list, index)
  return list[math.min(index, #list)] or 0
end

---Flood fills from (`x`, `y`): removes the connected group of `tile` from `tiles`, and returns its size.
---@param tiles table<string, string> Keyed by "x,y".
---@param x integer
---@param y integer
---@param tile string
---@return integer
local function remove_group(tiles, x, y, tile)
  if tiles[x .. "," .. y] ~= tile then
    return 0
  end
  tiles[x .. "," .. y] = nil
  local horizontal_count = remove_group(tiles, x - 1, y, tile) + remove_group(tiles, x + 1, y, tile)
  return 1 + horizontal_count + remove_group(tiles, x, y - 1, tile) + remove_group(tiles, x, y + 1, tile)
end

---@param link luamino.ClearEvent
---@param options table
---@return number
local function compute_link_points(link, options)
  local tiles, is_counted = {}, {}
  for _, cell in ipairs(link.cells) do
    tiles[cell.x .. "," .. cell.y] = cell.tile ~= "#" and cell.tile or nil
  end
  local cell_count, color_count, bonus = 0, 0, get_clamped(options.chain, link.chain)
  for _, cell in ipairs(link.cells) do
    local size = remove_group(tiles, cell.x, cell.y, cell.tile)
    if size > 0 then
      cell_count = cell_count + size
      bonus = bonus + get_clamped(options.group, size)
      color_count = color_count + (is_counted[cell.tile] and 0 or 1)
      is_counted[cell.tile] = true
    end
  end
  return 10 * cell_count * math.max(1, math.min(bonus + get_clamped(options.colors, color_count), 999))
end

---Drops `cell_count` garbage cells: full rows first, then the remainder in distinct random columns. Cells that do
---not fit are discarded.
---@param game luamino.Game
---@param cell_count integer
local function drop_nuisance(game, cell_count)
  local field, columns = game.field, {}
  for _ = 1, cell_count do
    if #columns == 0 then
      for x = 1, field.width do
        columns[x] = x
      end
    end
    local x = table.remove(columns, game:random("nuisance", #columns))
    local y = field:column_height(x) + 1
    if y <= field.height + field.buffer then
      field:set(x, y, "#")
    end
  end
end

---@param rules luamino.Rules
---@param options? table Overrides for `DEFAULTS`.
local function apply(rules, options)
  options = luamino.options(options, DEFAULTS)
  assert(options.points > 0, 'the option "points" must be above 0')
  assert(options.cells_a_line > 0, 'the option "cells_a_line" must be above 0')
  attacks.install(rules, options, options.cells_a_line)
  attacks.install_chain_end(rules)
  rules.state.attack_cap = options.cap
  rules.state.spare_points = 0

  -- The bot estimates attacks from the chain bonus only.
  local links = {}
  for link, bonus in ipairs(options.chain) do
    links[link] = 10 * math.max(1, math.min(bonus, 999)) / options.points / options.cells_a_line
  end
  rules.bot.attack = {
    links = links,
    extra = math.huge,
    sent = "attack_sent",
    incoming = "incoming",
    cap = "attack_cap",
    cells = options.cells_a_line,
  }

  rules:on("remove", "attack", function(game, link)
    local points = game.state.spare_points + compute_link_points(link, options)
    game.state.spare_points = points % options.points
    local lines = points // options.points / options.cells_a_line
    attacks.launch(game, lines, { chain = link.chain, hold = game.clear_delay, ongoing = true })
  end)

  rules:on("settle", "attack", function(game, settle)
    if settle.chain == 0 then
      local cell_count = math.floor(math.min(attacks.due(game) * options.cells_a_line, game.state.attack_cap))
      attacks.cancel(game, cell_count / options.cells_a_line)
      drop_nuisance(game, cell_count)
    elseif options.perfect > 0 and game.field:is_empty() then
      game.state.spare_points = game.state.spare_points + options.perfect * options.points
      game:say("Perfect clear")
    end
  end)
end

return kinds.part("attack", apply)
