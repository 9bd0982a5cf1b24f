//! A game under Lua rules. This file contains the main loop: step the engine, release its borrow, call Lua, and pass
//! the result back to the engine.

mod actions;
mod api;
mod bot_api;
mod callbacks;
mod context;
mod draw_runtime;
mod event_trace;
mod events;
mod field_api;
mod fork;
mod hooks;
mod input;
mod interner;
mod locate_runtime_error;
mod messages;
mod methods;
mod palette;
mod properties;
mod rank_keys;
mod seat_info;
mod snapshot;
mod start_options;
mod state;
mod stats_api;
mod timers;
mod versus;

use std::cell::{OnceCell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use luamino_engine::{
    Engine, Event, Finesse, InitialPosition, Rules, Splits, Stat, StepResult, is_same_name,
};
use mlua::state::{GcGenParams, GcMode};
use mlua::{Lua, Table, Value};

use crate::ruleset::Ruleset;
use crate::vm::without_memory_limit;
use crate::{Data, LoadOptions, ScriptBundle, ScriptError, Sources};
use actions::ActionError;
use context::SharedContext;
use draw_runtime::DrawRuntime;
pub use input::{Input, PresentationEvent};
pub use seat_info::{MAX_SEATS, Message, SeatInfo};
pub use snapshot::Snapshot;
pub(crate) use start_options::find_ignoring_case;
pub use start_options::{
    BoardError, PiecesError, StartError, StartOptions, parse_board, parse_pieces,
};
use state::HostState;
pub use state::ResultStats;

/// The cost, in units of effort, of an input that calls no script.
const WORK_PER_INPUT: u64 = 20;
/// The cost of one call into Lua.
const WORK_PER_CALL: u64 = 500;
/// The cost of creating a Lua state and loading a ruleset.
const WORK_PER_LOAD: u64 = 700_000;
/// The maximum number of splits that are recorded.
const MAX_SPLITS: usize = 1_000;

/// An engine together with the Lua state that runs its rules.
///
/// After any method returns a [`ScriptError`], the game is part-way through a step: call [`Game::restore`] or
/// [`Game::begin`] before applying another input.
pub struct Game {
    pub(crate) ruleset: Ruleset,
    context: Rc<SharedContext>,
    bundle: Arc<ScriptBundle>,
    /// The events that finesse tracking needs, with one bit for each event number.
    finesse_event_mask: u32,
    records_splits: bool,
    /// The last copy of `game.state`, with which the next copy shares unchanged tables.
    last_state_copy: RefCell<Data>,
    /// Created when the first frame is drawn.
    draw_runtime: OnceCell<Result<Box<DrawRuntime>, ScriptError>>,
    pub(crate) external_mutation_count: u64,
}

impl Game {
    /// Runs the scripts. The game has no piece until [`Self::begin`] or [`Self::restore`].
    pub fn load_with_options(
        sources: Arc<dyn Sources>,
        setup: &LoadOptions,
    ) -> Result<Self, ScriptError> {
        Self::from_ruleset(Ruleset::load(sources, setup)?)
    }

    /// Calls [`Self::load_with_options`] with the default options.
    pub fn load(sources: Arc<dyn Sources>) -> Result<Self, ScriptError> {
        Self::load_with_options(sources, &LoadOptions::default())
    }

    /// Loads with the default options, except that `print` is disabled.
    pub fn load_with_print_disabled(sources: Arc<dyn Sources>) -> Result<Self, ScriptError> {
        Self::load_with_options(sources, &LoadOptions::default().with_print_disabled())
    }

    fn from_ruleset(ruleset: Ruleset) -> Result<Self, ScriptError> {
        let lua = &ruleset.vm.lua;
        let context = without_memory_limit(lua, || {
            SharedContext::new(&ruleset)
                .and_then(|context| api::install_game_api(lua, &context).map(|()| context))
        });
        let context = context.map_err(|error| ruleset.vm.convert_host_error(&error))?;
        let bundle = Arc::new(ruleset.vm.modules.borrow().to_bundle());
        let finesse_event_mask = if ruleset.rules.tracks_finesse {
            Finesse::event_mask()
        } else {
            0
        };
        Ok(Self {
            ruleset,
            context,
            bundle,
            finesse_event_mask,
            records_splits: true,
            last_state_copy: RefCell::default(),
            draw_runtime: OnceCell::new(),
            external_mutation_count: 0,
        })
    }

    /// Returns the options with which another game must be loaded to behave like this one.
    pub fn load_options(&self) -> LoadOptions {
        self.ruleset.vm.load_options()
    }

    /// Starts a new game, and runs it until the first piece spawns.
    pub fn begin(&mut self, start_options: &StartOptions) -> Result<(), StartError> {
        self.begin_with_seat(start_options, SeatInfo::SOLO)
    }

    /// Starts a new game as the board of a match that `seat_info` describes.
    pub fn begin_with_seat(
        &mut self,
        start_options: &StartOptions,
        seat_info: SeatInfo,
    ) -> Result<(), StartError> {
        let rules = self.rules().clone();
        let pieces = parse_pieces(&rules, &start_options.pieces).map_err(StartError::Pieces)?;
        let board = start_options
            .board
            .as_deref()
            .map(|text| parse_board(&rules, text));
        let board = board.transpose().map_err(StartError::Board)?;
        let mut host_state = HostState::new(&self.ruleset, start_options.seed);
        host_state.seat_info = seat_info;
        host_state
            .engine
            .set_initial_position(Some(InitialPosition { pieces, board }));
        host_state.save = host_state
            .save
            .with_entries(start_options.save.entries().iter());
        self.replace_state(host_state, &self.ruleset.initial_values.state)?;
        Ok(self.run_until_idle()?)
    }

    /// Applies `input`, and processes all the events that it causes.
    #[inline]
    pub fn apply_input(&mut self, input: Input) -> Result<(), ScriptError> {
        if let Input::Tick = input {
            self.context.engine_mut().begin_tick();
            return self.run_until_idle();
        }
        self.apply_between_ticks(input)
    }

    fn apply_between_ticks(&mut self, input: Input) -> Result<(), ScriptError> {
        if let Input::Press(action) = input {
            let host_state = &mut *self.context.host_state.borrow_mut();
            host_state
                .result_stats
                .finesse
                .record_press(&host_state.engine, action);
        }
        let mut engine = self.context.engine_mut();
        match input {
            Input::Press(action) => engine.press(action),
            Input::Choose(index) => drop(engine.select_choice(index)),
            Input::Release(action) => engine.release(action),
            Input::ReleaseAll => engine.release_all(),
            Input::Charge(ticks) => engine.charge_das(ticks),
            Input::Handling(handling) => engine.handling = handling,
            Input::Tick => engine.begin_tick(),
        }
        let has_no_effect = matches!(input, Input::Release(_)) && engine.pending_event_count() == 0;
        drop(engine);
        if has_no_effect {
            Ok(())
        } else {
            self.run_until_idle()
        }
    }

    /// Borrows the engine. Drop the borrow before the next input.
    #[inline]
    pub fn engine(&self) -> Ref<'_, Engine> {
        self.context.engine()
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.ruleset.rules
    }

    /// Returns the sources that the scripts were read from.
    pub fn sources(&self) -> Arc<dyn Sources> {
        self.ruleset.vm.modules.borrow().sources.clone()
    }

    /// Returns the text of the scripts that were loaded.
    pub fn bundle(&self) -> &Arc<ScriptBundle> {
        &self.bundle
    }

    /// Returns the current value of `stat`, or nil if it is missing or a table. Runs no script.
    pub fn get_stat(&self, stat: &Stat) -> Data {
        let engine = self.engine();
        match stat {
            Stat::Score => Data::Integer(engine.score),
            Stat::Lines => Data::Integer(engine.lines() as i64),
            Stat::Placed => Data::Integer(engine.placed_count() as i64),
            Stat::Tick => Data::Integer(engine.ticks() as i64),
            Stat::State(key) => {
                let key = self.context.strings.intern(key);
                let value = self.context.state().raw_get(key).unwrap_or(Value::Nil);
                Data::from_lua_scalar(&value).unwrap_or_default()
            }
        }
    }

    /// Borrows the statistics for the results screen. Drop the borrow before the next input.
    pub fn result_stats(&self) -> Ref<'_, ResultStats> {
        Ref::map(self.context.host_state.borrow(), |host_state| {
            &host_state.result_stats
        })
    }

    fn record_splits(&self, splits: &Splits) {
        let value = self.get_stat(&splits.by).as_number().unwrap_or(0.0);
        let split_count = ((value / f64::from(splits.every)) as usize).min(MAX_SPLITS);
        let host_state = &mut *self.context.host_state.borrow_mut();
        if split_count > host_state.result_stats.splits.len() {
            Arc::make_mut(&mut host_state.result_stats.splits)
                .resize(split_count, host_state.engine.ticks());
        }
    }

    /// Returns whether the rules have a handler for the event `name`, or define the decision function `name`.
    pub fn has_callback(&self, name: &str) -> bool {
        match Event::NAMES.iter().find(|event| **event == name) {
            Some(_) => self
                .ruleset
                .handlers
                .raw_get(name)
                .is_ok_and(|handlers: Table| handlers.raw_len() > 0),
            None => self
                .ruleset
                .table
                .raw_get(name)
                .is_ok_and(|value: Value| value.is_function()),
        }
    }

    /// Returns an error message for each entry of `LoadOptions::options` that was invalid, and therefore ignored.
    pub fn list_option_errors(&self) -> Vec<String> {
        self.ruleset.overrides.errors.clone()
    }

    /// Returns whether the load options overrode a setting or a state key, which makes the game a prepared one.
    pub fn is_overridden(&self) -> bool {
        !self.ruleset.overrides.applied.is_empty()
    }

    /// Returns each option, setting and state key that the load options set, with its resulting value.
    pub fn list_applied_values(&self) -> Vec<(String, Data)> {
        let mut values = Vec::new();
        for option in &self.rules().options {
            let mut names = self.ruleset.vm.options.keys();
            if names.any(|name| is_same_name(name, &option.name)) {
                values.push((option.name.clone(), Data::from(&option.value)));
            }
        }
        values.extend(self.ruleset.overrides.applied.iter().cloned());
        values
    }

    /// Returns `rules.state`, the initial value of `game.state`.
    pub fn initial_state(&self) -> &Data {
        &self.ruleset.initial_values.state
    }

    /// Returns `rules.save`, the progress of a player who has none stored.
    pub fn initial_save(&self) -> &Data {
        &self.ruleset.initial_values.save
    }

    /// Returns `rules.endless`.
    pub fn is_endless(&self) -> bool {
        self.ruleset.table.raw_get("endless").unwrap_or(false)
    }

    /// Returns `rules.score_version` as text.
    pub fn score_version(&self) -> Option<String> {
        self.ruleset.score_version.clone()
    }

    /// Returns the total cost of the game, including loading. One unit is about a nanosecond on a desktop, but the
    /// count is the same on every machine.
    pub fn total_work(&self) -> u64 {
        let budget = &self.ruleset.vm.budget;
        let input_count = budget.generation() as u64;
        WORK_PER_LOAD
            + input_count * WORK_PER_INPUT
            + self.lua_call_count() * WORK_PER_CALL
            + budget.total_work()
    }

    /// Returns the number of calls into Lua that inputs have caused since loading.
    pub fn lua_call_count(&self) -> u64 {
        self.context.lua_call_count.get()
    }

    /// Enables or disables the collection of presentation events, which is initially disabled.
    pub fn enable_presentation_events(&mut self, is_enabled: bool) {
        *self.context.presentation_events.borrow_mut() = is_enabled.then(Vec::new);
    }

    pub fn take_presentation_events(&mut self) -> Vec<PresentationEvent> {
        self.context
            .presentation_events
            .borrow_mut()
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    /// Replaces the queue of presentation events and returns the previous queue. `None` disables collection.
    pub fn replace_presentation_events(
        &mut self,
        events: Option<Vec<PresentationEvent>>,
    ) -> Option<Vec<PresentationEvent>> {
        self.context.presentation_events.replace(events)
    }

    /// Returns how many times a Lua test may have modified this game other than through an input.
    pub fn external_mutation_count(&self) -> u64 {
        self.external_mutation_count
    }

    /// Disables or enables `print`, for rollouts and resimulation. Returns the previous setting.
    pub fn set_print_disabled(&mut self, is_disabled: bool) -> bool {
        self.ruleset.vm.is_print_disabled.replace(is_disabled)
    }

    /// Speeds up a game that is never displayed. Stops recording finesse and splits, and switches to generational
    /// garbage collection, which keeps the heap in the CPU cache but causes occasional long pauses.
    pub fn enable_headless_mode(&mut self) {
        self.finesse_event_mask = 0;
        self.records_splits = false;
        let gc_parameters = GcGenParams::default().minor_multiplier(20);
        self.lua().gc_set_mode(GcMode::Generational(gc_parameters));
    }

    /// Replaces the engine state that a player cannot see, using `seed`, so that a rollout cannot exploit it.
    pub fn randomize_hidden_state(&mut self, seed: u64) {
        self.context.engine_mut().discard_hidden_state(seed);
    }

    /// Applies `change` to the engine as a handler would, then processes the resulting events.
    pub(crate) fn modify_engine<T>(
        &mut self,
        change: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, ScriptError> {
        let result = change(&mut self.context.engine_mut());
        self.run_until_idle().map(|()| result)
    }

    pub(crate) fn event_trace(&self) -> &event_trace::EventTrace {
        &self.context.callbacks.event_trace
    }

    pub(crate) fn lua(&self) -> &Lua {
        &self.ruleset.vm.lua
    }

    /// Returns the table that scripts receive as `game`.
    pub(crate) fn proxy(&self) -> &Table {
        &self.context.game
    }

    /// Steps the engine and dispatches its events and requests, until no step or scheduled event is pending.
    pub(crate) fn run_until_idle(&mut self) -> Result<(), ScriptError> {
        let (context, lua) = (&*self.context, self.lua());
        context.reset_budget();
        let event_mask = context.event_mask() | self.finesse_event_mask;
        loop {
            let mut host_state = context.host_state.borrow_mut();
            let step = host_state.engine.step(event_mask);
            if step.is_none() && !host_state.has_due_event() {
                break;
            }
            if self.finesse_event_mask != 0
                && let Some(StepResult::Event(event)) = &step
            {
                let host_state = &mut *host_state;
                host_state
                    .result_stats
                    .finesse
                    .handle_event(&host_state.engine, event);
            }
            drop(host_state);
            let result = match step {
                None => context
                    .fire_scheduled_event(lua)
                    .map_err(|error| context.runtime.convert_host_error(&error)),
                Some(StepResult::Event(event)) => context.dispatch_event(lua, event),
                Some(StepResult::NextPiece) => context.decide_piece(lua),
                Some(StepResult::EntryRotation) => context.decide_rotation(lua),
                Some(StepResult::FindClears) => context.decide_clears(lua),
                Some(StepResult::RunAction(action)) => self.run_action(action),
                Some(StepResult::Restarted) => self.reset_state_for_restart(),
            };
            result.map_err(|script_error| self.attribute_to_user_line(script_error))?;
        }
        if self.records_splits
            && let Some(splits) = &self.rules().splits
        {
            self.record_splits(splits);
        }
        self.validate_rank_keys()
    }

    fn run_action(&self, index: usize) -> Result<(), ScriptError> {
        let result = self
            .context
            .try_action(self.lua(), &self.rules().actions[index], index);
        let had_effect = result.map_err(|action_error| match action_error {
            ActionError::ScriptError(error) => error,
            ActionError::InvalidCost(value_error) => self.ruleset.locate_error(&value_error),
        })?;
        self.context
            .engine_mut()
            .provide_action_result(index, had_effect);
        Ok(())
    }

    fn reset_state_for_restart(&self) -> Result<(), ScriptError> {
        self.context
            .host_state
            .borrow_mut()
            .scheduled_events
            .clear();
        self.context.host_state.borrow_mut().was_rank_key_set = false;
        let retained_state =
            std::mem::take(&mut self.context.host_state.borrow_mut().retained_state);
        let beginnings = &self.ruleset.initial_values;
        let old_state = self.context.state();
        self.set_lua_state(
            &beginnings
                .state
                .with_entries(retained_state.entries().iter()),
        )?;
        let new_state = self.context.state();
        let copy_key = |key: &String| {
            let value: Value = old_state.raw_get(key.as_str())?;
            new_state.raw_set(key.as_str(), value)
        };
        let keys = beginnings.persistent_keys.iter();
        let mut keys = keys.filter(|key| *retained_state.get(key) == Data::Nil);
        without_memory_limit(self.lua(), || keys.try_for_each(copy_key))
            .map_err(|error| self.ruleset.vm.convert_host_error(&error))
    }
}
