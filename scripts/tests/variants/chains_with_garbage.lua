-- Test variant of `chains`: adds rising garbage.
local rules = require("chains")
require("parts.garbage")(rules, { rows = 2, pieces = 3 })
return rules
