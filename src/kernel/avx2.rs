//! The kernel for AVX2: the four axes of a board ride in the four lanes of one register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{DENSE_INPUTS, DENSE_OUTPUTS, DenseWeights, Kernel};
use super::rays::{RAYS, STEPS, TURNABLE};

/// Proof that the CPU has AVX2 and the bit instructions of the same generation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        supported.then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn accelerate<R>(self, code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        fn run<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        // SAFETY: `detect` found each of these features before it made `self`.
        unsafe { run(code) }
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { moves(mover, opponent) }
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { flips(mover, opponent, square) }
    }

    #[inline(always)]
    fn dense(self, inputs: &[i16; DENSE_INPUTS], weights: &DenseWeights) -> [i32; DENSE_OUTPUTS] {
        // SAFETY: `self` proves AVX2.
        unsafe { dense(inputs, weights) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn dense(inputs: &[i16; DENSE_INPUTS], weights: &DenseWeights) -> [i32; DENSE_OUTPUTS] {
    let mut sums = [_mm256_setzero_si256(); DENSE_OUTPUTS / 8];
    for (&pair, weights) in inputs.as_chunks::<2>().0.iter().zip(weights) {
        let pair = _mm256_set1_epi32(cast(pair));
        for (sum, &eight) in sums.iter_mut().zip(weights.as_chunks::<8>().0) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, cast(eight)));
        }
    }
    cast(sums)
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves(mover: u64, opponent: u64) -> u64 {
    let (one, two) = (steps(1), steps(2));
    let movers = splat(mover);
    let turnable = and(splat(opponent), cast(TURNABLE));
    let up_pairs = and(turnable, _mm256_sllv_epi64(turnable, one));
    let down_pairs = _mm256_srlv_epi64(up_pairs, one);

    let mut up = and(turnable, _mm256_sllv_epi64(movers, one));
    let mut down = and(turnable, _mm256_srlv_epi64(movers, one));
    up = or(up, and(turnable, _mm256_sllv_epi64(up, one)));
    down = or(down, and(turnable, _mm256_srlv_epi64(down, one)));
    for _ in 0..2 {
        up = or(up, and(up_pairs, _mm256_sllv_epi64(up, two)));
        down = or(down, and(down_pairs, _mm256_srlv_epi64(down, two)));
    }
    union(or(_mm256_sllv_epi64(up, one), _mm256_srlv_epi64(down, one))) & !(mover | opponent)
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(mover: u64, opponent: u64, square: usize) -> u64 {
    let (movers, opponents) = (splat(mover), splat(opponent));
    let rays = &RAYS[square % 64];

    // There is no vector count of leading zeros, so smear the stops down each ray instead. What
    // the smear leaves is the run, and one step further must lie a disc of ours.
    let ray = cast(rays.down);
    let mut past_run = _mm256_andnot_si256(opponents, ray);
    for count in [1, 2, 4] {
        past_run = or(past_run, _mm256_srlv_epi64(past_run, steps(count)));
    }
    let run = _mm256_andnot_si256(past_run, ray);
    let end = and(_mm256_srlv_epi64(run, steps(1)), and(movers, ray));
    let down = _mm256_andnot_si256(_mm256_cmpeq_epi64(end, _mm256_setzero_si256()), run);

    or_up_flips(down, movers, opponents, cast(rays.up))
}

/// Adds the flips toward higher bits, where subtracting one finds the end of each run.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn or_up_flips(down: __m256i, movers: __m256i, opponents: __m256i, ray: __m256i) -> u64 {
    let stops = _mm256_andnot_si256(opponents, ray);
    let run_and_end = and(ray, _mm256_xor_si256(stops, _mm256_add_epi64(stops, splat(u64::MAX))));
    let run = _mm256_andnot_si256(movers, run_and_end);
    let open = _mm256_cmpeq_epi64(run, run_and_end);
    union(or(down, _mm256_andnot_si256(open, run)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn steps(count: u32) -> __m256i {
    cast(STEPS.map(|step| u64::from(count * step)))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn splat(mask: u64) -> __m256i {
    _mm256_set1_epi64x(mask.cast_signed())
}

#[inline]
#[target_feature(enable = "avx2")]
fn and(a: __m256i, b: __m256i) -> __m256i {
    _mm256_and_si256(a, b)
}

#[inline]
#[target_feature(enable = "avx2")]
fn or(a: __m256i, b: __m256i) -> __m256i {
    _mm256_or_si256(a, b)
}

/// The union of the four lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn union(lanes: __m256i) -> u64 {
    let two = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))).cast_unsigned()
}
