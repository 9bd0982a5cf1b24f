-- Shows the goal in the side panel. With a `target`, the game is won when the statistic named by `of` reaches it.
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

-- Goal text templates for the built-in statistics. Any other value of `of` is a key of `game.state`.
local TEMPLATES = { lines = "Clear %s lines", score = "Score %s", placed = "Place %s pieces", tick = "Last %s seconds" }
local ENDLESS_TEXT = "Score all you can"

---@param rules luamino.Rules
---@param options? { target?: integer|false, of?: string, text?: string|false }
local function apply(rules, options)
  options = luamino.options(options, { target = false, of = "lines", text = false })
  local statistic = options.of
  assert(
    TEMPLATES[statistic] or rules.state[statistic],
    'the option "of" must be lines, score, placed, tick or a key of rules.state'
  )
  local event = statistic == "tick" and "tick" or statistic == "lines" and "clear" or "settle"
  rules.state.target = options.target
  rules.bot.wins_by = options.target and not TEMPLATES[statistic] and statistic or nil
  rules:finally("endless", function()
    rules.endless = type(rules.state) == "table" and not rules.state.target
  end)

  ---@param target integer|false|nil
  ---@return string
  local function format_goal(target)
    if not target then
      return not options.target and options.text or ENDLESS_TEXT
    end
    local text = options.target and options.text or TEMPLATES[statistic] or "Reach " .. statistic .. " %s"
    return (text:gsub("%%s", ("%.10g"):format(statistic == "tick" and target / 60 or target)))
  end

  -- The text is formatted again at `start`, because a variant may have changed `state.target`.
  local initial_text = format_goal(options.target)
  rules.state.goal = initial_text
  rules:on("start", "goal", function(game)
    if game.state.goal == initial_text then
      game.state.goal = format_goal(game.state.target)
    end
  end)

  rules:on(event, "goal", function(game)
    local target = game.state.target
    if target and (TEMPLATES[statistic] and game[statistic] or game.state[statistic]) >= target then
      game:finish("won")
    end
  end)

  rules:show("goal", { label = "Goal", style = "text" })
end

return kinds.part("goal", apply)
