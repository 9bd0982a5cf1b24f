-- Test variant of `retro`: adds 180-degree rotation.
local rules = require("retro")
rules.actions.rotate_180 = { keys = { "a" } }
return rules
