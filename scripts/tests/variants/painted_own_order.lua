-- Test variant of `default`: applies a painter to a custom `next_piece`.
local rules = require("default")
function rules.next_piece()
  return "O"
end
require("parts.colors")(rules, { colors = 1 })
return rules
