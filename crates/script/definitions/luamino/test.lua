---@meta luamino.test
-- Type definitions of `luamino.test`, the test library for `*_test.lua` files.

---@class luamino.TestOptions
---@field seed? integer
---@field pieces? string|string[] The first pieces in the queue.
---@field board? luamino.Picture The initial playfield.
---@field set? table<string, luamino.Scalar> Values for the ruleset's options.
---@field save? table The initial `game.save`.
---@field edit? string Lua code to run on `rules` after loading, like the body of a variant.

---@class luamino.PropertyOptions: luamino.TestOptions
---@field games? integer The number of games, with consecutive seeds from `seed`. Default: 20.
---@field moves? integer The maximum number of moves per game. Default: 300.

---A recorded draw command.
---@class luamino.Drawn
---@field shape "cell"|"rect"|"line"|"text"|"image"
---@field x number
---@field y number
---@field x2? number
---@field y2? number
---@field text? string
---@field file? string
---@field tile? string
---@field color? string
---@field outline? string
---@field size? number
---@field under? boolean
---@field box? string The label of the side panel box that the shape is drawn in.

---A proxy for a game that runs in a separate sandbox. Values read from it are copies.
---@class luamino.TestGame: luamino.Game
local TestGame = {}

---Plays `moves`, in the syntax of `luamino run --moves`.
---@param moves string
function TestGame:play(moves) end

---Returns the pending menu from `game:choose`, or nil if there is none.
---@return { title: string, labels: string[] }?
function TestGame:choice() end

---Returns the messages passed to `game:say` since the previous call.
---@return string[]
function TestGame:said() end

---Returns the sound names passed to `game:sound` since the previous call.
---@return string[]
function TestGame:sounds() end

---Returns the events raised since the previous call, except `tick`, `press` and `release`. Each has the event's
---fields, and its name in the field `event`.
---@return table[]
function TestGame:events() end

---Runs the drawing functions, and returns their draw commands.
---@return luamino.Drawn[]
function TestGame:drawn() end

---Runs the bot for `piece_count` pieces.
---@param piece_count integer
function TestGame:bot(piece_count) end

---@class luamino.MatchOptions
---@field seats? integer The number of players. Default: the length of the ruleset list, or 2.
---@field seed? integer
---@field pieces? string|string[] The first pieces in every board's queue.
---@field boards? table<integer, luamino.Picture> The initial playfields, by seat.
---@field set? table<string, luamino.Scalar> Option values for every seat's ruleset.
---@field edit? string Lua code to run on every seat's `rules`.

---@class luamino.TestMatch
---@field boards luamino.TestGame[] The games, by seat. Advancing time on one advances all of them.
---@field winner integer? The winner's seat. It is nil until the match is over, and after a draw.
---@field over boolean
local TestMatch = {}

---Advances every board by `ticks` ticks.
---@param ticks integer
function TestMatch:wait(ticks) end

---@class luamino.test
local t = {}

---Registers a test. It fails if `body` raises an error.
---@param name string
---@param body fun()
function t.case(name, body) end

---Registers a property-based test: plays many games, and calls `check_invariant` after every move. A failing game
---is shrunk to a short list of moves.
---@param name string
---@param ruleset string
---@param check_invariant fun(game: luamino.TestGame)
---@param options? luamino.PropertyOptions
function t.property(name, ruleset, check_invariant, options) end

---Asserts that `body` raises an error whose message contains `text`.
---@param text string
---@param body fun()
function t.raises(text, body) end

---Starts a game of `ruleset`: a script next to the test or in its mod, or a built-in ruleset.
---@param ruleset string
---@param options? luamino.TestOptions
---@return luamino.TestGame
function t.game(ruleset, options) end

---Starts a match, with one ruleset for all seats or a list with one per seat.
---@param ruleset string|string[]
---@param options? luamino.MatchOptions
---@return luamino.TestMatch
function t.match(ruleset, options) end

---Asserts that `actual` equals `expected`. Tables are compared recursively.
---@param actual any
---@param expected any
---@param description? string A name for the value in the failure message.
function t.equal(actual, expected, description) end

---Asserts that the playfield, without the active piece, equals `picture`.
---@param game luamino.TestGame
---@param picture luamino.Picture
function t.board(game, picture) end

return t
