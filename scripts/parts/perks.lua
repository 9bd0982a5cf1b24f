-- Roguelike upgrades: every `every` lines, the game pauses and the player chooses one of `choices` random perks
-- from `list`.
local luamino = require("luamino")

---@class parts.Perk
---@field name string
---@field text string A short description of the effect.
---@field take fun(game: luamino.Game) Applies the effect.
---@field most? integer The maximum number of times that it can be chosen. Default: unlimited.

---Samples perks from `list` without replacement, skipping those at their limit, and prompts the player to choose
---one.
---@param game luamino.Game
---@param list parts.Perk[]
local function offer_perks(game, list)
  local state, available, labels = game.state, {}, {}
  for _, perk in ipairs(list) do
    available[#available + 1] = (state.perks[perk.name] or 0) < (perk.most or math.huge) and perk or nil
  end
  state.perks_offered = {}
  for index = 1, math.min(state.perk_choices, #available) do
    local perk = table.remove(available, math.random(#available))
    state.perks_offered[index], labels[index] = perk.name, perk.name .. ": " .. perk.text
  end
  if #labels > 0 then
    game:sound("level")
    game:choose("Pick one", labels)
  end
end

---@param rules luamino.Rules
---@param options? { list?: parts.Perk[], every?: integer, choices?: integer }
return function(rules, options)
  options = luamino.options(options, { list = {}, every = 4, choices = 3 })
  rules.data.perks = options.list
  rules.state.perks = {}
  rules.state.perks_offered = {}
  rules.state.perk_choices = options.choices
  rules.state.perk_every = options.every
  rules.state.perk_in = options.every

  ---@param game luamino.Game
  local function offer_perks_if_due(game)
    local state = game.state
    if state.perk_in <= 0 then
      state.perk_in = state.perk_in + math.max(1, state.perk_every)
      offer_perks(game, rules.data.perks)
    end
  end

  rules:on("start", "perks", function(game)
    game.state.perk_in = game.state.perk_every
  end)

  rules:on("settle", "perks", function(game, settle)
    game.state.perk_in = game.state.perk_in - settle.lines
    offer_perks_if_due(game)
  end)

  rules:on("choice", "perks", function(game, choice)
    local state = game.state
    local name = state.perks_offered[choice.index]
    state.perks_offered = {}
    for _, perk in ipairs(rules.data.perks) do
      if perk.name == name then
        state.perks[name] = (state.perks[name] or 0) + 1
        perk.take(game)
        game:say(state.perks[name] > 1 and name .. " x" .. state.perks[name] or name)
        game:emit("perk:taken", { name = name })
      end
    end
    offer_perks_if_due(game)
  end)

  rules:show("perk_in", { label = "Next pick", style = "pips" })
end
