//! The kernel for WebAssembly's vectors. A module cannot ask for them at run time, so this file is
//! compiled only with `-C target-feature=+simd128`.
//!
//! Only the network uses them. Their lanes can neither shift by different steps nor reverse their
//! bits, so moves and flips stay scalar.

use std::arch::wasm32::*;

use bytemuck::{cast, cast_ref};

use super::layers::{
    BEFORE_SQUARING, HIDDEN, HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, Row, Terms, WIDTH,
};
use super::{Kernel, Portable};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128;

impl Kernel for Simd128 {
    #[inline]
    fn accelerate<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        Portable.moves(mover, opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        Portable.flips(mover, opponent, square)
    }

    #[inline(always)]
    fn add_row(self, sums: Lanes, row: &Row) -> Lanes {
        let (row, mut wide): ([u64; WIDTH / 8], Blocks) = (cast(*row), cast(sums));
        for block in 0..WIDTH / 8 {
            wide[block] = i16x8_extend_low_i8x16(u64x2_splat(row[block]));
        }
        self.add_lanes(sums, cast(wide))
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
        let [values, weights]: [&[v128; 3 * WIDTH / 8]; 2] =
            [cast_ref(terms), cast_ref(&head.direct_weights)];
        let mut output = zero;
        for (&values, &weights) in values.iter().zip(weights) {
            output = i32x4_add(output, i32x4_dot_i16x8(values, weights));
        }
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
        cast::<_, [i32; 4]>(output).into_iter().fold(head.output_bias, i32::wrapping_add)
    }
}

type Blocks = [v128; WIDTH / 8];

#[inline(always)]
fn combine(left: Lanes, right: Lanes, operation: impl Fn(v128, v128) -> v128) -> Lanes {
    let [mut left, right]: [Blocks; 2] = [cast(left), cast(right)];
    for block in 0..WIDTH / 8 {
        left[block] = operation(left[block], right[block]);
    }
    cast(left)
}
