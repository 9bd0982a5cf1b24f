-- Test variant of `default`: a playfield of the minimum width, 4 columns.
local rules = require("default")
rules.field.width = 4
return rules
