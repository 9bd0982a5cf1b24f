//! Skill levels, and the input rate limit and random misdrops that simulate a human player.

use luamino_engine::{BuiltinAction, Engine, Random, RngStream, TICKS_PER_SECOND};
use luamino_script::Game;
use serde::{Deserialize, Serialize};

use crate::action_map::ActionMap;

/// The fraction of a piece's time that passes before its first tap.
const REACTION_FRACTION: f64 = 0.25;
/// The fraction of a piece's time that passes between two taps.
const TAP_INTERVAL_FRACTION: f64 = 0.125;
/// The maximum fraction of a piece's time that is used to catch up after a slow piece.
const CATCH_UP_FRACTION: f64 = 0.5;
/// Decorrelates the misdrops from the game's random streams, which have the same seed.
const MISDROP_SEED_SALT: u64 = 0x6d69_7364_726f_7073;

/// The speed, accuracy and search budget of a bot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    /// The speed in pieces per second. `None` is as fast as one tap per tick allows.
    pub pps: Option<f64>,
    /// The probability that a piece is dropped one shift or rotation away from its target.
    pub misdrop_rate: f64,
    /// The approximate number of positions that are evaluated for each piece.
    pub node_budget: u64,
}

impl Skill {
    /// The node budget for batches. With less, the bot starts to lose games with fast gravity.
    pub const QUICK_NODE_BUDGET: u64 = 100;
    /// The node budget for one game at human speed. A game without previews is searched only with a larger one.
    pub const DEFAULT_NODE_BUDGET: u64 = 300;

    pub const PERFECT: Self = Self {
        pps: None,
        misdrop_rate: 0.0,
        node_budget: Self::DEFAULT_NODE_BUDGET,
    };

    /// The skill levels `bot:1` to `bot:10`, from beginner to the bot's best.
    pub const LEVELS: [Self; 10] = [
        Self::from_speed(0.4, 0.12),
        Self::from_speed(0.6, 0.09),
        Self::from_speed(0.8, 0.06),
        Self::from_speed(1.0, 0.04),
        Self::from_speed(1.3, 0.03),
        Self::from_speed(1.7, 0.02).with_node_budget(600),
        Self::from_speed(2.2, 0.01).with_node_budget(1_500),
        Self::from_speed(3.0, 0.005).with_node_budget(4_000),
        Self::from_speed(4.5, 0.002).with_node_budget(10_000),
        Self::PERFECT.with_node_budget(30_000),
    ];

    const fn from_speed(pps: f64, misdrop_rate: f64) -> Self {
        Self {
            pps: Some(pps),
            misdrop_rate,
            node_budget: Self::DEFAULT_NODE_BUDGET,
        }
    }

    pub const fn with_node_budget(self, node_budget: u64) -> Self {
        Self {
            node_budget,
            ..self
        }
    }

    /// Returns whether to skip the search. Without previews, a small search does worse than rollouts, unless there is a
    /// goal to find.
    pub fn is_budget_too_small_to_search(node_budget: u64, game: &Game) -> bool {
        let has_previews = game.engine().settings().previews > 0;
        !has_previews && node_budget <= Self::DEFAULT_NODE_BUDGET && !game.bot_hints().has_goal
    }
}

/// Decides when the bot may tap and when it misdrops. All times are in ticks.
pub(crate) struct InputLimiter {
    ticks_per_piece: f64,
    misdrop_rate: f64,
    random: Random,
    now: f64,
    /// The engine's tick count at the last observation.
    observed_tick: Option<u64>,
    next_tap_time: f64,
    /// The time at which the active piece should lock.
    lock_time: f64,
    lock_count: Option<u64>,
    /// The direction (-1 or 1) of the misdrop that is still to be applied to this piece.
    pending_misdrop: Option<i32>,
}

impl InputLimiter {
    /// Returns `None` if `skill` has no speed limit and no misdrops.
    pub(crate) fn new(skill: Skill, seed: u64) -> Option<Self> {
        (skill != Skill::PERFECT.with_node_budget(skill.node_budget)).then(|| Self {
            ticks_per_piece: skill
                .pps
                .map_or(0.0, |pps| f64::from(TICKS_PER_SECOND) / pps),
            misdrop_rate: skill.misdrop_rate,
            random: Random::new(seed ^ MISDROP_SEED_SALT, RngStream::Rules),
            now: 0.0,
            observed_tick: None,
            next_tap_time: 0.0,
            lock_time: 0.0,
            lock_count: None,
            pending_misdrop: None,
        })
    }

    /// Advances the clock by the ticks since the last call, and by at least one, because the engine's count stops
    /// during a choice. A piece's time starts at the previous lock, so it includes delays.
    pub(crate) fn observe_tick(&mut self, engine: &Engine) {
        let previous_tick = self.observed_tick.replace(engine.ticks());
        let elapsed_ticks = previous_tick.map_or(0, |tick| engine.ticks().saturating_sub(tick));
        self.now += elapsed_ticks.max(1) as f64;
        if self.lock_count.replace(engine.lock_count()) == Some(engine.lock_count()) {
            return;
        }
        let earliest_start = self.now - self.ticks_per_piece * CATCH_UP_FRACTION;
        let start_time = self.lock_time.clamp(earliest_start - 1.0, self.now);
        self.lock_time = start_time + self.ticks_per_piece;
        self.next_tap_time = start_time + self.ticks_per_piece * REACTION_FRACTION;
        // Both numbers are always drawn, so that one seed misdrops the same pieces under any rules.
        let has_misdrop = self.random.next_fraction() < self.misdrop_rate;
        let direction = if self.random.next_integer_up_to(1) == 0 {
            -1
        } else {
            1
        };
        self.pending_misdrop = has_misdrop.then_some(direction);
    }

    /// Returns the number of ticks to add to the timeout after which the bot abandons a piece's target.
    pub(crate) fn get_extra_timeout_ticks(&self) -> u32 {
        (2.0 * self.ticks_per_piece) as u32
    }

    pub(crate) fn may_tap(&self) -> bool {
        self.now >= self.next_tap_time
    }

    pub(crate) fn may_drop(&self) -> bool {
        self.now >= self.lock_time
    }

    /// Records a tap and starts the interval until the next. Soft drop has no interval, because a human holds that key.
    pub(crate) fn record_tap(&mut self, builtin: Option<BuiltinAction>) {
        if builtin != Some(BuiltinAction::SoftDrop) {
            self.next_tap_time = self.now + self.ticks_per_piece * TAP_INTERVAL_FRACTION;
        }
    }

    /// Removes the pending misdrop and returns its action: a shift, or a rotation if no shift fits.
    pub(crate) fn take_misdrop_action(
        &mut self,
        engine: &Engine,
        action_map: &ActionMap,
    ) -> Option<usize> {
        let direction = self.pending_misdrop.take()?;
        let shifts = [direction, -direction]
            .into_iter()
            .filter(|direction| engine.fits(*direction, 0));
        shifts
            .map(|direction| {
                if direction < 0 {
                    BuiltinAction::Left
                } else {
                    BuiltinAction::Right
                }
            })
            .chain([BuiltinAction::RotateCw, BuiltinAction::RotateCcw])
            .find_map(|builtin| action_map.get_action(builtin, 0))
    }
}
