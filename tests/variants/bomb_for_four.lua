-- Test variant of `default`: a four-line clear grants a bomb.
local rules = require("default")
rules.state.bomb_for_four = true
return rules
