//! The kernel for WebAssembly's vectors. A module cannot ask for them at run time, so this file is
//! compiled only with `-C target-feature=+simd128`.
//!
//! Only the network uses them. Their lanes can neither shift by different steps nor reverse their
//! bits, so moves and flips stay scalar.

use std::arch::wasm32::*;

use bytemuck::{cast, cast_ref};

use super::layers::{
    BEFORE_SQUARING, HIDDEN, HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, PackedRow, PackedSums,
    Terms, WIDTH,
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
    fn add_row(self, sums: PackedSums, row: &PackedRow) -> PackedSums {
        let ([mut words, mut highs], row): ([Half; 2], Half) = (cast(sums), cast(*row));
        for block in 0..WIDTH / 16 {
            words[block] = i16x8_add(words[block], row[block]);
            highs[block] = i16x8_add(highs[block], i16x8_shr(row[block], u8::BITS));
        }
        cast([words, highs])
    }

    #[inline(always)]
    fn unpack(self, sums: PackedSums) -> Lanes {
        let [mut words, highs]: [Half; 2] = cast(sums);
        for block in 0..WIDTH / 16 {
            words[block] = i16x8_sub(words[block], i16x8_shl(highs[block], u8::BITS));
        }
        cast([words, highs])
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
