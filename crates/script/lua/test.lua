-- The `luamino.test` module. Each game runs in a separate sandbox, so a test holds a proxy that exchanges plain
-- data with the game through the host function `remote`.

---@type table, table
local host, sandbox = ...

local pairs, tostring = sandbox.env.pairs, sandbox.env.tostring
local concat, format, gmatch, rep = table.concat, string.format, string.gmatch, string.rep

local t, cases = {}, {}

function t.case(name, body)
  if type(name) ~= "string" or type(body) ~= "function" then
    error('write t.case("what it shows", function() ... end)', 0)
  end
  cases[#cases + 1] = { name = name, body = body }
end

---@return boolean
local function deep_equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for key in next, b do
    if a[key] == nil then
      return false
    end
  end
  for key, value in next, a do
    if not deep_equal(value, b[key]) then
      return false
    end
  end
  return true
end

---@param value any
---@return string
local function format_value(value)
  if type(value) ~= "table" then
    return type(value) == "string" and format("%q", value) or tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (key == #parts + 1 and "" or tostring(key) .. " = ") .. format_value(item)
  end
  return "{ " .. concat(parts, ", ") .. " }"
end

function t.equal(actual, expected, description)
  if not deep_equal(actual, expected) then
    error(
      format(
        "%swanted %s, but got %s",
        description and tostring(description) .. ": " or "",
        format_value(expected),
        format_value(actual)
      ),
      0
    )
  end
end

---Splits `picture` into rows, without its leading empty rows.
---@param picture string
---@return string[]
local function split_rows(picture)
  local rows = {}
  for row in gmatch(picture, "%S+") do
    if #rows > 0 or string.find(row, "[^.]") then
      rows[#rows + 1] = row
    end
  end
  return rows
end

function t.board(game, picture)
  if type(game) ~= "table" or (type(picture) ~= "string" and type(picture) ~= "table") then
    error("write t.board(game, picture)", 0)
  end
  local actual = split_rows(game.field:picture())
  local expected = split_rows(type(picture) == "table" and concat(picture, "\n") or picture)
  if deep_equal(actual, expected) then
    return
  end
  local empty_row, height = rep(".", game.field.width), math.max(#actual, #expected)
  local gap = rep(" ", math.max(3, 9 - #empty_row))
  local lines = { "the board is not as wanted", "  got" .. rep(" ", #empty_row + #gap - 3) .. "wanted" }
  for y = height, 1, -1 do
    local left, right = actual[#actual + 1 - y] or empty_row, expected[#expected + 1 - y] or empty_row
    lines[#lines + 1] = "  " .. left .. gap .. right .. (left == right and "" or "  <")
  end
  error(concat(lines, "\n"), 0)
end

function t.raises(text, body)
  if type(text) ~= "string" or type(body) ~= "function" then
    error('write t.raises("part of the message", function() ... end)', 0)
  end
  local has_returned, raised_error = sandbox.env.pcall(body)
  local actual = has_returned and "there was none" or "got: " .. tostring(raised_error)
  if has_returned or not string.find(tostring(raised_error), text, 1, true) then
    error(format("wanted an error with %q, but %s", text, actual), 0)
  end
end

-- Writes the test's changes to `game.state` and `game.save` back to every game. It must run before any game
-- advances.
---@param flushers function[]
local function flush_all(flushers)
  for _, flush in ipairs(flushers) do
    flush()
  end
end

---Returns a proxy for the game that `remote` accesses.
---@param remote function
---@param flushers function[] The write-back function of each board in the match. This game's is appended.
---@return table game
local function create_game_proxy(remote, flushers)
  -- The test's copies of `game.state` and `game.save`, and their original values for change detection.
  local copies, originals = {}, {}

  flushers[#flushers + 1] = function()
    for key, copy in pairs(copies) do
      if not deep_equal(copy, originals[key]) then
        remote("set", "game", key, copy)
      end
    end
    copies = {}
  end

  local function create_proxy(owner, members)
    return setmetatable(members, {
      __metatable = false,
      __index = function(proxy, key)
        if (key == "state" or key == "save") and owner == "game" then
          if not copies[key] then
            copies[key], originals[key] = remote("get", owner, key), remote("get", owner, key)
          end
          return copies[key]
        end
        local value, is_method = remote("get", owner, key)
        if not is_method then
          return value
        end
        return function(self, ...)
          if self ~= proxy then
            error(format("write %s:%s(...) with a colon, not a dot", owner, key), 0)
          end
          flush_all(flushers)
          return (remote("call", owner, key, { ... }))
        end
      end,
      __newindex = function(_, key, value)
        flush_all(flushers)
        remote("set", owner, key, value)
      end,
    })
  end

  local members = { field = create_proxy("field", {}), palette = create_proxy("palette", {}) }
  for _, method in ipairs({ "play", "bot" }) do
    members[method] = function(self, argument)
      if type(self) ~= "table" then
        error(format("write game:%s(...) with a colon, not a dot", method), 0)
      end
      flush_all(flushers)
      remote(method, "game", argument)
    end
  end
  for _, method in ipairs({ "choice", "said", "sounds", "events", "drawn" }) do
    members[method] = function()
      if method == "drawn" then
        flush_all(flushers)
      end
      return (remote(method))
    end
  end
  return create_proxy("game", members)
end

---@param ruleset string
---@param options? table
---@return table game, function remote
local function open_game(ruleset, options)
  local remote = host.open(ruleset, options)
  return create_game_proxy(remote, {}), remote
end

function t.game(ruleset, options)
  return (open_game(ruleset, options))
end

function t.match(ruleset, options)
  local rulesets = type(ruleset) == "table" and ruleset or nil
  local seat_count = host.match_size(options, rulesets and #rulesets)
  options = options or {}
  local seats, pictures = {}, options.boards or {}
  for seat in next, pictures do
    if math.type(seat) ~= "integer" or seat < 1 or seat > seat_count then
      error(
        format("t.match: boards has a picture for each seat from 1 to %d, not for %s", seat_count, format_value(seat)),
        0
      )
    end
  end
  for seat = 1, seat_count do
    local seat_options = { seed = options.seed, pieces = options.pieces, set = options.set, edit = options.edit }
    seat_options.board = pictures[seat]
    seats[seat] = { ruleset = rulesets and rulesets[seat] or ruleset, options = seat_options }
  end

  local remote, flushers = host.open_match(seats), {}
  local match = { boards = {} }
  for seat = 1, seat_count do
    match.boards[seat] = create_game_proxy(function(...)
      remote("seat", "game", seat)
      return remote(...)
    end, flushers)
  end
  function match.wait(self, ticks)
    if self ~= match then
      error("write match:wait(...) with a colon, not a dot", 0)
    end
    flush_all(flushers)
    remote("wait", "game", ticks)
  end
  return setmetatable(match, {
    __metatable = false,
    __index = function(_, key)
      if key ~= "winner" and key ~= "over" then
        error(format("a match has boards, wait, winner and over, but no %s", format_value(key)), 0)
      end
      return (remote(key))
    end,
  })
end

sandbox.provided["luamino.test"] = t

return cases, t, open_game
