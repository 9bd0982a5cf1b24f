-- Advances the level every `every` cleared lines or cells. `parts.speed` maps levels to gravity. Handlers run in
-- registration order, so a scoring part applied before this one reads the level from before a clear, and one
-- applied after it reads the new level.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

---@class parts.LevelsOptions
---@field start? integer
---@field every? integer
---@field count? "lines"|"cells"
---@field first? false|fun(level: integer): integer Returns the length of the start level. Default: `every`.

---@param rules luamino.Rules
---@param options? parts.LevelsOptions
local function apply(rules, options)
  options = luamino.options(options, { start = 1, every = 10, count = "lines", first = false })
  assert(options.count == "lines" or options.count == "cells", 'the option "count" must be "lines" or "cells"')
  rules.state.level = options.start
  rules.state.level_every = options.every
  rules.state.level_in = options.every

  rules:on("start", "level", function(game)
    local state = game.state
    state.level_in = options.first and options.first(state.level) or state.level_every
  end)

  rules:on("clear", "level", function(game, clear)
    local state, from = game.state, game.state.level
    state.level_in = state.level_in - (options.count == "cells" and #clear.cells or clear.lines)
    while state.level_in <= 0 do
      state.level, state.level_in = state.level + 1, state.level_in + math.max(1, state.level_every)
    end
    if state.level > from then
      game:say("Level " .. state.level)
      game:sound("level")
      game:emit("level:changed", { from = from, to = state.level })
    end
  end)

  rules:show("level", { label = "Level" })
end

return kinds.part("levels", apply)
