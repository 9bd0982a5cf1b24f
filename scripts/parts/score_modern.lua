-- Guideline scoring: line clears and T-spins times the level, x1.5 for back-to-back difficult clears, plus bonuses
-- for combos, perfect clears and drops. T-spin points need `parts.spins`.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

local POINTS = {
  plain = { [0] = 0, 100, 300, 500, 800 },
  mini = { [0] = 100, 200, 400 },
  full = { [0] = 400, 800, 1200, 1600 },
  perfect = { [0] = 0, 800, 1200, 1800, 2000 },
}
local BACK_TO_BACK_PERFECT = 3200
local COMBO_POINTS = 50
local DROP_POINTS = { soft = 1, hard = 2 }
local MAX_DROP_ROWS = 64
local SPIN_NAMES = { mini = "Mini T-spin", full = "T-spin" }
local LINE_NAMES = { "single", "double", "triple", "Four lines", "Five lines" }

---Returns the base points for clearing `lines` lines. Each line past the end of `POINTS[kind]` adds 400.
---@param kind string
---@param lines integer
---@return integer
local function get_base_points(kind, lines)
  local points = POINTS[kind]
  return points[lines] or points[#points] + 400 * (lines - #points)
end

---Adds `points` times the level to the score.
---@param game luamino.Game
---@param points integer
local function award_points(game, points)
  game.score = game.score + points * math.max(1, game.state.level or 1)
end

---@param game luamino.Game
---@param clear luamino.ClearEvent
local function score_clear(game, clear)
  local state, lines = game.state, clear.lines
  if lines == 0 then
    return
  end
  local spin = clear.chain == 1 and state.spin
  local is_difficult = lines >= 4 or spin ~= nil and spin ~= false
  local is_back_to_back = is_difficult and state.back_to_back
  local points = get_base_points(spin or "plain", lines)

  if is_difficult then
    local name = LINE_NAMES[lines] or lines .. " lines"
    game:say(spin and SPIN_NAMES[spin] .. " " .. name or name)
  end
  if is_back_to_back then
    points = points * 3 // 2
    game:say("Back to back")
  end
  game:peak("Best combo", math.floor(state.combo))
  if state.combo > 0 then
    points = points + COMBO_POINTS * state.combo
    game:say("Combo " .. state.combo)
  end
  if game.field:is_empty() then
    points = points + (is_back_to_back and lines >= 4 and BACK_TO_BACK_PERFECT or get_base_points("perfect", lines))
    game:say("Perfect clear")
  end
  award_points(game, points)
  state.back_to_back, state.combo = is_difficult, state.combo + 1
end

---Returns the description of this scoring system for `rules.bot.score`.
---@return luamino.Pay
local function build_bot_rewards()
  local rewards = { lines = {}, spin = {}, mini = {}, perfect = {}, combo = {} }
  for lines = 1, 5 do
    rewards.lines[lines], rewards.perfect[lines] = get_base_points("plain", lines), get_base_points("perfect", lines)
    rewards.spin[lines], rewards.mini[lines] = get_base_points("full", lines), get_base_points("mini", lines)
  end
  for combo_length = 1, 30 do
    rewards.combo[combo_length] = COMBO_POINTS * (combo_length - 1)
  end
  rewards.hard, rewards.back_to_back, rewards.times = 4, { times = 1.5 }, "level"
  rewards.carries = { combo = "combo", back_to_back = "back_to_back" }
  rewards.extra = MAX_DROP_ROWS * DROP_POINTS.hard
  return rewards
end

---@param rules luamino.Rules
---@param options? {}
local function apply(rules, options)
  luamino.options(options, {})
  rules.state.combo = 0
  rules.state.back_to_back = false
  rules.bot.score = build_bot_rewards()

  rules:on("clear", "score", score_clear)

  rules:on("settle", "no_clear", function(game, settle)
    if settle.lines == 0 then
      local spin = game.state.spin
      game.state.combo = 0
      if spin then
        award_points(game, get_base_points(spin, 0))
        game:say(SPIN_NAMES[spin])
      end
    end
  end)

  rules:on("drop", "drop_points", function(game, drop)
    local points = DROP_POINTS[drop.cause]
    if points then
      game.score = game.score + points * drop.rows
    end
  end)

  rules:show("score", { label = "Score" })
end

return kinds.part("scoring", apply)
