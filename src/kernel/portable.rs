//! The kernel in safe, plain Rust, for any CPU.

use super::{DENSE_INPUTS, DENSE_OUTPUTS, DenseWeights, Kernel};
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
    fn dense(self, inputs: &[i16; DENSE_INPUTS], weights: &DenseWeights) -> [i32; DENSE_OUTPUTS] {
        let mut sums = [0_i32; DENSE_OUTPUTS];
        for (pair, weights) in inputs.as_chunks::<2>().0.iter().zip(weights) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                let product = |index: usize| i32::from(pair[index]) * i32::from(weight[index]);
                *sum = sum.wrapping_add(product(0).wrapping_add(product(1)));
            }
        }
        sums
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
