-- Test variant of `default`: uses the 7-bag randomizer.
local rules = require("default")
require("parts.bag")(rules)
return rules
