-- 4-wide combo trainer: a well of four columns whose walls are refilled. A lock that clears nothing ends the game.
local rules = require("modern")
rules.state.target = rules:option("goal", { label = "Lines", choices = { 50, 100 }, default = 100 })
rules.rank = { by = { "lines", "-tick" } }
rules.save.best = 0
local WALL_ROW = "###....###\n"

rules:on("start", "walls", function(game)
  game.field:load(WALL_ROW:rep(17) .. "######.###")
end)

rules:on("settle", "walls", function(game, settle)
  game.save.best = math.max(game.save.best, game.lines)
  if settle.lines == 0 then
    return game:finish("lost")
  end
  for y = 19 - settle.lines, 18 do
    for _, x in ipairs({ 1, 2, 3, 8, 9, 10 }) do
      game.field:set(x, y, "#")
    end
  end
end)

rules:draw("record", function(game, draw)
  draw:text(5.5, 14, game.lines .. " / " .. game.save.best, { under = true, size = 1 })
end)

return rules
