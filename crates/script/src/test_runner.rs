//! Implements `luamino test`: runs the cases of one `*_test.lua` file.

mod draw_capture;
mod patched_sources;
mod proxy;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use luamino_engine::{Random, RngStream};
use mlua::{Function, Lua, Table, Value};

use crate::parse::ValueNode;
use crate::vm::{Limits, Runtime, Vm, effort, run_host_script};
use crate::{
    Data, Game, LoadOptions, MAX_SEATS, OptionValues, Origin, ScriptError, Sources, StartOptions,
};
pub use patched_sources::EDIT_LABEL;
use patched_sources::PatchedSources;
use proxy::GameProxy;
pub use proxy::{MatchStatus, TestTarget};

/// The maximum number of games that a test may hold, as Lua's memory limit does not count them.
const MAX_LIVE_GAMES: usize = 200;

/// The effort charged when a game is created. The game's own work is charged only when the test next uses it.
const GAME_CREATION_EFFORT: usize = 1_000_000;

/// The default size of a property test: the number of games, and the number of moves in each.
const DEFAULT_PROPERTY_SIZE: (u32, u32) = (20, 300);
const GAME_OPTIONS: [&str; 6] = ["seed", "pieces", "board", "set", "save", "edit"];
const MATCH_OPTIONS: [&str; 6] = ["seats", "seed", "pieces", "boards", "set", "edit"];

/// The configuration of a game that a test requests.
pub struct TestGameConfig {
    pub sources: Arc<dyn Sources>,
    pub load_options: LoadOptions,
    pub start_options: StartOptions,
}

/// The services that tests need from outside their sandbox. Errors are complete messages.
pub trait TestHost {
    /// Returns the sources of the ruleset that a test names.
    fn find_ruleset(&self, ruleset: &str) -> Result<Arc<dyn Sources>, String>;

    fn begin_game(
        &self,
        sources: Arc<dyn Sources>,
        load_options: LoadOptions,
        start_options: &StartOptions,
    ) -> Result<Box<dyn TestTarget>, String>;

    /// Starts a match. The seed and the pieces are the same in every seat's configuration.
    fn begin_match(&self, _seats: Vec<TestGameConfig>) -> Result<Box<dyn TestTarget>, String> {
        Err("these tests cannot play matches".into())
    }

    /// Returns whether to run the test case named `case`.
    fn should_run_case(&self, case: &str) -> bool;
}

pub struct CaseResult {
    pub name: String,
    pub failure: Option<ScriptError>,
}

/// Runs the cases of the main script of `sources`. Returns an error if it fails to load or has no case.
pub fn run_tests(
    sources: Arc<dyn Sources>,
    host: Rc<dyn TestHost>,
) -> Result<Vec<CaseResult>, ScriptError> {
    let vm = Vm::new(sources, &LoadOptions::default(), Limits::TEST)?;
    let random = Rc::new(RefCell::new(Random::new(0, RngStream::Rules)));
    let shared_random = random.clone();
    let _ = vm.rng_provider.set(Box::new(move |draw| {
        draw(&mut shared_random.borrow_mut());
        Ok(())
    }));
    let failure_note = Rc::new(Cell::new(None));
    let cases = install_test_api(&vm, host.clone(), failure_note.clone())
        .map_err(|error| vm.convert_host_error(&error))?;
    vm.run_main()?;

    let run_case = |case: &ValueNode| {
        let name = case.get("name").parse_label()?;
        if !host.should_run_case(&name) {
            return Ok(None);
        }
        *random.borrow_mut() = Random::new(0, RngStream::Rules);
        vm.budget.reset();
        let failure = vm
            .call::<Value>(&vm.lua, &case.get("body").parse_function()?, ())
            .err();
        let failure = match failure_note.take() {
            Some(failure_note) => failure.map(|error| error.with_note(&failure_note)),
            None => failure,
        };
        Ok(Some(CaseResult { name, failure }))
    };
    let results = ValueNode::from_root("the cases", cases)
        .parse_list(run_case)
        .map_err(|value_error| value_error.message);
    let no_tests_message =
        || "this file has no tests; add t.case(\"name\", function() ... end)".to_string();
    let results = results.and_then(|cases| {
        if cases.is_empty() {
            Err(no_tests_message())
        } else {
            Ok(cases.into_iter().flatten().collect())
        }
    });
    results.map_err(|message| vm.modules.borrow().diagnose_error(&message, &[]))
}

/// Creates the games and matches of one file's tests.
struct GameFactory {
    host: Rc<dyn TestHost>,
    runtime: Weak<Runtime>,
    /// Each live game holds a clone, so the strong count is the number of games plus one.
    live_game_counter: Rc<()>,
}

