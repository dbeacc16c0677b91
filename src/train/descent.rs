//! Gradient descent on many threads, by local SGD.
//!
//! In each round every thread trains a copy of the network on batches of its own, and then their
//! changes are merged. No row is shared meanwhile, so no cache line moves between cores, and the
//! result depends on the number of threads but not on their timing.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::dataset::Dataset;
use super::error::Error;
use super::fixed::{fixed_row, float_row};
use super::hyperparameters::Hyperparameters;
use super::model::{FloatHead, FloatRow};
use super::quantisation::{quantise, restore};
use super::rows::{CLASSES, Class, RowIndex};
use super::trainer::Trainer;
use crate::eval::network::HEADS;
use crate::eval::{Calibration, Weights};
use crate::kernel::{Kernel, KernelTask, accelerate};
use crate::parallel::map_in_order;
use crate::progress::Observer;
use crate::search::Control;

/// To tell how common each row is, one position in this many is enough.
const COUNTED_EVERY: usize = 8;
/// A copy learns so many batches between two merges, once the first rounds have grown to that by
/// this share of all that it has learned.
const ROUND_BATCHES: u64 = 16;
const ROUND_GROWTH: f32 = 0.2;
/// Copies learn less from the same positions than one network does, the more so the shorter the fit.
/// So it takes N² times this many batches for N copies.
const BATCHES_FOR_ONE_COPY: u64 = 340;
/// The rows that one thread merges at a time.
const MERGED_ROWS: usize = 4096;

/// After a round, a row becomes `(row + weight * the sum of the copies' changes) * kept`.
#[derive(Clone, Copy)]
struct Blend {
    weight: f32,
    kept: f32,
}

/// The weights themselves, in floating point.
struct FloatNetwork {
    /// Folded.
    rows: Vec<FloatRow>,
    heads: Vec<FloatHead>,
}

pub(super) struct Descent<'a> {
    pub data: &'a Dataset,
    pub start: Option<&'a Weights>,
    pub settings: &'a Hyperparameters,
    pub epochs: u32,
    pub learning_rate: f32,
    pub seed: u64,
    pub threads: usize,
    pub observer: &'a Observer<'a>,
}

impl KernelTask for Descent<'_> {
    /// The weights, and whether the descent came to its end.
    type Output = Result<(Weights, bool), Error>;

    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        let Self { data, settings, observer, .. } = self;
        let (index, mut rng) = (self.count_rows(kernel)?, Pcg64Mcg::seed_from_u64(self.seed));
        let mut merged = self.first_network(&index, &mut rng);
        let steps = u64::from(self.epochs) * data.batches.len() as u64;
        let copies = self.threads.min((steps / BATCHES_FOR_ONE_COPY).isqrt().max(1) as usize);
        let copy = |_| Trainer::new(&merged.rows, &merged.heads, rng.random());
        let mut trainers: Vec<_> = (0..copies).map(copy).collect::<Result<_, _>>()?;

        let mut schedule = (0..self.epochs).flat_map(|_| {
            let mut batches = data.batches.clone();
            batches.shuffle(&mut rng);
            batches
        });
        // Every learning rate falls linearly to 0.
        let rate = |step: u64| (1.0 - step as f32 / steps as f32) * self.learning_rate;
        let (mut done, positions) = (0, data.positions() as f32);
        while done < steps && observer.progress("batches", done, steps).is_ok() {
            let each = ROUND_BATCHES.min(1 + (done as f32 / copies as f32 * ROUND_GROWTH) as u64);
            let round =
                Vec::from_iter((done..).zip(schedule.by_ref().take(copies * each as usize)));
            on_threads(copies, trainers.iter_mut().enumerate(), |(place, trainer)| {
                for &(step, batch) in round.iter().skip(place).step_by(copies) {
                    trainer.learn(kernel, &index, settings, &data.read(batch)?, rate(step));
                }
                Ok(())
            })?;
            let epochs = round.iter().map(|(_, batch)| batch.len).sum::<usize>() as f32 / positions;
            let time = epochs * rate(done + round.len() as u64 / 2);
            let blends = index
                .classes
                .map(|class| Blend::new(class, time, copies as f32, self.start.is_some()));
            merged.merge(kernel, &mut trainers, &index, &blends)?;
            done += round.len() as u64;
        }
        let share =
            |kind: usize| index.classes[usize::from(index.class_of[kind])].count / positions;
        let (rows, heads) = quantise(&merged.rows, &merged.heads, share);
        Ok((Weights::new(&index.folding, &rows, heads, Calibration::blank())?, done == steps))
    }
}

