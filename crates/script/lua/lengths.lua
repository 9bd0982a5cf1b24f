-- Detects uses of the length operator on sparse tables in `game.state`. For such a table, `#` may return any
-- border, and which one depends on how the table was built, so the result is not deterministic.

---@type table, fun(path: string)
local game, report = ...

local getmetatable, setmetatable, number_type = debug.getmetatable, debug.setmetatable, math.type

-- The maximum keys inspected between two calls of `watch_state`. Inspection counts against the script's budget.
local MAX_KEYS_INSPECTED = 100000

---@type table<table, string>
local paths = {}
local remaining_keys = 0

---@param t table
---@return boolean
local function is_sparse(t)
  local count, max_index = 0, 0
  for key in next, t do
    remaining_keys = remaining_keys - 1
    if number_type(key) == "integer" and key > 0 then
      count, max_index = count + 1, key > max_index and key or max_index
    end
  end
  return count < max_index
end

local WATCH_METATABLE = {
  __metatable = false,
  -- `__fill` identifies a host metatable, so that the table can still be copied.
  __fill = function() end,
  __len = function(t)
    if remaining_keys > 0 and is_sparse(t) then
      report(paths[t])
    end
    return rawlen(t)
  end,
}

---@param t table
---@param path string
local function watch_table(t, path)
  if not getmetatable(t) then
    paths[setmetatable(t, WATCH_METATABLE)] = path
    for key, value in next, t do
      if type(value) == "table" then
        watch_table(value, path .. (type(key) == "string" and "." .. key or "[...]"))
      end
    end
  end
end

local function watch_state()
  remaining_keys = MAX_KEYS_INSPECTED
  watch_table(game.state, "game.state")
end

local function unwatch_state()
  for t in next, paths do
    if getmetatable(t) == WATCH_METATABLE then
      setmetatable(t, nil)
    end
  end
  paths = {}
end

return watch_state, unwatch_state
