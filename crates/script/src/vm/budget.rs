//! Enforces the resource limits of one load, input, tick or test case.
//!
//! Two counts are limited: Lua's instructions, and the host's [effort](crate::vm::effort). A timeout catches only work
//! that escapes both counts, and never stops a script whose work is counted.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use luamino_engine::Edition;

/// The cost of one Lua instruction, in units of effort.
const EFFORT_PER_INSTRUCTION: u64 = 8;
/// The factor by which a machine may be slower than the nominal nanosecond for each unit of effort.
const MAX_SLOWDOWN_FACTOR: u64 = 200;
const MIN_TIMEOUT: Duration = Duration::from_millis(400);
/// The smallest fraction of a limit that is attributed to a named source.
const MIN_ATTRIBUTED_FRACTION: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    instructions: u64,
    effort: u64,
}

impl Limits {
    /// The limits of a test case, whose effort includes all the work of the games that it plays.
    pub(crate) const TEST: Self = Self {
        instructions: 40_000_000,
        effort: 10_000_000_000,
    };

    pub(crate) fn for_rules(edition: Edition) -> Self {
        // The first edition limited time instead, within which fast machines did more work.
        let effort_multiplier = if edition == Edition::FIRST { 5 } else { 1 };
        Self {
            instructions: 10_000_000,
            effort: 400_000_000 * effort_multiplier,
        }
    }
}

/// A number of instructions and of units of effort.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub instructions: u64,
    pub effort: u64,
}

impl Cost {
    fn to_work_units(self) -> u64 {
        self.instructions
            .saturating_mul(EFFORT_PER_INSTRUCTION)
            .saturating_add(self.effort)
    }
}

/// The resources used since the last `Budget::reset`.
#[derive(Default)]
struct Usage {
    /// The value of `Budget::generation` that the other fields belong to.
    generation: i64,
    spent: Cost,
    /// The fraction of a limit that each library call or pattern consumed.
    cost_by_source: Vec<(String, f64)>,
    start_time: Option<Instant>,
    /// The CPU time at which the call became slow. The timeout uses it so that a stalled machine causes no error.
    slow_since: Option<ThreadTime>,
    /// The elapsed time at the last timeout check.
    last_check: Duration,
    /// The longest interval between two timeout checks.
    longest_gap: Duration,
}

pub(crate) struct Budget {
    limits: Limits,
    generation: Cell<i64>,
    /// Reset lazily when a cost is added, as most ticks add none.
    usage: RefCell<Usage>,
    total_work: Cell<u64>,
}

impl Budget {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            generation: Cell::new(0),
            usage: RefCell::default(),
            total_work: Cell::new(0),
        }
    }

    /// Restores the full limits, for the next load, input, tick or test case.
    #[inline]
    pub(crate) fn reset(&self) {
        self.generation.set(self.generation.get() + 1);
    }

    /// Returns the number of times that the budget has been reset.
    pub(crate) fn generation(&self) -> i64 {
        self.generation.get()
    }

    pub(super) fn instruction_limit(&self) -> u64 {
        self.limits.instructions
    }

    /// Returns the total of all costs, across resets, in units of effort.
    pub(crate) fn total_work(&self) -> u64 {
        self.total_work.get()
    }

    fn borrow_usage(&self) -> std::cell::RefMut<'_, Usage> {
        let mut usage = self.usage.borrow_mut();
        if usage.generation != self.generation() {
            *usage = Usage {
                generation: self.generation(),
                ..Usage::default()
            };
        }
        usage
    }

    /// Adds `cost`, attributing it to `cost_source` if given. Returns an error message if a limit is exceeded.
    pub(super) fn add_cost(
        &self,
        cost: Cost,
        cost_source: Option<&dyn Fn() -> String>,
    ) -> Result<(), String> {
        let mut usage = self.borrow_usage();
        self.total_work
            .set(self.total_work().saturating_add(cost.to_work_units()));
        usage.spent.instructions = usage.spent.instructions.saturating_add(cost.instructions);
        usage.spent.effort = usage.spent.effort.saturating_add(cost.effort);
        if let Some(cost_source) = cost_source {
            usage.attribute_cost(cost_source, self.get_limit_fraction(cost));
        }
        let limit = if usage.spent.instructions > self.limits.instructions {
            format!(
                "{} million instructions",
                self.limits.instructions / 1_000_000
            )
        } else if usage.spent.effort > self.limits.effort {
            format!("{} million units of effort", self.limits.effort / 1_000_000)
        } else {
            return Ok(());
        };
        let hint = match usage
            .cost_by_source
            .iter()
            .find(|(_, fraction)| *fraction > 0.4)
        {
            Some((cost_source, _)) => format!("too much of it goes to {cost_source}"),
            None => "is there an endless loop?".into(),
        };
        Err(format!(
            "the script runs too long: the limit is {limit} at a time; {hint}"
        ))
    }

    fn get_limit_fraction(&self, cost: Cost) -> f64 {
        cost.instructions as f64 / self.limits.instructions as f64
            + cost.effort as f64 / self.limits.effort as f64
    }

    /// Returns an error message if the script has run far longer than its counts predict, as when each instruction
    /// compares megabytes.
    pub(super) fn check_timeout(&self) -> Result<(), String> {
        let mut usage = self.borrow_usage();
        let now = Instant::now();
        let elapsed = now - *usage.start_time.get_or_insert(now);
        let elapsed = usage.subtract_stall(elapsed);
        if elapsed < Duration::from_millis(20) {
            return Ok(());
        }
        let slow_since = *usage.slow_since.get_or_insert_with(ThreadTime::now);
        let expected_duration = Duration::from_nanos(
            usage
                .spent
                .to_work_units()
                .saturating_mul(MAX_SLOWDOWN_FACTOR),
        );
        let timeout = MIN_TIMEOUT + expected_duration;
        if elapsed > timeout && slow_since.elapsed() > timeout {
            let hint = "does a loop work on a huge string or list of arguments?";
            return Err(format!(
                "the script runs too long for the instructions that it takes; {hint}"
            ));
        }
        Ok(())
    }
}

impl Usage {
    /// On wasm, subtracts the longest gap from `elapsed`: a browser has no CPU clock, and the gap may be a stalled tab.
    fn subtract_stall(&mut self, elapsed: Duration) -> Duration {
        if !cfg!(target_family = "wasm") {
            return elapsed;
        }
        self.longest_gap = self.longest_gap.max(elapsed - self.last_check);
        self.last_check = elapsed;
        elapsed - self.longest_gap
    }

    fn attribute_cost(&mut self, cost_source: &dyn Fn() -> String, fraction: f64) {
        const MAX_COST_SOURCES: usize = 32;
        if fraction < MIN_ATTRIBUTED_FRACTION {
            return;
        }
        let cost_source = cost_source();
        match self
            .cost_by_source
            .iter_mut()
            .find(|(name, _)| *name == cost_source)
        {
            Some((_, total)) => *total += fraction,
            None => self.cost_by_source.push((cost_source, fraction)),
        }
        if self.cost_by_source.len() > MAX_COST_SOURCES {
            self.cost_by_source.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.cost_by_source.truncate(MAX_COST_SOURCES / 2);
        }
    }
}
