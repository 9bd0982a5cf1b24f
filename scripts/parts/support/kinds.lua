-- The kinds (categories) of the built-in parts. A ruleset has at most one part of each kind: `luamino.part` removes
-- the previous one.
local luamino = require("luamino")

local kinds = {}

-- By kind and event, the handler whose position in the call order passes to a replacement part. Order matters: for
-- example, it decides whether a clear is scored before or after the level increases.
local RESERVED_HANDLERS = {
  scoring = { clear = "score" },
  levels = { clear = "level" },
  goal = { start = "goal" },
  garbage = { start = "garbage", settle = "garbage", ["garbage:send"] = "garbage" },
}

---Wraps `apply` with `luamino.part`, passing the reserved handlers of `kind`.
---@generic F: function
---@param kind "pieces"|"randomizer"|"paint"|"clears"|"scoring"|"levels"|"goal"|"garbage"|string
---@param apply F `function(rules, options)`
---@return F
function kinds.part(kind, apply)
  return luamino.part(kind, apply, RESERVED_HANDLERS[kind])
end

---The registrations to remove when a part that does not use `luamino.part` is replaced.
---@class parts.Traces
---@field state? string[] Keys of `rules.state`. Their panel entries are removed too.
---@field handlers? table<string, string> Handler names, by event.
---@field undo? fun()

---Removes the state keys and handlers listed in `registrations` from `rules`, then calls its `undo`.
---@param rules luamino.Rules
---@param registrations parts.Traces
function kinds.take_out(rules, registrations)
  -- `pcall` ignores the error for an entry that is missing, which a variant may already have removed.
  for _, key in ipairs(registrations.state or {}) do
    rules.state[key] = nil
    pcall(rules.show, rules, key, nil)
  end
  for event, name in pairs(registrations.handlers or {}) do
    pcall(rules.off, rules, event, name)
  end
  if registrations.undo then
    registrations.undo()
  end
end

---Registers a part of `kind` that lists its own `registrations`, for existing mods. New parts should use
---`kinds.part`.
---@param rules luamino.Rules
---@param kind string
---@param registrations parts.Traces
function kinds.claim(rules, kind, registrations)
  kinds.part(kind, function(_)
    return function()
      kinds.take_out(rules, registrations)
    end
  end)(rules)
end

return kinds