impl GameFactory {
    fn open_game(&self, lua: &Lua, name: Value, options: Value) -> mlua::Result<Function> {
        self.check_game_limit(lua)?;
        let options = ValueNode::from_root("t.game: options", options);
        let is_edited = !options.get("edit").value.is_nil();
        let TestGameConfig {
            sources,
            load_options,
            start_options,
        } = self.parse_game_config(&ValueNode::from_root("t.game: the ruleset", name), &options)?;
        let mut target = self
            .host
            .begin_game(sources, load_options, &start_options)
            .map_err(mlua::Error::runtime)?;
        let command = format_run_command(target.game(), &start_options, is_edited);
        self.create_proxy(lua, target, command)
    }

    /// Starts a match. Each of `seats` is a table with a `ruleset` and the `options` of its game.
    fn open_match(&self, lua: &Lua, seats: Vec<Table>) -> mlua::Result<Function> {
        self.check_game_limit(lua)?;
        let mut configs = Vec::new();
        for seat in seats {
            let name = ValueNode::from_root("t.match: the ruleset", seat.get("ruleset")?);
            let options = ValueNode::from_root("t.match: options", seat.get("options")?);
            configs.push(self.parse_game_config(&name, &options)?);
        }
        let target = self
            .host
            .begin_match(configs)
            .map_err(mlua::Error::runtime)?;
        self.create_proxy(lua, target, String::new())
    }

    fn check_game_limit(&self, lua: &Lua) -> mlua::Result<()> {
        if Rc::strong_count(&self.live_game_counter) > MAX_LIVE_GAMES / 2 {
            lua.gc_collect()?;
            lua.gc_collect()?;
        }
        if Rc::strong_count(&self.live_game_counter) > MAX_LIVE_GAMES {
            return Err(mlua::Error::runtime(format!(
                "a test may hold at most {MAX_LIVE_GAMES} games at once"
            )));
        }
        Ok(())
    }

    fn parse_game_config(
        &self,
        name: &ValueNode,
        options: &ValueNode,
    ) -> mlua::Result<TestGameConfig> {
        let name = name.parse_string()?;
        let start_options = parse_start_options(options)?;
        let mut load_options = LoadOptions {
            options: parse_option_values(&options.get("set"))?,
            ..LoadOptions::default()
        };
        load_options.instrumentation.traces_events = true;
        let mut sources = self
            .host
            .find_ruleset(&name)
            .map_err(mlua::Error::runtime)?;
        if let Some(edit) = options
            .get("edit")
            .parse_optional(ValueNode::parse_string)?
        {
            sources = Arc::new(PatchedSources {
                original: sources,
                edit,
            });
        }
        Ok(TestGameConfig {
            sources,
            load_options,
            start_options,
        })
    }

    fn create_proxy(
        &self,
        lua: &Lua,
        mut target: Box<dyn TestTarget>,
        command: String,
    ) -> mlua::Result<Function> {
        for seat in (0..target.seat_count()).rev() {
            target.select_seat(seat);
            if let Some(error_message) = target.game().list_option_errors().pop() {
                return Err(mlua::Error::runtime(error_message));
            }
            target.game().enable_presentation_events(true);
            effort::add_units(GAME_CREATION_EFFORT);
        }
        let mut proxy = GameProxy::new(
            target,
            command,
            self.runtime.clone(),
            &self.live_game_counter,
        );
        lua.create_function_mut(move |lua, request| proxy.handle_request(lua, request))
    }
}

/// Loads the test library and returns its list of cases. `failure_note` receives a line to add to the error of the
/// running case.
fn install_test_api(
    vm: &Vm,
    host: Rc<dyn TestHost>,
    failure_note: Rc<Cell<Option<String>>>,
) -> mlua::Result<Value> {
    let factory = Rc::new(GameFactory {
        host,
        runtime: Rc::downgrade(&vm.runtime),
        live_game_counter: Rc::new(()),
    });
    let match_factory = factory.clone();
    let open = move |lua: &Lua, (name, options)| factory.open_game(lua, name, options);
    let open_match = move |lua: &Lua, seats| match_factory.open_match(lua, seats);
    let runtime = vm.runtime.clone();
    let reset_budget = move |_: &Lua, ()| {
        runtime.budget.reset();
        Ok(())
    };
    let set_note = move |_: &Lua, text: String| {
        failure_note.set(Some(text));
        Ok(())
    };
    let lua = &vm.lua;
    let functions = lua.create_table_from([
        ("open", lua.create_function(open)?),
        ("open_match", lua.create_function(open_match)?),
        ("match_size", lua.create_function(parse_match_size)?),
        ("renew", lua.create_function(reset_budget)?),
        ("note", lua.create_function(set_note)?),
        ("property_size", lua.create_function(parse_property_size)?),
    ])?;
    let (cases, t, open): (Value, Value, Value) = run_host_script(
        lua,
        include_str!("../lua/test.lua"),
        (&functions, &vm.sandbox),
    )?;
    run_host_script::<()>(
        lua,
        include_str!("../lua/property.lua"),
        (functions, &vm.sandbox, t, open),
    )?;
    Ok(cases)
}

