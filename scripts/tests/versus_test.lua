-- Tests of the versus rulesets: attack tables, cancelling, targeting, nuisance and sudden death.
local support = require("support")
local t = require("luamino.test")

local RULESETS = { "versus", "versus_chains", "versus_bombs" }
-- An edit that adds the action `strike`, which attacks with `state.power` lines.
local ATTACK_ACTION = [[
  local attacks = require("parts.support.attacks")
  rules.actions.strike = { keys = { "v" }, run = function(game) attacks.launch(game, game.state.power) end }
]]

local function send_attack(game, lines)
  game.state.power = lines
  game:play("strike")
end

local function get_incoming(match)
  local lines = {}
  for seat, game in ipairs(match.boards) do
    lines[seat] = game.state.incoming
  end
  return lines
end

local function count_garbage_cells(game)
  return select(2, game.field:picture():gsub("#", ""))
end

-- Clears `lines` lines without a perfect clear, and returns the garbage lines sent.
local function measure_attack(game, lines)
  local sent_before = game.state.attack_sent
  support.clear(game, lines)
  return game.state.attack_sent - sent_before
end

t.case("clears follow the attack table, even in a single-player game", function()
  for lines, sent in ipairs({ 0, 1, 2, 4 }) do
    t.equal(measure_attack(t.game("versus"), lines), sent)
  end
  local game = t.game("versus")
  t.equal({ measure_attack(game, 4), measure_attack(game, 0), measure_attack(game, 4) }, { 4, 0, 5 }, "back to back")
  game = t.game("versus")
  for _, sent in ipairs({ 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5 }) do
    t.equal(measure_attack(game, 1), sent, "combo")
  end
  game = t.game("versus", { pieces = "I", board = "###....###" })
  game:play("hard_drop")
  t.equal(game.state.attack_sent, 10, "perfect clear")
end)

t.case("T-spins and minis use separate attack tables", function()
  for spin, attack_table in pairs({ full = { 2, 4, 6 }, mini = { 0, 1 } }) do
    for lines, sent in ipairs(attack_table) do
      local edit = ("rules:on('lock', 'spin', function(game) game.state.spin = %q end)"):format(spin)
      t.equal(measure_attack(t.game("versus", { edit = edit }), lines), sent, spin)
    end
  end
end)

t.case("garbage is inserted after its delay, on a lock without a clear, up to the cap", function()
  local match = t.match("versus")
  local game = match.boards[2]
  match.boards[1]:send("attack:sent", { lines = 13 })
  match:wait(1)
  game:play("hard_drop wait:20")
  t.equal({ game.state.incoming, count_garbage_cells(game) }, { 13, 0 })
  t.equal({ measure_attack(game, 2), game.state.incoming, count_garbage_cells(game) }, { 0, 12, 0 }, "after cancelling")
  game:play("hard_drop")
  t.equal({ game.state.incoming, count_garbage_cells(game) }, { 2, 90 })
end)

t.case("garbage holes do not consume the shared random stream", function()
  local edit = "rules:on('settle', function(game) game.state.roll = math.random(1000000) end)"
  local match = t.match("versus", { edit = edit })
  match.boards[1]:send("attack:sent", { lines = 5 })
  match:wait(30)
  for _, game in ipairs(match.boards) do
    game:play("hard_drop*2")
  end
  t.equal(count_garbage_cells(match.boards[2]), 45)
  t.equal(match.boards[1].state.roll, match.boards[2].state.roll)
end)

t.case("simultaneous attacks cancel between any two rulesets", function()
  for _, first in ipairs(RULESETS) do
    for _, second in ipairs(RULESETS) do
      local match = t.match({ first, second }, { edit = ATTACK_ACTION })
      send_attack(match.boards[1], 2)
      send_attack(match.boards[1], 3)
      send_attack(match.boards[2], 3.5)
      match:wait(1)
      t.equal(get_incoming(match), { 0, 1.5 })
      send_attack(match.boards[2], 4)
      match:wait(1)
      t.equal(get_incoming(match), { 2.5, 0 }, "an attack that was seen cancels only once")
    end
  end
end)

t.case("with three seats, in-flight attacks cancel only pairwise", function()
  local match = t.match("versus", { seats = 3, edit = ATTACK_ACTION .. "rules.state.attack_target = 'all'" })
  send_attack(match.boards[1], 4)
  send_attack(match.boards[2], 3)
  match:wait(1)
  t.equal(get_incoming(match), { 0, 1, 7 })
end)

