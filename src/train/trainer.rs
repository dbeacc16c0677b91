//! Stochastic gradient descent: plain SGD for the rows, Adam for the heads.
//!
//! Most rows are rare, and an optimiser that evens out their steps would let them learn noise. So
//! no row's learning rate is raised, and the rarer a row is, the more weight decay it gets:
//!
//! ```text
//!   rate = ROW_RATE / sqrt(1 + count / COMMON_COUNT)      decay = ROW_DECAY + PRIOR_COUNT / count
//! ```

use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_ref, cast_slice};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::model::{DISCS_PER_UNIT, FloatHead, FloatRow, HalfRow, Sums, Transposed};
use super::quantisation::{quantise, restore};
use super::samples::Sample;
use super::vector::BLOCK;
use crate::board::Board;
use crate::eval::features::{CENTRE_INPUTS, CORNER_INPUTS, CORNERS, Extractor};
use crate::eval::folding::{Folding, Source};
use crate::eval::network::{HEADS, head_index};
use crate::eval::{Calibration, Weights};
use crate::kernel::layers::WIDTH;
use crate::kernel::{Kernel, accelerate, prefetch};
use crate::platform::memory::Block;

const HEAD_RATE: f32 = 0.008;
const HEAD_DECAY: f32 = 0.01;
const ROW_RATE: f32 = 0.045;
/// The pull toward zero on a row, however often it is seen.
const ROW_DECAY: f32 = 0.001;
/// A row that is seen more often than this is common. It starts from noise of this size, which
/// makes the lanes differ.
const COMMON_COUNT: f32 = 3000.0;
const FIRST_NOISE: f32 = 0.01;
/// Each row is also pulled toward zero as if it had been seen this often with no effect.
const PRIOR_COUNT: f32 = 10.0;
const LARGEST_DECAY: f32 = 0.5;

/// Huber's loss: residuals beyond this many discs count in proportion and not squared.
const HUBER_DISCS: f32 = 5.0;
/// To tell how common each row is, one position in this many is enough.
const COUNTED_EVERY: usize = 3;
const ADAM_BETAS: [f32; 2] = [0.9, 0.99];

pub(super) struct Trainer<K> {
    kernel: K,
    folding: Folding,
    rows: Block<FloatRow>,
    row_steps: Vec<RowStep>,
    heads: Vec<FloatHead>,
    transposed: Vec<Transposed>,
    optimisers: Vec<Adam>,
}

/// The rows that one board picks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Picks {
    corners: [[Source; CORNER_INPUTS]; CORNERS],
    centre: [Source; CENTRE_INPUTS],
}

impl Picks {
    #[inline(always)]
    fn all(&self) -> &[Source] {
        cast_slice(std::slice::from_ref(self))
    }
}

#[derive(Clone, Copy)]
struct RowStep {
    rate: f32,
    /// The share of the row that is taken away each time that it is seen.
    decay: f32,
}

impl<K: Kernel> Trainer<K> {
    pub(super) fn new(kernel: K, samples: &[Sample], rng: &mut Pcg64Mcg) -> std::io::Result<Self> {
        let folding = Folding::new();
        // The heads start alike, so that a row means much the same at every stage.
        let head = FloatHead::random(rng);
        let mut trainer = Self {
            kernel,
            rows: Block::zeroed(folding.count)?,
            row_steps: vec![RowStep { rate: 0.0, decay: 0.0 }; folding.count],
            folding,
            heads: vec![head; HEADS],
            transposed: vec![head.transposed(); HEADS],
            optimisers: vec![Adam::zeroed(); HEADS],
        };
        let mut counts = vec![0.0_f64; trainer.rows.len()];
        accelerate!(kernel, || {
            for sample in samples.iter().step_by(COUNTED_EVERY) {
                for source in trainer.picks(sample.board).all() {
                    counts[source.kind()] += COUNTED_EVERY as f64;
                }
            }
        });
        for ((row, step), seen) in trainer.rows.iter_mut().zip(&mut trainer.row_steps).zip(counts) {
            let seen = seen as f32;
            if seen > COMMON_COUNT {
                row.lanes_mut().fill_with(|| rng.random_range(-FIRST_NOISE..FIRST_NOISE));
            }
            let rate = ROW_RATE / (1.0 + seen / COMMON_COUNT).sqrt();
            *step = RowStep {
                rate,
                decay: (rate * (ROW_DECAY + PRIOR_COUNT / seen.max(1.0))).min(LARGEST_DECAY),
            };
        }
        Ok(trainer)
    }

    pub(super) fn start_from(&mut self, weights: &Weights) {
        self.heads = restore(&weights.folded_rows(&self.folding), weights.heads(), &mut self.rows);
        self.transposed = self.heads.iter().map(FloatHead::transposed).collect();
    }

