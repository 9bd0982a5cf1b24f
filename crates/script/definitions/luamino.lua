---@meta luamino
-- Type definitions of the luamino API, for editors that use the Lua language server. A tick is 1/60 second.

---A text diagram, top row first: `.` is an empty cell and any other character is a tile.
---@alias luamino.Picture string|string[]

---An offset `{ dx, dy }` in cells. Positive `dy` is up.
---@alias luamino.Offset integer[]

---@alias luamino.Collapse "rows"|"cells"|"groups"|"pieces"|"none"
---@alias luamino.Scalar number|string|boolean
---@alias luamino.Result "won"|"lost"

---A playfield position. `x` starts at 1 on the left, and `y` at 1 at the bottom.
---@class luamino.Cell
---@field x integer
---@field y integer

---A playfield position and the tile in it.
---@class luamino.Tiled: luamino.Cell
---@field tile string

---A snapshot of a piece in the playfield.
---@class luamino.Piece
---@field name string
---@field rotation integer 0 to 3, clockwise.
---@field x integer The left column of its bounding box.
---@field y integer The top row of its bounding box.
---@field cells luamino.Tiled[] Its cells in reading order: left to right, top row first.

---A final position that the active piece can reach.
---@class luamino.Placement: luamino.Piece
---@field inputs string[] The shortest action sequence, without the final drop. "+left" means held (DAS).

---A piece in the next queue or in hold.
---@class luamino.Dealt
---@field name string
---@field tiles? string Per-cell tiles in reading order, if painted. On input, `.` keeps a cell's default tile.

---A connected group of cells with the same tile.
---@class luamino.Group
---@field tile string
---@field cells luamino.Tiled[]

---The result of `rules.find_clears`: the rows and cells to remove.
---@class luamino.Found
---@field rows? integer[]
---@field cells? luamino.Cell[]
---@field lines? integer The number of lines that the clear counts as. Default: the number of `rows`.

---The settings of `rules`, which a handler can also change on `game`.
---@class luamino.Settings
---@field fall_delay number|false Gravity, in ticks per row. 0 is instant (20G), and false disables gravity.
---@field lock_delay integer|false Lock delay in ticks. With false, the piece locks when a gravity step is blocked.
---@field lock_resets integer Moves and turns that may restart the lock delay (the move reset limit).
---@field soft_drop_locks boolean Whether a blocked soft drop locks the piece.
---@field soft_drop_carries boolean Whether a held soft drop also applies to the next piece.
---@field entry_delay integer ARE: the ticks before the next piece spawns.
---@field clear_delay integer Line clear delay: the ticks between removing cells and collapsing the stack.
---@field das number Delayed auto shift: the ticks before a held left or right repeats.
---@field arr number Auto repeat rate: the ticks between repeats of a held left or right. 0 is instant.
---@field soft_drop_rate number Soft drop speed (compare SDF), in ticks per row. 0 is instant.
---@field repeat_pause number DAS cut delay (DCD): the ticks for which auto shift pauses after a rotation or spawn.
---@field fixed_handling boolean Whether the player's handling settings are ignored in favour of the ruleset's.
---@field previews integer The length of the visible next queue.
---@field ghost boolean Whether the ghost piece is shown.
---@field stack_visible boolean|integer|"outline" An integer is the ticks that a tile stays visible after locking.
---@field piece_visible boolean Whether the active piece is shown.
---@field collapse luamino.Collapse Line clear gravity: "rows" is naive, "groups" sticky and "pieces" cascade.
---@field collapse_delay integer The ticks per row that the stack takes to collapse.
---@field resolve_pauses boolean Whether the active piece is paused during a clear started by `game:resolve`.

---The dimensions of the playfield.
---@class luamino.FieldRules
---@field width integer The number of columns, from 4 to 64.
---@field height integer The number of visible rows.
---@field buffer? integer Hidden rows above the visible ones (the vanish zone). `height + buffer` is at most 64.

---A piece definition.
---@class luamino.PieceRules
---@field color? string A hex colour, such as "#ff8800".
---@field shape? luamino.Picture The spawn state. It is padded to a square and rotated about its centre.
---@field shapes? luamino.Picture[] 1, 2 or 4 rotation states, clockwise from the spawn state.
---@field kicks? table<string, luamino.Offset[]> Wall kicks: the offsets to test, by state transition such as "0>1".
---@field entry? luamino.Offset Spawn position, as an offset from the centre of the top visible row.
---@field tile? string The tile character of the piece's cells.

