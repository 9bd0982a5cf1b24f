-- Test variant of `default`: uses ARS, with the actions bound after the piece set is installed.
local rules = require("default")
rules.field = { width = 10, height = 20, buffer = 1 }
require("parts.ars")(rules)
require("parts.keys")(rules)
return rules
