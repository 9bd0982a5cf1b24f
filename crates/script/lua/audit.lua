-- Detects script state that is mutated outside `game.state`. It takes a shallow copy of every table and upvalue
-- that the scripts can reach, by breadth-first search, and compares the copies after the game has advanced.

---@type table, table, table, table
local rules, handlers, sandbox, game = ...

local next, rawequal, rawget, type, number_type = next, rawequal, rawget, type, math.type
local getinfo, getupvalue, upvalueid = debug.getinfo, debug.getupvalue, debug.upvalueid

---@type table<table, table>, table<table, table|false>, table<any, { value: any, owner: function, index: integer }>
local copies, metatables, upvalues = {}, {}, {}
-- For each table, the keys whose values are tables or numbers. Only these need `rawequal` and a subtype check. The
-- others use `==`, which is much cheaper than a function call.
---@type table<table, table<any, boolean>>
local strict_keys = {}
local copied_entry_count = 0

---@return boolean
local function has_changed(a, b)
  if type(a) ~= "number" or type(b) ~= "number" then
    return not rawequal(a, b)
  end
  -- NaN counts as equal to itself, and the integer 1 as different from the float 1.0.
  return a ~= b and (a == a or b == b) or number_type(a) ~= number_type(b)
end

---@param path string
---@param key any
---@return string
local function join_path(path, key)
  if type(key) ~= "string" then
    return path
  end
  return path == "" and key or path .. "." .. key
end

-- Fast check without a traversal: a new object can only become reachable if a known table or upvalue has changed.
---@return boolean
local function is_unchanged()
  local entry_count = 0
  for t, copy in next, copies do
    local is_strict_key = strict_keys[t]
    for key, value in next, t do
      local old = copy[key]
      entry_count = entry_count + 1
      if is_strict_key[key] then
        if not rawequal(old, value) or number_type(old) ~= number_type(value) then
          return false
        end
      elseif old ~= value then
        return false
      end
    end
    if not rawequal(metatables[t], debug.getmetatable(t) or false) then
      return false
    end
  end
  for _, upvalue in next, upvalues do
    if has_changed(upvalue.value, (select(2, getupvalue(upvalue.owner, upvalue.index)))) then
      return false
    end
  end
  return entry_count == copied_entry_count
end

-- Updates the copies. Returns the paths that changed since the previous call, and all reachable script functions.
---@return table<string, boolean>, function[]
local function scan_for_changes()
  local changed, functions, visited, queue = {}, {}, {}, {}

  local function enqueue(value, path, key)
    local kind = type(value)
    if (kind == "table" or kind == "function") and not visited[value] then
      visited[value] = true
      queue[#queue + 1] = { value, join_path(path, key) }
    end
  end

  local function compare_table(t, path)
    local is_known, copy = copies[t] ~= nil, copies[t] or {}
    strict_keys[t] = {}
    for key in next, copy do
      if rawget(t, key) == nil then
        changed[join_path(path, key)], copy[key], copied_entry_count = true, nil, copied_entry_count - 1
      end
    end
    for key, value in next, t do
      if is_known and has_changed(copy[key], value) then
        changed[join_path(path, key)] = true
      end
      copied_entry_count = copied_entry_count + (copy[key] == nil and 1 or 0)
      copy[key] = value
      strict_keys[t][key] = type(value) == "table" or type(value) == "number" or nil
      enqueue(key, path)
      enqueue(value, path, key)
    end
    local metatable = debug.getmetatable(t) or false
    if is_known and not rawequal(metatables[t], metatable) then
      changed[path] = true
    end
    copies[t], metatables[t] = copy, metatable
    -- Skip the host's metatables: they reference `game.state`, and scripts cannot access them.
    enqueue(metatable and metatable.__metatable and metatable, path)
  end

  local function compare_upvalues(f)
    local info = getinfo(f, "Su")
    if info.what == "C" or info.source == "=[host]" then
      return
    end
    functions[#functions + 1] = f
    for index = 1, info.nups do
      local name, value = getupvalue(f, index)
      local id = upvalueid(f, index)
      if upvalues[id] and has_changed(upvalues[id].value, value) then
        changed[name] = true
      end
      -- The reference to `f` prevents garbage collection, so the upvalue's id cannot be reused.
      upvalues[id] = { value = value, owner = f, index = index }
      enqueue(value, name)
    end
  end

  enqueue(rules, "rules")
  enqueue(sandbox.env, "")
  enqueue(handlers, "handlers")
  enqueue(game, "game")
  enqueue(game.field, "game.field")
  local index = 1
  while queue[index] do
    local value, path = queue[index][1], queue[index][2]
    if type(value) == "table" then
      compare_table(value, path)
    else
      compare_upvalues(value)
    end
    index = index + 1
  end
  return changed, functions
end

return scan_for_changes, is_unchanged
