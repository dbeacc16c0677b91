//! The kernel for AVX2: the four axes of a board ride in the four lanes of one register.
//!
//! Loops here are plain ranges. An iterator adapter is compiled without AVX2, and one that fails to
//! be inlined turns each instruction inside it into a call.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Not};

use bytemuck::{cast, cast_ref};

use super::geometry::{ByAxis, INSIDE, RAYS, Rays, STEPS};
use super::layers::{
    BEFORE_SQUARING, HIDDEN, HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, PackedRow, Terms, WIDTH,
};
use super::rules::{Bridges, Masks, span_up};
use super::{CallSite, Kernel};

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
    fn run_at<S: CallSite, R>(self, _: S, code: impl FnOnce() -> R) -> R {
        // SAFETY: `detect` found each of these features before it made `self`.
        unsafe { S::avx2(code) }
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { moves(mover, opponent) }
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { spans(mover, opponent, square).union() & opponent }
    }

    #[inline(always)]
    fn flips_and_replies(self, mover: u64, opponent: u64, square: usize) -> [u64; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { flips_and_replies(spans(mover, opponent, square), mover, opponent, square) }
    }

    #[inline(always)]
    fn add_rows(self, row: PackedRow, other: PackedRow) -> PackedRow {
        let [[a0, a1], [b0, b1]]: [[__m256i; 2]; 2] = [cast(row), cast(other)];
        // SAFETY: `self` proves AVX2.
        cast(unsafe { [_mm256_adds_epi8(a0, b0), _mm256_adds_epi8(a1, b1)] })
    }

    #[inline(always)]
    fn widen_sum(self, row: PackedRow, other: PackedRow) -> Lanes {
        // SAFETY: `self` proves AVX2.
        unsafe { widen_sum(row, other) }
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

    #[inline(always)]
    fn weigh(self, weights: &Terms, terms: &Terms) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe { total(products(weights, terms)) }
    }
}

/// Each lane meets its partner, and a multiply-add by ones sums the pair.
#[inline]
#[target_feature(enable = "avx2")]
fn widen_sum(row: PackedRow, other: PackedRow) -> Lanes {
    let [[a0, a1], [b0, b1]]: [[__m256i; 2]; 2] = [cast(row), cast(other)];
    let ones = _mm256_set1_epi8(1);
    cast([
        _mm256_maddubs_epi16(ones, _mm256_unpacklo_epi8(a0, b0)),
        _mm256_maddubs_epi16(ones, _mm256_unpacklo_epi8(a1, b1)),
        _mm256_maddubs_epi16(ones, _mm256_unpackhi_epi8(a0, b0)),
        _mm256_maddubs_epi16(ones, _mm256_unpackhi_epi8(a1, b1)),
    ])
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
    let output_weights: [__m256i; HIDDEN / 8] = cast(head.output_weights);
    let mut hidden: [__m256i; HIDDEN / 8] = cast(head.hidden_biases);
    let mut output = products(&head.direct_weights, terms);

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
    total(output).wrapping_add(head.output_bias)
}

/// Eight parts of the sum of the products.
#[inline]
#[target_feature(enable = "avx2")]
fn products(weights: &Terms, terms: &Terms) -> __m256i {
    let [weights, values]: [&[__m256i; 3 * WIDTH / 16]; 2] = [cast_ref(weights), cast_ref(terms)];
    let mut parts = _mm256_setzero_si256();
    for block in 0..3 * WIDTH / 16 {
        parts = _mm256_add_epi32(parts, _mm256_madd_epi16(values[block], weights[block]));
    }
    parts
}

#[inline]
#[target_feature(enable = "avx2")]
fn total(parts: __m256i) -> i32 {
    let four = _mm_add_epi32(_mm256_castsi256_si128(parts), _mm256_extracti128_si256::<1>(parts));
    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    _mm_cvtsi128_si32(two).wrapping_add(_mm_extract_epi32::<1>(two))
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves(mover: u64, opponent: u64) -> u64 {
    bridge_ends(Axes::all(mover), Axes::all(opponent)) & !(mover | opponent)
}

#[inline]
#[target_feature(enable = "avx2")]
fn bridge_ends(mover: Axes, opponent: Axes) -> u64 {
    let bridges = Bridges::new(opponent & Axes::each(INSIDE), 1);
    (bridges.below(mover) | bridges.above(mover)).union()
}

/// The new board is made in the lanes, which spares it a trip to the scalar registers and back.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn flips_and_replies(spans: Axes, mover: u64, opponent: u64, square: usize) -> [u64; 2] {
    let (spans, placed) = (spans.shared_union(), mover | 1 << square);
    let ends = bridge_ends(Axes::all(opponent) & !spans, Axes::all(placed) | spans);
    [spans.masks()[0] & opponent, ends & !(placed | opponent)]
}

