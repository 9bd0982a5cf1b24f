-- Read-only proxies for the tables of a game that runs in another Lua state, for drawing functions. Each table is
-- shallow-copied on first access, so a frame's cost depends on what it reads, not on the size of `game.state`.

---@type fun(table_id: integer): table, table<any, integer>
local fetch = ...

local next, setmetatable, type = next, setmetatable, type

---@param table_id integer
---@param path string
---@return table
local function create_proxy(table_id, path)
  local copy

  ---@return table
  local function get_contents()
    if not copy then
      local values, child_ids = fetch(table_id)
      for key, child_id in next, child_ids do
        values[key] = create_proxy(child_id, type(key) == "string" and path .. "." .. key or path .. "[...]")
      end
      copy = values
    end
    return copy
  end

  return setmetatable({}, {
    __metatable = false,
    __contents = get_contents,
    __index = function(_, key)
      return (copy or get_contents())[key]
    end,
    __len = function()
      return #get_contents()
    end,
    __newindex = function()
      error(path .. " cannot be changed in a drawing function, which may only read the game", 0)
    end,
  })
end

return create_proxy
