-- The stages of `campaign`, in order. The class `parts.Stage` in parts/stages.lua documents the fields.

---Returns a function that counts the cleared rows that contained `tile`.
---@param tile string
---@return fun(game: luamino.Game, clear: luamino.ClearEvent): integer
local function create_row_counter(tile)
  return function(_, clear)
    local seen, row_count = {}, 0
    for _, cell in ipairs(clear.cells) do
      if cell.tile == tile and not seen[cell.y] then
        seen[cell.y], row_count = true, row_count + 1
      end
    end
    return row_count
  end
end

---@type parts.Stage[]
return {
  { name = "First steps", goal = "Clear 6 lines", target = 6, par = 18 },
  {
    name = "The cellar",
    goal = "Dig 6 grey rows",
    target = 6,
    par = 16,
    count = create_row_counter("#"),
    begin = function(game)
      game:emit("garbage:send", { rows = 6 })
    end,
  },
  {
    name = "Four at once",
    goal = "Clear four lines at once, twice",
    target = 2,
    par = 28,
    count = function(_, clear)
      return clear.lines >= 4 and 1 or 0
    end,
  },
  {
    name = "Gem mine",
    goal = "Clear every row with a gem",
    target = 4,
    par = 20,
    count = create_row_counter("*"),
    board = { "##*....###", "###...####", "####..#*##", "#####.####", "#*###..###", "######.###", "###*###.##" },
  },
  {
    name = "Landslide",
    goal = "Clear 12 lines as loose tiles fall",
    target = 12,
    par = 20,
    settings = { collapse = "cells", collapse_delay = 3, clear_delay = 10 },
    board = { "##.####.##", ".####.####", "####.####.", "#.####.###", "###.####.#" },
  },
  {
    name = "The twist",
    goal = "Clear 4 lines by T-spins",
    target = 4,
    par = 20,
    board = { "##........", "#...######", "##.#######" },
    count = function(game, clear)
      return game.state.spin and clear.lines or 0
    end,
  },
  { name = "Rising tide", goal = "Clear 14 lines", target = 14, par = 26, state = { garbage_pieces = 4 } },
  { name = "Silhouette", goal = "Clear 10 lines", target = 10, par = 29, settings = { stack_visible = "outline" } },
  {
    name = "Strangers",
    goal = "Clear 10 lines",
    target = 10,
    par = 32,
    state = { weights = { Dot = 2, Cup = 1, Plus = 1 } },
  },
  {
    name = "Chain gang",
    goal = "Clear with 5 pieces in a row",
    target = 5,
    par = 10,
    board = ("###....###\n"):rep(11) .. "#####..###\n####...###",
    count = function(game)
      return game.state.combo - game.state.done
    end,
  },
  {
    name = "Colour theory",
    goal = "Pop 40 tiles, in groups of 6 alike",
    target = 40,
    par = 22,
    settings = { collapse = "cells", collapse_delay = 2, clear_delay = 15 },
    state = { by_color = true, weights = { I = 0, J = 0, Z = 0, Dot = 0, Cup = 0, Plus = 0 } },
    count = function(_, clear)
      return #clear.cells
    end,
  },
  { name = "Lights out", goal = "Clear 6 lines", target = 6, par = 20, settings = { stack_visible = 90 } },
  {
    name = "Free fall",
    goal = "Clear 20 lines",
    target = 20,
    par = 56,
    settings = { fall_delay = 0, entry_delay = 12 },
  },
}
