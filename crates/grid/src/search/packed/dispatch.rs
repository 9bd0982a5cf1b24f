//! Run-time dispatch between the implementations of `Lanes`.

use super::lanes::{LaneJob, U64x4};

/// The vector instruction set in use. It is detected at run time, so that one binary runs on every processor.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) enum SimdLevel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2Token),
}

impl SimdLevel {
    pub(super) fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = super::avx2::Avx2Token::detect() {
            return Self::Avx2(token);
        }
        Self::Portable
    }

    #[inline]
    pub(super) fn run<J: LaneJob>(self, job: J) -> J::Output {
        match self {
            Self::Portable => run_portable(job),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(token) => token.run(job),
        }
    }
}

#[inline(never)]
fn run_portable<J: LaneJob>(job: J) -> J::Output {
    job.run::<U64x4>()
}
