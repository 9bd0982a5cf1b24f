//! The host side of the proxy through which a Lua test accesses a game that runs in another Lua state.

use std::rc::{Rc, Weak};

use mlua::{Lua, Value};

use super::draw_capture::drawing_to_lua;
use crate::parse::ValueNode;
use crate::vm::{Runtime, effort};
use crate::{Data, Game, Move, PresentationEvent, parse_moves};

const INSTRUCTIONS_PER_MOVE: u64 = 100;

/// Whether a match has ended, and who won it.
#[derive(Clone, Copy, Default)]
pub struct MatchStatus {
    pub is_over: bool,
    pub winner: Option<usize>,
}

/// A game that supports every [`Move`], including undo, or a match that is accessed one selected seat at a time.
pub trait TestTarget {
    fn game(&mut self) -> &mut Game;

    /// Plays `next_move`. The error is a complete message, such as a formatted `ScriptError`.
    fn play_move(&mut self, next_move: Move) -> Result<(), String>;

    /// Returns the moves that the bot would make in the next tick, followed by the move that plays that tick.
    fn get_bot_moves(&mut self) -> Result<Vec<Move>, String>;

    fn seat_count(&self) -> usize {
        1
    }

    /// Selects the board that the other methods apply to.
    fn select_seat(&mut self, _seat: usize) {}

    fn get_match_status(&mut self) -> Result<MatchStatus, String> {
        Ok(MatchStatus::default())
    }
}

/// The proxy's state for one board.
#[derive(Clone)]
struct SeatState {
    said_texts: Vec<String>,
    sounds: Vec<String>,
    /// The amount of the game's work that has already been charged to the test.
    work_charged: u64,
    _live_game_counter: Rc<()>,
}

pub(super) struct GameProxy {
    target: Box<dyn TestTarget>,
    /// The command line that starts the same game outside a test.
    command: String,
    seats: Vec<SeatState>,
    /// The seat that requests currently apply to.
    selected_seat: usize,
    runtime: Weak<Runtime>,
}

fn create_game_error(reason: String) -> mlua::Error {
    mlua::Error::runtime(format!("the game failed\n{reason}"))
}

impl GameProxy {
    /// Creates a proxy, which holds one clone of `live_game_counter` for each board until it is dropped.
    pub(super) fn new(
        target: Box<dyn TestTarget>,
        command: String,
        runtime: Weak<Runtime>,
        live_game_counter: &Rc<()>,
    ) -> Self {
        let seat = SeatState {
            said_texts: Vec::new(),
            sounds: Vec::new(),
            work_charged: 0,
            _live_game_counter: live_game_counter.clone(),
        };
        Self {
            seats: vec![seat; target.seat_count()],
            selected_seat: 0,
            target,
            command,
            runtime,
        }
    }