    /// What was learned, rounded, and without margins.
    pub(super) fn weights(&self) -> std::io::Result<Weights> {
        let (rows, heads) = quantise(&self.rows, &self.heads);
        Weights::new(&self.folding, &rows, heads, Calibration::blank())
    }

    #[inline(always)]
    fn picks(&self, board: Board) -> Picks {
        let (extractor, moves) = (Extractor::get(), board.moves(self.kernel));
        let inputs =
            extractor.inputs(&extractor.features(board), moves, board.pass().moves(self.kernel));
        let mut picks = Picks::zeroed();
        for (corner, rows) in picks.corners.iter_mut().enumerate() {
            inputs.for_each_corner_row(corner, self.filler(rows));
        }
        inputs.for_each_centre_row(self.filler(&mut picks.centre));
        for source in picks.all() {
            prefetch(&self.row_steps[source.kind()]);
            for block in 0..WIDTH / BLOCK {
                prefetch(&self.rows[source.kind()][block * BLOCK]);
            }
        }
        picks
    }

    /// Fills `picked` with the sources of the rows that it is given.
    #[inline(always)]
    fn filler(&self, picked: &mut [Source]) -> impl FnMut(usize) {
        let mut count = 0;
        #[inline(always)]
        move |row| {
            picked[count] = self.folding.sources[row];
            count += 1;
        }
    }

    /// `rate` scales every learning rate. It is at most 1, and falls linearly to 0 over the fit.
    #[inline(always)]
    pub(super) fn learn(&mut self, batch: &[Sample], rate: f32) {
        // Finding each sample's rows one turn early gives them time to arrive from memory.
        let mut upcoming = self.picks(batch[0].board);
        for (index, sample) in batch.iter().enumerate() {
            let picks = upcoming;
            upcoming = self.picks(batch[(index + 1) % batch.len()].board);
            self.learn_one(sample, &picks, rate);
        }
        for (stage, head) in self.heads.iter_mut().enumerate() {
            self.optimisers[stage].step(head, rate * HEAD_RATE);
            self.transposed[stage] = head.transposed();
        }
    }

    #[inline(always)]
    fn learn_one(&mut self, sample: &Sample, picks: &Picks, rate: f32) {
        let mut sums = Sums { centre: self.sum(&picks.centre), ..Sums::zeroed() };
        for corner in 0..CORNERS {
            sums.corners[corner] = self.sum(&picks.corners[corner]);
        }
        let stage = head_index(sample.board.empties().len());
        let (head, gradient) = (&self.heads[stage], &mut self.optimisers[stage].gradient);
        let seen = head.forward(sums);
        let error = seen.output * DISCS_PER_UNIT - sample.target;
        let slope = error.clamp(-HUBER_DISCS, HUBER_DISCS) / DISCS_PER_UNIT;
        let by_sums = head.backward(&self.transposed[stage], &seen, slope, gradient);
        for corner in 0..CORNERS {
            self.step_rows(&picks.corners[corner], by_sums.corners[corner], rate);
        }
        self.step_rows(&picks.centre, by_sums.centre, rate);
    }

    #[inline(always)]
    fn sum(&self, picked: &[Source]) -> FloatRow {
        let (rows, mut sum) = (&*self.rows, FloatRow::ZERO);
        for source in picked {
            let halves: &[HalfRow; 2] = cast_ref(&rows[source.kind()]);
            let [first, second] = source.halves();
            sum += cast([halves[first], halves[second]]);
        }
        sum
    }

    #[inline(always)]
    fn step_rows(&mut self, picked: &[Source], gradient: FloatRow, rate: f32) {
        let (rows, steps) = (&mut *self.rows, &*self.row_steps);
        let gradient: [HalfRow; 2] = cast(gradient);
        for source in picked {
            let RowStep { rate: own, decay } = steps[source.kind()];
            let halves: &mut [HalfRow; 2] = cast_mut(&mut rows[source.kind()]);
            let ([first, second], kept, step) = (source.halves(), 1.0 - rate * decay, -rate * own);
            // As a loop, these two lines would not be unrolled, and the gradient would be reloaded.
            halves[first] = halves[first] * kept + gradient[0] * step;
            halves[second] = halves[second] * kept + gradient[1] * step;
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
    fn step(&mut self, head: &mut FloatHead, rate: f32) {
        const FLOOR: f32 = 1e-9;
        let (means, squares) = (self.mean.values_mut(), self.mean_square.values_mut());
        for (index, value) in head.values_mut().iter_mut().enumerate() {
            // The floor also keeps the means of unused weights from sinking into slow subnormals.
            let gradient = self.gradient.values()[index] + FLOOR;
            means[index] += (1.0 - ADAM_BETAS[0]) * (gradient - means[index]);
            squares[index] += (1.0 - ADAM_BETAS[1]) * (gradient * gradient - squares[index]);
            *value -= rate * (means[index] / (squares[index] + FLOOR).sqrt() + HEAD_DECAY * *value);
        }
        self.gradient = FloatHead::zeroed();
    }
}
