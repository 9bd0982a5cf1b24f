-- Test variant of `modern`: adds the pentominoes to the tetrominoes.
local rules = require("modern")
require("parts.pentominoes")(rules, { add = true })
return rules
