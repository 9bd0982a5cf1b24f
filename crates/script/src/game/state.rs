//! The part of a game's state that is stored outside Lua, as plain data.

use std::collections::VecDeque;
use std::sync::Arc;

use luamino_engine::{Engine, Finesse};
use serde::{Deserialize, Serialize};

use crate::ruleset::{InitialValues, Ruleset};
use crate::{Data, SeatInfo};

/// All of a game's state except `game.state`, which is stored in Lua during play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HostState {
    pub engine: Engine,
    /// The entries of `game.state` that a pending `game:restart` preserves.
    #[serde(with = "crate::data::lossless_serde")]
    pub retained_state: Data,
    /// The events scheduled by `game:after`, earliest first.
    pub scheduled_events: VecDeque<ScheduledEvent>,
    /// The value of `game.save` until a script accesses it; after that, the Lua table is authoritative.
    #[serde(with = "crate::data::lossless_serde")]
    pub save: Data,
    pub result_stats: ResultStats,
    pub seat_info: SeatInfo,
    /// The rate limiter of `game:send`: the tick at which the next message is due at the sustained rate.
    pub next_send_tick: u64,
    /// The first key of `rules.rank.by` has had a value since the last start or restart.
    pub was_rank_key_set: bool,
    /// The initial values of the current rules, which a hot reload compares to find the edited values.
    #[serde(skip)]
    pub initial_values: Arc<InitialValues>,
}

/// The statistics for a game's results screen. Scripts cannot read them, so they do not affect the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResultStats {
    /// The counters of `game:count` and `game:peak` with their labels, in order of first use.
    pub counts: Arc<Vec<(Arc<str>, i64)>>,
    /// The tick at which each of `rules.splits` was reached.
    pub splits: Arc<Vec<u64>>,
    pub finesse: Finesse,
}

impl HostState {
    pub(super) fn new(ruleset: &Ruleset, seed: u64) -> Self {
        let engine = Engine::new(ruleset.rules.clone(), seed).with_edition(ruleset.vm.edition);
        Self {
            engine,
            retained_state: Data::Nil,
            scheduled_events: VecDeque::new(),
            save: ruleset.initial_values.save.clone(),
            result_stats: ResultStats::default(),
            seat_info: SeatInfo::SOLO,
            next_send_tick: 0,
            was_rank_key_set: false,
            initial_values: ruleset.initial_values.clone(),
        }
    }

    #[inline]
    pub(super) fn has_due_event(&self) -> bool {
        let is_due = |scheduled: &ScheduledEvent| scheduled.tick <= self.engine.ticks();
        self.scheduled_events.front().is_some_and(is_due) && self.engine.outcome().is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ScheduledEvent {
    pub tick: u64,
    pub name: Arc<str>,
    #[serde(with = "crate::data::lossless_serde")]
    pub event: Data,
}
