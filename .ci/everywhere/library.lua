-- Cross-platform determinism probe for .ci/platforms. Calls every Lua function whose result could depend on the C
-- library, and prints one line per call with the bit patterns of its results. It runs one batch of calls per tick,
-- to stay within the instruction budget, and ends the game after the last batch.

local rules = require("default")
rules.fall_delay = false

local NAN, INFINITY = 0 / 0, math.huge
local EDGE_VALUES = {
  0, 1, -1, 2, 3, 10, -7, math.maxinteger, math.mininteger,
  0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.5, 0.1, 1 / 3, math.pi, math.pi / 2, 709.78, -745.1,
  1e15, 1e22, 1e100, 1e308, 1e-5, 5e-324, INFINITY, -INFINITY, NAN, -NAN,
}
local RANDOM_BATCH_COUNT = 40
local FORMATS = { "%s", "%g", "%.17g", "%e", "%E", "%f", "%.0f", "%8.2f", "%+G" }
local CHARACTER_CLASSES = { "%a", "%c", "%d", "%g", "%l", "%p", "%s", "%u", "%w", "%x" }

---@param value any
---@return string
local function format_bits(value)
  if math.type(value) == "float" then
    return ("0x%016x"):format((string.unpack("<i8", string.pack("<d", value))))
  end
  return tostring(value)
end

---@param values table The result of `table.pack`.
---@return string
local function format_list(values)
  local texts = {}
  for index = 1, values.n do
    texts[index] = format_bits(values[index])
  end
  return table.concat(texts, ", ")
end

---@param name string
---@param call function
local function print_call(name, call, ...)
  local results = table.pack(pcall(call, ...))
  print(("%s(%s): %s"):format(name, format_list(table.pack(...)), results[1] and format_list(results) or "an error"))
end

local OPERATORS = {
  ["^"] = function(x, y) return x ^ y end,
  ["%"] = function(x, y) return x % y end,
  ["//"] = function(x, y) return x // y end,
  ["/"] = function(x, y) return x / y end,
  ["*+"] = function(x, y) return x * y + x end,
}

---@param x number
---@param y number
local function print_binary_calls(x, y)
  for name, call in pairs(OPERATORS) do
    print_call(name, call, x, y)
  end
  for _, name in ipairs({ "atan", "fmod", "log", "max", "min", "ult" }) do
    print_call(name, math[name], x, y)
  end
end

---@param x number
local function print_unary_calls(x)
  for name, call in pairs(math) do
    if type(call) == "function" and name ~= "randomseed" then
      print_call(name, call, x)
    end
  end
  for _, format in ipairs(FORMATS) do
    print_call("format", string.format, format, x)
  end
  -- Skip subnormal numbers, which C libraries format differently in hexadecimal.
  if not (x ~= 0 and math.abs(x + 0.0) < 0x1p-1022) then
    print_call("format", string.format, "%a", x)
    print_call("format", string.format, "%q", x)
  end
  print_call("tostring", tostring, x)
  print_call("..", function(value) return value .. "" end, x)
  print_call("concat", function(value) return table.concat({ value }) end, x)
  print_call("tonumber", tonumber, ("%.17g"):format(x))
end

local function print_character_classes()
  for byte = 0, 255 do
    local character = string.char(byte)
    local classes = ""
    for _, class in ipairs(CHARACTER_CLASSES) do
      classes = classes .. (character:find(class) and class or "")
    end
    print(byte, character:upper():byte(), character:lower():byte(), character < "a", classes)
  end
end

---Returns a random number of either sign, with a magnitude from about 0.001 to 1000.
---@return number
local function get_random_number()
  return (math.random() - 0.3) * (1 << math.random(0, 20)) / 1024
end

rules:on("tick", function(game)
  local step = (game.state.step or 0) + 1
  game.state.step = step
  if step <= #EDGE_VALUES then
    print_unary_calls(EDGE_VALUES[step])
    for _, other in ipairs(EDGE_VALUES) do
      print_binary_calls(EDGE_VALUES[step], other)
    end
  elseif step <= #EDGE_VALUES + RANDOM_BATCH_COUNT then
    for _ = 1, 10 do
      print_unary_calls(get_random_number())
      print_binary_calls(get_random_number(), get_random_number())
    end
  else
    print_character_classes()
    game:finish("won")
  end
end)

return rules
