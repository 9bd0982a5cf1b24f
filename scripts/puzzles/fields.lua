-- The puzzles of `puzzles`, by increasing difficulty. The class `parts.Puzzle` in parts/puzzles.lua documents the
-- fields.
---@type parts.Puzzle[]
return {
  {
    name = "The well",
    pieces = "I",
    board = [[
      #########.
      #########.
      #########.
      #########.]],
  },
  {
    name = "Side by side",
    pieces = "O J",
    board = [[
      ##.....###
      ##..##.###]],
  },
  {
    name = "Twins",
    pieces = "J L",
    lines = 2,
    board = [[
      #....#####
      #.##.#####
      #.##.#####]],
  },
  {
    name = "Three in a box",
    pieces = "J L O",
    board = [[
      #####.....
      #####....#
      ######...#]],
  },
  {
    name = "Under the eaves",
    pieces = "T",
    lines = 2,
    spin = true,
    hint = "Drop the T upright, and turn it once it rests.",
    board = [[
      ####......
      ###...####
      ####.#####]],
  },
  {
    name = "Raise the roof",
    pieces = "Z T",
    lines = 2,
    spin = true,
    board = [[
      ##........
      ###...####
      ####.#####]],
  },
  {
    name = "Four corners",
    pieces = "T S L O",
    board = [[
      .....#####
      .....#####
      ....######
      #.#.######]],
  },
  {
    name = "Keyhole",
    pieces = "T",
    lines = 3,
    spin = true,
    hint = "A turn can carry a piece two rows down.",
    board = [[
      ####......
      ###.......
      ###.######
      ###..#####
      ###.######]],
  },
  {
    name = "The quarry",
    pieces = "J T I O L",
    board = [[
      ###......#
      ###.....##
      ###.....##
      ###....###]],
  },
  {
    name = "Corkscrews",
    pieces = "L J Z",
    board = [[
      #########.
      #####.....
      ######...#
      ######...#]],
  },
  {
    name = "Scaffolding",
    pieces = "O S Z T",
    lines = 2,
    spin = true,
    board = [[
      #.......##
      ##...#..##
      ##.#######]],
  },
  {
    name = "The basin",
    pieces = "T L I S J O",
    board = [[
      #........#
      #........#
      ##.......#
      ########.#]],
  },
  {
    name = "Locksmith",
    pieces = "Z L J T",
    lines = 3,
    spin = true,
    board = [[
      ###.###...
      ###..###.#
      ###.######]],
  },
  {
    name = "The long slope",
    pieces = "I T J I T O J",
    board = [[
      #.........
      ###.......
      #####.....
      #####...#.
      #####...##]],
  },
  {
    name = "Catacombs",
    pieces = "L J J T L S S",
    board = [[
      #####..###
      ###......#
      ###......#
      ####.....#
      ######.###
      ####....##
      ###..#..##]],
  },
  {
    name = "The last knot",
    pieces = "L O J T I S S L",
    board = [[
      ####...#..
      ###...##..
      #......#..
      #......###
      ###.#....#
      #...######]],
  },
}
