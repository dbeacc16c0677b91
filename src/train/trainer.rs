//! One thread's copy of the network, and its steps of gradient descent.

use std::io;

use bytemuck::{Zeroable, cast, cast_slice_mut};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::fixed::{self, FixedRow, Half, Precision, fixed_gradient, fixed_row};
use super::hyperparameters::Hyperparameters;
use super::model::{DISCS_PER_UNIT, FloatHead, FloatRow, Sums};
use super::rows::{CLASSES, Pick, Picks, ROW_SPACE, RowIndex};
use super::samples::Sample;
use crate::eval::features::CORNERS;
use crate::eval::network::{HEADS, head_index};
use crate::kernel::{Kernel, accelerate, prefetch};
use crate::platform::memory::Block;

const ADAM_BETAS: [f32; 2] = [0.9, 0.99];

pub(super) struct Trainer {
    /// Folded, with [`ROW_SPACE`] for them.
    pub rows: Block<FixedRow>,
    pub heads: Vec<FloatHead>,
    optimisers: Vec<Adam>,
    rng: Pcg64Mcg,
}

impl Trainer {
    pub(super) fn new(rows: &[FloatRow], heads: &[FloatHead], seed: u64) -> io::Result<Self> {
        let mut own = Block::zeroed(ROW_SPACE)?;
        own.iter_mut().zip(rows).for_each(|(own, &row)| *own = fixed_row(row));
        let (optimisers, rng) = (vec![Adam::zeroed(); HEADS], Pcg64Mcg::seed_from_u64(seed));
        Ok(Self { rows: own, heads: heads.into(), optimisers, rng })
    }

    /// A step of the rows after each sample, and one of each head after all of its samples. `rate`
    /// scales every learning rate.
    pub(super) fn learn(
        &mut self,
        kernel: impl Kernel,
        index: &RowIndex,
        settings: &Hyperparameters,
        batch: &[Sample],
        rate: f32,
    ) {
        let Self { rows, heads, optimisers, rng } = self;
        let Hyperparameters { head_rate, head_decay, row_rate, huber_discs, .. } = *settings;
        let halves = cast_slice_mut(rows).try_into().expect("there is room for every row");
        let precision = Precision::new(rate * row_rate);
        let factors = &index.classes.map(|class| precision.factor(rate * class.rate));
        let mut rows = Rows { halves, factors, precision };
        accelerate!(kernel, || {
            // Positions of one stage share their head and many rows, which so stay in the cache.
            let mut stages: [Vec<Sample>; HEADS] = Default::default();
            for &sample in batch {
                stages[head_index(sample.board.empties().len())].push(sample);
            }
            let mut picks = Vec::new();
            for ((samples, head), optimiser) in stages.iter().zip(heads).zip(optimisers) {
                picks.clear();
                for sample in samples {
                    picks.push(index.picks(kernel, sample.board));
                }
                let transposed = head.transposed();
                for (place, own) in picks.iter().enumerate() {
                    let seen = head.forward(rows.sums(kernel, own));
                    let residual = seen.output * DISCS_PER_UNIT - samples[place].target;
                    let slope = residual.clamp(-huber_discs, huber_discs) / DISCS_PER_UNIT;
                    let by_sums = head.backward(&transposed, &seen, slope, &mut optimiser.gradient);
                    let next = picks.get(place + 1).unwrap_or(own);
                    let dither = precision.dither(cast(rng.random::<[u64; 8]>()));
                    for corner in 0..CORNERS {
                        let gradient = by_sums.corners[corner];
                        rows.step(&own.corners[corner], gradient, dither, &next.corners[corner]);
                    }
                    rows.step(&own.centre, by_sums.centre, dither, &next.centre);
                }
                optimiser.step(head, rate * head_rate, head_decay);
            }
        });
    }
}

struct Rows<'a> {
    halves: &'a mut [Half; 2 * ROW_SPACE],
    /// For each class, the factor of the gradient in a step.
    factors: &'a [i16; CLASSES],
    precision: Precision,
}

impl Rows<'_> {
    #[inline(always)]
    fn sums(&self, kernel: impl Kernel, picks: &Picks) -> Sums {
        let mut sums = Sums { centre: self.sum(kernel, &picks.centre), ..Sums::zeroed() };
        for corner in 0..CORNERS {
            sums.corners[corner] = self.sum(kernel, &picks.corners[corner]);
        }
        sums
    }

    #[inline(always)]
    fn sum(&self, kernel: impl Kernel, picked: &[Pick]) -> FloatRow {
        fixed::sum(
            kernel,
            picked.len(),
            #[inline(always)]
            |place| {
                let [first, second] = picked[place].halves();
                [self.halves[first], self.halves[second]]
            },
        )
    }

    /// Meanwhile it prefetches the `next` position's rows. All at once, they would overflow the CPU's
    /// queue of misses, and it would stand still.
    #[inline(always)]
    fn step<const N: usize>(
        &mut self,
        picked: &[Pick; N],
        gradient: FloatRow,
        dither: Half,
        next: &[Pick; N],
    ) {
        let (halves, gradient) = (&mut *self.halves, fixed_gradient(gradient));
        for place in 0..N {
            for half in next[place].halves() {
                prefetch(&halves[half]);
            }
            let ([first, second], factor) =
                (picked[place].halves(), self.factors[picked[place].class()]);
            // As a loop, these two lines would not be unrolled, and the gradient would be reloaded.
            halves[first].step(gradient[0], factor, dither, self.precision);
            halves[second].step(gradient[1], factor, dither, self.precision);
        }
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Adam {
    gradient: FloatHead,
    mean: FloatHead,
    mean_square: FloatHead,
}

impl Adam {
    #[inline(always)]
    fn step(&mut self, head: &mut FloatHead, rate: f32, decay: f32) {
        const FLOOR: f32 = 1e-9;
        let (means, squares) = (self.mean.values_mut(), self.mean_square.values_mut());
        for (index, value) in head.values_mut().iter_mut().enumerate() {
            // The floor also keeps the means of unused weights from sinking into slow subnormals.
            let gradient = self.gradient.values()[index] + FLOOR;
            means[index] += (1.0 - ADAM_BETAS[0]) * (gradient - means[index]);
            squares[index] += (1.0 - ADAM_BETAS[1]) * (gradient * gradient - squares[index]);
            *value -= rate * (means[index] / (squares[index] + FLOOR).sqrt() + decay * *value);
        }
        self.gradient = FloatHead::zeroed();
    }
}
