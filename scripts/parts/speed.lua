-- Gravity curves: sets `fall_delay` from `state.level`. A curve maps each level at which gravity changes to ticks
-- per row. If a variant sets `rules.fall_delay` after this part, that value applies at every level.
local luamino = require("luamino")

---@type table<string, table<integer, number>>
local CURVES = { modern = { [19] = 0.05 }, master = { [500] = 0 } }

-- The Guideline formula: (0.8 - 0.007 n)^n seconds per row at level n + 1. It uses repeated multiplication, because
-- `^` rounds differently.
for n = 0, 17 do
  local ticks = 60
  for _ = 1, n do
    ticks = ticks * (0.8 - 0.007 * n)
  end
  CURVES.modern[n + 1] = ticks
end

CURVES.retro = { [0] = 48, 43, 38, 33, 28, 23, 18, 13, 8, 6, 5, [13] = 4, [16] = 3, [19] = 2, [29] = 1 }

CURVES.gentle = { 48, 42, 36, 31, 27, 23, 20, 17, 14, 12, 10, 8, 7, 6, 5, [18] = 4, [21] = 3, [25] = 2 }

-- Gravity similar to TGM's, in 1/256 rows per tick. From level 500, it is instant (20G).
-- stylua: ignore
for level, gravity in pairs({
  [0] = 4, [30] = 6, [35] = 8, [40] = 10, [50] = 12, [60] = 16, [70] = 32, [80] = 48, [90] = 64,
  [100] = 80, [120] = 96, [140] = 112, [160] = 128, [170] = 144,
  [200] = 4, [220] = 32, [230] = 64, [233] = 96, [236] = 128, [239] = 160, [243] = 192, [247] = 224, [251] = 256,
  [300] = 512, [330] = 768, [360] = 1024, [400] = 1280, [420] = 1024, [450] = 768,
}) do
  CURVES.master[level] = 256 / gravity
end

---@param rules luamino.Rules
---@param options? { curve?: "modern"|"retro"|"master"|"gentle"|table<integer, number> }
return function(rules, options)
  options = luamino.options(options, { curve = false })
  local curve = type(options.curve) == "table" and options.curve or CURVES[options.curve or "modern"]
  assert(
    curve and next(curve),
    'the option "curve" must be "modern", "retro", "master", "gentle" or a table such as { [1] = 60, [5] = 20 }'
  )
  local curve_levels = {}
  for level in pairs(curve) do
    curve_levels[#curve_levels + 1] = level
  end

  ---Returns the curve's value at `level`, by binary search. `pairs` is sorted in the sandbox, so `curve_levels` is
  ---too.
  ---@param level? integer
  ---@return number
  local function get_fall_delay(level)
    local low, high = 1, #curve_levels
    while low < high do
      local middle = (low + high + 1) // 2
      if curve_levels[middle] > (level or 0) then
        high = middle - 1
      else
        low = middle
      end
    end
    return curve[curve_levels[low]]
  end

  rules:suggest("fall_delay", get_fall_delay(rules.state.level))

  ---@param game luamino.Game
  local function update_gravity(game)
    if rules:is_suggested("fall_delay") then
      game.fall_delay = get_fall_delay(game.state.level)
    end
  end
  rules:on("start", "speed", update_gravity)
  rules:on("level:changed", "speed", update_gravity)
end
