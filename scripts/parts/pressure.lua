-- Sudden death, comparable to margin time: forces a match to end. After `after` ticks, every board receives a wave
-- of garbage each `every` ticks, which grows by the factor `growth`. Requires `parts.attack` or `parts.nuisance`.
local luamino = require("luamino")

-- The cap on a wave's size, in lines. It exceeds the height of any playfield.
local MAX_WAVE_LINES = 1000

---@param rules luamino.Rules
---@param options? { after?: integer, every?: integer, lines?: number, growth?: number }
return function(rules, options)
  options = luamino.options(options, { after = 5400, every = 600, lines = 1, growth = 1.3 })
  rules.state.pressure_after = options.after
  rules.state.pressure_lines = options.lines
  -- The waves follow `game.tick`, which a restart does not reset.
  rules:persist("pressure_lines")
  rules:persist("pressure_next_tick")

  rules:on("start", "pressure", function(game)
    if game.seats > 1 then
      local next_tick = game.state.pressure_next_tick
      local delay = math.max((next_tick or game.state.pressure_after) - game.tick, 0)
      game:after(delay, "pressure:wave", { is_first = not next_tick })
    end
  end)

  rules:on("pressure:wave", "pressure", function(game, wave)
    local lines = game.state.pressure_lines
    if wave.is_first then
      game:say("Pressure rises")
      game:sound("level")
    end
    game:emit("attack:sent", { lines = math.floor(lines) })
    game.state.pressure_lines = math.min(lines * options.growth, MAX_WAVE_LINES)
    game.state.pressure_next_tick = game.tick + options.every
    game:after(options.every, "pressure:wave")
  end)
end
