//! The implementation of [`Lanes`] in one AVX2 register.
#![allow(
    unsafe_code,
    reason = "instructions chosen at run time can only be reached through `unsafe`"
)]

use super::lanes::{LaneJob, Lanes, U64x4};
use std::arch::x86_64::{
    __m256i, _mm256_add_epi64, _mm256_and_si256, _mm256_andnot_si256, _mm256_or_si256,
    _mm256_permutevar8x32_epi32, _mm256_set1_epi64x, _mm256_sllv_epi64, _mm256_srlv_epi64,
    _mm256_testz_si256, _mm256_xor_si256,
};
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

/// A token that proves that the processor supports the features that `run_avx2` is compiled with.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Avx2Token(());

impl Avx2Token {
    pub(super) fn detect() -> Option<Self> {
        let is_supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        is_supported.then_some(Self(()))
    }

    #[inline]
    pub(super) fn run<J: LaneJob>(self, job: J) -> J::Output {
        // SAFETY: only `detect` constructs a `Self`, and it has verified these features.
        unsafe { run_avx2(job) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_avx2<J: LaneJob>(job: J) -> J::Output {
    job.run::<Avx2>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: `Avx2` is private and only `run_avx2` instantiates a job with it, so AVX2 is supported.
        unsafe { $call }
    };
}

macro_rules! operator {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl $trait for Avx2 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($instruction(self.0, other.0)))
            }
        }
    };
}
operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);

impl Lanes for Avx2 {
    #[inline(always)]
    fn load(words: &U64x4) -> Self {
        // SAFETY: both types are 32 bytes, for which any bits are valid.
        Self(unsafe { transmute::<U64x4, __m256i>(*words) })
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(avx2!(_mm256_set1_epi64x(word as i64)))
    }
    #[inline(always)]
    fn store(self) -> U64x4 {
        // SAFETY: both types are 32 bytes, for which any bits are valid.
        unsafe { transmute::<__m256i, U64x4>(self.0) }
    }
    #[inline(always)]
    fn shl(self, counts: &U64x4) -> Self {
        let counts = Self::load(counts);
        Self(avx2!(_mm256_sllv_epi64(self.0, counts.0)))
    }
    #[inline(always)]
    fn shr(self, counts: &U64x4) -> Self {
        let counts = Self::load(counts);
        Self(avx2!(_mm256_srlv_epi64(self.0, counts.0)))
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(avx2!(_mm256_andnot_si256(other.0, self.0)))
    }
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn permute(self, order: &U64x4) -> Self {
        let order = Self::load(order);
        Self(avx2!(_mm256_permutevar8x32_epi32(self.0, order.0)))
    }
    #[inline(always)]
    fn is_zero(self) -> bool {
        avx2!(_mm256_testz_si256(self.0, self.0)) != 0
    }
}
