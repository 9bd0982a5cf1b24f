-- The garbage protocol shared by `parts.attack` and `parts.nuisance`: the `attack:sent` message, the queue of
-- incoming garbage, and the garbage meter. All amounts are in lines, and may be fractional.
--
-- Two attacks can be in flight in opposite directions at once. To cancel them symmetrically, each message has a
-- sequence number (`number`, the total lines sent to that rival) and an acknowledgement (`seen`, the last sequence
-- number received from that rival). The receiver cancels the attack against its own unacknowledged lines, so both
-- boards cancel the same amount.
local attacks = {}

-- A rival's message is untrusted input. These limit its lines, the queue's length, and its extra delay in ticks.
local MAX_LINES, MAX_QUEUE_LENGTH, MAX_HOLD_TICKS = 1000, 30, 300
-- Amounts below this many lines are floating-point rounding error.
local EPSILON = 1e-6
-- If a chain's `attack:chain_end` never arrives, its links become due after this many ticks.
local CHAIN_TIMEOUT = 3600

---Clamps `value` to the range 0 to `max`. Returns 0 if it is not a number.
---@param value any
---@param max number
---@return number
local function clamp_amount(value, max)
  return type(value) == "number" and value > 0 and math.min(value, max) or 0
end

---Converts `lines` to an integer if it is within `EPSILON` of one, so that it displays as 4, not 4.0.
---@param lines number
---@return number
local function snap_to_integer(lines)
  local rounded = math.floor(lines + EPSILON)
  return lines - rounded < EPSILON and rounded or lines
end

---Returns the counters for the rival at `seat`, creating them if needed: the lines sent to it (`sent`), how many of
---those were acknowledged or cancelled (`settled`), and the last sequence number received from it (`seen`).
---@param game luamino.Game
---@param seat integer
---@return { sent: number, settled: number, seen: number }
local function get_sequence_state(game, seat)
  local sequences = game.state.attack_accounts
  local key = "seat " .. seat
  sequences[key] = sequences[key] or { sent = 0, settled = 0, seen = 0 }
  return sequences[key]
end

---Each targeting mode returns the seats to attack. `turns` is round robin, and `attacker` targets the last
---attacker.
---@type table<string, fun(game: luamino.Game, rivals: integer[]): integer[]>
local TARGETING_MODES = {}

function TARGETING_MODES.all(_, rivals)
  return rivals
end

