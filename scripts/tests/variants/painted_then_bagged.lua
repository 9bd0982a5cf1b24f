-- Test variant of `default`: installs a randomizer after a painter.
local rules = require("default")
require("parts.colors")(rules, { colors = 2 })
require("parts.bag")(rules, { copies = 2 })
return rules
