//! The kernel for AVX-512. Flips use its count of leading zeros. Code shared with the AVX2 kernel
//! is compiled again here, where ternary logic fuses its and/or pairs and there are twice the
//! registers.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::{Avx2, Axes, flips_and_replies};
use super::geometry::{RAYS, Rays};
use super::layers::{Head, Lanes, PackedRow, PackedSums, Terms};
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
    fn add_row(self, sums: PackedSums, row: &PackedRow) -> PackedSums {
        let words: __m512i = cast(*row);
        // SAFETY: `self` proves AVX-512 BW.
        let highs = unsafe { _mm512_srai_epi16::<8>(words) };
        cast(self.add_lanes(cast(sums), cast([words, highs])))
    }

    #[inline(always)]
    fn unpack(self, sums: PackedSums) -> Lanes {
        let [words, highs]: [__m512i; 2] = cast(sums);
        // SAFETY: `self` proves AVX-512 BW.
        cast([unsafe { _mm512_sub_epi16(words, _mm512_slli_epi16::<8>(highs)) }, highs])
    }

    #[inline(always)]
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes {
        let [[a0, a1], [b0, b1]]: [[__m512i; 2]; 2] = [cast(sums), cast(more)];
        // SAFETY: `self` proves AVX-512 BW.
        cast(unsafe { [_mm512_add_epi16(a0, b0), _mm512_add_epi16(a1, b1)] })
    }

    #[inline(always)]
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes {
        self.0.add_squares(squares, sums)
    }

    #[inline(always)]
    fn apply(self, head: &Head, terms: &Terms) -> i32 {
        self.0.apply(head, terms)
    }

    #[inline(always)]
    fn weigh(self, weights: &Terms, terms: &Terms) -> i32 {
        self.0.weigh(weights, terms)
    }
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
