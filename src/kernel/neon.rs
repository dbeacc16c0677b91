//! The kernel for 64-bit ARM: a board and its half turn ride in the two lanes of one register.
//!
//! ARM reverses the bits of a word in one instruction, which turns the board by 180 degrees and so
//! makes each down-going ray an up-going one. Only one direction is then searched on each axis.
//!
//! This file is compiled only for targets on which every CPU has NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::ops::{BitAnd, BitOr};

use bytemuck::{cast, cast_ref};

use super::Kernel;
use super::geometry::{INSIDE, RAYS, STEPS};
use super::layers::{
    BEFORE_SQUARING, HIDDEN, HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, PackedRow, Terms, WIDTH,
};
use super::rules::{Bridges, Masks, span_up};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

type Blocks = [int16x8_t; WIDTH / 8];
type Bytes = [int8x16_t; WIDTH / 16];
type Half = [int16x8_t; WIDTH / 16];

impl Kernel for Neon {
    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let (own, other, mut ends) = (Views::of(mover), Views::of(opponent), Views::new(0, 0));
        for axis in 0..4 {
            ends = ends | Bridges::new(other & Views::of(INSIDE[axis]), STEPS[axis]).below(own);
        }
        ends.union() & !(mover | opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        let (own, mut spans) = (Views::of(mover), Views::new(0, 0));
        for (axis, inside) in INSIDE.into_iter().enumerate() {
            let rays = Views::new(RAYS[square].up[axis], RAYS[63 - square].up[axis]);
            spans = spans | span_up(own, Views::of(!(mover | opponent & inside)), rays);
        }
        spans.union() & opponent
    }

    #[inline(always)]
    fn add_rows(self, row: PackedRow, other: PackedRow) -> PackedRow {
        let [mut row, other]: [Bytes; 2] = [cast(row), cast(other)];
        for block in 0..WIDTH / 16 {
            // SAFETY: the target has NEON.
            row[block] = unsafe { vqaddq_s8(row[block], other[block]) };
        }
        cast(row)
    }

    #[inline(always)]
    fn widen_sum(self, row: PackedRow, other: PackedRow) -> Lanes {
        let [row, other]: [Bytes; 2] = [cast(row), cast(other)];
        let [mut first, mut second]: [Half; 2] = cast([0_i16; WIDTH]);
        for block in 0..WIDTH / 16 {
            // SAFETY: the target has NEON.
            unsafe {
                first[block] = vaddl_s8(vget_low_s8(row[block]), vget_low_s8(other[block]));
                second[block] = vaddl_high_s8(row[block], other[block]);
            }
        }
        cast([first, second])
    }

    #[inline(always)]
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes {
        let [mut sums, more]: [Blocks; 2] = [cast(sums), cast(more)];
        for block in 0..WIDTH / 8 {
            // SAFETY: the target has NEON.
            sums[block] = unsafe { vaddq_s16(sums[block], more[block]) };
        }
        cast(sums)
    }

    #[inline(always)]
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes {
        let [mut squares, sums]: [Blocks; 2] = [cast(squares), cast(sums)];
        for block in 0..WIDTH / 8 {
            // SAFETY: the target has NEON.
            squares[block] = unsafe {
                let positive = vmaxq_s16(sums[block], vdupq_n_s16(0));
                let held = vminq_s16(positive, vdupq_n_s16(LARGEST_INPUT));
                let raised = vshlq_n_s16::<BEFORE_SQUARING>(held);
                vqaddq_s16(squares[block], vqrdmulhq_s16(raised, raised))
            };
        }
        cast(squares)
    }

    #[inline(always)]
    fn apply(self, head: &Head, terms: &Terms) -> i32 {
        // SAFETY: the target has NEON.
        unsafe { apply(head, terms) }
    }

    #[inline(always)]
    fn weigh(self, weights: &Terms, terms: &Terms) -> i32 {
        // SAFETY: the target has NEON.
        unsafe { vaddvq_s32(products(weights, terms)) }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn add_products([low, high]: [int32x4_t; 2], a: int16x8_t, b: int16x8_t) -> [int32x4_t; 2] {
    [vmlal_s16(low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(high, a, b)]
}

/// Four parts of the sum of the products.
#[inline]
#[target_feature(enable = "neon")]
fn products(weights: &Terms, terms: &Terms) -> int32x4_t {
    let [weights, values]: [&[int16x8_t; 3 * WIDTH / 8]; 2] = [cast_ref(weights), cast_ref(terms)];
    let mut parts = [vdupq_n_s32(0); 2];
    for block in 0..3 * WIDTH / 8 {
        parts = add_products(parts, values[block], weights[block]);
    }
    vaddq_s32(parts[0], parts[1])
}

#[inline]
#[target_feature(enable = "neon")]
fn apply(head: &Head, terms: &Terms) -> i32 {
    let zero = vdupq_n_s32(0);
    // Each unit has two running sums, one for each square of a pair, which meet at the end.
    let mut halves = [[zero; 2]; HIDDEN / 4];
    let pairs: &[i32; WIDTH / 2] = &cast(terms.corner_squares);
    for (&pair, weights) in pairs.iter().zip(&head.hidden_weights) {
        let weights: [int16x8_t; HIDDEN / 4] = cast(*weights);
        for units in 0..HIDDEN / 4 {
            halves[units] = add_products(halves[units], cast(vdupq_n_s32(pair)), weights[units]);
        }
    }

    let [biases, output_weights]: [[int32x4_t; HIDDEN / 4]; 2] =
        [cast(head.hidden_biases), cast(head.output_weights)];
    let mut output = products(&head.direct_weights, terms);
    for units in 0..HIDDEN / 4 {
        let hidden = vaddq_s32(biases[units], vpaddq_s32(halves[units][0], halves[units][1]));
        let active = vshrq_n_s32::<HIDDEN_SHIFT>(vmaxq_s32(hidden, zero));
        output = vmlaq_s32(output, active, output_weights[units]);
    }
    vaddvq_s32(output).wrapping_add(head.output_bias)
}

/// A mask as it lies, and as it is seen from the other side of the table.
#[derive(Clone, Copy)]
struct Views(uint64x2_t);

impl Views {
    #[inline(always)]
    fn new(upright: u64, turned: u64) -> Self {
        Self(cast([upright, turned]))
    }

    #[inline(always)]
    fn of(mask: u64) -> Self {
        Self::new(mask, mask.reverse_bits())
    }

    #[inline(always)]
    fn union(self) -> u64 {
        let [upright, turned]: [u64; 2] = cast(self.0);
        upright | turned.reverse_bits()
    }

    #[inline(always)]
    fn shifted(self, upward: i64) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(upward)) })
    }
}

impl BitAnd for Views {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vandq_u64(self.0, other.0) })
    }
}

impl BitOr for Views {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vorrq_u64(self.0, other.0) })
    }
}

impl Masks for Views {
    #[inline(always)]
    fn up(self, by: u32) -> Self {
        self.shifted(by.into())
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        self.shifted(-i64::from(by))
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vsubq_u64(self.0, vdupq_n_u64(1)) })
    }

    #[inline(always)]
    fn unless_it_meets(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vbicq_u64(self.0, vtstq_u64(self.0, other.0)) })
    }
}
