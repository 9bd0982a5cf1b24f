-- Test variant of `retro`: starts at level 19.
local rules = require("retro")
rules.state.level = 19
return rules
