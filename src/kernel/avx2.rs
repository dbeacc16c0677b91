//! The kernel for AVX2: the four axes of a board ride in the four lanes of one register.
//!
//! Loops here are plain ranges. An iterator adapter is compiled without AVX2, and one that fails to
//! be inlined turns each instruction inside it into a call.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::Kernel;
use super::layers::{
    HIDDEN, HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, Row, SQUARE_SHIFT, Terms, WIDTH,
};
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
    fn add_row(self, sums: Lanes, row: &Row) -> Lanes {
        // SAFETY: `self` proves AVX2.
        unsafe { add_row(sums, row) }
    }

    #[inline(always)]
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes {
        let [mut sums, more]: [[__m256i; WIDTH / 16]; 2] = [cast(sums), cast(more)];
        for block in 0..WIDTH / 16 {
            // SAFETY: `self` proves AVX2.
            sums[block] = unsafe { _mm256_add_epi16(sums[block], more[block]) };
        }
        cast(sums)
    }

    #[inline(always)]
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX2.
        unsafe { add_squares(squares, sums) }
    }

    #[inline(always)]
    fn apply(self, head: &Head, terms: &Terms) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe { apply(head, terms) }
    }
}

/// The multiplication that rounds loses 15 bits, so each factor is raised by this many.
const BEFORE_SQUARING: i32 = (15 - SQUARE_SHIFT) / 2;

#[inline]
#[target_feature(enable = "avx2")]
fn add_row(sums: Lanes, row: &Row) -> Lanes {
    let (mut sums, row): ([__m256i; WIDTH / 16], [__m128i; WIDTH / 16]) = (cast(sums), cast(*row));
    for block in 0..WIDTH / 16 {
        sums[block] = _mm256_add_epi16(sums[block], _mm256_cvtepi8_epi16(row[block]));
    }
    cast(sums)
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_squares(squares: Lanes, sums: Lanes) -> Lanes {
    let [mut squares, sums]: [[__m256i; WIDTH / 16]; 2] = [cast(squares), cast(sums)];
    for block in 0..WIDTH / 16 {
        let positive = _mm256_max_epi16(sums[block], _mm256_setzero_si256());
        let held = _mm256_min_epi16(positive, _mm256_set1_epi16(LARGEST_INPUT));
        let raised = _mm256_slli_epi16::<BEFORE_SQUARING>(held);
        squares[block] = _mm256_adds_epi16(squares[block], _mm256_mulhrs_epi16(raised, raised));
    }
    cast(squares)
}

#[expect(clippy::needless_range_loop, reason = "see the top of the file")]
#[inline]
#[target_feature(enable = "avx2")]
fn apply(head: &Head, terms: &Terms) -> i32 {
    let zero = _mm256_setzero_si256();
    let [values, weights]: [&[__m256i; 3 * WIDTH / 16]; 2] =
        [cast_ref(terms), cast_ref(&head.direct_weights)];
    let output_weights: [__m256i; HIDDEN / 8] = cast(head.output_weights);
    let mut hidden: [__m256i; HIDDEN / 8] = cast(head.hidden_biases);
    let mut output = zero;

    for block in 0..3 * WIDTH / 16 {
        output = _mm256_add_epi32(output, _mm256_madd_epi16(values[block], weights[block]));
    }
    // A load spreads a pair over the lanes for free, where a shuffle would take a vector unit.
    let pairs: [i32; WIDTH / 2] = cast(terms.corner_squares);
    let pairs = std::hint::black_box(&pairs);
    for index in 0..WIDTH / 2 {
        let pair = _mm256_set1_epi32(pairs[index]);
        let weights: [__m256i; HIDDEN / 8] = cast(head.hidden_weights[index]);
        for units in 0..HIDDEN / 8 {
            hidden[units] =
                _mm256_add_epi32(hidden[units], _mm256_madd_epi16(pair, weights[units]));
        }
    }
    for block in 0..HIDDEN / 8 {
        let active = _mm256_srai_epi32::<HIDDEN_SHIFT>(_mm256_max_epi32(hidden[block], zero));
        output = _mm256_add_epi32(output, _mm256_mullo_epi32(active, output_weights[block]));
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(output), _mm256_extracti128_si256::<1>(output));
    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    _mm_cvtsi128_si32(two).wrapping_add(_mm_extract_epi32::<1>(two)).wrapping_add(head.output_bias)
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
    for doubling in 0..3 {
        past_run = or(past_run, _mm256_srlv_epi64(past_run, steps(1 << doubling)));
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
    let [a, b, c, d] = STEPS;
    cast([(count * a) as u64, (count * b) as u64, (count * c) as u64, (count * d) as u64])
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
