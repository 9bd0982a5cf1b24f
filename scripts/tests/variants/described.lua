-- Test variant of `sprint`: copies its ranking and kick tables to `game.state`, where a test can read them.
local rules = require("sprint")
rules.state.rank, rules.state.kicks = rules.rank, {}
for name, piece in pairs(rules.pieces) do
  rules.state.kicks[name] = piece.kicks
end
return rules
