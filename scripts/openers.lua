-- Opener trainer: the player builds each opener twice, first over a guide and then from memory. The openers are
-- defined in openers/list.lua.
local rules = require("luamino").ruleset({
  name = "Openers",
  description = "Learn known openings: build each along its outlines, then from memory.",
  kind = "Training",
  field = { width = 10, height = 12, buffer = 4 },
  theme = { background = "#241c3d", accent = "#c9a2ff" },
  rank = { by = { "-slips", "-tick" }, won = true },
  previews = 5,
  fall_delay = false,
  soft_drop_locks = false,
  state = { slips = 0, blind = false },
  data = { openers = require("openers.list") },
})
local openers, RESULT_PAUSE_TICKS = rules.data.openers, 50
rules.state.opener = rules:option("first", { label = "First opening", min = 1, max = #openers, default = 1 })

require("parts.keys")(rules, { hold = false })
require("parts.srs")(rules)
require("parts.spins")(rules)

---Returns the name of the piece that occupies (`x`, `y`) in the current opener, or "." if none does.
---@param game luamino.Game
---@param x integer
---@param y integer
---@return string
local function get_expected_piece(game, x, y)
  local board = openers[game.state.opener].board
  return board[#board + 1 - y] and board[#board + 1 - y]:sub(x, x) or "."
end

rules:on("start", "opener", function(game)
  local state, opener, queue = game.state, openers[game.state.opener], {}
  for name in opener.pieces:gmatch(".") do
    queue[#queue + 1] = name
  end
  game:set_queue(queue)
  state.title = opener.name .. (game.save[opener.name] and "  ★" or "")
  state.hint = state.blind and "Now from memory." or opener.hint
end)

rules.next_piece = function() end

rules:on("lock", "judge", function(game, lock)
  local state, opener, is_correct = game.state, openers[game.state.opener], true
  for _, cell in ipairs(lock.piece.cells) do
    is_correct = is_correct and get_expected_piece(game, cell.x, cell.y) == lock.piece.name
  end
  if is_correct and game.placed < #opener.pieces then
    return
  end
  local is_learnt = is_correct and state.blind
  game.save[opener.name] = is_learnt or game.save[opener.name]
  if is_learnt and state.opener == #openers then
    return game:finish("won")
  end
  state.slips = state.slips + (is_correct and 0 or 1)
  game:say(is_learnt and "Learnt" or is_correct and "Now from memory." or "Try again")
  game:sound(is_correct and "level" or "bomb")
  game.entry_delay = RESULT_PAUSE_TICKS + 1
  local next_state = { opener = state.opener + (is_learnt and 1 or 0), blind = is_correct and not is_learnt }
  game:after(RESULT_PAUSE_TICKS, "opener:next", next_state)
end)

rules:on("opener:next", "opener", function(game, next_state)
  game:restart({ opener = next_state.opener, blind = next_state.blind, slips = game.state.slips })
end)

rules:draw("plan", function(game, draw)
  local active_name = game.piece and game.piece.name
  for y = 1, active_name and not game.state.blind and #openers[game.state.opener].board or 0 do
    for x = 1, game.field.width do
      local name = get_expected_piece(game, x, y)
      if name == active_name then
        draw:cell(x, y, { tile = name, under = true, size = 0.6 })
        draw:cell(x, y, { outline = true, under = true })
      elseif name ~= "." then
        draw:cell(x, y, { tile = name, under = true, size = 0.6, color = "#ffffff40" })
      end
    end
  end
end)

rules:show("title", { label = "Opening", style = "text" })
rules:show("hint", { label = "Hint", style = "text" })
rules:show("slips", { label = "Slips" })

return rules
