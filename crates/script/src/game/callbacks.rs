//! Caches the Lua functions that the main loop calls: the event dispatchers and the rules' decision functions.

use std::rc::Rc;

use luamino_engine::{ActivePiece, Cell, Event, Rules};
use mlua::{Function, Lua, Table, Value};

use super::event_trace::EventTrace;
use super::interner::{InternedString, StringCache};
use crate::ruleset::Ruleset;
use crate::vm::run_host_script;

/// The offset added to a coordinate, which can be slightly negative, to encode it as a character.
const CELL_BIAS: i32 = 16;

pub(super) struct Callbacks {
    /// The dispatcher of each built-in event, by event number, or `None` if the event has no handler.
    pub builtin: Vec<Option<Function>>,
    /// Has one bit set for each event number that has a dispatcher, and one for custom events.
    pub handled_event_mask: u32,
    pub custom: Table,
    pub new_piece: Function,
    pub unpack_cells: Function,
    /// Returns the handler that ran last.
    pub get_last_handler: Function,
    pub next_piece: Option<Function>,
    pub entry_rotation: Option<Function>,
    pub find_clears: Option<Function>,
    pub actions: Vec<ActionCallbacks>,
    pub event_trace: Rc<EventTrace>,
}

pub(super) struct ActionCallbacks {
    pub enabled: Option<Function>,
    pub run: Option<Function>,
}

impl Callbacks {
    pub(super) fn new(lua: &Lua, ruleset: &Ruleset, game: &Table) -> mlua::Result<Self> {
        let event_trace = Rc::<EventTrace>::default();
        let hooks = event_trace.create_hooks(lua, &ruleset.vm)?;
        let arguments = (&ruleset.handlers, Event::NAMES, game, CELL_BIAS, hooks);
        let exports: Table = run_host_script(lua, include_str!("../../lua/events.lua"), arguments)?;
        let builtin: Vec<Value> = exports.get("builtin")?;
        let rules = &ruleset.table;
        let actions = ruleset.rules.actions.iter().map(|action| {
            let entry: Table = rules
                .raw_get::<Table>("actions")?
                .raw_get(action.name.as_str())?;
            Ok(ActionCallbacks {
                enabled: entry.raw_get("enabled")?,
                run: entry.raw_get("run")?,
            })
        });
        Ok(Self {
            builtin: builtin
                .iter()
                .map(|dispatcher| dispatcher.as_function().cloned())
                .collect(),
            handled_event_mask: builtin
                .iter()
                .rev()
                .fold(1, |handled_event_mask, dispatcher| {
                    handled_event_mask << 1 | u32::from(dispatcher.is_function())
                }),
            event_trace,
            custom: exports.get("custom")?,
            new_piece: exports.get("new_piece")?,
            unpack_cells: exports.get("unpack_cells")?,
            get_last_handler: exports.get("running")?,
            next_piece: rules.raw_get("next_piece")?,
            entry_rotation: rules.raw_get("entry_rotation")?,
            find_clears: rules.raw_get("find_clears")?,
            actions: actions.collect::<mlua::Result<_>>()?,
        })
    }
}

/// Encodes `cells` as a string of x, y and tile characters, which `unpack_cells` decodes in Lua.
pub(super) fn pack_cells(cells: impl Iterator<Item = Cell>) -> String {
    let encode_coordinate = |coordinate: i32| char::from((coordinate + CELL_BIAS) as u8);
    let mut packed = String::with_capacity(3 * cells.size_hint().0);
    for Cell { x, y, tile } in cells {
        packed.push(encode_coordinate(x));
        packed.push(encode_coordinate(y));
        packed.push(tile);
    }
    packed
}

/// Returns the arguments with which `Callbacks::new_piece` builds the Lua table of `piece`.
pub(super) fn get_piece_arguments<'a>(
    strings: &'a StringCache,
    rules: &'a Rules,
    piece: &ActivePiece,
) -> (InternedString<'a>, u8, i32, i32, String) {
    let (x, y) = piece.box_top_left(rules);
    (
        strings.intern(&piece.kind(rules).name),
        piece.pose.rotation,
        x,
        y,
        pack_cells(piece.cells(rules)),
    )
}
