-- Test variant of `modern`: has no line goal.
local rules = require("modern")
rules.state.target = false
return rules