---@class luamino.TileRules
---@field color? string
---@field mark? string A character to draw on the tile.
---@field image? string A PNG file to draw as the tile.
---@field visible? boolean
---@field joined? boolean Whether the cells of one piece are drawn connected (a connected skin).
---@field fixed? boolean If true, the tile never falls, and supports the tiles above it.
---@field matches? string The tile that this one is treated as in colour matching.

---@class luamino.Theme
---@field background? string A colour, or a PNG file.
---@field accent? string A colour.

---A player-selectable option. Specify `min` and `max`, or `choices`, or a boolean `default`.
---@class luamino.Option
---@field label? string
---@field min? integer
---@field max? integer
---@field choices? luamino.Scalar[]
---@field default? luamino.Scalar If omitted, the first value.
---@field ranked? boolean If false, all values of the option share one high score table.

---@class luamino.Style
---@field color? string A hex colour, such as "#ff8800", or "#ff880080" for 50% opacity. Default: white.
---@field outline? boolean|string true draws only the outline. A colour adds an outline in that colour.
---@field under? boolean If true, the shape is drawn behind the tiles.
---@field size? number In cells: a cell's side, a text's height, or the thickness of a line or a rectangle's outline.
---@field tile? string For `draw:cell`: the tile whose appearance to use.
---@field align? "left"|"centre"|"right" For `draw:text`: the horizontal alignment.

---A box in the side panel for one drawing function. Its size is in cells.
---@class luamino.Box
---@field label? string
---@field width number
---@field height number

---The drawing context. Coordinates are in cells, and (1, 1) is the centre of the bottom-left cell.
---@class luamino.Draw
local Draw = {}

---Draws a square centred on (`x`, `y`).
---@param x number
---@param y number
---@param style? luamino.Style
function Draw:cell(x, y, style) end

---Draws a rectangle with the opposite corners (`x1`, `y1`) and (`x2`, `y2`).
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param style? luamino.Style
function Draw:rect(x1, y1, x2, y2, style) end

---Draws a line from (`x1`, `y1`) to (`x2`, `y2`).
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param style? luamino.Style
function Draw:line(x1, y1, x2, y2, style) end

---Draws `text` at (`x`, `y`).
---@param x number
---@param y number
---@param text string|number
---@param style? luamino.Style
function Draw:text(x, y, text, style) end

---Draws the image `file` at (`x`, `y`).
---@param x number
---@param y number
---@param file string A PNG file.
---@param style? luamino.Style
function Draw:image(x, y, file, style) end

---An input action and its key bindings.
---@class luamino.Action
---@field keys? string[] Key names, such as "b", "left", "space" or "shift".
---@field label? string
---@field run? fun(game: luamino.Game): boolean? Performs the action. Returns false if it had no effect.
---@field enabled? fun(game: luamino.Game): boolean? The action runs only if this returns true.
---@field cost? string A key of `game.state` that must be at least 1, and is decremented when the action succeeds.
---@field anytime? boolean If true, the action also works while there is no active piece.

---@class luamino.PanelEntry
---@field label? string
---@field style? "number"|"pips"|"bar"|"time"|"text"
---@field max? number|string The maximum value, or the key that holds it.

---How games are ranked in the high score table.
---@class luamino.Rank
---@field by? string|string[] Sort keys, as for `rules:show`. Later keys break ties. A "-" prefix ranks lowest first.
---@field lowest? boolean If true, the lowest value ranks first.
---@field won? boolean If true, only games that were won are ranked.

---Split times, as in speedrunning.
---@class luamino.Splits
---@field by? string "lines" (the default), "score", "placed" or a key of `game.state`.
---@field every integer A split time is recorded at each multiple of this value.

---@class luamino.SpawnEvent
---@field piece luamino.Piece
---@field cause "queue"|"hold"|"swap"

---@class luamino.MoveEvent
---@field dx integer
---@field dy integer
---@field repeated boolean Whether the move came from auto shift.

---@class luamino.KeyEvent
---@field action string

---@class luamino.RotateEvent
---@field from integer
---@field to integer
---@field kick luamino.Offset

---@class luamino.DropEvent
---@field rows integer
---@field cause "gravity"|"soft"|"hard"|"script"

---@class luamino.HoldEvent
---@field piece luamino.Piece

