-- Finesse trainer, a variant of `modern`: a placement with a finesse fault is undone, and the shortest input
-- sequence for it is shown.
require("luamino").offer("rotation", "half_turn")
local rules = require("modern")

rules.name = "Finesse"
rules.description = "Place each piece with the fewest presses, or place it again. A held key counts once."
rules.kind = "Training"
rules.theme = { background = "#10243a", accent = "#66e0ff" }
rules.rank = { by = { "-faults", "-tick" }, won = true }
rules.state.target = rules:option("goal", { label = "Lines", choices = { 10, 20, 40 }, default = 20 })
rules.fall_delay, rules.lock_delay = false, false

-- Use `parts.finesse` instead of the built-in counter, because scripts can read its state and events.
rules.finesse = false
require("parts.finesse")(rules)
rules:off("clear", "level")
rules:show("level", nil)
rules:show("score", nil)
rules:show("lines", { label = "Lines", style = "bar", max = "target" })
rules:show("faults", { label = "Faults" })
rules:show("wasted", { label = "Wasted presses" })
rules:result("wasted", { label = "Wasted presses" })

rules:on("lock", "lesson", function(game)
  game.state.lesson = nil
end)

rules:on("finesse:fault", "again", function(game, fault)
  for _, cell in ipairs(fault.piece.cells) do
    game.field:set(cell.x, cell.y, nil)
  end
  game:set_queue({ fault.piece.name, table.unpack(game.queue) })
  game.state.lesson = { cells = fault.piece.cells, inputs = fault.inputs }
  game:sound("bomb")
end)

rules:draw("lesson", function(game, draw)
  local lesson, centre_x = game.state.lesson, game.field.width / 2 + 0.5
  if not lesson then
    return
  end
  for _, cell in ipairs(lesson.cells) do
    draw:cell(cell.x, cell.y, { color = "#ffd16640", outline = "#ffd166", size = 0.9, under = true })
  end
  local y = game.field.height - 3
  draw:text(centre_x, y, "Try again", { color = "#ffd166", size = 0.9, under = true })
  local steps = { table.unpack(lesson.inputs) }
  steps[#steps + 1] = "hard_drop"
  for index, input in ipairs(steps) do
    local name = input:gsub("^%+", "")
    local label = rules.actions[name] and rules.actions[name].label or name
    draw:text(centre_x, y - 0.3 - index, name == input and label or label .. " (hold)", { under = true })
  end
end)

return rules
