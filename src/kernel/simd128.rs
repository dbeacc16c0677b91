//! The kernel for WebAssembly's vectors. A module cannot ask for them at run time, so this file is
//! compiled only with `-C target-feature=+simd128`.
//!
//! Its two lanes cannot shift by different steps, so they hold a board and the same board upside
//! down. Going up a column or a diagonal in both then covers six directions. The row stays scalar,
//! which the CPU works on meanwhile.

use std::arch::wasm32::*;
use std::ops::{BitAnd, BitOr};

use bytemuck::{cast, cast_ref};

use super::Kernel;
use super::geometry::{INSIDE, RAYS, STEPS};
use super::layers::{
    BEFORE_SQUARING, HIDDEN, HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, PackedRow, Terms, WIDTH,
};
use super::rules::{Bridges, Masks, span_down, span_up};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128;

const ROW: usize = 0;
const UPRIGHT_AXES: [usize; 3] = [1, 2, 3];

impl Kernel for Simd128 {
    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let row = Bridges::new(opponent & INSIDE[ROW], STEPS[ROW]);
        let (own, other, mut ends) = (Views::of(mover), Views::of(opponent), Views::both(0));
        for axis in UPRIGHT_AXES {
            ends = ends | Bridges::new(other & Views::both(INSIDE[axis]), STEPS[axis]).below(own);
        }
        (ends.union() | row.below(mover) | row.above(mover)) & !(mover | opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        let (rays, gaps) = (&RAYS[square], !(mover | opponent & INSIDE[ROW]));
        let row = span_up(mover, gaps, rays.up[ROW]) | span_down(mover, gaps, rays.down[ROW]);
        let (own, other, mut spans) = (Views::of(mover), Views::of(opponent), Views::both(0));
        for axis in UPRIGHT_AXES {
            let gaps = Views(v128_not((own | other & Views::both(INSIDE[axis])).0));
            spans = spans | span_up(own, gaps, RAYS_IN_VIEWS[square][axis]);
        }
        (spans.union() | row) & opponent
    }

    #[inline(always)]
    fn add_rows(self, row: PackedRow, other: PackedRow) -> PackedRow {
        let [mut row, other]: [Half; 2] = [cast(row), cast(other)];
        for block in 0..WIDTH / 16 {
            row[block] = i8x16_add_sat(row[block], other[block]);
        }
        cast(row)
    }

    #[inline(always)]
    fn widen_sum(self, row: PackedRow, other: PackedRow) -> Lanes {
        let [mut first, mut second]: [Half; 2] = [cast(row), cast(other)];
        for block in 0..WIDTH / 16 {
            let (a, b) = (first[block], second[block]);
            first[block] = i16x8_add(i16x8_extend_low_i8x16(a), i16x8_extend_low_i8x16(b));
            second[block] = i16x8_add(i16x8_extend_high_i8x16(a), i16x8_extend_high_i8x16(b));
        }
        cast([first, second])
    }

    #[inline(always)]
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes {
        combine(sums, more, |sums, more| i16x8_add(sums, more))
    }

    #[inline(always)]
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes {
        combine(squares, sums, |squares, sums| {
            let held = i16x8_min(i16x8_max(sums, i16x8_splat(0)), i16x8_splat(LARGEST_INPUT));
            let raised = i16x8_shl(held, BEFORE_SQUARING as u32);
            i16x8_add_sat(squares, i16x8_q15mulr_sat(raised, raised))
        })
    }

