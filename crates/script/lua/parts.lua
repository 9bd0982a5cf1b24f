-- Lets a part replace an earlier part of the same kind. The rules are snapshotted, one or two levels deep, before a
-- part is applied. The differences afterwards are that part's registrations, which are reverted on replacement.

local next, rawget, rawset, type = next, rawget, rawset, type

-- The tables of `rules` to snapshot. `tiles` is excluded, because boards and pieces may still use a replaced part's
-- tiles.
local TRACKED_TABLES = { "state", "data", "actions", "pieces", "save", "sounds", "theme", "bot" }

---@class host.Change
---@field owner table
---@field key any
---@field before any
---@field after any

---@class host.Applied
---@field changes host.Change[]
---@field fleeting table<host.Entry, host.Entry[]> Handlers that reserve no position, each mapped to its list.
---@field undo? function

---@param copies table<table, table>
---@param original any
local function snapshot_table(copies, original)
  if type(original) == "table" then
    local copy = {}
    for key, value in next, original do
      copy[key] = value
    end
    copies[original] = copy
  end
end

---@param rules table
---@return table<table, table>
local function snapshot_rules(rules)
  local copies = {}
  snapshot_table(copies, rules)
  for _, name in ipairs(TRACKED_TABLES) do
    snapshot_table(copies, rules[name])
  end
  for _, action in next, copies[rules.actions] or {} do
    snapshot_table(copies, action)
  end
  return copies
end

-- Calls `visit` with each registered entry, the list that contains it, and its event if it is a handler.
---@param registrations host.Registrations
---@param visit fun(entry: host.Entry, list: host.Entry[], event?: string)
local function for_each_entry(registrations, visit)
  for event, list in next, registrations.handlers do
    for _, entry in ipairs(list) do
      visit(entry, list, event)
    end
  end
  for _, list in ipairs({
    registrations.panel,
    registrations.results,
    registrations.drawings,
    registrations.options,
  }) do
    for _, entry in ipairs(list) do
      visit(entry, list)
    end
  end
end

---@param rules table
---@param applied host.Applied
local function unregister_part(rules, applied)
  for _, change in ipairs(applied.changes) do
    -- Keep a top-level field of `rules` that a variant has overwritten since the part was applied.
    if change.owner ~= rules or rawget(rules, change.key) == change.after then
      rawset(change.owner, change.key, change.before)
    end
  end
  for entry, list in next, applied.fleeting do
    for index = #list, 1, -1 do
      if list[index] == entry then
        table.remove(list, index)
      end
    end
  end
  if applied.undo then
    applied.undo()
  end
end

---@param rules table
---@param registrations host.Registrations
---@param kind string
---@param reserved_handlers table<string, string> By event, the handler whose position the next part inherits.
---@param apply fun(): any
return function(rules, registrations, kind, reserved_handlers, apply)
  local previous_part = registrations.parts[kind]
  registrations.parts[kind] = nil
  if previous_part then
    unregister_part(rules, previous_part)
  end

  local copies, values, is_known = snapshot_rules(rules), {}, {}
  for_each_entry(registrations, function(entry)
    values[entry], is_known[entry] = entry.value, true
  end)
  local undo = apply()

  local changes, unreserved_handlers = {}, {}
  for owner, copy in next, copies do
    for key, value in next, owner do
      if not rawequal(copy[key], value) then
        changes[#changes + 1] = { owner = owner, key = key, before = copy[key], after = value }
      end
    end
  end
  for_each_entry(registrations, function(entry, list, event)
    if entry.value ~= values[entry] then
      changes[#changes + 1] = { owner = entry, key = "value", before = values[entry] }
      if event and not is_known[entry] and reserved_handlers[event] ~= (entry.name or false) then
        unreserved_handlers[entry] = list
      end
    end
  end)
  registrations.parts[kind] =
    { changes = changes, fleeting = unreserved_handlers, undo = type(undo) == "function" and undo or nil }
end
