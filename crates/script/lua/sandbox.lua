-- Builds the sandbox's global environment. Scripts can access only what is listed here. For determinism, nothing in
-- it exposes a memory address, hash order or garbage collection.

---@type table
local host = ...

local trace, rethrow_if_fatal = host.trace, host.rethrow_if_fatal
local error, next, rawget, select, type, xpcall = error, next, rawget, select, type, xpcall
local setmetatable, tostring, getmetatable = setmetatable, tostring, debug.getmetatable
local concat, move, sort = table.concat, table.move, table.sort
local find, format, sub = string.find, string.format, string.sub

local env = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = _G.getmetatable,
  ipairs = ipairs,
  math = math,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  rawset = rawset,
  select = select,
  string = string,
  table = table,
  tonumber = tonumber,
  type = type,
  utf8 = utf8,
}
env._G = env

---@param value any
---@param name string
local function check_table(value, name)
  if type(value) ~= "table" then
    error(format("%s needs a table, not %s", name, type(value)), 0)
  end
end

-- Errors

---Converts the results of `xpcall` to those that a script sees. Fatal errors are rethrown.
---@param handler? function
---@param ok boolean
---@return boolean, any ...
local function finish_protected_call(handler, ok, ...)
  if ok then
    return true, ...
  end
  rethrow_if_fatal((...))
  if handler then
    return false, handler((...))
  end
  return false, ...
end

---@param f function
function env.pcall(f, ...)
  return finish_protected_call(nil, xpcall(f, trace, ...))
end

-- `handler` runs after the stack has unwound, because Lua disables hooks inside a real message handler.
---@param f function
---@param handler function
function env.xpcall(f, handler, ...)
  return finish_protected_call(handler, xpcall(f, trace, ...))
end

-- Tables

local METAMETHODS = {}
for name in
  string.gmatch(
    [[index newindex call tostring pairs len eq lt le concat
      unm add sub mul div mod pow idiv band bor bxor shl shr bnot]],
    "%a+"
  )
do
  METAMETHODS["__" .. name] = true
end

-- The metatable is copied, so that `__mode` cannot be added to it afterwards.
---@param t table
---@param metatable? table
---@return table
function env.setmetatable(t, metatable)
  if type(metatable) ~= "table" then
    return setmetatable(t, metatable)
  end
  local copy = { __metatable = metatable }
  for key, value in next, metatable do
    if METAMETHODS[key] then
      copy[key] = value
    elseif key == "__gc" or key == "__mode" or key == "__close" then
      error(key .. " is not available in the sandbox", 0)
    end
  end
  local old_metatable = getmetatable(t)
  if type(t) == "table" and old_metatable and type(old_metatable.__metatable) == "table" then
    debug.setmetatable(t, nil)
  end
  return setmetatable(t, copy)
end

-- Returns the table to iterate for `t`. A host table may be lazy (`__fill`) or a proxy (`__contents`).
---@param t table
---@return table
local function get_iterable(t)
  local metatable = getmetatable(t)
  if metatable and metatable.__fill then
    metatable.__fill(t)
  end
  return metatable and metatable.__contents and metatable.__contents() or t
end