/// Returns the `luamino run` command that starts the same game, prefixed with a note if it cannot express all options.
fn format_run_command(game: &Game, start_options: &StartOptions, is_edited: bool) -> String {
    let quote = |word: &str| match word
        .contains(|character: char| !character.is_alphanumeric() && !"._-/=:".contains(character))
    {
        true => format!("\"{word}\""),
        false => word.to_string(),
    };
    let main = &game.bundle().main;
    let ruleset = match main.origin {
        Origin::User => game.sources().label(main),
        _ => main.module_name(),
    };
    let mut command = format!(
        "luamino run {} --seed {}",
        quote(&ruleset),
        start_options.seed
    );
    for (name, value) in game.load_options().options {
        command += &format!(" --set {}", quote(&format!("{name}={value}")));
    }
    if !start_options.pieces.is_empty() {
        command += &format!(
            " --pieces {}",
            quote(&start_options.pieces.replace('\n', " "))
        );
    }
    if is_edited || start_options.board.is_some() || start_options.save != Data::Nil {
        command.insert_str(0, "with the test's edit, board and save: ");
    }
    command
}

fn parse_match_size(_: &Lua, (options, rulesets): (Value, Option<usize>)) -> mlua::Result<usize> {
    let options = ValueNode::from_root("t.match: options", options);
    options.parse_optional(|options| options.check_keys("option", &MATCH_OPTIONS))?;
    options
        .get("boards")
        .parse_optional(|boards| boards.expect_table().map(drop))?;
    let requested_count = options
        .get("seats")
        .parse_optional(|seats| seats.parse_integer(2..=MAX_SEATS as i64))?;
    let seat_count = requested_count.or(rulesets).unwrap_or(2);
    if rulesets.is_some_and(|count| count != seat_count || !(2..=MAX_SEATS).contains(&count)) {
        return Err(mlua::Error::runtime(format!(
            "t.match: a list of rulesets has one for each of 2 to {MAX_SEATS} seats"
        )));
    }
    Ok(seat_count)
}

fn parse_property_size(_: &Lua, options: Value) -> mlua::Result<(u32, u32)> {
    let options = ValueNode::from_root("t.property: options", options);
    let allowed_keys = [&GAME_OPTIONS[..], &["games", "moves"]].concat();
    options.parse_optional(|options| options.check_keys("option", &allowed_keys))?;
    let count = |name: &str, max: i64| {
        options
            .get(name)
            .parse_optional(|count| count.parse_integer(1..=max))
    };
    options
        .get("seed")
        .parse_optional(|seed| seed.parse_integer::<u32>(0..=u32::MAX.into()))?;
    Ok((
        count("games", 10_000)?.unwrap_or(DEFAULT_PROPERTY_SIZE.0),
        count("moves", 100_000)?.unwrap_or(DEFAULT_PROPERTY_SIZE.1),
    ))
}

fn parse_start_options(options: &ValueNode) -> mlua::Result<StartOptions> {
    options.parse_optional(|options| options.check_keys("option", &GAME_OPTIONS))?;
    let parse_lines = |node: &ValueNode| match node.value {
        Value::Table(_) => Ok(node.parse_list(|line| line.parse_string())?.join("\n")),
        _ => node.parse_string(),
    };
    Ok(StartOptions {
        seed: options
            .get("seed")
            .parse_optional(|seed| seed.parse_integer(0..=i64::MAX))?
            .unwrap_or(0),
        pieces: options
            .get("pieces")
            .parse_optional(parse_lines)?
            .unwrap_or_default(),
        board: options.get("board").parse_optional(parse_lines)?,
        save: options
            .get("save")
            .parse_optional(|save| save.expect_table().and_then(|_| save.copy_save_data()))?
            .unwrap_or_default(),
    })
}

fn parse_option_values(set: &ValueNode) -> mlua::Result<OptionValues> {
    let parse_entry = |name: String| {
        let value = set.get(&name).parse_scalar()?.to_string();
        Ok((name, value))
    };
    set.list_names(usize::from(u8::MAX))?
        .into_iter()
        .map(parse_entry)
        .collect()
}
