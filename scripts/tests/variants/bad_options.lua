-- Test variant: applies parts with invalid options, and stores each error message under the option's name.
local rules = require("default")
rules.state.complaints = {}
for name, options in pairs({
  srs = { kicks = false },
  speed = { curve = "fast" },
  levels = { count = "rows" },
  goal = { of = "line" },
  colors = { colors = 9 },
  puzzles = { list = {} },
}) do
  local _, message = pcall(require("parts." .. name), rules, options)
  rules.state.complaints[next(options) or name] = tostring(message)
end
return rules
