-- Property-based testing (`t.property`): plays games with random and bot moves, and checks an invariant after every
-- move. A failing game is shrunk by delta debugging to a short list of moves.

---@type table, table, table, fun(ruleset: string, options: table): table, function
local host, sandbox, t, open_game = ...

local pcall, random = sandbox.env.pcall, sandbox.env.math.random
local concat, move = table.concat, table.move

-- Shrinking stops after replaying this many moves, and reports the shortest failing list found.
local MAX_SHRINK_MOVES = 200000

---@param remote function
---@return string[]
local function generate_random_moves(remote)
  local choice, actions = remote("choice"), remote("actions")
  if choice then
    return { "choose:" .. random(#choice.labels) }
  end
  local action, roll = actions[random(math.max(1, #actions))], random(40)
  if roll <= 6 or not action then
    return { "wait:" .. random(roll <= 2 and 120 or 12) }
  end
  return { roll == 7 and "undo" or (roll <= 9 and "+" or roll <= 13 and "-" or "") .. action }
end

---Formats `moves` with run-length encoding, as in "left*3 hard_drop".
---@param moves string[]
---@return string
local function format_moves(moves)
  local tokens, repeat_count = {}, 1
  for index, token in ipairs(moves) do
    if token == moves[index + 1] then
      repeat_count = repeat_count + 1
    else
      tokens[#tokens + 1], repeat_count = repeat_count > 1 and token .. "*" .. repeat_count or token, 1
    end
  end
  return concat(tokens, " ")
end

---@param ruleset string
---@param check_invariant function
---@param options table
local function run_games(ruleset, check_invariant, options)
  local game_count, max_moves, first_seed = options.games, options.moves, options.seed or 0
  local config = options
  options = { pieces = config.pieces, board = config.board, set = config.set, save = config.save, edit = config.edit }
  local moves_tried = 0

  ---Plays one game, and appends each move to `played` before executing it. Moves that the game does not allow are
  ---skipped.
  ---@param next_moves fun(remote: function): string[]?
  ---@param played string[]
  local function play_game(next_moves, played)
    host.renew()
    local game, remote = open_game(ruleset, options)
    played.command = remote("command")
    check_invariant(game)
    for moves in next_moves, remote do
      for _, token in ipairs(moves) do
        moves_tried = moves_tried + 1
        if remote("allows", "game", token) then
          played[#played + 1] = token
          host.renew()
          game:play(token)
          check_invariant(game)
        end
      end
    end
  end

  ---Returns an iterator that yields `moves` once.
  ---@param moves string[]
  ---@return fun(remote: function, last: string[]?): string[]?
  local function iterate_once(moves)
    return function(_, last)
      return not last and moves or nil
    end
  end

  ---@param moves string[]
  ---@return string[]? played The moves up to the failure, or nil if the game passes or the shrinking budget is spent.
  local function find_failure(moves)
    local played = {}
    return moves_tried < MAX_SHRINK_MOVES and not pcall(play_game, iterate_once(moves), played) and played or nil
  end

  ---Removes chunks of moves, halving the chunk size on each pass, and keeps every removal after which the game
  ---fails.
  ---@param moves string[]
  ---@return string[]
  local function shrink_moves(moves)
    local chunk_size = #moves
    while chunk_size > 0 do
      local first, previous_length = 1, #moves
      while first <= #moves do
        local candidate = move(moves, first + chunk_size, #moves, first, move(moves, 1, first - 1, 1, {}))
        local shorter = find_failure(candidate)
        moves, first = shorter or moves, shorter and first or first + chunk_size
      end
      chunk_size = chunk_size > 1 and (chunk_size + 1) // 2 or #moves < previous_length and 1 or 0
    end
    return moves
  end

  for index = 1, game_count do
    options.seed = first_seed + index - 1
    local played, step_count = {}, 0
    local function next_moves(remote)
      step_count = step_count + 1
      if #played < max_moves and step_count <= max_moves and not remote("get", "game", "over") then
        return index % 2 == 0 and remote("advise") or generate_random_moves(remote)
      end
    end
    local has_passed, failure = pcall(play_game, next_moves, played)
    if not has_passed then
      moves_tried = 0
      local moves = shrink_moves(played)
      if played.command then
        host.note(played.command .. ' --moves "' .. format_moves(moves) .. '"')
      end
      -- Replay without `pcall`, so that the error keeps its source line.
      play_game(iterate_once(moves), {})
      error(failure, 0)
    end
  end
end

function t.property(name, ruleset, check_invariant, options)
  if type(name) ~= "string" or type(ruleset) ~= "string" or type(check_invariant) ~= "function" then
    error('write t.property("what holds", "ruleset", function(game) ... end)', 0)
  end
  local game_count, max_moves = host.property_size(options)
  t.case(name, function()
    run_games(ruleset, check_invariant, setmetatable({ games = game_count, moves = max_moves }, { __index = options }))
  end)
end
