-- Test variant of `default`: a playfield of the maximum size, 64 by 64.
local rules = require("default")
rules.field = { width = 64, height = 64 }
return rules