---@class luamino.LockEvent
---@field piece luamino.Piece
---@field last? "move"|"rotate"|"drop" The piece's last movement before it locked.
---@field kick? luamino.Offset The wall kick offset, if `last` is "rotate".

---@class luamino.ClearEvent
---@field lines integer
---@field rows integer[]
---@field cells luamino.Tiled[] The removed cells, at their positions before the collapse.
---@field chain integer The link's index in the chain: 1 for a lock's first clear, 2 for a clear caused by that one.

---Raised after a lock and all of its clears. The fields are totals, and are 0 if nothing was cleared.
---@class luamino.SettleEvent
---@field lines integer
---@field chain integer

---@class luamino.ChoiceEvent
---@field index integer

---Raised when the game of the rival (opponent) at `seat` has ended.
---@class luamino.RivalOutEvent
---@field seat integer

---@class luamino.TopOutEvent
---@field cause "blocked"|"pushed"|"empty"|string

---@class luamino.FinishEvent
---@field result luamino.Result

---The playfield (matrix).
---@class luamino.Field
---@field width integer
---@field height integer The number of visible rows, excluding `buffer`.
---@field buffer integer
local Field = {}

---Returns the tile at (`x`, `y`): nil if the cell is empty, and "#" if it is out of bounds.
---@param x integer
---@param y integer
---@return string?
function Field:get(x, y) end

---Sets the tile at (`x`, `y`).
---@param x integer
---@param y integer
---@param tile? string nil empties the cell.
function Field:set(x, y, tile) end

---Returns the value that `set_data` attached to the cell at (`x`, `y`).
---@param x integer
---@param y integer
---@return luamino.Scalar?
function Field:data(x, y) end

---Attaches `value` to a filled cell. The value moves with the tile, and is removed with it.
---@param x integer
---@param y integer
---@param value? luamino.Scalar
function Field:set_data(x, y, value) end

---Empties the playfield.
function Field:clear() end

---Returns whether the playfield has no tiles.
---@return boolean
function Field:is_empty() end

---Returns the row of the highest tile in column `x`, or 0 if the column is empty.
---@param x integer
---@return integer
function Field:column_height(x) end

---Returns the rows that have no empty cell, lowest first.
---@return integer[]
function Field:full_rows() end

---Returns the stack as a text diagram: one line per row, from the highest tile down to row 1.
---@return string
function Field:picture() end

---Replaces the playfield's contents with `picture`, which may also be a fumen string or URL.
---@param picture luamino.Picture
function Field:load(picture) end

---Inserts the rows of `picture` at the bottom, as garbage does, and shifts the stack up.
---@param picture luamino.Picture
function Field:push(picture) end

---Removes `rows`, and shifts the rows above them down.
---@param rows integer[]
function Field:remove_rows(rows) end

---Applies line clear gravity to the stack immediately.
---@param mode? luamino.Collapse Default: `game.collapse`.
function Field:collapse(mode) end

---Returns each group of orthogonally connected cells that have the same tile.
---@param min_size? integer Groups with fewer cells are omitted.
---@return luamino.Group[]
function Field:groups(min_size) end

---A running game.
---@class luamino.Game: luamino.Settings
---@field state table<string, any> All of the scripts' mutable data.
---@field save table<string, any> Progress that persists between games.
---@field options table<string, any> The value of each option, by name.
---@field palette table<string, string?> The colour of each tile. Assigning nil restores the default.
---@field field luamino.Field
---@field score integer
---@field held luamino.Dealt|string|nil The piece in hold.
---@field can_hold boolean
---@field seat integer This board's player number in a match, from 1.
---@field seats integer The number of players in the match. 1 in a single-player game.
---@field rivals integer[] The seats of the opponents that are still playing.
---@field tick integer The number of ticks elapsed.
---@field lines integer The number of lines cleared.
---@field placed integer The number of pieces locked.
---@field over boolean
---@field result? luamino.Result
---@field queue luamino.Dealt[] The visible next queue.
---@field piece? luamino.Piece The active piece. It is nil from `lock` until the next `spawn`.
local Game = {}

---Returns whether the key of `action` is held.
---@param action string
---@return boolean
function Game:is_down(action) end

---Performs `action`, subject to its `cost` and `enabled`. Inside that action's `run`, it performs the built-in
---effect.
---@param action string
---@return boolean succeeded
function Game:act(action) end

