-- The perks and curses of `rogue`. Each can be chosen more than once, and its effects accumulate.

---@param counts table<string, any>
---@param key string
---@param amount number
local function increment(counts, key, amount)
  counts[key] = (counts[key] or 0) + amount
end

---Adds `weight` to the randomizer weight of the piece `name`.
---@param game luamino.Game
---@param name string
---@param weight number
local function increase_weight(game, name, weight)
  -- `state.weights` is nil if a variant has replaced the weighted randomizer.
  local weights = game.state.weights or {}
  weights[name] = (weights[name] or 1) + weight
end

---@param name string
---@param text string
---@param apply_effect fun(game: luamino.Game)
---@param max_count? integer
---@return parts.Perk
local function create_perk(name, text, apply_effect, max_count)
  return { name = name, text = text, take = apply_effect, most = max_count }
end

---Returns a curse: a harmful perk that also adds `bonus` percent to the score of every later clear.
---@param name string
---@param text string
---@param bonus integer
---@param apply_effect fun(game: luamino.Game)
---@param max_count? integer
---@return parts.Perk
local function create_curse(name, text, bonus, apply_effect, max_count)
  return create_perk(name, ("%s, score +%d%%"):format(text, bonus), function(game)
    increment(game.state, "bonus", bonus)
    apply_effect(game)
  end, max_count)
end

return {
  create_perk("Arsenal", "one more bomb", function(game)
    increment(game.state, "bombs", 1)
  end),
  create_perk("Spares", "six more changes", function(game)
    increment(game.state, "changes", 6)
  end),
  create_perk("Foresight", "one more preview", function(game)
    game.previews = game.previews + 1
  end, 5),
  create_perk("Feather", "a slower fall", function(game)
    game.fall_delay = game.fall_delay and game.fall_delay * 1.25
  end, 5),
  create_perk("Grip", "longer to slide on landing", function(game)
    game.lock_delay = (game.lock_delay or 60) + 20
    game.lock_resets = game.lock_resets + 5
  end, 5),
  create_perk("Second wind", "survive one top out", function(game)
    increment(game.state, "lives", 1)
  end, 3),
  create_perk("Pebbles", "some pieces are one cell", function(game)
    increase_weight(game, "Dot", 0.5)
  end, 4),
  create_perk("Timber", "more long pieces", function(game)
    increase_weight(game, "I", 0.5)
  end, 4),
  create_perk("Salvage", "3 rows at once earn a bomb", function() end, 2),

  create_curse("Haste", "a faster fall", 40, function(game)
    game.fall_delay = game.fall_delay and game.fall_delay * 0.6
  end),
  create_curse("Tide", "garbage rises", 60, function(game)
    game.state.garbage_pieces = (game.state.garbage_pieces or 18) - 3
  end, 5),
  create_curse("Misfits", "odd pieces", 60, function(game)
    increase_weight(game, "Plus", 0.25)
    increase_weight(game, "Cup", 0.25)
  end),
  create_curse("Zigzag", "more S and Z", 30, function(game)
    increase_weight(game, "S", 0.5)
    increase_weight(game, "Z", 0.5)
  end),
  create_curse("Fog", "the stack fades", 100, function(game)
    local ticks = game.stack_visible
    game.stack_visible = ticks == true and 1800 or ticks and ticks // 2
  end, 4),
  create_curse("Quake", "3 grey rows now", 25, function(game)
    game:emit("garbage:send", { rows = 3 })
  end),
}
