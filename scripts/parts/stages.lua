-- Campaign mode: each game is one stage, chosen from those unlocked. Completing it awards one to three stars, by
-- the number of pieces used, and unlocks the next. `game.save` maps each stage's name to its best star count.
local luamino = require("luamino")

---@class parts.Stage
---@field name string
---@field goal string
---@field target integer
---@field par integer The maximum piece count for three stars. Up to 1.5 times as many earn two.
---@field count? fun(game: luamino.Game, clear: luamino.ClearEvent): integer Returns progress. Default: lines.
---@field settings? table<string, any> Values to assign to the settings of `game`.
---@field state? table<string, any> Values to assign to keys of `game.state`.
---@field board? luamino.Picture
---@field begin? fun(game: luamino.Game) Called after the stage is loaded.

---@param stars integer
---@return string
local function format_stars(stars)
  return ("★"):rep(stars) .. ("☆"):rep(3 - stars)
end

---@param game luamino.Game
---@param list parts.Stage[]
local function prompt_for_stage(game, list)
  local labels = {}
  for index, stage in ipairs(list) do
    labels[index] = format_stars(game.save[stage.name] or 0) .. "  " .. stage.name
    if not game.save[stage.name] then
      break
    end
  end
  game:choose("Pick a stage", labels)
end

---@param game luamino.Game
---@param stage parts.Stage
local function load_stage(game, stage)
  local state = game.state
  for key, value in pairs(stage.settings or {}) do
    game[key] = value
  end
  for key, value in pairs(stage.state or {}) do
    state[key] = value
  end
  game.field:load(stage.board or "")
  state.title, state.goal, state.target = state.stage .. ". " .. stage.name, stage.goal, stage.target
  state.done = 0
  if stage.begin then
    stage.begin(game)
  end
end

---@param game luamino.Game
---@param stage parts.Stage
---@return integer
local function compute_stars(game, stage)
  return game.placed <= stage.par and 3 or game.placed <= stage.par * 3 // 2 and 2 or 1
end

---@param rules luamino.Rules
---@param options? { list?: parts.Stage[] }
return function(rules, options)
  options = luamino.options(options, { list = {} })
  assert(#options.list > 0, 'the option "list" needs at least one stage')
  rules.data.stages = options.list
  rules.state.stage, rules.state.stars = 0, 0
  rules.rank = { by = { "stage", "stars", "-placed" }, won = true }

  -- The bot's objective: a later stage outweighs any progress within an earlier one.
  function rules.bot.value(game)
    local state = game.state
    return 2 * state.stage + math.min(1, (state.done or 0) / (state.target or 1))
  end

  rules:on("start", "stage", function(game)
    local stage = rules.data.stages[game.state.stage]
    if stage then
      load_stage(game, stage)
    else
      prompt_for_stage(game, rules.data.stages)
    end
  end)

  rules:on("choice", "stage", function(game, choice)
    if game.state.stage == 0 then
      game:restart({ stage = choice.index })
    end
  end)

  rules:on("clear", "stage", function(game, clear)
    local state, stage = game.state, rules.data.stages[game.state.stage]
    state.done = state.done + (stage.count and stage.count(game, clear) or clear.lines)
    if state.done >= state.target then
      state.stars = compute_stars(game, stage)
      game.save[stage.name] = math.max(state.stars, game.save[stage.name] or 0)
      game:finish("won")
    end
  end)

  rules:draw("stars", function(game, draw)
    local stage = rules.data.stages[game.state.stage]
    if stage then
      draw:text(0.5, 1, format_stars(compute_stars(game, stage)), { align = "left", color = "#ffd166", size = 1 })
      draw:text(7.5, 1, game.placed .. " / " .. stage.par, { align = "right" })
    end
  end, { label = "Pieces", width = 7, height = 1 })

  rules:show("title", { label = "Stage", style = "text" })
  rules:show("goal", { label = "Goal", style = "text" })
  rules:show("done", { label = "Done", style = "bar", max = "target" })
  rules:result("stage", { label = "Stage" })
  rules:result("stars", { label = "Stars", style = "pips", max = 3 })
end