---Returns every placement that the active piece can reach, in ascending order of input count.
---@param options? { held?: boolean } With `held`, holding a key until the piece stops (DAS) counts as one input.
---@return luamino.Placement[]
function Game:placements(options) end

---Replaces the whole next queue with `pieces`.
---@param pieces (string|luamino.Dealt)[]
function Game:set_queue(pieces) end

---Returns whether the active piece would fit if moved by (`dx`, `dy`).
---@param dx integer
---@param dy integer
---@return boolean
function Game:fits(dx, dy) end

---Moves the active piece by (`dx`, `dy`), if it fits there.
---@param dx integer
---@param dy integer
---@return boolean succeeded
function Game:move(dx, dy) end

---Rotates the active piece, with wall kicks.
---@param turns integer Quarter turns clockwise; -1 is counter-clockwise.
---@return boolean succeeded
function Game:rotate(turns) end

---Replaces the active piece with `name`, or by default with the next piece in the queue.
---@param name? string|luamino.Dealt
---@return boolean succeeded
function Game:swap_piece(name) end

---Returns the active piece's cells after `turns` quarter turns without a wall kick, or nil if there is no piece.
---@param turns? integer
---@return luamino.Tiled[]
function Game:cells(turns) end

---Assigns `tiles` to the active piece's cells, in reading order. A `.` leaves a cell unchanged.
---@param tiles string
---@return boolean succeeded
function Game:paint(tiles) end

---Locks the active piece at its current position, once all pending events are handled.
function Game:lock() end

---Checks the playfield for clears, once all pending events are handled. No `settle` event follows.
function Game:resolve() end

---Shows a menu, and pauses the game until the player selects an item. A `choice` event follows.
---@param title string
---@param labels string[] The menu's items, from 1 to 100.
function Game:choose(title, labels) end

---Ends the game with `result`.
---@param result luamino.Result
function Game:finish(result) end

---Raises `top_out`. The game is lost unless a handler lowers the stack or removes tiles from it.
---@param cause string
function Game:top_out(cause) end

---Restarts the game, once all pending events are handled. `game.tick` is not reset.
---@param initial_state? table Values to merge into the new `game.state`.
function Game:restart(initial_state) end

---Raises a custom event.
---@param name string Must contain a colon, as in "spin:done".
---@param event? table
function Game:emit(name, event) end

---Schedules a custom event for `ticks` ticks from now, with a copy of `event`.
---@param ticks integer
---@param name string Must contain a colon.
---@param event? table
function Game:after(ticks, name, event) end

---Raises an event on the board at `seat`, or by default on every rival's. `event.from` is the sender's seat. It
---does nothing in a single-player game.
---@param name string Must contain a colon, as in "attack:sent".
---@param data? table Plain data with at most 100 values.
---@param seat? integer
function Game:send(name, data, seat) end

---Works like `math.random(m, n)`, but uses the independent random number stream named `stream`.
---@param stream string
---@param m integer
---@param n? integer
---@return integer
---@overload fun(self, stream: string): number
function Game:random(stream, m, n) end

---Plays `file` as looping music. false stops the music, and nil restores `rules.music`.
---@param file? string|false
function Game:music(file) end

---Briefly shows `text` as an on-screen message.
---@param text string|number
function Game:say(text) end

---Adds `amount` to the statistic `label` on the results screen.
---@param label string
---@param amount? integer Default: 1.
function Game:count(label, amount) end

---Sets the statistic `label` on the results screen to the maximum of its current value and `value`.
---@param label string
---@param value integer
function Game:peak(label, value) end

---Briefly highlights `cells`.
---@param cells luamino.Cell[]
function Game:flash(cells) end

---Plays the sound effect `name`.
---@param name string
function Game:sound(name) end

---A reward table: the points or garbage lines that clears earn. An index past the end of a list uses its last
---entry.
---@class luamino.Pay
---@field lines? number[] The base reward, indexed by lines cleared.
---@field spin? number[] Replaces `lines` for a full spin.
---@field mini? number[] Replaces `lines` for a mini spin.
---@field combo? number[] The combo bonus, indexed by the number of consecutive clears.
---@field perfect? number[] The perfect clear bonus, indexed by lines cleared.
---@field perfect_in_all? number The total reward for a perfect clear, replacing all other terms.
---@field links? number[] The reward per cell of a colour clear, indexed by chain link.
---@field hard? integer The minimum lines for a difficult clear without a spin.
---@field back_to_back? { times?: number, plus?: number } The bonus for consecutive difficult clears.
---@field times? number|string A multiplier of at least 1, or the state key that holds it.
---@field extra? number An upper bound on any other reward per piece, such as drop points.
---@field carries? { combo?: string, back_to_back?: string } The state keys of the combo and back-to-back status.

