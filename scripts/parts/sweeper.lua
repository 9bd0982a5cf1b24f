-- A timeline similar to Lumines: a vertical line sweeps the playfield repeatedly, one column every `delay` ticks.
-- It marks each single-colour 2 by 2 square that it passes, and removes the marked cells at the first column that
-- starts no square. Removal does not pause the game.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

---Returns the bottom row of each single-colour square that spans columns `x` and `x + 1`.
---@param field luamino.Field
---@param x integer
---@return integer[]
local function find_squares(field, x)
  local rows = {}
  for y = 1, field:column_height(x) - 1 do
    local tile = field:get(x, y)
    local is_pair = tile and tile ~= "#" and tile == field:get(x, y + 1)
    rows[#rows + 1] = is_pair and tile == field:get(x + 1, y) and tile == field:get(x + 1, y + 1) and y or nil
  end
  return rows
end

---@param field luamino.Field
---@return luamino.Cell[]
local function get_marked_cells(field)
  local cells = {}
  for x = 1, field.width do
    for y = 1, field:column_height(x) do
      cells[#cells + 1] = field:data(x, y) == "swept" and { x = x, y = y } or nil
    end
  end
  return cells
end

---Moves the timeline one column, marks the squares there, and schedules the next step.
---@param game luamino.Game
local function advance_timeline(game)
  local field, state = game.field, game.state
  local x = state.sweep_column % field.width + 1
  local squares = find_squares(field, x)
  for _, y in ipairs(squares) do
    for cell = 0, 3 do
      field:set_data(x + cell % 2, y + cell // 2, "swept")
    end
  end
  state.sweep_column, state.sweep_tick, state.sweep_haul = x, game.tick, state.sweep_haul + #squares
  if #squares == 0 and state.sweep_haul > 0 then
    state.sweep_due = true
    game:resolve()
  end
  game:after(state.sweep_delay, "sweep:step")
end

---@param game luamino.Game
---@param draw luamino.Draw
local function draw_squares(game, draw)
  local field = game.field
  for x = 1, field.width - 1 do
    for _, y in ipairs(find_squares(field, x)) do
      draw:rect(x - 0.45, y - 0.45, x + 1.45, y + 1.45, { color = "#ffffff30", outline = "#ffffffd0" })
    end
  end
  for _, cell in ipairs(get_marked_cells(field)) do
    draw:cell(cell.x, cell.y, { color = "#10081cb0", size = 0.8 })
  end
end

---@param game luamino.Game
---@param draw luamino.Draw
local function draw_timeline(game, draw)
  local field, state = game.field, game.state
  -- The marks would reveal the tiles of a hidden stack.
  if game.stack_visible == true or game.over then
    draw_squares(game, draw)
  end
  local x = state.sweep_column - 0.5 + math.min(1, (game.tick - state.sweep_tick) / state.sweep_delay)
  draw:rect(math.max(0.5, x - 0.7), 0.5, x, field.height + 0.5, { color = "#ffe27a28" })
  draw:line(x, 0.5, x, field.height + 0.5, { color = "#ffe27a" })
end

---@param rules luamino.Rules
---@param options? { delay?: integer }
local function apply(rules, options)
  local state = rules.state
  state.sweep_delay = luamino.options(options, { delay = 15 }).delay
  state.sweep_column, state.sweep_tick, state.sweep_haul = 0, 0, 0
  rules.resolve_pauses = false
  rules:on("start", "sweep", advance_timeline)
  rules:on("sweep:step", "sweep", advance_timeline)
  rules:draw("sweep", draw_timeline)

  function rules.find_clears(game)
    if game.state.sweep_due then
      local square_count = game.state.sweep_haul
      game.state.sweep_due, game.state.sweep_haul = nil, 0
      return { cells = get_marked_cells(game.field), lines = square_count }
    end
  end
end

return kinds.part("clears", apply)
