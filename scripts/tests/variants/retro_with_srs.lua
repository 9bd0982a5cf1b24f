-- Test variant of `retro`: replaces NRS with SRS.
local rules = require("retro")
require("parts.srs")(rules)
return rules