---An attack table, in garbage lines.
---@class luamino.Attack: luamino.Pay
---@field sent string The state key of the total lines sent.
---@field incoming string The state key of the incoming garbage lines.
---@field cap number|string The garbage cap: the maximum rows or cells inserted per lock, or its state key.
---@field cells? number Garbage cells per attack line. Default: one full row.

---Hints that describe the rules to the built-in bot.
---@class luamino.Bot
---@field value? fun(game: luamino.Game): number An objective function for the bot to maximise.
---@field use table<string, fun(game: luamino.Game): any> By action name: returns whether to use the action now.
---@field wait? fun(game: luamino.Game): any Returns whether the bot should send no input for now.
---@field goal? fun(game: luamino.Game): { lines?: integer, spin?: boolean, empty?: boolean }? Returns the puzzle goal.
---@field clears? { rows?: boolean, groups?: integer|string, runs?: integer|string, diagonals?: boolean }
---@field spins? { picture: luamino.Picture, least: integer } `#` is the piece; `f`, `b` are front, back corners.
---@field score? luamino.Pay
---@field attack? luamino.Attack
---@field bag? string The state key that lists the pieces remaining in the bag.
---@field wins_by? string The state key whose value wins the game when it reaches the goal.
---@field cycle? string The action that shifts the piece's tiles cyclically by one cell.
---@field no_kicks? table<string, integer[]> By piece, the rotation states in which `enabled` may reject a wall kick.
---@field weights? table<string, integer> Evaluator weights, in the format that `luamino tune` prints.

---A ruleset: the definition of a game mode.
---@class luamino.Rules: luamino.Settings
---@field name string
---@field description string
---@field kind? string The category on the Rulesets screen, such as "Marathon".
---@field author? string
---@field version? string The ruleset's version, such as "1.2".
---@field needs? string The minimum luamino version required, such as "0.1".
---@field field luamino.FieldRules
---@field pieces table<string, luamino.PieceRules?>
---@field tiles table<string, luamino.TileRules?>
---@field actions table<string, luamino.Action?>
---@field state table<string, any> The initial values of `game.state`.
---@field save table<string, any> The initial values of `game.save`.
---@field data table<string, any> Constants for the scripts' use.
---@field theme luamino.Theme
---@field sounds table<string, string|false> A WAV or Ogg Vorbis file for each sound name, or false to mute it.
---@field music? string|false An audio file to loop.
---@field splits? luamino.Splits
---@field finesse? boolean Whether the results count finesse faults: pieces placed with more presses than necessary.
---@field rank? luamino.Rank
---@field countdown? number The length in seconds of the countdown before a game starts or resumes.
---@field endless? boolean Set by `parts.goal` when there is no target, so that `luamino sim` expects no win.
---@field score_version? string|number If set, high scores are kept across script edits until this value changes.
---@field bot luamino.Bot Hints for the built-in bot.
---@field next_piece? fun(game: luamino.Game): string|luamino.Dealt|nil The randomizer: returns the next piece to queue.
---@field entry_rotation? fun(game: luamino.Game): integer? Returns the rotation state to spawn in, as for IRS.
---@field find_clears? fun(game: luamino.Game): luamino.Found? Returns what to clear. Default: the full rows.
local Rules = {}