    #[inline(always)]
    fn apply(self, head: &Head, terms: &Terms) -> i32 {
        let zero = i32x4_splat(0);
        let mut output = products(&head.direct_weights, terms);
        let mut hidden: [v128; HIDDEN / 4] = cast(head.hidden_biases);
        let pairs: [i32; WIDTH / 2] = cast(terms.corner_squares);
        for (&pair, weights) in pairs.iter().zip(&head.hidden_weights) {
            for (sums, weights) in hidden.iter_mut().zip(cast::<_, [v128; HIDDEN / 4]>(*weights)) {
                *sums = i32x4_add(*sums, i32x4_dot_i16x8(i32x4_splat(pair), weights));
            }
        }
        let output_weights: [v128; HIDDEN / 4] = cast(head.output_weights);
        for (sums, weights) in hidden.into_iter().zip(output_weights) {
            let active = i32x4_shr(i32x4_max(sums, zero), HIDDEN_SHIFT as u32);
            output = i32x4_add(output, i32x4_mul(active, weights));
        }
        total(output).wrapping_add(head.output_bias)
    }

    #[inline(always)]
    fn weigh(self, weights: &Terms, terms: &Terms) -> i32 {
        total(products(weights, terms))
    }
}

type Blocks = [v128; WIDTH / 8];
type Half = [v128; WIDTH / 16];

/// Four parts of the sum of the products.
#[inline(always)]
fn products(weights: &Terms, terms: &Terms) -> v128 {
    let [weights, values]: [&[v128; 3 * WIDTH / 8]; 2] = [cast_ref(weights), cast_ref(terms)];
    let mut parts = i32x4_splat(0);
    for block in 0..3 * WIDTH / 8 {
        parts = i32x4_add(parts, i32x4_dot_i16x8(values[block], weights[block]));
    }
    parts
}

#[inline(always)]
fn total(parts: v128) -> i32 {
    cast::<_, [i32; 4]>(parts).into_iter().fold(0, i32::wrapping_add)
}

#[inline(always)]
fn combine(left: Lanes, right: Lanes, operation: impl Fn(v128, v128) -> v128) -> Lanes {
    let [mut left, right]: [Blocks; 2] = [cast(left), cast(right)];
    for block in 0..WIDTH / 8 {
        left[block] = operation(left[block], right[block]);
    }
    cast(left)
}

/// A mask as it is, and with its rows in reverse order.
#[derive(Clone, Copy)]
struct Views(v128);

/// The up-going rays of each square, and of the square that it becomes in the other view.
static RAYS_IN_VIEWS: [[Views; 4]; 64] = {
    let (mut rays, mut index) = ([[Views(u64x2(0, 0)); 4]; 64], 0);
    while index < 64 * 4 {
        let (square, axis) = (index / 4, index % 4);
        rays[square][axis] = Views(u64x2(RAYS[square].up[axis], RAYS[square ^ 56].up[axis]));
        index += 1;
    }
    rays
};

impl Views {
    /// Of a mask that is the same upside down.
    #[inline(always)]
    fn both(mask: u64) -> Self {
        Self(u64x2_splat(mask))
    }

    #[inline(always)]
    fn of(mask: u64) -> Self {
        Self::both(mask).with_second_turned()
    }

    /// The squares of either view, the right way up.
    #[inline(always)]
    fn union(self) -> u64 {
        let Self(upright) = self.with_second_turned();
        u64x2_extract_lane::<0>(upright) | u64x2_extract_lane::<1>(upright)
    }

    #[inline(always)]
    fn with_second_turned(self) -> Self {
        Self(u8x16_swizzle(self.0, u8x16(0, 1, 2, 3, 4, 5, 6, 7, 15, 14, 13, 12, 11, 10, 9, 8)))
    }
}

impl BitAnd for Views {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }
}

impl BitOr for Views {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(v128_or(self.0, other.0))
    }
}

impl Masks for Views {
    #[inline(always)]
    fn up(self, by: u32) -> Self {
        Self(u64x2_shl(self.0, by))
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        Self(u64x2_shr(self.0, by))
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        Self(u64x2_sub(self.0, u64x2_splat(1)))
    }

    #[inline(always)]
    fn unless_it_meets(self, other: Self) -> Self {
        self & Self(u64x2_eq((self & other).0, u64x2_splat(0)))
    }
}