/// For each axis, what a move flips, and perhaps some of the mover's own discs.
///
/// A subtraction can only search upward, so the down-going rays are searched in a mirror. That
/// serves all but the one along the row, which lies in one byte and can be looked up.
///
/// ```text
///   the board       in the mirror
///   a . b . c        f . g . h
///   . a b c .        . f g h .       by subtraction on the board:   e f g h
///   w w * e e        w w * e e       by subtraction in the mirror:  a b c
///   . f g h .        . a b c .       by look-up:                    w
///   f . g . h        a . b . c
/// ```
#[inline]
#[target_feature(enable = "avx2")]
fn spans(mover: u64, opponent: u64, square: usize) -> Axes {
    const ROW_LANE: i32 = 0b11;
    let (own, held) = (Axes::all(mover), Axes::held(mover, opponent));
    let rays = &MIRRORED_RAYS[square];
    let up = span_up(own, !held, Axes::each(rays.up));

    let ray = Axes::each(rays.down);
    let discs = own.mirrored() & ray;
    let nearer = _mm256_blend_epi32::<ROW_LANE>(discs.minus_one().0, above_the_highest(discs.0));
    let down = (Axes(nearer) & ray).unless_it_meets(!held.mirrored());
    up | down.mirrored()
}

/// In each byte below 128, the bits above its highest one: those that are above both its halves.
#[inline]
#[target_feature(enable = "avx2")]
fn above_the_highest(bytes: __m256i) -> __m256i {
    const fn table(shift: u32) -> [[u8; 16]; 2] {
        let (mut above, mut half) = ([u8::MAX; 16], 1_usize);
        while half < 16 {
            above[half] = 0xfe << (half.ilog2() + shift);
            half += 1;
        }
        [above; 2]
    }
    let low = _mm256_shuffle_epi8(cast(const { table(0) }), bytes);
    let high = _mm256_shuffle_epi8(cast(const { table(4) }), _mm256_srli_epi64::<4>(bytes));
    _mm256_and_si256(low, high)
}

/// [`RAYS`] with the down-going ones as the mirror shows them, but for the row's.
static MIRRORED_RAYS: [Rays; 64] = {
    let (mut rays, mut square) = (RAYS, 0);
    while square < 64 {
        let [left, a, b, c] = rays[square].down;
        rays[square].down = [left, a.swap_bytes(), b.swap_bytes(), c.swap_bytes()];
        square += 1;
    }
    rays
};

/// A mask for each axis. Only code that runs with AVX2 can make one, so it is a proof too.
#[derive(Clone, Copy)]
pub(super) struct Axes(__m256i);

impl Axes {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn all(mask: u64) -> Self {
        Self(_mm256_set1_epi64x(mask as i64))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn each(masks: ByAxis) -> Self {
        Self(cast(masks))
    }

    /// The squares that are no gaps: the mover's, and those that can be flipped.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn held(mover: u64, opponent: u64) -> Self {
        Self::all(mover) | Self::all(opponent) & Self::each(INSIDE)
    }

    /// With row 8 on top, except in the lane of the rows.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn mirrored(self) -> Self {
        const BYTES: [u64; 2] = [0x0706_0504_0302_0100, 0x0f0e_0d0c_0b0a_0908];
        let [even, odd] = BYTES;
        let order = [even, odd.swap_bytes(), even.swap_bytes(), odd.swap_bytes()];
        Self(_mm256_shuffle_epi8(self.0, cast(order)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn union(self) -> u64 {
        let [low, high]: [__m128i; 2] = cast(self.0);
        let two = _mm_or_si128(low, high);
        _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))) as u64
    }

    /// The union in every lane.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn shared_union(self) -> Self {
        let two = self | Self(_mm256_shuffle_epi32::<0b01_00_11_10>(self.0));
        two | Self(_mm256_permute2x128_si256::<1>(two.0, two.0))
    }

    #[inline(always)]
    pub(super) fn masks(self) -> ByAxis {
        cast(self.0)
    }

    #[inline(always)]
    fn steps(count: u32) -> __m256i {
        let [a, b, c, d] = STEPS;
        cast([(a * count) as u64, (b * count) as u64, (c * count) as u64, (d * count) as u64])
    }
}

impl BitAnd for Axes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl BitOr for Axes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }
}

impl Not for Axes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, _mm256_set1_epi64x(-1)) })
    }
}

impl Masks for Axes {
    #[inline(always)]
    fn up(self, by: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sllv_epi64(self.0, Self::steps(by)) })
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::steps(by)) })
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sub_epi64(self.0, _mm256_set1_epi64x(1)) })
    }

    #[inline(always)]
    fn unless_it_meets(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        self & Self(unsafe { _mm256_cmpeq_epi64((self & other).0, _mm256_setzero_si256()) })
    }
}