---Registers an event handler. One with the same `event` and `name` is replaced, and keeps its position in the call
---order.
---@param event string
---@param name string
---@param handler fun(game: luamino.Game, event: any)
---@overload fun(self, event: string, handler: fun(game: luamino.Game, event: any))
---@overload fun(self, event: "start", name: string, handler: fun(game: luamino.Game, event: table))
---@overload fun(self, event: "tick", name: string, handler: fun(game: luamino.Game, event: table))
---@overload fun(self, event: "spawn", name: string, handler: fun(game: luamino.Game, event: luamino.SpawnEvent))
---@overload fun(self, event: "move", name: string, handler: fun(game: luamino.Game, event: luamino.MoveEvent))
---@overload fun(self, event: "rotate", name: string, handler: fun(game: luamino.Game, event: luamino.RotateEvent))
---@overload fun(self, event: "drop", name: string, handler: fun(game: luamino.Game, event: luamino.DropEvent))
---@overload fun(self, event: "hold", name: string, handler: fun(game: luamino.Game, event: luamino.HoldEvent))
---@overload fun(self, event: "lock", name: string, handler: fun(game: luamino.Game, event: luamino.LockEvent))
---@overload fun(self, event: "remove", name: string, handler: fun(game: luamino.Game, event: luamino.ClearEvent))
---@overload fun(self, event: "clear", name: string, handler: fun(game: luamino.Game, event: luamino.ClearEvent))
---@overload fun(self, event: "settle", name: string, handler: fun(game: luamino.Game, event: luamino.SettleEvent))
---@overload fun(self, event: "choice", name: string, handler: fun(game: luamino.Game, event: luamino.ChoiceEvent))
---@overload fun(self, event: "rival_out", name: string, handler: fun(game: luamino.Game, event: luamino.RivalOutEvent))
---@overload fun(self, event: "top_out", name: string, handler: fun(game: luamino.Game, event: luamino.TopOutEvent))
---@overload fun(self, event: "finish", name: string, handler: fun(game: luamino.Game, event: luamino.FinishEvent))
---@overload fun(self, event: "press", name: string, handler: fun(game: luamino.Game, event: luamino.KeyEvent))
---@overload fun(self, event: "release", name: string, handler: fun(game: luamino.Game, event: luamino.KeyEvent))
function Rules:on(event, name, handler) end

---Removes the handler `name` of `event`.
---@param event string
---@param name string
function Rules:off(event, name) end

---Shows the statistic `key` in the side panel (HUD). If `entry` is nil, removes it.
---@param key string "score", "lines", "placed", "tick" or a key of `game.state`.
---@param entry? luamino.PanelEntry
function Rules:show(key, entry) end

---Shows the statistic `key` on the results screen. If `entry` is nil, removes it.
---@param key string "score", "lines", "placed", "tick" or a key of `game.state`.
---@param entry? luamino.PanelEntry
function Rules:result(key, entry) end

---Declares a player-selectable option, and returns its selected value.
---@param name string
---@param option luamino.Option
---@return any
function Rules:option(name, option) end

---Registers `callback` to draw each frame, on the playfield or in `box`. It replaces any function with the same
---`name`. If `callback` is nil, removes that function.
---@param name string
---@param callback? fun(game: luamino.Game, draw: luamino.Draw)
---@param box? luamino.Box
function Rules:draw(name, callback, box) end

---Registers `callback` to run once the whole ruleset has loaded. It replaces any callback with the same `name`.
---@param name string
---@param callback fun()
function Rules:finally(name, callback) end

---Sets a default for `setting`. Any later assignment overrides it, even one of the same value.
---@param setting string
---@param value any
function Rules:suggest(setting, value) end

---Returns whether `setting` still has the default from `rules:suggest`. It can also be called during a game.
---@param setting string
---@return boolean
function Rules:is_suggested(setting) end

---Preserves `game.state[key]` across `game:restart`.
---@param key string
function Rules:persist(key) end

---@class luamino
local luamino = {}

---Creates a ruleset from the table `rules`, and fills in defaults for missing fields.
---@param rules? table
---@return luamino.Rules
function luamino.ruleset(rules) end

---Exposes the named options of a base ruleset to the player. Call it before the `require` of that ruleset.
---@param ... string
function luamino.offer(...) end

---Returns a piece's cells in reading order, and the size of its bounding box, whose bottom-left cell is (1, 1). The
---tile `#` stands for the piece's default tile.
---@param piece luamino.PieceRules|string An entry of `rules.pieces`, or its name.
---@param rotation? integer
---@return luamino.Tiled[] cells
---@return integer width
---@return integer height
function luamino.cells(piece, rotation) end

---Creates a part (a reusable rule module). Applying it first removes what the previous part of `kind` registered.
---@generic F: function
---@param kind string The part's category, such as "scoring".
---@param apply F `function(rules, options)`. It may return a function that undoes any other changes.
---@param reserved_handlers? table<string, string> By event, the handler whose call order the next part inherits.
---@return F
function luamino.part(kind, apply, reserved_handlers) end

---Returns a part's options: a copy of `defaults` with `overrides` applied. An unknown name or a mismatched type
---raises an error. An option whose default is false accepts any type.
---@generic T: table
---@param overrides? table
---@param defaults T
---@return T
function luamino.options(overrides, defaults) end

return luamino