t.case("targeting is round robin or by last attacker, and skips eliminated seats", function()
  local match = t.match("versus", { seats = 4, edit = ATTACK_ACTION })
  match.boards[4]:finish("lost")
  match:wait(2)
  for _, lines in ipairs({ 1, 2, 4 }) do
    send_attack(match.boards[2], lines)
  end
  match:wait(1)
  t.equal(get_incoming(match), { 2, 0, 5, 0 })
  match.boards[3].state.attack_target = "attacker"
  send_attack(match.boards[3], 6)
  match:wait(1)
  t.equal(get_incoming(match), { 2, 1, 0, 0 })
end)

t.case("a malformed attack message is clamped to the valid range", function()
  for _, ruleset in ipairs(RULESETS) do
    local match = t.match(ruleset, { edit = ATTACK_ACTION })
    local game = match.boards[2]
    for _, value in ipairs({ "3", true, {}, -5, -1e308, 1e-300, 0.3, 1e308, math.maxinteger, math.mininteger }) do
      send_attack(game, 1)
      match.boards[1]:send("attack:sent", { lines = value, number = value, seen = value, hold = value, chain = value })
      match.boards[1]:send("attack:sent", { lines = 1, number = value, seen = value, hold = value, chain = value })
      match.boards[1]:send("attack:sent")
      match:wait(1)
      assert(game.state.incoming >= 0 and game.state.incoming <= 1000)
    end
    game:play("wait:330 hard_drop*9 wait:1")
    t.equal(match.winner, 1)
  end
end)

t.case("a chain sends one garbage cell per 70 points, which drops after the chain ends", function()
  local match = t.match("versus_chains", { pieces = "Pair:RR", boards = { "G.....\nRR...B\nGGGB.Y" } })
  local sender, game = match.boards[1], match.boards[2]
  sender:play("hard_drop wait:40")
  -- The first link scores 40 points, and the second 40 x 8.
  t.equal({ sender.state.attack_sent, game.state.incoming, sender.state.spare_points }, { 2, 2, 10 })
  game:play("hard_drop wait:40")
  t.equal(count_garbage_cells(game), 0)
  game:play("right hard_drop")
  t.equal({ count_garbage_cells(game), game.state.incoming }, { 5, 0 })
end)

t.case("at most 30 garbage cells drop at once, in full rows", function()
  local game = t.game("versus_chains", { pieces = "Pair:RG" })
  game:emit("attack:sent", { lines = 16 })
  game:play("wait:20 hard_drop")
  t.equal({ count_garbage_cells(game), game.state.incoming, game.field:column_height(1) }, { 30, 4, 5 })
end)

t.case("an all clear adds 30 garbage cells to the next chain", function()
  local game = t.game("versus_chains", { pieces = "Pair:RR Pair:GG", board = "RR...." })
  game:play("hard_drop wait:30")
  game.field:load("GG...B")
  game:play("hard_drop wait:30")
  t.equal(game.state.attack_sent, 31 / 2.5)
end)

t.case("a bomb sends garbage back, and a swap cancels one line", function()
  local match = t.match("versus_bombs", { boards = { ("#########.\n"):rep(6) } })
  match.boards[1]:play("bomb wait:1")
  t.equal(get_incoming(match), { 0, 3 })
  match.boards[2]:play("change")
  t.equal({ get_incoming(match), match.boards[2].state.changes }, { { 0, 2 }, 7 })
end)

t.case("the garbage meter is left of the playfield, with one row per incoming line", function()
  local game = t.game("versus")
  t.equal(game:drawn(), {})
  game:emit("attack:sent", { lines = 3 })
  local bar = game:drawn()[1]
  assert(bar.x2 <= 0.5)
  t.equal(bar.y2 - bar.y, 3)
end)

t.case("sudden death waves grow, and occur only in a match", function()
  local edit = "rules.fall_delay = false"
  local solo_game, match = t.game("versus", { edit = edit }), t.match("versus", { edit = edit })
  solo_game:play("wait:9000")
  match:wait(5399)
  t.equal({ solo_game.state.incoming, get_incoming(match) }, { 0, { 0, 0 } })
  match:wait(1 + 600 * 5)
  t.equal(get_incoming(match), { 10, 10 })
end)

t.case("an attack after a restart is not cancelled by lines that were received before it", function()
  local match = t.match("versus")
  t.equal(measure_attack(match.boards[1], 4), 4)
  match:wait(1)
  match.boards[2]:restart()
  match:wait(600)
  t.equal(measure_attack(match.boards[2], 4), 4)
  match:wait(1)
  t.equal(get_incoming(match), { 4, 0 })
end)

