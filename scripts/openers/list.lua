-- The openers of `openers`. `board` gives the piece that occupies each cell, and `pieces` is a valid build order.
---@type { name: string, hint: string, pieces: string, board: string[] }[]
return {
  {
    name = "TKI",
    hint = "Leave a slot under the Z, and spin the T into it.",
    pieces = "ILOSZJT",
    board = { ".......J..", "L..ZZ.SJJJ", "LTTTZZSSOO", "LLTIIIISOO" },
  },
  {
    name = "TKI, mirrored",
    hint = "Leave a slot under the S, and spin the T into it.",
    pieces = "IJOZSLT",
    board = { "..L.......", "LLLZ.SS..J", "OOZZSSTTTJ", "OOZIIIITJJ" },
  },
  {
    name = "Perfect clear",
    hint = "With the I in hand, most second bags empty this field.",
    pieces = "JOLZTS",
    board = { "LLL.....SS", "LOO....SST", "JOO...ZZTT", "JJJ....ZZT" },
  },
  {
    name = "Perfect clear, boxed",
    hint = "The I completes a box of four by four.",
    pieces = "IJOLZTS",
    board = { "ILLL....SS", "ILOO...SST", "IJOO..ZZTT", "IJJJ...ZZT" },
  },
}
