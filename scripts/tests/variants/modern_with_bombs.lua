-- Test variant of `modern`: adds the bomb action.
local rules = require("modern")
require("parts.bomb")(rules)
return rules
