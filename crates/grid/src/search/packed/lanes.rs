//! A SIMD abstraction over four words, with one lane for each rotation state.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

/// Four words in memory. Its implementation of [`Lanes`] is the portable, scalar one.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct U64x4(pub [u64; 4]);

impl U64x4 {
    #[inline(always)]
    pub(super) fn from_fn(lane: impl FnMut(usize) -> u64) -> Self {
        Self(from_fn(lane))
    }

    /// Returns all ones in the lanes whose index satisfies `predicate`, and zero in the others.
    pub(super) fn from_predicate(predicate: impl Fn(usize) -> bool) -> Self {
        Self::from_fn(|lane| if predicate(lane) { u64::MAX } else { 0 })
    }

    /// Returns the order for [`Lanes::permute`] that moves lane `i + step` to lane `i`.
    /// It holds the indices of both 32-bit halves of each lane, as AVX2 requires.
    pub(super) fn permutation_order(step: usize) -> Self {
        Self::from_fn(|lane| {
            let low = 2 * ((lane + step) % 4) as u64;
            low | (low + 1) << 32
        })
    }
}

/// A vector of four `u64` lanes.
pub(super) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn load(words: &U64x4) -> Self;
    fn splat(word: u64) -> Self;
    fn store(self) -> U64x4;
    /// Shifts each lane left by its own count. A count of 64 or more gives 0.
    fn shl(self, counts: &U64x4) -> Self;
    /// Shifts each lane right by its own count. A count of 64 or more gives 0.
    fn shr(self, counts: &U64x4) -> Self;
    /// Returns `self & !other`.
    fn and_not(self, other: Self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    /// Moves words between lanes, in an `order` from [`U64x4::permutation_order`].
    fn permute(self, order: &U64x4) -> Self;
    fn is_zero(self) -> bool;
}

/// A computation that is compiled for each implementation of [`Lanes`]. `run` and everything that it calls must
/// be `#[inline(always)]`, or they are compiled without the vector instructions.
pub(super) trait LaneJob {
    type Output;
    fn run<L: Lanes>(self) -> Self::Output;
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl $trait for U64x4 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|i| self.0[i].$method(other.0[i]))
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Lanes for U64x4 {
    #[inline(always)]
    fn load(words: &U64x4) -> Self {
        *words
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; 4])
    }
    #[inline(always)]
    fn store(self) -> U64x4 {
        self
    }
    #[inline(always)]
    fn shl(self, counts: &U64x4) -> Self {
        Self::from_fn(|i| self.0[i].unbounded_shl(counts.0[i] as u32))
    }
    #[inline(always)]
    fn shr(self, counts: &U64x4) -> Self {
        Self::from_fn(|i| self.0[i].unbounded_shr(counts.0[i] as u32))
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i] & !other.0[i])
    }
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i].wrapping_add(other.0[i]))
    }
    #[inline(always)]
    fn permute(self, order: &U64x4) -> Self {
        Self::from_fn(|i| self.0[(order.0[i] / 2 % 4) as usize])
    }
    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }
}
