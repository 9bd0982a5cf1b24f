-- Levels similar to TGM's: each piece and each cleared line adds one. At a level stop (99, 199 and so on, and the
-- level before the last), only a line clear advances the level.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

---@param game luamino.Game
---@param level_count integer
local function advance_level(game, level_count)
  local from = game.state.level
  local to = math.min(from + level_count, game.state.last_level)
  if to > from then
    game.state.level = to
    game:emit("level:changed", { from = from, to = to })
    if to // 100 > from // 100 then
      game:say("Level " .. to // 100 * 100)
      game:sound("level")
    end
  end
end

---@param rules luamino.Rules
---@param options? { start?: integer, last?: integer }
local function apply(rules, options)
  options = luamino.options(options, { start = 0, last = 999 })
  rules.state.level = options.start
  rules.state.last_level = options.last

  rules:on("spawn", "level", function(game, spawn)
    local level = game.state.level
    local is_level_stop = level % 100 == 99 or level == game.state.last_level - 1
    if spawn.cause == "queue" and game.placed > 0 and not is_level_stop then
      advance_level(game, 1)
    end
  end)

  rules:on("clear", "level", function(game, clear)
    advance_level(game, clear.lines)
  end)

  rules:show("level", { label = "Level" })
end

return kinds.part("levels", apply)
