-- Versus, Guideline-style multiplayer: a variant of `modern` in which clears send garbage to rivals.
require("luamino").offer("rotation", "half_turn", "figures")
local rules = require("modern")

rules.name = "Versus"
rules.description = "Big clears, T-spins and combos send grey rows to your rivals. The last one standing wins."
rules.kind = "Versus"
rules.theme = { background = "#2a1220", accent = "#ff6b81" }
rules.countdown = 3

-- Replace the line goal, and disable levels, so that gravity stays at level 1.
require("parts.goal")(rules, { text = "Outlast your rivals" })
rules:off("clear", "level")
rules:show("level", nil)

require("parts.attack")(rules)
require("parts.pressure")(rules)
rules:show("tick", { label = "Time", style = "time" })

return rules