    /// Handles one request from the test. Returns the result, and whether the requested key is a method.
    pub(super) fn handle_request(
        &mut self,
        lua: &Lua,
        (operation, owner, key, value): (String, Option<String>, Value, Value),
    ) -> mlua::Result<(Value, bool)> {
        self.charge(lua, 0)?;
        let result = match operation.as_str() {
            "play" => lua.pack(
                self.play_moves(
                    lua,
                    &ValueNode::from_root("game:play: moves", key).parse_string()?,
                )
                .map(|()| Value::Nil)?,
            ),
            "bot" => lua.pack(
                self.play_with_bot(
                    lua,
                    ValueNode::from_root("game:bot: pieces", key).parse_integer(0..=1_000_000)?,
                )
                .map(|()| Value::Nil)?,
            ),
            "seat" => {
                self.selected_seat = lua.unpack::<usize>(key)? - 1;
                self.target.select_seat(self.selected_seat);
                Ok(Value::Nil)
            }
            "wait" => {
                let ticks =
                    ValueNode::from_root("match:wait: ticks", key).parse_integer(0..=1_000_000)?;
                self.apply_move(lua, Move::Wait(ticks)).map(|()| Value::Nil)
            }
            "over" => lua.pack(
                self.target
                    .get_match_status()
                    .map_err(create_game_error)?
                    .is_over,
            ),
            "winner" => {
                let winner = self
                    .target
                    .get_match_status()
                    .map_err(create_game_error)?
                    .winner;
                lua.pack(winner.map(|seat| seat + 1))
            }
            "said" => lua.pack(std::mem::take(
                &mut self.collect_presentation_events().said_texts,
            )),
            "sounds" => lua.pack(std::mem::take(
                &mut self.collect_presentation_events().sounds,
            )),
            "events" => {
                let events = self.target.game().event_trace().events.take();
                let tables = events.iter().map(|event| event.to_lua(lua));
                lua.pack(tables.collect::<mlua::Result<Vec<_>>>()?)
            }
            "drawn" => {
                drawing_to_lua(lua, &self.target.game().run_draw_functions()).map(Value::Table)
            }
            "choice" => self.get_open_choice(lua),
            "command" => lua.pack(self.command.as_str()),
            "actions" => {
                let actions = &self.target.game().rules().actions;
                lua.pack(Vec::from_iter(
                    actions.iter().map(|action| action.name.as_str()),
                ))
            }
            "advise" => {
                let moves = self.target.get_bot_moves().map_err(create_game_error)?;
                let rules = self.target.game().rules();
                lua.pack(Vec::from_iter(
                    moves.iter().map(|next_move| next_move.to_notation(rules)),
                ))
            }
            "allows" => {
                let mut moves = self.parse_move_list(&lua.unpack::<String>(key)?)?;
                lua.pack(moves.all(|next_move| self.validate_move(next_move).is_none()))
            }
            _ => {
                let (key, value) = (
                    ValueNode::from_root("the key", key).copy_data()?,
                    ValueNode::from_root("the value", value).copy_data()?,
                );
                let result = self.forward_to_game(
                    &operation,
                    owner.as_deref().filter(|name| *name != "game"),
                    &key,
                    &value,
                );
                let (result, is_method) = result.map_err(mlua::Error::runtime)?;
                return Ok((result.to_lua(lua)?, is_method));
            }
        };
        Ok((result?, false))
    }

    fn get_open_choice(&mut self, lua: &Lua) -> mlua::Result<Value> {
        let engine = self.target.game().engine();
        let Some(choice) = engine.pending_choice() else {
            return Ok(Value::Nil);
        };
        let table = lua.create_table_from([("title", choice.title.as_str())])?;
        table.set("labels", choice.labels.clone())?;
        Ok(Value::Table(table))
    }

    fn collect_presentation_events(&mut self) -> &mut SeatState {
        let seat = &mut self.seats[self.selected_seat];
        for event in self.target.game().take_presentation_events() {
            match event {
                PresentationEvent::Say(text) => seat.said_texts.push(text),
                PresentationEvent::Sound(name) => seat.sounds.push(name),
                _ => {}
            }
        }
        seat
    }

    fn parse_move_list(&mut self, moves: &str) -> mlua::Result<impl Iterator<Item = Move> + use<>> {
        parse_moves(self.target.game().rules(), moves).map_err(mlua::Error::runtime)
    }

    /// Returns an error message if the game would ignore `next_move`, which indicates a mistake in the test.
    fn validate_move(&mut self, next_move: Move) -> Option<String> {
        let game = self.target.game();
        let engine = game.engine();
        let reason = match (next_move, engine.pending_choice()) {
            _ if engine.outcome().is_some() => return None,
            // In a match, ticks continue while a choice is open.
            (Move::Wait(_), _) if self.seats.len() > 1 => return None,
            (Move::Choose(_), None) => "no choice is open".into(),
            (Move::Choose(index), Some(choice)) if index >= choice.labels.len() => {
                format!("the open choice has {} answers", choice.labels.len())
            }
            (Move::Tap(_) | Move::Press(_) | Move::Wait(1..), Some(choice)) => format!(
                "the choice \"{}\" is open; answer it first, with choose:N",
                choice.title
            ),
            _ => return None,
        };
        Some(format!(
            "the move \"{}\": {reason}",
            next_move.to_notation(game.rules())
        ))
    }

