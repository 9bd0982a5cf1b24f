-- The solution of each puzzle, by name, for puzzles_test.lua. Each string has the moves for one piece.
return {
  ["The well"] = {
    "right*3 soft_drop*8 rotate_cw hard_drop",
  },
  ["Side by side"] = {
    "left*2 hard_drop",
    "soft_drop*11 rotate_ccw*2 hard_drop",
  },
  ["Twins"] = {
    "left*2 soft_drop*11 rotate_cw hard_drop",
    "rotate_ccw hard_drop",
  },
  ["Three in a box"] = {
    "rotate_cw right*4 hard_drop",
    "rotate_cw right soft_drop*10 rotate_cw hard_drop",
    "right*2 hard_drop",
  },
  ["Under the eaves"] = {
    "rotate_cw soft_drop*12 rotate_cw hard_drop",
  },
  ["Raise the roof"] = {
    "left*2 hard_drop",
    "rotate_cw soft_drop*12 rotate_cw hard_drop",
  },
  ["Four corners"] = {
    "rotate_ccw left*3 hard_drop",
    "rotate_ccw left hard_drop",
    "soft_drop*11 rotate_cw*2 left*2 hard_drop",
    "left hard_drop",
  },
  ["Keyhole"] = {
    "right soft_drop*10 left rotate_cw hard_drop",
  },
  ["The quarry"] = {
    "rotate_cw right*3 hard_drop",
    "rotate_cw left hard_drop",
    "hard_drop",
    "right hard_drop",
    "rotate_cw soft_drop*11 rotate_cw hard_drop",
  },
  ["Corkscrews"] = {
    "right*4 soft_drop*9 rotate_ccw soft_drop rotate_cw hard_drop",
    "rotate_cw right*2 soft_drop*11 rotate_cw hard_drop",
    "right soft_drop*11 rotate_ccw right rotate_ccw hard_drop",
  },
  ["Scaffolding"] = {
    "right*2 hard_drop",
    "right*2 hard_drop",
    "rotate_ccw soft_drop*9 rotate_ccw left hard_drop",
    "rotate_ccw soft_drop*11 rotate_ccw hard_drop",
  },
  ["The basin"] = {
    "rotate_ccw right*3 hard_drop",
    "rotate_cw*2 hard_drop",
    "right*2 soft_drop*9 rotate_cw hard_drop",
    "rotate_ccw left*2 hard_drop",
    "rotate_cw*2 left hard_drop",
    "right hard_drop",
  },
  ["Locksmith"] = {
    "rotate_cw right*4 hard_drop",
    "rotate_cw*2 left*2 hard_drop",
    "rotate_cw right*3 hard_drop",
    "right soft_drop*10 left rotate_cw hard_drop",
  },
  ["The long slope"] = {
    "soft_drop*9 rotate_ccw right hard_drop",
    "right*3 soft_drop*9 rotate_ccw right hard_drop",
    "rotate_cw right hard_drop",
    "soft_drop*10 rotate_cw hard_drop",
    "right*2 soft_drop*11 rotate_ccw*2 right hard_drop",
    "hard_drop",
    "rotate_ccw left soft_drop*11 rotate_ccw hard_drop",
  },
  ["Catacombs"] = {
    "soft_drop*6 rotate_ccw right soft_drop*3 right*2 hard_drop",
    "right soft_drop*6 rotate_ccw soft_drop rotate_ccw hard_drop",
    "rotate_cw right soft_drop*9 rotate_ccw*2 hard_drop",
    "rotate_cw right soft_drop*11 right hard_drop",
    "soft_drop*8 rotate_ccw soft_drop rotate_ccw hard_drop",
    "rotate_cw soft_drop*9 rotate_cw hard_drop",
    "rotate_cw left soft_drop*11 rotate_cw hard_drop",
  },
  ["The last knot"] = {
    "rotate_cw soft_drop*9 rotate_cw soft_drop left*2 hard_drop",
    "right*4 hard_drop",
    "rotate_cw soft_drop*9 rotate_ccw soft_drop rotate_ccw hard_drop",
    "rotate_cw soft_drop*9 rotate_ccw hard_drop",
    "rotate_ccw right soft_drop*9 rotate_ccw hard_drop",
    "rotate_cw soft_drop*9 rotate_cw hard_drop",
    "rotate_cw right*3 soft_drop*10 rotate_cw hard_drop",
    "rotate_ccw left soft_drop*12 rotate_cw hard_drop",
  },
}
