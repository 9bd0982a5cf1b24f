-- T-spin detection by the 3-corner rule: the T's last movement was a rotation, and at least three of the four cells
-- diagonal to its centre are filled. It is a mini T-spin unless both front corners are filled or the wall kick was
-- 1 by 2 cells. It inspects the piece's cells, not its bounding box, so it works with any rotation system.
local luamino = require("luamino")

---Returns the centre cell of a T and the direction (dx, dy) of its stem. The centre is nil for any other shape.
---@param cells luamino.Cell[]
---@return luamino.Cell?, integer, integer
local function find_centre_and_stem(cells)
  for _, centre in ipairs(#cells == 4 and cells or {}) do
    -- The offsets of the two arms sum to zero, so the total is the stem's offset.
    local neighbour_count, stem_x, stem_y = 0, 0, 0
    for _, cell in ipairs(cells) do
      local dx, dy = cell.x - centre.x, cell.y - centre.y
      if dx * dx + dy * dy == 1 then
        neighbour_count, stem_x, stem_y = neighbour_count + 1, stem_x + dx, stem_y + dy
      end
    end
    if neighbour_count == 3 then
      return centre, stem_x, stem_y
    end
  end
  return nil, 0, 0
end

---@param field luamino.Field
---@param lock luamino.LockEvent
---@return "full"|"mini"|false
local function classify_spin(field, lock)
  local centre, stem_x, stem_y = find_centre_and_stem(lock.piece.cells)
  if not centre then
    return false
  end
  local corner_count, front_corner_count = 0, 0
  for dx = -1, 1, 2 do
    for dy = -1, 1, 2 do
      if field:get(centre.x + dx, centre.y + dy) then
        corner_count = corner_count + 1
        front_corner_count = front_corner_count + ((dx == stem_x or dy == stem_y) and 1 or 0)
      end
    end
  end
  local is_long_kick = math.abs(lock.kick[1]) == 1 and math.abs(lock.kick[2]) == 2
  return corner_count >= 3 and ((front_corner_count == 2 or is_long_kick) and "full" or "mini")
end

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  rules.state.spin = false
  rules.bot.spins = { picture = { "f#f", "###", "b.b" }, least = 3 }

  rules:on("start", "count_spins", function(game)
    game:count("Spins", 0)
  end)

  rules:on("lock", "spin", function(game, lock)
    local spin = lock.last == "rotate" and classify_spin(game.field, lock)
    game.state.spin = spin
    if spin then
      game:count("Spins")
      game:sound("spin")
      game:emit("spin:done", { kind = spin, piece = lock.piece })
    end
  end)
end
