-- Test variant of `modern`: replaces SRS with NRS, and keeps T-spin detection.
local rules = require("modern")
require("parts.nrs")(rules)
return rules