t.case("in-flight attacks cancel symmetrically after a restart", function()
  for _, ruleset in ipairs(RULESETS) do
    local match = t.match(ruleset, { edit = ATTACK_ACTION })
    send_attack(match.boards[2], 4)
    match:wait(1)
    match.boards[1]:restart()
    send_attack(match.boards[1], 5)
    send_attack(match.boards[2], 2)
    match:wait(1)
    t.equal(get_incoming(match), { 0, 3 }, ruleset)
  end
end)

t.case("a restart neither delays nor shrinks the waves", function()
  local match = t.match("versus", { edit = "rules.fall_delay = false" })
  match:wait(3000)
  match.boards[2]:restart()
  match:wait(2400)
  t.equal(get_incoming(match), { 1, 1 })
  match:wait(600 * 4 + 300)
  match.boards[2]:restart()
  match:wait(300)
  t.equal(get_incoming(match), { 10, 3 })
end)

-- With `Pair:RR` dropped on it, this board makes a chain of four links. Tiles fall four rows before the last two.
local CHAIN_BOARD = ("Y.....\n"):rep(3)
  .. ("B.....\n"):rep(3)
  .. ("G.....\n"):rep(3)
  .. "RR....\nGPG...\nBGP...\nYPG..."

---Starts a match of `versus_chains` in which seat 1 has just removed the first link of its chain.
---@param seats integer
---@param edit? string
---@return table
local function start_chain(seats, edit)
  local match = t.match("versus_chains", { seats = seats, pieces = "Pair:RR", boards = { CHAIN_BOARD }, edit = edit })
  match.boards[1]:play("hard_drop")
  return match
end

t.case("the rest of a chain goes to another rival when its target loses", function()
  local match = start_chain(3)
  match:wait(30)
  local sent_before = match.boards[1].state.attack_sent
  t.equal(get_incoming(match), { 0, sent_before, 0 })
  match.boards[2]:finish("lost")
  match:wait(100)
  local state = match.boards[1].state
  t.equal(state.best_chain, 4)
  support.near(match.boards[3].state.incoming, state.attack_sent - sent_before, 1e-6, "incoming lines")
end)

---Waits until incoming garbage of seat 2 is due, and returns the tick.
---@param match table
---@return integer
local function wait_until_due(match)
  local receiver = match.boards[2]
  for _ = 1, 2000 do
    match:wait(1)
    local entry = receiver.state.attack_queue[1]
    if entry and entry.due <= receiver.tick then
      return receiver.tick
    end
  end
  error("no attack was due within 2000 ticks")
end

t.case("garbage cells are not due until the chain ends, regardless of link duration", function()
  for _, edit in ipairs({
    "",
    "rules.collapse_delay = 8",
    "rules.collapse_delay = 60",
    "rules.clear_delay = 0",
    "rules.clear_delay = 400",
    "rules:on('remove', function(game) game.clear_delay = 100 end)",
    -- The third link earns no garbage cell, so it sends no message.
    "require('parts.nuisance')(rules, { chain = { 0, 8, 0, 32 }, points = 120 })",
  }) do
    local record_end = "rules.fall_delay = false rules:on('settle', function(game) game.state.end_tick = game.tick end)"
    local match = start_chain(2, edit .. " " .. record_end)
    t.equal(wait_until_due(match), (match.boards[1].state.end_tick or math.huge) + 21, edit)
  end
end)

t.case("a lock during a chain with a collapse delay drops no garbage cells", function()
  local match = start_chain(2, "rules.collapse_delay = 8")
  local sender, receiver = match.boards[1], match.boards[2]
  while not sender.piece do
    receiver.field:clear()
    receiver:play("hard_drop")
    t.equal(count_garbage_cells(receiver), 0)
    match:wait(1)
  end
  match:wait(21)
  receiver.field:clear()
  receiver:play("hard_drop")
  t.equal(count_garbage_cells(receiver), 30)
end)

t.case("a chain ends when its sender restarts or loses", function()
  for method, argument in pairs({ restart = {}, finish = "lost" }) do
    local match = start_chain(3)
    local sender = match.boards[1]
    match:wait(30)
    sender[method](sender, argument)
    t.equal(wait_until_due(match), 51, method)
  end
end)

t.case("a chain from game:resolve ends without a settle event", function()
  local match = t.match("versus_chains", { edit = "rules.fall_delay = false" })
  match.boards[1].field:load("G.....\nRRRR..\nGGG..Y")
  match.boards[1]:resolve()
  t.equal(wait_until_due(match), 2 * 28 + 22)
end)
