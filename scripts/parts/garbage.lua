-- Rising garbage: inserts a row with one hole at the bottom of the playfield after `pieces` pieces or `ticks`
-- ticks, whichever comes first. Other scripts can insert rows with `game:emit("garbage:send", { rows = 2 })`.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

---Inserts `row_count` garbage rows. In each, the hole moves to another column with probability
---`state.garbage_mess`.
---@param game luamino.Game
---@param row_count integer
local function push_garbage_rows(game, row_count)
  local state, width = game.state, game.field.width
  for _ = 1, row_count do
    local hole = state.garbage_hole
    if not hole or hole > width then
      hole = math.random(width)
    elseif math.random() < state.garbage_mess then
      hole = (hole - 1 + math.random(width - 1)) % width + 1
    end
    state.garbage_hole = hole
    game.field:push(("#"):rep(hole - 1) .. "." .. ("#"):rep(width - hole))
  end
  -- Under cascade gravity, tiles above a hole fall into it and may form a match.
  if row_count > 0 and game.collapse == "cells" then
    game.field:collapse()
    game:resolve()
  end
end

---@param game luamino.Game
local function reset_countdown(game)
  game.state.garbage_in, game.state.garbage_tick = game.state.garbage_pieces or nil, game.tick
end

---@param game luamino.Game
local function insert_scheduled_row(game)
  reset_countdown(game)
  push_garbage_rows(game, 1)
end

---@param rules luamino.Rules
---@param options? { rows?: integer, pieces?: integer|false, ticks?: integer|false, mess?: number }
local function apply(rules, options)
  options = luamino.options(options, { rows = 0, pieces = 10, ticks = false, mess = 1 })
  rules.state.garbage_rows = options.rows
  rules.state.garbage_pieces = options.pieces
  rules.state.garbage_ticks = options.ticks
  rules.state.garbage_mess = options.mess

  rules:on("start", "garbage", function(game)
    reset_countdown(game)
    push_garbage_rows(game, game.state.garbage_rows)
  end)

  rules:on("garbage:send", "garbage", function(game, send)
    push_garbage_rows(game, send.rows or 1)
  end)

  rules:on("settle", "garbage", function(game)
    local state = game.state
    local interval = state.garbage_pieces
    state.garbage_in = interval and math.min(state.garbage_in or interval, interval) - 1 or nil
    if interval and state.garbage_in <= 0 then
      insert_scheduled_row(game)
    end
  end)

  rules:on("tick", "garbage", function(game)
    local interval = game.state.garbage_ticks
    -- Wait for an active piece, so that no garbage is inserted during a clear.
    if interval and game.tick - (game.state.garbage_tick or 0) >= interval and game:fits(0, 0) then
      insert_scheduled_row(game)
    end
  end)

  rules:show("garbage_in", { label = "Garbage in", style = "pips" })
end

return kinds.part("garbage", apply)
