-- The `luamino` module: creates rulesets, and records their handlers, panel entries, options and parts during
-- loading. `finalize_rules` ends loading, after which the registration methods raise an error.

---@type table, table, function, table
local host, sandbox, load_parts, offers = ...

local format, insert, remove = string.format, table.insert, table.remove

---@class host.Entry
---@field name? string
---@field value any nil while the entry only reserves a position for a later part.
---@field replaced? function[] The functions that `value` has replaced, oldest first. The bot's probes restore them.

-- Everything that was registered through a ruleset's methods.
---@class host.Registrations
---@field handlers table<string, host.Entry[]>
---@field panel host.Entry[]
---@field results host.Entry[]
---@field drawings host.Entry[]
---@field options host.Entry[]
---@field values? table<string, any> The value of each option. It is set by `finalize_rules`.
---@field finishers host.Entry[]
---@field suggested table<string, any>
---@field persistent table<string, true> The keys of `game.state` that a restart preserves.
---@field parts table<string, host.Applied>

-- The registrations of each ruleset, and all rulesets in creation order.
---@type table<table, host.Registrations>, table[]
local registry, created_rulesets = {}, {}
local is_finalized = false
-- The most recently created ruleset during loading, and the one being played afterwards.
---@type table?
local current_rules

local MAX_DRAWINGS = 64

---Returns the registrations of `rules`. Raises an error that names `method` if loading has ended or `rules` is
---invalid.
---@param rules any
---@param method string
local function get_registrations(rules, method)
  if is_finalized then
    error(format("rules:%s works only while loading, not during play", method), 0)
  end
  return registry[rules] or error(format("write rules:%s(...) with a colon, not a dot", method), 0)
end

