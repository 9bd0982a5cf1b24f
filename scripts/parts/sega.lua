-- The seven tetrominoes under Sega rotation, similar to Sega's arcade Tetris (1988): the shapes of `parts.ars`,
-- without wall kicks.
local ars = require("parts.ars")
local luamino = require("luamino")

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  luamino.options(options, {})
  ars(rules, { centre_column = false })
  for name in ("TJLSZ"):gmatch(".") do
    rules.pieces[name].kicks = nil
  end
end
