-- Zone, similar to the Zone of Tetris Effect: a variant of `modern` with a meter that suspends gravity and lock
-- delay. While it is active, full rows move to the bottom (the bank). They clear together when it ends.
require("luamino").offer("level", "goal", "rotation", "half_turn", "figures")
local rules = require("modern")

rules.name = "Zone"
rules.description = "Lines charge a meter. Spend it to stop time, and bank rows for one huge clear."
rules.kind = "Twists"
rules.theme = { background = "#0b1638", accent = "#8fb4ff" }
rules.tiles["="] = { color = "#eef4ff" }

local METER_CAPACITY, MIN_METER, TICKS_PER_METER_UNIT = 20, 5, 60
rules.state.meter, rules.state.banked, rules.state.best_zone = 0, 0, 0
rules:show("meter", { label = "Zone", style = "bar", max = METER_CAPACITY })
rules:result("best_zone", { label = "Best zone" })

rules.actions.zone = {
  keys = { "v" },
  label = "Zone",
  enabled = function(game)
    return game.state.meter >= MIN_METER and not game.state.zone
  end,
  run = function(game)
    game.state.zone = { fall_delay = game.fall_delay, lock_delay = game.lock_delay }
    game.fall_delay, game.lock_delay = false, false
    game:sound("level")
    game:after(TICKS_PER_METER_UNIT, "zone:second")
  end,
}

-- The bot activates the zone when the meter is full, and waits for it to end once the stack is near the top.
function rules.bot.use.zone(game)
  return game.state.meter >= METER_CAPACITY and not game.state.zone
end
function rules.bot.wait(game)
  for x = 1, game.state.zone and game.field.width or 0 do
    if game.field:column_height(x) > game.field.height - 4 then
      return true
    end
  end
end

rules.bot.clears = { rows = true }
function rules.find_clears(game)
  return not game.state.zone and { rows = game.field:full_rows() } or nil
end

rules:on("lock", "bank", function(game)
  local rows = game.state.zone and game.field:full_rows() or {}
  if #rows > game.state.banked then
    game.field:remove_rows(rows)
    game.field:push((("="):rep(game.field.width) .. "\n"):rep(#rows))
    game.state.banked = #rows
    game:sound("clear")
  end
end)

rules:on("zone:second", "zone", function(game)
  local state = game.state
  state.meter = math.max(0, state.meter - 1)
  if state.meter > 0 then
    return game:after(TICKS_PER_METER_UNIT, "zone:second")
  end
  game.fall_delay, game.lock_delay, state.zone = state.zone.fall_delay, state.zone.lock_delay, nil
  game:resolve()
end)

rules:on("clear", "zone", function(game, clear)
  local state = game.state
  if state.banked > 0 then
    game.score = game.score + 50 * clear.lines * clear.lines * state.level
    state.best_zone, state.banked = math.max(state.best_zone, clear.lines), 0
  else
    state.meter = math.min(METER_CAPACITY, state.meter + clear.lines)
  end
end)

-- A top out with banked rows discards them and empties the meter, instead of ending the game.
rules:on("top_out", "zone", function(game)
  if game.state.banked > 0 then
    game.field:remove_rows(game.field:full_rows())
    game.state.banked, game.state.meter = 0, 0
    game:say("Bank lost")
  end
end)

rules:draw("zone", function(game, draw)
  local field, banked = game.field, game.state.banked
  if game.state.zone then
    draw:rect(0.5, 0.5, field.width + 0.5, field.height + 0.5, { color = "#6f9bff30", under = true })
  end
  if banked > 0 then
    draw:text(field.width / 2 + 0.5, banked / 2 + 0.5, tostring(banked), { color = "#0b1638", size = 1 })
  end
end)

return rules