-- Replaces the entry `name` in place, or appends a new one. If `value` is nil, removes the entry.
---@param entries host.Entry[]
---@param entry_kind string
---@param name? string
---@param value any
local function set_entry(entries, entry_kind, name, value)
  local names = {}
  for index, entry in ipairs(entries) do
    if name and entry.name == name and (value ~= nil or entry.value ~= nil) then
      if type(entry.value) == "function" then
        entry.replaced = entry.replaced or {}
        insert(entry.replaced, entry.value)
      end
      entry.value = value
      return value == nil and remove(entries, index)
    end
    names[#names + 1] = entry.value and entry.name
  end
  if value == nil then
    error(host.unknown(entry_kind, name, names), 0)
  end
  insert(entries, { name = name, value = value })
end

---@param rules any
---@param method string
---@param event any
---@return host.Entry[]
local function get_handlers(rules, method, event)
  local handlers = get_registrations(rules, method).handlers
  host.check_event(event)
  handlers[event] = handlers[event] or {}
  return handlers[event]
end

local Rules = {}

function Rules:on(event, name, handler)
  local handlers = get_handlers(self, "on", event)
  if handler == nil and type(name) ~= "string" then
    name, handler = nil, name
  end
  if type(handler) ~= "function" or (name ~= nil and type(name) ~= "string") then
    error(format('rules:on needs a function: rules:on("%s", "name", function(game, event) ... end)', event), 0)
  end
  set_entry(handlers, "handler", name, handler)
end

function Rules:off(event, name)
  local handlers = get_handlers(self, "off", event)
  if type(name) ~= "string" then
    error(format('rules:off needs the name of a handler: rules:off("%s", "name")', event), 0)
  end
  set_entry(handlers, format('"%s" handler', event), name, nil)
end

function Rules:show(key, entry)
  local panel = get_registrations(self, "show").panel
  host.check_panel_entry(key, entry or {})
  set_entry(panel, "panel entry", key, entry)
end

function Rules:result(key, entry)
  local results = get_registrations(self, "result").results
  host.check_panel_entry(key, entry or {})
  set_entry(results, "result", key, entry)
end

function Rules:draw(name, paint, box)
  local drawings = get_registrations(self, "draw").drawings
  if type(name) == "function" then
    name, paint, box = nil, name, paint
  elseif type(name) ~= "string" or (paint ~= nil and type(paint) ~= "function") then
    error('write rules:draw("name", function(game, draw) ... end)', 0)
  end
  if box ~= nil then
    host.check_box(box)
  end
  set_entry(drawings, "drawing", name, paint and { paint = paint, box = box })
  if #drawings > MAX_DRAWINGS then
    error(format("there are too many drawing functions: the limit is %d", MAX_DRAWINGS), 0)
  end
end

function Rules:option(name, entry)
  local options = get_registrations(self, "option").options
  local value, default = host.option_values(name, entry)
  local is_offered = offers.is_offered(name)
  if not is_offered then
    value = default
  end
  local copy = {}
  for key, item in next, entry do
    copy[key] = key == "choices" and table.move(item, 1, #item, 1, {}) or item
  end
  set_entry(options, "option", name, { entry = copy, value = value, is_offered = is_offered })
  return value
end

function Rules:finally(name, finisher)
  local finishers = get_registrations(self, "finally").finishers
  if type(name) ~= "string" or type(finisher) ~= "function" then
    error('write rules:finally("name", function() ... end)', 0)
  end
  set_entry(finishers, "finisher", name, finisher)
end

-- A suggested value is stored outside the rules table, so that `__newindex` detects even an assignment of the same
-- value.
function Rules:suggest(setting, value)
  local suggested = get_registrations(self, "suggest").suggested
  host.check_setting(setting, value)
  rawset(self, setting, nil)
  suggested[setting] = value
end

function Rules:is_suggested(setting)
  local registrations = registry[self] or get_registrations(self, "is_suggested")
  return registrations.suggested[setting] ~= nil
end

function Rules:persist(key)
  local persistent = get_registrations(self, "persist").persistent
  if type(key) ~= "string" then
    error(format("rules:persist: the key must be a string, not a value of type %s", type(key)), 0)
  end
  persistent[key] = true
end

local RULES_METATABLE = {
  __metatable = false,
  __index = function(rules, key)
    return Rules[key] or registry[rules].suggested[key]
  end,
  __newindex = function(rules, key, value)
    rawset(rules, key, value)
    registry[rules].suggested[key] = nil
  end,
  __pairs = function(rules)
    local merged = {}
    for _, entries in ipairs({ rules, registry[rules].suggested }) do
      for key, value in next, entries do
        merged[key] = value
      end
    end
    return sandbox.env.pairs(merged)
  end,
}

local luamino = {}

function luamino.ruleset(rules)
  rules = rules or {}
  sandbox.need_table(rules, "luamino.ruleset")
  for _, name in ipairs({ "field", "pieces", "tiles", "actions", "state", "data", "save", "theme", "sounds" }) do
    if rules[name] == nil then
      rules[name] = {}
    end
  end
  if rules.bot == nil then
    rules.bot = { use = {} }
  end
  for name, value in next, host.default_settings do
    if rules[name] == nil then
      rules[name] = value
    end
  end
  if not registry[rules] then
    registry[rules] = {
      handlers = {},
      panel = {},
      results = {},
      drawings = {},
      options = {},
      finishers = {},
      suggested = {},
      persistent = {},
      parts = {},
    }
    current_rules = not is_finalized and rules or current_rules
    created_rulesets[#created_rulesets + 1] = setmetatable(rules, RULES_METATABLE)
  end
  return rules
end

function luamino.options(overrides, defaults)
  sandbox.need_table(overrides or {}, "a part's options")
  sandbox.need_table(defaults, "luamino.options")
  local options, names = {}, {}
  for name, value in sandbox.env.pairs(defaults) do
    options[name], names[#names + 1] = value, name
  end
  for name, value in sandbox.env.pairs(overrides or {}) do
    local default = defaults[name]
    if default == nil then
      error(host.unknown("option", tostring(name), names), 0)
    elseif default and value and type(default) ~= type(value) then
      error(format('the option "%s" must be a %s, not a %s', name, type(default), type(value)), 0)
    end
    options[name] = value
  end
  return options
end

function luamino.offer(...)
  if is_finalized then
    error("luamino.offer works only while loading, not during play", 0)
  end
  for index = 1, math.max(1, select("#", ...)) do
    offers.offer((select(index, ...)))
  end
end

function luamino.cells(piece, rotation)
  if type(piece) == "string" and current_rules then
    local names = {}
    for name in next, current_rules.pieces do
      insert(names, name)
    end
    table.sort(names)
    piece = current_rules.pieces[piece] or error(host.unknown("piece", piece, names), 0)
  end
  return host.cells(piece, rotation)
end

-- The function of parts.lua, loaded on first use.
---@type function?
local apply_part

function luamino.part(kind, apply, reserved_handlers)
  if type(kind) ~= "string" or type(apply) ~= "function" or type(reserved_handlers or {}) ~= "table" then
    error('write luamino.part("kind", function(rules, options) ... end)', 0)
  end
  return function(rules, ...)
    if not registry[rules] or is_finalized then
      error("a part is applied to the rules while loading, as in part(rules, { ... })", 0)
    end
    local arguments = table.pack(...)
    apply_part = apply_part or load_parts()
    apply_part(rules, registry[rules], kind, reserved_handlers or {}, function()
      return apply(rules, table.unpack(arguments, 1, arguments.n))
    end)
  end
end

sandbox.provided.luamino = luamino

local require = sandbox.env.require
function sandbox.env.require(name)
  local first_new_index, has_loaded = #created_rulesets + 1, false
  offers.enter_file()
  -- A to-be-closed variable also runs if `require` raises an error, which a script may catch.
  local _ <close> = setmetatable({}, {
    __close = function()
      offers.leave_file(has_loaded)
    end,
  })
  local module = require(name)
  has_loaded = true
  -- Clear the base ruleset's `score_version`. Otherwise, all of its variants would share one high score table.
  for index = first_new_index, #created_rulesets do
    rawset(created_rulesets[index], "score_version", nil)
  end
  return module
end

---@param entries host.Entry[]
local function remove_empty_entries(entries)
  for index = #entries, 1, -1 do
    if entries[index].value == nil then
      remove(entries, index)
    end
  end
end

---Ends loading: runs the `rules:finally` callbacks, applies suggested settings, and removes reserved entries.
---@param rules table
---@return host.Registrations
local function finalize_rules(rules)
  -- Run the callbacks of every ruleset, because `rules` may use functions that belong to another.
  for _, ruleset in ipairs(created_rulesets) do
    for _, finisher in ipairs(registry[ruleset].finishers) do
      finisher.value()
    end
  end
  local registrations = registry[rules]
  offers.leave_file(true)
  is_finalized, current_rules = true, rules
  for setting, value in next, registrations.suggested do
    rawset(rules, setting, value)
  end
  for _, entries in ipairs({
    registrations.panel,
    registrations.results,
    registrations.drawings,
    registrations.options,
  }) do
    remove_empty_entries(entries)
  end
  registrations.values = {}
  for _, option in ipairs(registrations.options) do
    registrations.values[option.name] = option.value.value
  end
  for _, handlers in next, registrations.handlers do
    remove_empty_entries(handlers)
  end
  return registrations
end

return { made = created_rulesets, seal = finalize_rules }
