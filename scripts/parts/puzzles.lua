-- Puzzle mode: a list of playfields, each with a fixed piece queue and a goal. Solving a puzzle loads the next
-- unsolved one, and failing restarts it. The game is won when all are solved.
local luamino = require("luamino")

---@class parts.Puzzle
---@field name string
---@field board luamino.Picture
---@field pieces string Piece names, separated by spaces.
---@field lines? integer The number of lines to clear. If nil, the goal is a perfect clear.
---@field spin? boolean If true, a single T-spin must clear the lines. Requires `parts.spins`.
---@field hint? string

-- The ticks for which an attempt's result stays visible before the next playfield loads.
local RESULT_PAUSE_TICKS = 50
local POINTS_PER_PIECE = 100

---@param puzzle parts.Puzzle
---@return string
local function format_goal(puzzle)
  if not puzzle.lines then
    return "Empty the field"
  end
  return (puzzle.spin and "T-spin %d line%s" or "Clear %d line%s"):format(puzzle.lines, puzzle.lines == 1 and "" or "s")
end

---@param game luamino.Game
---@param puzzle parts.Puzzle
---@param settle luamino.SettleEvent
---@return boolean
local function is_solved(game, puzzle, settle)
  if puzzle.spin then
    return game.state.spin == "full" and settle.lines >= puzzle.lines
  end
  return puzzle.lines and game.lines >= puzzle.lines or not puzzle.lines and game.field:is_empty()
end

---@param rules luamino.Rules
---@param options? { list?: parts.Puzzle[], start?: integer }
return function(rules, options)
  options = luamino.options(options, { list = {}, start = 1 })
  assert(#options.list > 0, 'the option "list" needs at least one puzzle')
  rules.data.puzzles = options.list
  rules.state.puzzle = options.start
  rules.state.solved = 0
  rules.state.puzzle_score = 0
  rules.state.solved_names = {}
  rules.rank = { by = "solved" }

  ---Returns the puzzle at `index`, wrapping around the list, and the wrapped index.
  ---@param index integer
  ---@return parts.Puzzle, integer
  local function get_puzzle(index)
    index = (index - 1) % #rules.data.puzzles + 1
    return rules.data.puzzles[index], index
  end

  ---Restarts the game on the puzzle `offset` positions from the current one, preserving progress.
  ---@param game luamino.Game
  ---@param offset integer
  local function switch_puzzle(game, offset)
    local state = game.state
    game:restart({
      puzzle = state.puzzle + offset,
      solved = state.solved,
      solved_names = state.solved_names,
      puzzle_score = state.puzzle_score,
    })
  end

  ---@param game luamino.Game
  ---@return integer? offset The distance to the next unsolved puzzle, or nil if all are solved.
  local function find_next_unsolved(game)
    for offset = 1, #rules.data.puzzles do
      if not game.state.solved_names[get_puzzle(game.state.puzzle + offset).name] then
        return offset
      end
    end
  end

  function rules.bot.goal(game)
    local puzzle = get_puzzle(game.state.puzzle)
    if puzzle.spin then
      return { lines = puzzle.lines, spin = true }
    end
    return puzzle.lines and { lines = puzzle.lines - game.lines } or { empty = true }
  end

  function rules.next_piece()
    return nil
  end

  rules:on("start", "puzzle", function(game)
    local state, pieces = game.state, {}
    local puzzle, index = get_puzzle(state.puzzle)
    for name in puzzle.pieces:gmatch("%S+") do
      pieces[#pieces + 1] = name
    end
    assert(#pieces > 0, ('the puzzle "%s" has no pieces'):format(puzzle.name))
    game.score = state.puzzle_score
    game.field:load(puzzle.board)
    game:set_queue(pieces)
    state.puzzle, state.puzzle_count, state.pieces_left = index, #rules.data.puzzles, #pieces
    state.hint = puzzle.hint
    state.title = ("%d. %s"):format(index, puzzle.name)
    state.goal = state.solved_names[puzzle.name] and format_goal(puzzle) .. " (solved)" or format_goal(puzzle)
  end)

  rules:on("settle", "puzzle", function(game, settle)
    local state = game.state
    local puzzle = get_puzzle(state.puzzle)
    state.pieces_left = math.max(0, state.pieces_left - 1)
    if is_solved(game, puzzle, settle) then
      if not state.solved_names[puzzle.name] then
        game.score = game.score + POINTS_PER_PIECE * game.placed
        state.solved, state.puzzle_score = state.solved + 1, game.score
      end
      state.solved_names[puzzle.name] = true
      state.puzzle_step = find_next_unsolved(game)
      game:say("Solved")
      game:sound("level")
      game:set_queue({})
      game.entry_delay = RESULT_PAUSE_TICKS
      if not state.puzzle_step then
        game:finish("won")
      end
    elseif state.pieces_left == 0 then
      game:say("Try again")
      game.entry_delay = RESULT_PAUSE_TICKS
    end
  end)

  -- Every attempt ends in a top out: either the queue is empty after the pause, or the stack is too high.
  rules:on("top_out", "puzzle", function(game)
    switch_puzzle(game, game.state.puzzle_step or 0)
  end)

  for name, action in pairs({
    retry = { step = 0, key = "r", label = "Try again" },
    next = { step = 1, key = "n", label = "Next puzzle" },
    previous = { step = -1, key = "p", label = "Previous" },
  }) do
    rules.actions[name] = {
      keys = { action.key },
      label = action.label,
      run = function(game)
        switch_puzzle(game, action.step)
      end,
    }
  end

  rules:show("title", { label = "Puzzle", style = "text" })
  rules:show("goal", { label = "Goal", style = "text" })
  rules:show("hint", { label = "Hint", style = "text" })
  rules:show("pieces_left", { label = "Pieces", style = "pips" })
  rules:show("solved", { label = "Solved", style = "bar", max = "puzzle_count" })
end