impl Descent<'_> {
    fn count_rows(&self, kernel: impl Kernel) -> Result<RowIndex, Error> {
        let index = RowIndex::new(&[], self.settings);
        let mut counts = vec![vec![0; index.folding.count]; self.threads];
        let counted =
            self.observer.map("counting", &mut counts, &self.data.batches, |counts, _, &batch| {
                Ok(self.data.read(batch).map(|samples| {
                    accelerate!(kernel, || {
                        for sample in samples.iter().step_by(COUNTED_EVERY) {
                            for pick in index.picks(kernel, sample.board).all() {
                                counts[pick.kind()] += COUNTED_EVERY as u64;
                            }
                        }
                    });
                }))
            });
        counted.into_iter().collect::<Result<(), _>>()?;
        self.observer.check()?;
        let total = |kind: usize| counts.iter().map(|counts| counts[kind]).sum();
        Ok(RowIndex::new(&Vec::from_iter((0..index.folding.count).map(total)), self.settings))
    }

    fn first_network(&self, index: &RowIndex, rng: &mut Pcg64Mcg) -> FloatNetwork {
        // The heads start alike, so that a row means much the same at every stage.
        let mut network = FloatNetwork {
            rows: vec![FloatRow::ZERO; index.folding.count],
            heads: vec![FloatHead::random(rng); HEADS],
        };
        let Hyperparameters { common_count, first_noise, .. } = *self.settings;
        for (row, &class) in network.rows.iter_mut().zip(&index.class_of) {
            if index.classes[usize::from(class)].count > common_count {
                row.lanes_mut().fill_with(|| rng.random_range(-first_noise..first_noise));
            }
        }
        if let Some(start) = self.start {
            network.heads =
                restore(&start.folded_rows(&index.folding), start.heads(), &mut network.rows);
        }
        network
    }
}

impl Blend {
    /// For a round whose share of an epoch, times its factor of the learning rates, is `time`.
    ///
    /// Steps of total size s take a row about 1 - e^-s of the way to its best value. Each copy has
    /// taken 1/N of them, so the weight is (1 - e^-s) / (N (1 - e^(-s/N))): the changes of a rare row
    /// add up, and those of a common one, which would overshoot, are averaged.
    fn new(class: Class, time: f32, copies: f32, continues: bool) -> Self {
        let size = (class.count * class.rate * time).max(f32::EPSILON);
        // What other games taught about a row that these hardly pick is not to be forgotten.
        let is_spared = continues && class.count <= 1.0;
        Self {
            weight: (-size).exp_m1() / (copies * (-size / copies).exp_m1()),
            kept: if is_spared { 1.0 } else { (-class.decay * time).exp() },
        }
    }
}

impl FloatNetwork {
    /// Takes in the changes of all `trainers`, and starts each from the result. Heads are averaged.
    fn merge(
        &mut self,
        kernel: impl Kernel,
        trainers: &mut [Trainer],
        index: &RowIndex,
        blends: &[Blend; CLASSES],
    ) -> Result<(), Error> {
        let copies = trainers.len();
        for (stage, head) in self.heads.iter_mut().enumerate() {
            for (place, value) in head.values_mut().iter_mut().enumerate() {
                let sum: f32 = trainers.iter().map(|it| it.heads[stage].values()[place]).sum();
                *value = sum / copies as f32;
            }
            trainers.iter_mut().for_each(|trainer| trainer.heads[stage] = *head);
        }

        let mut theirs =
            Vec::from_iter(trainers.iter_mut().map(|it| it.rows.chunks_mut(MERGED_ROWS)));
        let own = self.rows.chunks_mut(MERGED_ROWS).zip(index.class_of.chunks(MERGED_ROWS));
        let pieces =
            own.map(|own| (own, Vec::from_iter(theirs.iter_mut().flat_map(Iterator::next))));
        on_threads(copies, pieces, |((rows, classes), mut copies)| {
            accelerate!(kernel, || {
                for (place, row) in rows.iter_mut().enumerate() {
                    let mut change = float_row(fixed_row(*row)) * -(copies.len() as f32);
                    for copy in &copies {
                        change += float_row(copy[place]);
                    }
                    let Blend { weight, kept } = blends[usize::from(classes[place])];
                    *row = (*row + change * weight) * kept;
                    let merged = fixed_row(*row);
                    for copy in &mut copies {
                        copy[place] = merged;
                    }
                }
            });
            Ok(())
        })
    }
}

/// Does all of the `work`, whether or not the run is stopped meanwhile.
fn on_threads<T>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    map_in_order(&mut vec![(); threads], items, &Control::new(), |(), item| work(item), |done| done)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Portable;

    #[test]
    fn the_changes_of_rare_rows_add_up_and_those_of_common_rows_and_heads_are_averaged() {
        let settings = Hyperparameters { row_decay: 0.0, prior_count: 0.0, ..Default::default() };
        let index = RowIndex::new(&[1, 1 << 30], &settings);
        let heads = vec![bytemuck::Zeroable::zeroed(); HEADS];
        let mut network = FloatNetwork { rows: vec![FloatRow::ZERO; 2], heads };
        let mut trainers = [0.125, 0.25].map(|change: f32| {
            let rows = [bytemuck::cast([change; 64]); 2];
            let mut trainer = Trainer::new(&rows, &network.heads, 1).unwrap();
            trainer.heads[3].values_mut()[5] = change;
            trainer
        });
        let blends = index.classes.map(|class| Blend::new(class, 0.01, 2.0, false));
        network.merge(Portable, &mut trainers, &index, &blends).unwrap();
        for (rows, head) in trainers.iter().map(|it| (&it.rows, it.heads[3])) {
            assert!((float_row(rows[0])[7] - 0.375).abs() < 1e-3);
            assert_eq!((float_row(rows[1])[7], head.values()[5]), (0.1875, 0.1875));
        }
    }
}
