-- Tests of the `rogue` ruleset: perk selection, and the effect of every perk and curse.
local perks = require("rogue.perks")
local support = require("support")
local t = require("luamino.test")

-- Triggers a perk choice, and forces the selection of the perk `name`.
local function choose_perk(game, name)
  game.state.perk_in = 1
  support.clear(game, 1)
  game.state.perks_offered = { name }
  game:play("choose:1")
end

local function count_garbage_rows(game)
  return select(2, game.field:picture():gsub("#", "")) // 9
end

t.case("every four lines, the game offers three distinct perks", function()
  local game = t.game("rogue")
  support.clear(game, 3)
  t.equal(game:choice(), nil)
  support.clear(game, 2)
  local labels, name = game:choice().labels, game.state.perks_offered[2]
  assert(#labels == 3 and labels[1] ~= labels[2] and labels[2] ~= labels[3] and labels[1] ~= labels[3])
  t.equal(labels[2]:match("^[^:]+"), name)
  game:play("choose:2")
  t.equal({ game.state.perks, game.state.perk_in, game:choice() }, { { [name] = 1 }, 3 })
end)

t.case("without perks, the rules equal those of default", function()
  local game = t.game("rogue")
  t.equal({ support.clear(game, 2), support.clear(game, 1) }, { 400, 200 })
  local counts = support.tally(support.dealt(game, 500))
  t.equal({ counts.Dot, counts.Plus, counts.Cup, game.state.bombs, game.fall_delay }, { nil, nil, nil, 3, 61 })
end)

-- By perk: { expected value after one use, expected value after two, function that reads the value }.
-- stylua: ignore
local EFFECTS = {
  Arsenal = { 4, 5, function(game) return game.state.bombs end },
  Spares = { 14, 20, function(game) return game.state.changes - game.lines end },
  Foresight = { 1, 2, function(game) return #game.queue end },
  Feather = { 76, 95, function(game) return game.fall_delay // 1 end },
  Grip = { 80, 100, function(game) return game.lock_delay end },
  ["Second wind"] = { 1, 2, function(game) return game.state.lives end },
  Pebbles = { 0.5, 1, function(game) return game.state.weights.Dot end },
  Timber = { 1.5, 2, function(game) return game.state.weights.I end },
  Salvage = { 4, 6, function(game) support.clear(game, 3) return game.state.bombs end },
  Haste = { 36, 21, function(game) return game.fall_delay // 1 end },
  Tide = { 15, 12, function(game) return game.state.garbage_pieces end },
  Misfits = { 0.5, 1, function(game) return game.state.weights.Plus + game.state.weights.Cup end },
  Zigzag = { 3, 4, function(game) return game.state.weights.S + game.state.weights.Z end },
  Fog = { 1800, 900, function(game) return game.stack_visible end },
  Quake = { 3, 3, count_garbage_rows },
}

for _, perk in ipairs(perks) do
  t.case(perk.name .. " has a cumulative effect", function()
    local game, effect = t.game("rogue"), EFFECTS[perk.name]
    for count = 1, 2 do
      choose_perk(game, perk.name)
      t.equal(effect[3](game), effect[count])
    end
  end)
end

t.case("curse bonuses are summed and applied to a clear", function()
  local game = t.game("rogue")
  choose_perk(game, "Haste")
  choose_perk(game, "Zigzag")
  t.equal(support.clear(game, 2), 400 * 170 // 100)
end)

t.case("the Tide curse inserts a garbage row after 15 pieces", function()
  local game = t.game("rogue")
  choose_perk(game, "Tide")
  for piece = 1, 15 do
    support.clear(game, 0)
    t.equal(count_garbage_rows(game), piece // 15)
  end
end)

t.case("the Second wind perk prevents one top out", function()
  local game = t.game("rogue")
  choose_perk(game, "Second wind")
  while game.state.lives == 1 do
    game:play("hard_drop")
  end
  t.equal({ game.over, game.field:is_empty() }, { false, true })
  game:play("hard_drop*20")
  t.equal(game.result, "lost")
end)

t.case("a perk at its limit is not offered", function()
  local game = t.game("rogue")
  for _, perk in ipairs(perks) do
    game.state.perks[perk.name] = perk.most
  end
  for _ = 1, 10 do
    support.clear(game, 4)
    for _, name in ipairs(game.state.perks_offered) do
      assert(("Arsenal Spares Haste Misfits Zigzag Quake"):find(name), name)
    end
    game:play("choose:1")
  end
end)
