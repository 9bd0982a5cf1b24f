-- Event dispatch: builds event tables and calls their handlers. Building tables in Lua is cheaper than through the
-- C API. A cell list stays packed in a string until a script reads it.

---@type table<string, host.Entry[]>, string[], table, integer, { record_event: function?, meter: function? }
local handlers, event_names, game, CELL_BIAS, hooks = ...

local char, codepoint, rawget, rawset, setmetatable = utf8.char, utf8.codepoint, rawget, rawset, setmetatable

-- Decodes a cell list. Each cell is three code points: x + CELL_BIAS, y + CELL_BIAS and the tile.
---@param packed string
---@return luamino.Tiled[]
local function unpack_cells(packed)
  local codes, cells = { codepoint(packed, 1, -1) }, {}
  for index = 1, #codes // 3 do
    local offset = index * 3
    cells[index] = { x = codes[offset - 2] - CELL_BIAS, y = codes[offset - 1] - CELL_BIAS, tile = char(codes[offset]) }
  end
  return cells
end

-- The private key of a table's packed cells. Scripts never see it, as `pairs` calls `__fill` before iterating.
local PACKED_KEY = {}

---Replaces the packed cells of `owner` with a `cells` field, and removes its metatable.
---@param owner table
local function materialize_cells(owner)
  local packed = rawget(owner, PACKED_KEY)
  if packed and rawget(owner, "cells") == nil then
    rawset(owner, "cells", unpack_cells(packed))
  end
  rawset(owner, PACKED_KEY, nil)
  debug.setmetatable(owner, nil)
end

local LAZY_CELLS_METATABLE = {
  __metatable = false,
  __fill = materialize_cells,
  __index = function(owner, key)
    if key == "cells" then
      materialize_cells(owner)
      return owner.cells
    end
  end,
}

---@return luamino.Piece
local function new_piece(name, rotation, x, y, packed)
  return setmetatable({ name = name, rotation = rotation, x = x, y = y, [PACKED_KEY] = packed }, LAZY_CELLS_METATABLE)
end

---@return luamino.ClearEvent
local function new_clear(lines, row_mask, chain, packed)
  local rows, y = {}, 1
  while row_mask ~= 0 do
    if row_mask & 1 == 1 then
      rows[#rows + 1] = y
    end
    row_mask, y = row_mask >> 1, y + 1
  end
  return setmetatable({ lines = lines, rows = rows, chain = chain, [PACKED_KEY] = packed }, LAZY_CELLS_METATABLE)
end

-- stylua: ignore
---@type table<string, fun(...): table>
local builders = {
  start = function() return {} end,
  tick = function() return {} end,
  spawn = function(cause, name, rotation, x, y, packed)
    return { piece = new_piece(name, rotation, x, y, packed), cause = cause }
  end,
  move = function(dx, dy, repeated) return { dx = dx, dy = dy, repeated = repeated } end,
  rotate = function(from, to, dx, dy) return { from = from, to = to, kick = { dx, dy } } end,
  drop = function(rows, cause) return { rows = rows, cause = cause } end,
  hold = function(name, rotation, x, y, packed) return { piece = new_piece(name, rotation, x, y, packed) } end,
  lock = function(last, dx, dy, name, rotation, x, y, packed)
    return { piece = new_piece(name, rotation, x, y, packed), last = last, kick = dx and { dx, dy } }
  end,
  remove = new_clear,
  clear = new_clear,
  settle = function(lines, chain) return { lines = lines, chain = chain } end,
  choice = function(index) return { index = index } end,
  top_out = function(cause) return { cause = cause } end,
  finish = function(result) return { result = result } end,
  rival_out = function(seat) return { seat = seat } end,
  press = function(action) return { action = action } end,
  release = function(action) return { action = action } end,
}

-- Events that are not recorded for tests, because they follow directly from a test's moves.
local UNRECORDED_EVENTS = { tick = true, press = true, release = true }

-- The most recently called handler. An error without a source line is attributed to it.
---@type function?
local current_handler

-- Returns a function that builds the event `name` and calls its handlers, or false if nothing consumes that event.
---@param name string
---@param build fun(...): table
---@return function|false
local function create_dispatcher(name, build)
  local entries = handlers[name] or {}
  local functions = {}
  for index, entry in ipairs(entries) do
    functions[index] = entry.value
  end
  local record_event, meter = not UNRECORDED_EVENTS[name] and hooks.record_event, hooks.meter
  if record_event or (meter and #functions > 0) then
    return function(...)
      local event = build(...)
      if record_event then
        record_event(name, event)
      end
      for index = 1, #functions do
        current_handler = functions[index]
        local handler = current_handler
        if meter then
          meter(handler, false)
        end
        handler(game, event)
        if meter then
          meter(handler, true)
        end
      end
    end
  end
  -- Fixed parameters are faster than varargs. `lock` has the most arguments, eight.
  return #functions > 0
    and function(a, b, c, d, e, f, g, h)
      local event = build(a, b, c, d, e, f, g, h)
      for index = 1, #functions do
        current_handler = functions[index]
        current_handler(game, event)
      end
    end
end

local builtin, custom = {}, {}
for event_index, name in ipairs(event_names) do
  builtin[event_index] = create_dispatcher(name, builders[name])
end

---@param name string
---@return function?
local function create_custom_dispatcher(_, name)
  return not builders[name] and create_dispatcher(name, function(event)
    return event or {}
  end) or nil
end
for name in next, handlers do
  custom[name] = create_custom_dispatcher(custom, name)
end
-- In a test, custom events without a handler are recorded too.
setmetatable(custom, hooks.record_event and { __index = create_custom_dispatcher })

return {
  builtin = builtin,
  custom = custom,
  new_piece = new_piece,
  unpack_cells = unpack_cells,
  running = function()
    return current_handler
  end,
}
