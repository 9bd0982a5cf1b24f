-- Test variant of `master`: adds 180-degree rotation.
local rules = require("master")
rules.actions.rotate_180 = { keys = { "a" } }
return rules
