//! Deterministic random number streams. Their output must never change, because replays depend on it.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// Identifies a built-in stream. The piece order has its own, so that other random rules do not affect it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RngStream {
    Pieces,
    Rules,
}

/// One random stream. Range reduction is implemented here, because `rand` may change its algorithm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64, stream: RngStream) -> Self {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        if stream == RngStream::Rules {
            generator = Xoshiro256PlusPlus::seed_from_u64(generator.next_u64());
        }
        Self(generator)
    }

    /// Creates the stream that a script identifies by `name`.
    pub fn from_name(seed: u64, name: &str) -> Self {
        let mixed_seed = name.bytes().fold(!seed, |seed, byte| {
            Xoshiro256PlusPlus::seed_from_u64(seed ^ u64::from(byte)).next_u64()
        });
        Self::new(mixed_seed, RngStream::Rules)
    }

    /// Returns a uniformly distributed integer in `0..=max`, by rejection sampling.
    pub fn next_integer_up_to(&mut self, max: u64) -> u64 {
        let mask = u64::MAX.checked_shr(max.leading_zeros()).unwrap_or(0);
        loop {
            let value = self.0.next_u64() & mask;
            if value <= max {
                return value;
            }
        }
    }

    /// Returns a uniformly distributed number in `0.0..1.0`.
    pub fn next_fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}
