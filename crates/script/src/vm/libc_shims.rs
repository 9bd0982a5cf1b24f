//! Deterministic replacements for the C library functions that Lua calls; see `c/luamino.h`. These calls receive no
//! Lua state, so the current edition is thread-local.

#![expect(
    unsafe_code,
    reason = "C finds these functions by their unmangled names"
)]

use std::cell::Cell;

use luamino_engine::Edition;

use super::effort;

thread_local! {
    static EDITION: Cell<Edition> = const { Cell::new(Edition::CURRENT) };
}

/// Calls `run` with `edition` as this thread's current edition.
#[inline]
pub(super) fn run_with_edition<T>(edition: Edition, run: impl FnOnce() -> T) -> T {
    let previous_edition = EDITION.replace(edition);
    let result = run();
    EDITION.set(previous_edition);
    result
}

/// Returns whether to use the portable functions. The first edition used the platform's.
fn is_portable() -> bool {
    EDITION.get() > Edition::FIRST
}

macro_rules! math_functions {
    ($($name:ident($($argument:ident),+) = $portable:ident or $native:ident;)+) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            if is_portable() {
                libm::$portable($($argument),+)
            } else {
                f64::$native($($argument),+)
            }
        }
    )+};
}

math_functions! {
    luamino_acos(x) = acos or acos;
    luamino_asin(x) = asin or asin;
    luamino_atan2(y, x) = atan2 or atan2;
    luamino_cos(x) = cos or cos;
    luamino_cosh(x) = cosh or cosh;
    luamino_exp(x) = exp or exp;
    luamino_log(x) = log or ln;
    luamino_log10(x) = log10 or log10;
    luamino_log2(x) = log2 or log2;
    luamino_pow(x, y) = pow or powf;
    luamino_sin(x) = sin or sin;
    luamino_sinh(x) = sinh or sinh;
    luamino_tan(x) = tan or tan;
    luamino_tanh(x) = tanh or tanh;
}

/// Returns the value to format or pack for `number`: the number itself, or the canonical NaN for any NaN.
#[unsafe(no_mangle)]
pub(super) extern "C" fn luamino_printable(number: f64) -> f64 {
    const QUIET_NAN: u64 = 0x7ff8 << 48;
    if number.is_nan() && is_portable() {
        f64::from_bits(QUIET_NAN)
    } else {
        number
    }
}

#[unsafe(no_mangle)]
extern "C" fn luamino_count_copy(bytes: usize) {
    // A copy that exceeds the CPU caches is slower for each byte.
    let bytes_per_unit = if bytes < 1 << 20 { 16 } else { 4 };
    effort::add_units(bytes / bytes_per_unit);
}
