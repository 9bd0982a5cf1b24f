-- Statistical tests of the randomizers (7-bag, NES, TGM history and weighted) and of the tile painters.
local support = require("support")
local t = require("luamino.test")

local SEVEN_BAG = { I = 1, O = 1, T = 1, J = 1, L = 1, S = 1, Z = 1 }

local function check_bags(pieces, bag, size)
  for first = 1, #pieces - size + 1, size do
    t.equal(support.tally(pieces, first, first + size - 1), bag, "the bag from piece " .. first)
  end
end

local function get_dealt_names(ruleset)
  local names = {}
  for name in pairs(support.tally(support.dealt(t.game(ruleset), 500))) do
    names[#names + 1] = name
  end
  return table.concat(names, " ")
end

t.case("the 7-bag deals uniformly distributed permutations", function()
  local pieces = support.dealt(t.game("modern", { seed = 1 }), 14000)
  check_bags(pieces, SEVEN_BAG, 7)
  for position = 1, 7 do
    local pieces_at_position = {}
    for bag = 0, 1999 do
      pieces_at_position[bag + 1] = pieces[7 * bag + position]
    end
    for name in pairs(SEVEN_BAG) do
      support.near(support.tally(pieces_at_position)[name] / 2000, 1 / 7, 0.03, name .. " at position " .. position)
    end
  end
end)

t.case("state.bag lists the remaining pieces without revealing their order", function()
  for seed = 1, 10 do
    local bag = t.game("variants/default_with_bags", { seed = seed }).state.bag
    local sorted = { table.unpack(bag) }
    table.sort(sorted)
    t.equal({ #bag, bag }, { 6, sorted })
  end
end)

t.case("the bag skips a piece that was removed from the rules", function()
  local game = t.game("variants/default_with_bags")
  game.state.bag = { "Gone", "T" }
  game:play("hard_drop")
  t.equal(game.piece.name, "T")
  game:play("hard_drop")
  t.equal(#game.state.bag, 6)
end)

t.case("each randomizer deals from a variant's final piece set", function()
  check_bags(support.dealt(t.game("variants/edited_set"), 70), { I = 1, O = 1, T = 1, J = 1, L = 1, Z = 1, Dot = 1 }, 7)
  t.equal(get_dealt_names("variants/edited_set_history"), "Dot J L O S T")
  t.equal(get_dealt_names("variants/edited_set_reroll"), "Dot J L O S T Z")
end)

t.case("a painter works with a replaced or custom randomizer", function()
  local pieces = support.dealt(t.game("variants/painted_then_bagged"), 140)
  check_bags(pieces, { I = 2, O = 2, T = 2, J = 2, L = 2, S = 2, Z = 2 }, 14)
  for index = 2, #pieces do
    assert(pieces[index].tiles:match("^[RG][RG][RG][RG]$"))
  end
  t.equal(support.dealt(t.game("variants/painted_own_order"), 2)[2], { name = "O", tiles = "RRRR" })
end)

t.case("the NES randomizer matches its transition probabilities", function()
  local order = { "T", "J", "Z", "O", "S", "L", "I" }
  local probabilities_in_32nds = {
    T = { 1, 5, 6, 5, 5, 5, 5 },
    J = { 6, 1, 5, 5, 5, 5, 5 },
    Z = { 5, 6, 1, 5, 5, 5, 5 },
    O = { 5, 5, 5, 2, 5, 5, 5 },
    S = { 5, 5, 5, 5, 2, 5, 5 },
    L = { 6, 5, 5, 5, 5, 1, 5 },
    I = { 5, 5, 5, 5, 6, 5, 1 },
  }
  local pieces, successors = support.dealt(t.game("retro", { seed = 1 }), 70000), {}
  for index = 2, #pieces do
    local previous = pieces[index - 1].name
    successors[previous] = successors[previous] or {}
    table.insert(successors[previous], pieces[index])
  end
  for previous, probabilities in pairs(probabilities_in_32nds) do
    local counts = support.tally(successors[previous])
    for index, name in ipairs(order) do
      support.near(32 * counts[name] / #successors[previous], probabilities[index], 0.45, name .. " after " .. previous)
    end
  end
end)

t.case("the history randomizer repeats a piece only when all four rolls are in the history", function()
  local pieces = support.dealt(t.game("master", { seed = 1 }), 20000)
  local repeats, expected = 0, 0
  for index = 5, #pieces do
    local recent, ratio = support.tally(pieces, index - 4, index - 1), 0
    for _ in pairs(recent) do
      ratio = ratio + 1 / 7
    end
    repeats, expected = repeats + (recent[pieces[index].name] and 1 or 0), expected + ratio * ratio * ratio * ratio
  end
  support.near(repeats / expected, 1, 0.07, "repeats, over those expected")
  for name, count in pairs(support.tally(pieces)) do
    support.near(count / #pieces, 1 / 7, 0.01, name)
  end
end)

t.case("master starts with I, J, L or T, and a history of Z", function()
  local first_names = {}
  for seed = 1, 30 do
    local game = t.game("master", { seed = seed })
    first_names[game.piece.name] = true
    t.equal(game.state.history, { "Z", "Z", game.piece.name, game.queue[1].name })
  end
  t.equal(first_names, { I = true, J = true, L = true, T = true })
end)

t.case("the weighted randomizer deals in proportion to the weights", function()
  local game = t.game("rogue", { seed = 1, pieces = "T" })
  game.state.weights = { I = 3, Dot = 1, Plus = 0, Cup = 0 }
  local pieces = support.dealt(game, 10000)
  local counts = support.tally(pieces)
  for name, ratio in pairs({ I = 0.3, Dot = 0.1, T = 0.1, Z = 0.1 }) do
    support.near(counts[name] / #pieces, ratio, 0.015, name)
  end
  t.equal({ counts.Plus, counts.Cup }, {})
end)

t.case("painters produce the configured colour and bomb frequencies", function()
  local function get_tile_frequencies(ruleset)
    local pieces, counts = support.dealt(t.game(ruleset, { seed = 1 }), 4000), {}
    for index = 2, #pieces do
      for tile in (pieces[index].tiles or ""):gmatch(".") do
        counts[tile] = (counts[tile] or 0) + 1 / #pieces
      end
    end
    return counts
  end
  local colors = get_tile_frequencies("chains")
  for tile in ("RGBY"):gmatch(".") do
    support.near(colors[tile], 0.5, 0.04, tile .. " in a pair")
  end
  t.equal(colors.P, nil)
  support.near(get_tile_frequencies("blast")["*"], 0.5, 0.03, "bombs in a piece")
end)
