-- Replaces the standard library functions that could run for a long time or expose a memory address. The
-- instruction hook cannot interrupt a C function, so each wrapper charges the estimated cost to the script's
-- budget.

---@type table, table
local host, sandbox = ...

local charge, charge_search, printable = host.charge, host.charge_search, host.printable
local env, check_table = sandbox.env, sandbox.need_table
local error, select, tostring, type = error, select, tostring, type
local concat, move, sort, unpack = table.concat, table.move, table.sort, table.unpack
local format, gsub, rep, tointeger = string.format, string.gsub, string.rep, math.tointeger

---@param value any
---@param name string
---@return integer
local function check_integer(value, name)
  return tointeger(value) or error(format("%s needs a whole number, not %s", name, env.tostring(value)), 0)
end

---Charges the budget for processing the indices from `first` to `last`. Ranges of up to 64 are free.
---@param first integer
---@param last integer
---@param function_name string
local function charge_range(first, last, function_name)
  local count = last + 0.0 - first
  if count > 64 then
    charge(count, function_name)
  end
end

function table.insert(list, ...)
  check_table(list, "table.insert")
  local size, argument_count = #list, select("#", ...)
  if argument_count == 1 then
    list[size + 1] = ...
    return
  end
  local position, value = ...
  if argument_count ~= 2 or check_integer(position, "table.insert") < 1 or position > size + 1 then
    error("table.insert takes (list, value), or (list, position, value) with a position in the list", 0)
  end
  charge_range(position, size, "table.insert")
  move(list, position, size, position + 1)
  list[position] = value
end

function table.remove(list, position)
  check_table(list, "table.remove")
  local size = #list
  position = check_integer(position or size, "table.remove")
  if position ~= size and (position < 1 or position > size + 1) then
    error(format("table.remove: position %d is outside a list of %d", position, size), 0)
  end
  local value = list[position]
  charge_range(position, size, "table.remove")
  move(list, position + 1, size, position)
  list[position > size and position or size] = nil
  return value
end

function table.move(from, first, last, ...)
  charge_range(check_integer(first, "table.move"), check_integer(last, "table.move"), "table.move")
  return move(from, first, last, ...)
end

function table.concat(list, separator, first, last)
  check_table(list, "table.concat")
  first, last = check_integer(first or 1, "table.concat"), check_integer(last or #list, "table.concat")
  charge_range(first, last, "table.concat")
  return concat(list, separator, first, last)
end

function table.unpack(list, first, last)
  check_table(list, "table.unpack")
  first, last = check_integer(first or 1, "table.unpack"), check_integer(last or #list, "table.unpack")
  charge_range(first, last, "table.unpack")
  return unpack(list, first, last)
end

-- Wraps every comparison in a Lua function, so that the instruction hook counts it.
function table.sort(list, is_before)
  sort(list, function(a, b)
    if is_before then
      return (is_before(a, b))
    end
    return a < b
  end)
end

---@param conversion string
local function reject_address(conversion)
  if conversion == "p" then
    error("%p is not available in the sandbox: addresses differ from run to run", 0)
  end
end

function string.format(template, ...)
  local values, count = { ... }, select("#", ...)
  for index = 1, count do
    local kind = type(values[index])
    if kind == "table" or kind == "function" then
      values[index] = env.tostring(values[index])
    elseif values[index] ~= values[index] then
      values[index] = printable(values[index])
    end
  end
  if type(template) == "string" then
    gsub(template, "%%[-+ #.%d]*(.?)", reject_address)
  end
  return format(template, unpack(values, 1, count))
end

local pack = string.pack
function string.pack(...)
  local values, count = { ... }, select("#", ...)
  for index = 1, count do
    if values[index] ~= values[index] then
      values[index] = printable(values[index])
    end
  end
  local packed = pack(unpack(values, 1, count))
  charge_range(0, #packed // 8, "string.pack")
  return packed
end

function string.rep(text, count, separator)
  local size = #tostring(text) + #tostring(separator or "")
  charge_range(0, check_integer(count, "string.rep") * (1 + size / 8), "string.rep")
  return rep(text, count, separator)
end

for _, name in ipairs({ "find", "gmatch", "gsub", "match" }) do
  local search = string[name]
  string[name] = function(...)
    charge_search(name, ...)
    return search(...)
  end
end

for library_name, names in next, { string = { "lower", "reverse", "upper" }, utf8 = { "len", "offset" } } do
  for _, name in ipairs(names) do
    local library, function_name = env[library_name], library_name .. "." .. name
    local scan = library[name]
    library[name] = function(text, ...)
      charge_range(0, type(text) == "string" and #text // 8 or 0, function_name)
      return scan(text, ...)
    end
  end
end

string.dump = nil
getmetatable("").__metatable = false

math.random = host.random
function math.randomseed()
  error("the game seeds math.random itself; use --seed to choose a game", 0)
end