-- Returns the keys of `t` in a deterministic order: numbers, then strings, then false and true.
---@param t table
---@return any[]
local function get_sorted_keys(t)
  local keys, count, strings, string_count = {}, 0, {}, 0
  for key in next, t do
    local kind = type(key)
    if kind == "string" then
      string_count = string_count + 1
      strings[string_count] = key
    elseif kind == "number" then
      count = count + 1
      keys[count] = key
    elseif kind ~= "boolean" then
      error("pairs and next cannot put a " .. kind .. " key in order; use numbers or strings as keys", 0)
    end
  end
  sort(keys)
  sort(strings)
  move(strings, 1, string_count, count + 1, keys)
  if rawget(t, false) ~= nil then
    keys[#keys + 1] = false
  end
  if rawget(t, true) ~= nil then
    keys[#keys + 1] = true
  end
  return keys
end

---@param t table
function env.pairs(t)
  check_table(t, "pairs")
  local metatable = getmetatable(t)
  if metatable and metatable.__pairs then
    return metatable.__pairs(t)
  end
  local original = t
  t = metatable and get_iterable(t) or t
  local keys, index = get_sorted_keys(t), 0
  return function()
    while true do
      index = index + 1
      local key = keys[index]
      local value = rawget(t, key)
      if key == nil or value ~= nil then
        return key, value
      end
    end
  end,
    original,
    nil
end

local KEY_RANKS = { number = 1, string = 2, boolean = 3 }

---Returns whether the key `a` precedes the key `b` in the order of `get_sorted_keys`.
---@return boolean
local function is_key_before(a, b)
  if type(a) ~= type(b) then
    return (KEY_RANKS[type(a)] or 0) < KEY_RANKS[type(b)]
  end
  if type(a) == "boolean" then
    return b and not a
  end
  return a < b
end

-- The iterations of `next` in progress, by table, so that each step needs no new sort. The cache is discarded at
-- each input, because a game restored from a snapshot would not have it.
local iterations, iterations_input = {}, nil

---@param t table
---@param previous any
function env.next(t, previous)
  check_table(t, "next")
  t = get_iterable(t)
  if previous == nil and not host.is_first_edition then
    -- Fast path: most calls only test for emptiness or take the first key, which needs no sort.
    local first, has_unsortable_key = host.first_key(t)
    if not has_unsortable_key then
      iterations[t] = nil
      return first, rawget(t, first)
    end
  end
  local iteration, input = iterations[t], host.input()
  if not (iteration and previous ~= nil and iteration.key == previous and iterations_input == input) then
    if iterations_input ~= input or host.is_first_edition then
      iterations, iterations_input = {}, input
    end
    iteration = { keys = get_sorted_keys(t), index = 0 }
    iterations[t] = iteration
  end
  local key
  repeat
    iteration.index = iteration.index + 1
    key = iteration.keys[iteration.index]
  until key == nil or (rawget(t, key) ~= nil and (previous == nil or is_key_before(previous, key)))
  iteration.key = key
  iterations[t] = key ~= nil and iteration or nil
  return key, rawget(t, key)
end

-- Text

---@param value any
---@return string
function env.tostring(value)
  local kind = type(value)
  if kind ~= "table" and kind ~= "function" then
    return tostring(value)
  end
  local metatable = getmetatable(value)
  return metatable and metatable.__tostring and tostring(value) or kind
end

function env.print(...)
  local strings = { ... }
  for index = 1, select("#", ...) do
    strings[index] = env.tostring(strings[index])
  end
  host.print(concat(strings, "\t"))
end

-- Modules and globals

local modules, declared, is_loading = {}, {}, true

---Returns the cached result of the module `module_id`, first running `chunk` if there is one.
---@param module_id integer
---@param chunk? function
---@return any
local function run_module(module_id, chunk)
  if chunk then
    modules[module_id] = chunk()
    host.finish_module(module_id, modules[module_id] ~= nil)
  end
  return modules[module_id]
end

local provided = {}

---@param name string
function env.require(name)
  if not is_loading then
    error("require works only while loading; move it to the top of the file", 0)
  end
  if provided[name] then
    return provided[name]
  end
  local module = run_module(host.find_module(name, env, get_sorted_keys(provided)))
  return module == nil or module
end

local BLOCKED_GLOBALS = " io os debug coroutine package load loadstring loadfile dofile collectgarbage warn "

---@param name any
---@return string
local function format_global_error(name)
  name = sub(env.tostring(name), 1, 60)
  if find(BLOCKED_GLOBALS, " " .. name .. " ", 1, true) then
    return format('"%s" is not available in the sandbox', name)
  end
  return format("undeclared variable (global '%s')", name)
end

setmetatable(env, {
  __metatable = false,
  __index = function(_, name)
    return not declared[name] and error(format_global_error(name), 0) or nil
  end,
  __newindex = function(_, name, value)
    if not (is_loading or declared[name]) then
      error(format_global_error(name) .. ": write `local` before it, or keep it in game.state", 0)
    end
    declared[name] = true
    rawset(env, name, value)
  end,
})

return {
  env = env,
  provided = provided,
  need_table = check_table,
  run_main = function()
    local result = run_module(host.find_main(env))
    is_loading = false
    return result
  end,
}
