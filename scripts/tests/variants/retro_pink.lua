-- Test variant of `retro`: overrides the colour of the J.
local rules = require("retro")
rules.pieces.J.color = "#ff00ff"
return rules
