-- Test variant of `modern`: big mode.
local rules = require("modern")
require("parts.big")(rules)
return rules
