-- Invisible, a variant of `modern`: locked tiles disappear after a delay.
require("luamino").offer("level", "goal", "rotation", "half_turn", "figures")
local rules = require("modern")

rules.name = "Invisible"
rules.description = "The stack fades three seconds after it lands. Remember it, or spend a peek."
rules.theme = { background = "#12161c", accent = "#9fb4c8" }
rules.kind = "Twists"
rules.stack_visible = 60 * rules:option("fade", { label = "Seconds to fade", min = 1, max = 10, default = 3 })

-- The `peek` action reveals the stack until the active piece locks. A four-line clear grants another use.
rules.state.peeks = 3
rules.actions.peek = {
  keys = { "v" },
  label = "Peek",
  cost = "peeks",
  enabled = function(game)
    return game.stack_visible ~= true and not game.field:is_empty()
  end,
  run = function(game)
    game.stack_visible = true
    game:sound("swap")
  end,
}
rules:on("lock", "peek", function(game)
  game.stack_visible = rules.stack_visible
end)
rules:on("clear", "peeks", function(game, clear)
  if clear.lines >= 4 then
    game.state.peeks = game.state.peeks + 1
    game:say("+1 peek")
  end
end)
rules:show("peeks", { label = "Peeks", style = "pips" })

-- The ghost piece would reveal the surface of the stack.
rules.ghost = false

return rules
