-- Test variant of `modern`: replaces the line goal with a time goal of 120 ticks.
local rules = require("modern")
require("parts.goal")(rules, { target = 120, of = "tick" })
return rules