function TARGETING_MODES.random(game, rivals)
  return { rivals[game:random("targets", #rivals)] }
end

function TARGETING_MODES.turns(game, rivals)
  for _, seat in ipairs(rivals) do
    if seat > (game.state.last_target or game.seat) then
      return { seat }
    end
  end
  return { rivals[1] }
end

function TARGETING_MODES.attacker(game, rivals)
  for _, seat in ipairs(rivals) do
    if seat == game.state.last_attacker then
      return { seat }
    end
  end
  return TARGETING_MODES.turns(game, rivals)
end

---Appends `lines` to the queue of incoming garbage. If the queue is full, they are merged into its last entry.
---@param game luamino.Game
---@param lines number
---@param extra_delay? integer Ticks to add to `state.attack_delay`.
---@param from? integer The sender's seat.
---@return table? entry The entry of the queue that holds the lines, if any were added.
function attacks.add(game, lines, extra_delay, from)
  local state, queue = game.state, game.state.attack_queue
  lines = clamp_amount(lines, MAX_LINES - state.incoming)
  if lines < EPSILON then
    return nil
  end
  if #queue < MAX_QUEUE_LENGTH then
    queue[#queue + 1] = { lines = 0, from = from, due = game.tick + state.attack_delay + (extra_delay or 0) }
  end
  queue[#queue].lines = queue[#queue].lines + lines
  state.incoming = snap_to_integer(state.incoming + lines)
  return queue[#queue]
end

---Cancels up to `lines` of incoming garbage, oldest first. Returns the part of `lines` that is left over.
---@param game luamino.Game
---@param lines number
---@return number
function attacks.cancel(game, lines)
  local state, queue = game.state, game.state.attack_queue
  while queue[1] and lines >= EPSILON do
    local cancelled = math.min(lines, queue[1].lines)
    lines = lines - cancelled
    queue[1].lines = queue[1].lines - cancelled
    state.incoming = snap_to_integer(state.incoming - cancelled)
    if queue[1].lines < EPSILON then
      table.remove(queue, 1)
    end
  end
  return snap_to_integer(lines)
end

---Returns the number of lines at the front of the queue whose delay has elapsed.
---@param game luamino.Game
---@return number
function attacks.due(game)
  local lines = 0
  for _, attack in ipairs(game.state.attack_queue) do
    if attack.due > game.tick then
      break
    end
    lines = lines + attack.lines
  end
  return lines + EPSILON / 2
end

---Returns whether any of `seats` is among `rivals`.
---@param seats integer[]
---@param rivals integer[]
---@return boolean
local function contains_rival(seats, rivals)
  for _, seat in ipairs(seats) do
    for _, rival in ipairs(rivals) do
      if seat == rival then
        return true
      end
    end
  end
  return false
end

---Attacks with `lines`: cancels incoming garbage if cancelling is enabled, and sends the remainder.
---@param game luamino.Game
---@param lines number
---@param link? { chain: integer, hold: integer, ongoing?: boolean } The fields of the message for a link of a chain.
function attacks.launch(game, lines, link)
  local state, rivals = game.state, game.rivals
  lines = clamp_amount(lines, MAX_LINES)
  if state.attack_cancels then
    lines = attacks.cancel(game, lines)
  end
  state.attack_sent = snap_to_integer(state.attack_sent + lines)
  if lines == 0 or #rivals == 0 then
    return
  end
  -- All links of a chain have the same target, while that seat is still in the match.
  if not link or state.aimed_at ~= game.placed or not contains_rival(state.attack_seats, rivals) then
    state.attack_seats = TARGETING_MODES[state.attack_target](game, rivals)
    state.aimed_at = game.placed
  end
  for _, seat in ipairs(state.attack_seats) do
    local sequence = get_sequence_state(game, seat)
    sequence.sent = sequence.sent + lines
    state.last_target = seat
    if link and link.ongoing then
      state.chain_targets = state.chain_targets or {}
      state.chain_targets["seat " .. seat] = seat
    end
    game:send("attack:sent", {
      lines = lines,
      number = sequence.sent,
      seen = state.attack_cancels and sequence.seen or nil,
      chain = link and link.chain,
      hold = link and link.hold,
      ongoing = link and link.ongoing,
    }, seat)
  end
end

---Sends `attack:chain_end` to each seat that was sent an `ongoing` link of the current chain.
---@param game luamino.Game
local function end_chain(game)
  for _, seat in pairs(game.state.chain_targets or {}) do
    game:send("attack:chain_end", nil, seat)
  end
  game.state.chain_targets, game.state.is_link_running = nil, nil
end

---Adds the handlers that rules need in order to launch `ongoing` links.
---@param rules luamino.Rules
function attacks.install_chain_end(rules)
  rules:persist("chain_targets")
  rules:on("start", "chain_end", end_chain)
  rules:on("settle", "chain_end", end_chain)

  -- A chain from `game:resolve` raises no `settle`. It has ended if no `remove` follows a `clear`.
  rules:on("remove", "chain_end", function(game)
    game.state.is_link_running = true
  end)
  rules:on("clear", "chain_end", function(game)
    game.state.is_link_running = nil
    if game.state.chain_targets then
      game:after(1, "attack:link_end")
    end
  end)
  rules:on("attack:link_end", "chain_end", function(game)
    if not game.state.is_link_running then
      end_chain(game)
    end
  end)
end

---Starts the delay of the queued links of the chain that `seat` has ended.
---@param game luamino.Game
---@param seat? integer
local function release_chain(game, seat)
  for _, entry in ipairs(game.state.attack_queue) do
    if entry.ongoing and entry.from == seat then
      entry.ongoing, entry.due = nil, game.tick + game.state.attack_delay
    end
  end
end

---Cancels `attack` against this board's lines that were in flight when it was sent. Returns its remaining lines.
---@param game luamino.Game
---@param attack table
---@return number
local function cancel_in_flight(game, attack)
  local lines = clamp_amount(attack.lines, MAX_LINES)
  if not (attack.from and attack.number) then
    return lines
  end
  local sequence = get_sequence_state(game, attack.from)
  sequence.seen = clamp_amount(attack.number, math.maxinteger)
  if not (attack.seen and game.state.attack_cancels) then
    return lines
  end
  sequence.settled = math.max(sequence.settled, clamp_amount(attack.seen, sequence.sent))
  local cancelled = math.min(lines, sequence.sent - sequence.settled)
  sequence.settled = sequence.settled + cancelled
  return lines - cancelled
end

---Handles `attack:sent`: validates the message and queues its lines.
---@param game luamino.Game
---@param attack table
local function receive_attack(game, attack)
  local state = game.state
  local extra_delay = math.floor(clamp_amount(attack.hold, MAX_HOLD_TICKS))
  state.last_attacker = attack.from or state.last_attacker
  if attack.ongoing == true then
    local entry = attacks.add(game, cancel_in_flight(game, attack))
    if entry then
      entry.from, entry.ongoing, entry.due = attack.from, true, game.tick + CHAIN_TIMEOUT
    end
    return
  end
  -- A later link of a chain postpones the sender's queued links, so that they all become due together.
  if clamp_amount(attack.chain, 2) == 2 then
    for _, queued in ipairs(state.attack_queue) do
      if queued.from == attack.from and queued.due >= game.tick then
        queued.due = game.tick + state.attack_delay + extra_delay
      end
    end
  end
  attacks.add(game, cancel_in_flight(game, attack), extra_delay, attack.from)
end

---Draws the garbage meter at the playfield's left edge: red for lines that are due, amber for the rest.
---@param game luamino.Game
---@param draw luamino.Draw
---@param rows_per_line number
local function draw_meter(game, draw, rows_per_line)
  local function draw_bar(lines, color)
    local rows = math.min(lines * rows_per_line, game.field.height)
    if lines >= EPSILON then
      draw:rect(0.14, 0.5, 0.48, 0.5 + math.max(rows, 0.25), { color = color })
    end
  end
  draw_bar(game.state.incoming, "#ffc53d")
  draw_bar(attacks.due(game), "#ff3b4e")
end

---Adds the state keys, handlers, panel entry and garbage meter to `rules`.
---@param rules luamino.Rules
---@param options { delay: integer, cancels: boolean, target: string }
---@param cells_per_line? number Garbage cells per attack line. Default: one full row.
function attacks.install(rules, options, cells_per_line)
  assert(TARGETING_MODES[options.target], 'the option "target" must be "turns", "random", "attacker" or "all"')
  rules.state.attack_delay = options.delay
  rules.state.attack_cancels = options.cancels
  rules.state.attack_target = options.target
  rules.state.attack_sent = 0
  rules.state.incoming = 0
  rules.state.attack_queue = {}
  rules.state.attack_accounts = {}
  -- Rivals keep their sequence numbers when this board restarts, so it must keep its own.
  rules:persist("attack_accounts")

  rules:on("attack:sent", "receive", receive_attack)
  rules:on("attack:chain_end", "release_chain", function(game, event)
    release_chain(game, event.from)
  end)
  rules:on("rival_out", "release_chain", function(game, event)
    release_chain(game, event.seat)
  end)
  rules:show("attack_sent", { label = "Lines sent" })
  rules:draw("incoming", function(game, draw)
    draw_meter(game, draw, cells_per_line and cells_per_line / game.field.width or 1)
  end)
end

return attacks
