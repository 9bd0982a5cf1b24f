-- Versus chains, similar to Puyo Puyo's versus mode: a variant of `chains` in which chains send nuisance to rivals.
require("luamino").offer("colors")
local rules = require("chains")

rules.name = "Versus chains"
rules.description = "Long chains rain grey cells on your rivals. Pop a group beside them to clear them."
rules.kind = "Versus"
rules.theme = { background = "#0f2b2e", accent = "#5af0c8" }
rules.countdown = 3

-- Replace the goal text, and disable levels, so that gravity stays at level 1.
require("parts.goal")(rules, { text = "Outlast your rivals" })
rules:off("clear", "level")
rules:show("level", nil)

require("parts.nuisance")(rules)
require("parts.pressure")(rules)
rules:show("tick", { label = "Time", style = "time" })

return rules
