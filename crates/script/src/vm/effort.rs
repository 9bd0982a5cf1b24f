//! Meters *effort* (fuel): the work that the host does for a script, which Lua's instruction count does not reflect.
//!
//! One unit is about a nanosecond on a desktop, but the count is the same on every machine. The counter is
//! thread-local, so that any code can add to it. The runtime transfers it to the script's budget.

use std::cell::Cell;

/// The cost of reading or creating one Lua value through the C API.
pub(crate) const PER_VALUE: usize = 60;
/// The cost of visiting one cell of the field.
pub(crate) const PER_CELL: usize = 10;
/// The cost of a call that changes or presents something, including the events that it queues.
pub(crate) const PER_MUTATION: usize = 800;
/// The cost of a presentation event, which the frontend then has to process.
pub(crate) const PER_PRESENTATION_EVENT: usize = 1_200;

thread_local! {
    static PENDING_UNITS: Cell<u64> = const { Cell::new(0) };
}

#[inline]
pub(crate) fn add_units(units: usize) {
    PENDING_UNITS.set(PENDING_UNITS.get().saturating_add(units as u64));
}

/// Returns the units added since the last call, and resets the counter.
#[inline]
pub(crate) fn take_pending_units() -> u64 {
    PENDING_UNITS.take()
}
