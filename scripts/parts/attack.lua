-- Guideline-style versus attacks: line clears send garbage rows to a rival. An outgoing attack first cancels
-- incoming garbage. Incoming garbage is inserted only after a lock that clears no lines. T-spin attacks need
-- `parts.spins`.
local attacks = require("parts.support.attacks")
local kinds = require("parts.support.kinds")
local luamino = require("luamino")

local DEFAULTS = {
  -- Garbage lines sent, indexed by lines cleared. An index past the end of a list uses its last entry.
  lines = { 0, 1, 2, 4 },
  spin = { 2, 4, 6 },
  mini = { 0, 1 },
  back_to_back = 1,
  -- Additional garbage lines, indexed by the number of consecutive clears.
  combo = { 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5 },
  perfect = 10,
  cancels = true,
  delay = 20,
  cap = 10,
  -- Garbage messiness: the probability that the hole changes column within one attack (`mess`), and between two
  -- attacks (`mess_between`).
  mess = 0.3,
  mess_between = 0.3,
  target = "turns",
}

-- Evaluator weights for the bot, from `luamino tune`. Tuning ignores the time that moves take, so `tuck` is set
-- lower than its tuned value.
-- stylua: ignore
local BOT_WEIGHTS = {
  pay = 701, single = -277, double = -394, triple = -138, largest = -4, spin_single = -366, spin_double = -8,
  spin_triple = 2, mini = -343, wasted_spinner = -538, tuck = -60, landing = 8, risen = -23, height = -28,
  high = -25, peril = -2, bulk = 65, hole = -120, holed_row = -917, nook = 139, cover = -7, side = -434,
  step_1 = -14, step_2 = 13, step_3 = -41, steep = 1, pit = -39, well_rows = 34, well_depth = 2, well_at_1 = -44,
  well_at_2 = 31, well_at_3 = 11, well_at_4 = 254, slot_0 = -4, slot_1 = -1, slot_2 = 538, next_slot = -154,
  ready_slot = -1, back_to_back = 354, combo = -1, held_spinner = 13, held_longest = 46,
}

---Returns `list[index]`, the last entry if `index` is past the end, or 0 if `list` is empty.
---@param list number[]
---@param index integer
---@return number
local function get_clamped(list, index)
  return list[math.min(index, #list)] or 0
end

---Computes the attack for `clear`, with its combo, back-to-back and perfect clear bonuses, and launches it.
---@param game luamino.Game
---@param clear luamino.ClearEvent
---@param options table
local function send_attack(game, clear, options)
  local state = game.state
  local spin = clear.chain == 1 and state.spin
  local is_difficult = clear.lines >= 4 or spin == "full" or spin == "mini"
  local attack_table = spin == "full" and options.spin or spin == "mini" and options.mini or options.lines
  state.attack_combo = state.attack_combo + 1

  local lines = get_clamped(attack_table, clear.lines) + get_clamped(options.combo, state.attack_combo)
  if is_difficult and state.attack_was_hard then
    lines = lines + options.back_to_back
  end
  if options.perfect > 0 and game.field:is_empty() then
    lines = options.perfect
  end
  state.attack_was_hard = is_difficult
  attacks.launch(game, lines)
end

---Inserts one garbage row at the bottom. Its hole moves to another column with probability `messiness`.
---@param game luamino.Game
---@param messiness number
local function push_garbage_row(game, messiness)
  local width, hole = game.field.width, game.state.attack_hole
  if not hole or hole > width then
    hole = game:random("holes", width)
  elseif game:random("holes") < messiness then
    hole = (hole - 1 + game:random("holes", width - 1)) % width + 1
  end
  game.state.attack_hole = hole
  game.field:push(("#"):rep(hole - 1) .. "." .. ("#"):rep(width - hole))
end

---Inserts the incoming garbage whose delay has elapsed, up to `state.attack_cap` rows.
---@param game luamino.Game
---@param options table
local function insert_due_garbage(game, options)
  local row_count = math.floor(math.min(attacks.due(game), game.state.attack_cap))
  for _ = 1, row_count do
    local attack = game.state.attack_queue[1]
    push_garbage_row(game, attack.has_begun and options.mess or options.mess_between)
    attack.has_begun = true
    attacks.cancel(game, 1)
  end
end

---@param rules luamino.Rules
---@param options? table Overrides for `DEFAULTS`.
local function apply(rules, options)
  options = luamino.options(options, DEFAULTS)
  attacks.install(rules, options)
  rules.state.attack_cap = options.cap
  rules.state.attack_combo = 0
  rules.bot.weights = rules.bot.weights or BOT_WEIGHTS
  rules.bot.attack = {
    lines = options.lines,
    spin = options.spin,
    mini = options.mini,
    combo = options.combo,
    perfect_in_all = options.perfect > 0 and options.perfect or nil,
    hard = 4,
    back_to_back = { plus = options.back_to_back },
    carries = { combo = "attack_combo", back_to_back = "attack_was_hard" },
    sent = "attack_sent",
    incoming = "incoming",
    cap = "attack_cap",
  }

  rules:on("clear", "attack", function(game, clear)
    if clear.lines > 0 then
      send_attack(game, clear, options)
    end
  end)

  rules:on("settle", "attack", function(game, settle)
    if settle.chain == 0 then
      game.state.attack_combo = 0
      insert_due_garbage(game, options)
    end
  end)
end

return kinds.part("attack", apply)
