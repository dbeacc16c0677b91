//! The kernel for AVX-512. The network uses its wide registers, and flips its count of leading zeros.
//! Code shared with the AVX2 kernel is compiled again here, where ternary logic fuses its and/or pairs.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::avx2::{Avx2, Axes, flips_and_replies};
use super::geometry::{RAYS, Rays};
use super::layers::{
    BEFORE_SQUARING, HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, PackedRow, Terms, WIDTH,
};
use super::rules::{Masks, span_up};
use super::{CallSite, Kernel};

/// Proof that the CPU has the AVX-512 subsets that every model since Skylake has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq");
        Avx2::detect().filter(|_| supported).map(Self)
    }
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn run_at<S: CallSite, R>(self, _: S, code: impl FnOnce() -> R) -> R {
        // SAFETY: `detect` found each of these features before it made `self`.
        unsafe { S::avx512(code) }
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        self.0.moves(mover, opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        // SAFETY: `self` proves AVX-512 F, VL and CD.
        unsafe { spans(mover, opponent, square).union() & opponent }
    }

    #[inline(always)]
    fn flips_and_replies(self, mover: u64, opponent: u64, square: usize) -> [u64; 2] {
        // SAFETY: as above.
        unsafe { flips_and_replies(spans(mover, opponent, square), mover, opponent, square) }
    }

    #[inline(always)]
    fn add_rows(self, row: PackedRow, other: PackedRow) -> PackedRow {
        // SAFETY: `self` proves AVX-512 BW.
        cast(unsafe { _mm512_adds_epi8(cast(row), cast(other)) })
    }

    #[inline(always)]
    fn widen_sum(self, row: PackedRow, other: PackedRow) -> Lanes {
        let [a, b]: [__m512i; 2] = [cast(row), cast(other)];
        // SAFETY: `self` proves AVX-512 BW.
        cast(unsafe {
            let ones = _mm512_set1_epi8(1);
            [
                _mm512_maddubs_epi16(ones, _mm512_unpacklo_epi8(a, b)),
                _mm512_maddubs_epi16(ones, _mm512_unpackhi_epi8(a, b)),
            ]
        })
    }

    #[inline(always)]
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes {
        let [[a0, a1], [b0, b1]]: [[__m512i; 2]; 2] = [cast(sums), cast(more)];
        // SAFETY: `self` proves AVX-512 BW.
        cast(unsafe { [_mm512_add_epi16(a0, b0), _mm512_add_epi16(a1, b1)] })
    }

    #[inline(always)]
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes {
        // SAFETY: `self` proves AVX-512 BW.
        unsafe { add_squares(squares, sums) }
    }

    #[inline(always)]
    fn apply(self, head: &Head, terms: &Terms) -> i32 {
        // SAFETY: `self` proves AVX-512 BW.
        unsafe { apply(head, terms) }
    }

    #[inline(always)]
    fn weigh(self, weights: &Terms, terms: &Terms) -> i32 {
        // SAFETY: `self` proves AVX-512 BW.
        unsafe { _mm512_reduce_add_epi32(products(weights, terms)) }
    }
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn add_squares(squares: Lanes, sums: Lanes) -> Lanes {
    let [mut squares, sums]: [[__m512i; WIDTH / 32]; 2] = [cast(squares), cast(sums)];
    for block in 0..WIDTH / 32 {
        let positive = _mm512_max_epi16(sums[block], _mm512_setzero_si512());
        let held = _mm512_min_epi16(positive, _mm512_set1_epi16(LARGEST_INPUT));
        let raised = _mm512_slli_epi16::<{ BEFORE_SQUARING as u32 }>(held);
        squares[block] = _mm512_adds_epi16(squares[block], _mm512_mulhrs_epi16(raised, raised));
    }
    cast(squares)
}

/// One register holds all the hidden units.
#[expect(clippy::needless_range_loop, reason = "an iterator adapter is compiled without AVX-512")]
#[inline]
#[target_feature(enable = "avx512bw")]
fn apply(head: &Head, terms: &Terms) -> i32 {
    // A load spreads a pair over the lanes for free, where a shuffle would take a vector unit.
    let pairs: [i32; WIDTH / 2] = cast(terms.corner_squares);
    let (pairs, mut hidden) = (std::hint::black_box(&pairs), cast(head.hidden_biases));
    for index in 0..WIDTH / 2 {
        let (pair, weights) = (_mm512_set1_epi32(pairs[index]), cast(head.hidden_weights[index]));
        hidden = _mm512_add_epi32(hidden, _mm512_madd_epi16(pair, weights));
    }
    let positive = _mm512_max_epi32(hidden, _mm512_setzero_si512());
    let active = _mm512_srai_epi32::<{ HIDDEN_SHIFT as u32 }>(positive);
    let outputs = _mm512_mullo_epi32(active, cast(head.output_weights));
    let parts = _mm512_add_epi32(outputs, products(&head.direct_weights, terms));
    _mm512_reduce_add_epi32(parts).wrapping_add(head.output_bias)
}

/// Sixteen parts of the sum of the products.
#[inline]
#[target_feature(enable = "avx512bw")]
fn products(weights: &Terms, terms: &Terms) -> __m512i {
    let [weights, values]: [&[__m512i; 3 * WIDTH / 32]; 2] = [cast_ref(weights), cast_ref(terms)];
    let mut parts = _mm512_setzero_si512();
    for block in 0..3 * WIDTH / 32 {
        parts = _mm512_add_epi32(parts, _mm512_madd_epi16(values[block], weights[block]));
    }
    parts
}

/// With a count of leading zeros in each lane, the down-going rays need no mirror.
#[inline]
#[target_feature(enable = "avx512f,avx512vl,avx512cd")]
fn spans(mover: u64, opponent: u64, square: usize) -> Axes {
    let (own, gaps) = (Axes::all(mover), !Axes::held(mover, opponent));
    let Rays { up, down } = RAYS[square];
    let zeros = _mm256_lzcnt_epi64(cast((own & Axes::each(down)).masks()));
    let out_of_reach = _mm256_srlv_epi64(_mm256_set1_epi64x(-1), zeros);
    let span_down = Axes::each(cast(_mm256_andnot_si256(out_of_reach, cast(down))));
    span_up(own, gaps, Axes::each(up)) | span_down.unless_it_meets(gaps)
}
