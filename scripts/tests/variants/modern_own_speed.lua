-- Test variant of `modern`: overrides the gravity curve with a constant.
local rules = require("modern")
rules.fall_delay = 7
return rules
