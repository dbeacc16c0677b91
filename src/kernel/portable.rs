//! The kernel in safe, plain Rust, for any CPU.

use super::Kernel;
use super::layers::{HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, Row, SQUARE_SHIFT, Terms, WIDTH};
use super::rays::{RAYS, STEPS, TURNABLE};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Kernel for Portable {
    #[inline]
    fn accelerate<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let mut reached = 0;
        for axis in 0..4 {
            let turnable = opponent & TURNABLE[axis];
            reached |= beyond_runs(mover, turnable, |discs, steps| discs << (steps * STEPS[axis]));
            reached |= beyond_runs(mover, turnable, |discs, steps| discs >> (steps * STEPS[axis]));
        }
        reached & !(mover | opponent)
    }

    #[inline]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        let rays = &RAYS[square % 64];
        let mut flips = 0;
        for axis in 0..4 {
            // The first square of a ray without an opposing disc ends the run; it must be ours.
            let stops = rays.up[axis] & !opponent;
            let end = stops & stops.wrapping_neg() & mover;
            flips |= rays.up[axis] & end.saturating_sub(1);

            let stops = rays.down[axis] & !opponent;
            let end = (1 << (stops | 1).ilog2()) & stops & mover;
            flips |= rays.down[axis] & opponent & end.wrapping_neg();
        }
        flips
    }

    #[inline]
    fn add_row(self, sums: Lanes, row: &Row) -> Lanes {
        std::array::from_fn(|lane| sums[lane].wrapping_add(row[lane].into()))
    }

    #[inline]
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes {
        std::array::from_fn(|lane| sums[lane].wrapping_add(more[lane]))
    }

    #[inline]
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes {
        const HALF: i32 = 1 << (SQUARE_SHIFT - 1);
        std::array::from_fn(|lane| {
            let square =
                (i32::from(sums[lane].clamp(0, LARGEST_INPUT)).pow(2) + HALF) >> SQUARE_SHIFT;
            squares[lane].saturating_add(square as i16)
        })
    }

    #[inline]
    fn apply(self, head: &Head, terms: &Terms) -> i32 {
        let mut output = head.output_bias;
        let [values, weights]: [[i16; 3 * WIDTH]; 2] =
            [*terms, head.direct_weights].map(bytemuck::cast);
        for (value, weight) in values.into_iter().zip(weights) {
            output = output.wrapping_add(i32::from(value) * i32::from(weight));
        }
        let mut hidden = head.hidden_biases;
        for (lane, square) in terms.corner_squares.into_iter().map(i32::from).enumerate() {
            for (sum, pair) in hidden.iter_mut().zip(&head.hidden_weights[lane / 2]) {
                *sum = sum.wrapping_add(square * i32::from(pair[lane % 2]));
            }
        }
        for (sum, weight) in hidden.into_iter().zip(head.output_weights) {
            output = output.wrapping_add((sum.max(0) >> HIDDEN_SHIFT).wrapping_mul(weight));
        }
        output
    }
}

/// The squares just past each run of `turnable` discs that starts beside a disc of `mover`.
/// A run has at most six discs: two single steps and two double steps cover it.
#[inline(always)]
fn beyond_runs(mover: u64, turnable: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    let pairs = turnable & shift(turnable, 1);
    let mut runs = turnable & shift(mover, 1);
    runs |= turnable & shift(runs, 1);
    runs |= pairs & shift(runs, 2);
    runs |= pairs & shift(runs, 2);
    shift(runs, 1)
}
