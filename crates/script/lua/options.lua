-- Decides which options the player sees. An option that a required file declares is exposed only if every file in
-- the `require` chain above it first called `luamino.offer` with its name.

---@type table
local host = ...

---@class host.Offer
---@field name string
---@field script integer
---@field line integer
---@field is_taken? boolean

-- A stack of the files being loaded, main script first. Each has its offers, and the option names that reached it.
---@type { offers: host.Offer[], seen: string[] }[]
local file_stack = { { offers = {}, seen = {} } }

local options = {}

---@param name any
function options.offer(name)
  if type(name) ~= "string" or not utf8.len(name) then
    error('write luamino.offer("level"), with the name of an option', 0)
  end
  local script, line = host.running_line()
  table.insert(file_stack[#file_stack].offers, { name = name, script = script, line = line })
end

-- Returns whether the option `name`, declared by the file now being loaded, is exposed to the player.
---@param name string
---@return boolean
function options.is_offered(name)
  for depth = #file_stack - 1, 1, -1 do
    local is_forwarded = false
    table.insert(file_stack[depth].seen, name)
    for _, offer in ipairs(file_stack[depth].offers) do
      if offer.name == name then
        offer.is_taken, is_forwarded = true, true
      end
    end
    if not is_forwarded then
      return false
    end
  end
  return true
end

function options.enter_file()
  file_stack[#file_stack + 1] = { offers = {}, seen = {} }
end

---Pops the current file. If it loaded successfully, an offer that matched no option raises an error.
---@param has_loaded boolean
function options.leave_file(has_loaded)
  local file = table.remove(file_stack)
  for _, offer in ipairs(has_loaded and file.offers or {}) do
    if not offer.is_taken then
      local message = host.unknown("option", offer.name, file.seen)
      host.fail_at(offer.script, offer.line, message .. " (luamino.offer goes before the require)")
    end
  end
end

return options
