-- `parts.srs` with wall kicks for 180-degree rotations.
local srs = require("parts.srs")

local KICKS_180 = {
  ["0>2"] = { { 0, 0 }, { 0, 1 }, { 1, 1 }, { -1, 1 }, { 1, 0 }, { -1, 0 } },
  ["2>0"] = { { 0, 0 }, { 0, -1 }, { -1, -1 }, { 1, -1 }, { -1, 0 }, { 1, 0 } },
  ["1>3"] = { { 0, 0 }, { 1, 0 }, { 1, 2 }, { 1, 1 }, { 0, 2 }, { 0, 1 } },
  ["3>1"] = { { 0, 0 }, { -1, 0 }, { -1, 2 }, { -1, 1 }, { 0, 2 }, { 0, 1 } },
}

---@param rules luamino.Rules
---@param options? {}
return function(rules, options)
  srs(rules, options)
  for name in ("ITJLSZ"):gmatch(".") do
    for transition, offsets in pairs(KICKS_180) do
      rules.pieces[name].kicks[transition] = offsets
    end
  end
end
