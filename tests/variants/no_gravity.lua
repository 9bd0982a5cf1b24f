-- Test variant of `default`: gravity is disabled.
local rules = require("default")
rules.fall_delay = false
return rules
