-- Sprint (40 lines): a variant of `modern` that ranks by the time taken to clear the goal.
require("luamino").offer("rotation", "half_turn", "figures")
local rules = require("modern")

rules.name = "Sprint"
rules.description = "Clear 40 lines as fast as you can."
rules.theme = { background = "#0a2a3a", accent = "#ffe14d" }
rules.kind = "Against the clock"
rules.countdown = 3
rules.rank = { by = "tick", lowest = true, won = true }
rules.splits = { by = "lines", every = 10 }
rules.state.target = rules:option("goal", { label = "Lines", choices = { 20, 40, 100 }, default = 40 })

-- Disable levels, so that gravity stays at level 1.
rules:off("clear", "level")
rules:show("level", nil)
rules:show("score", nil)
rules:show("lines", { label = "Lines", style = "bar", max = "target" })
rules:show("tick", { label = "Time", style = "time" })
rules:show("placed", { label = "Pieces" })

return rules
