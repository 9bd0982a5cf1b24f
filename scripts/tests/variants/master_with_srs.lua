-- Test variant of `master`: replaces ARS with SRS.
local rules = require("master")
require("parts.srs")(rules)
require("parts.keys")(rules)
return rules