    fn play_moves(&mut self, lua: &Lua, moves: &str) -> mlua::Result<()> {
        for next_move in self.parse_move_list(moves)? {
            if let Some(error_message) = self.validate_move(next_move) {
                return Err(mlua::Error::runtime(error_message));
            }
            self.apply_move(lua, next_move)?;
        }
        Ok(())
    }

    fn apply_move(&mut self, lua: &Lua, next_move: Move) -> mlua::Result<()> {
        // An undo resimulates part of the game, which must not add those events to the trace again.
        let saved_events =
            (next_move == Move::Undo).then(|| self.target.game().event_trace().events.take());
        self.target
            .play_move(next_move)
            .map_err(create_game_error)?;
        if let Some(saved_events) = saved_events {
            self.target
                .game()
                .event_trace()
                .events
                .replace(saved_events);
        }
        self.collect_presentation_events();
        self.charge(lua, INSTRUCTIONS_PER_MOVE)
    }

    /// Plays until `piece_count` more pieces have locked and the next piece or choice is ready, or the game is over.
    fn play_with_bot(&mut self, lua: &Lua, piece_count: u64) -> mlua::Result<()> {
        let final_lock_count = self.target.game().engine().lock_count() + piece_count;
        loop {
            let engine = self.target.game().engine();
            let is_waiting = engine.is_falling() || engine.pending_choice().is_some();
            if engine.outcome().is_some() || (engine.lock_count() >= final_lock_count && is_waiting)
            {
                return Ok(());
            }
            drop(engine);
            for next_move in self.target.get_bot_moves().map_err(create_game_error)? {
                self.apply_move(lua, next_move)?;
            }
        }
    }

    /// Charges the games' work to the test's budget, so that an infinite loop of moves is stopped too.
    fn charge(&mut self, lua: &Lua, instructions: u64) -> mlua::Result<()> {
        for (index, seat) in self.seats.iter_mut().enumerate() {
            self.target.select_seat(index);
            let work = self.target.game().total_work();
            effort::add_units((work - std::mem::replace(&mut seat.work_charged, work)) as usize);
        }
        self.target.select_seat(self.selected_seat);
        match self.runtime.upgrade() {
            Some(runtime) => {
                runtime.charge(lua, instructions, &|| "the games that it plays".into())
            }
            None => Ok(()),
        }
    }

    /// Reads, writes or calls a key of `game` or of one of its members, inside the game's own sandbox.
    fn forward_to_game(
        &mut self,
        operation: &str,
        member: Option<&str>,
        key: &Data,
        value: &Data,
    ) -> Result<(Data, bool), String> {
        const FORWARD_SCRIPT: &str = "local verb, member, owner, key, value = ...
            owner = member and owner[member] or owner
            if verb == 'set' then owner[key] = value return end
            if verb == 'get' then return owner[key] end
            return owner[key](owner, value[1], value[2], value[3])";
        let game = self.target.game();
        game.external_mutation_count += u64::from(operation != "get");
        let (vm, lua) = (&game.ruleset.vm, game.lua());
        let prepare = || -> mlua::Result<_> {
            let forward_function = lua
                .load(FORWARD_SCRIPT)
                .set_name("=[host]")
                .into_function()?;
            Ok((
                forward_function,
                (
                    operation,
                    member,
                    game.proxy(),
                    key.to_lua(lua)?,
                    value.to_lua(lua)?,
                ),
            ))
        };
        let (forward_function, arguments) =
            prepare().map_err(|error| vm.convert_host_error(&error).to_string())?;
        vm.budget.reset();
        let result: Value = vm
            .call(lua, &forward_function, arguments)
            .map_err(|error| error.message().to_string())?;
        if result.is_function() {
            return Ok((Data::Nil, true));
        }
        let copy = ValueNode::from_root(&format!("game.{key}"), result)
            .copy_data()
            .map_err(|value_error| value_error.message)?;
        game.run_until_idle()
            .map_err(|error| format!("the game failed\n{error}"))?;
        Ok((copy, false))
    }
}
