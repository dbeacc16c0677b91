//! The positions of any number of games, shuffled and without repeats, in bounded memory.
//!
//! This is an external shuffle. One pass over the games deals each position to a bucket by its hash,
//! so that repeats meet. Each bucket fits in memory, where it is cleared of them and shuffled.

use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::iter::from_fn;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use tempfile::SpooledTempFile;

use super::error::Error;
use super::games::{self, GameReader, PLY_BYTES};
use super::samples::{self, Sample};
use crate::board::{Board, SquareSet};
use crate::parallel::map_in_order;
use crate::progress::Observer;
use crate::search::Control;

/// The positions between two steps of the heads, and in one piece of the scratch file.
const BATCH: usize = 4096;
/// About the most positions in a bucket.
const BUCKET: u64 = 1 << 19;
/// The games that one thread turns into samples at a time.
const GAMES_PER_TASK: usize = 32;
/// What a pipe is taken to hold.
const UNKNOWN_BYTES: u64 = 1 << 30;
/// The errors are measured on the held-out positions of at most so many buckets.
const HELD_OUT_BUCKETS: usize = 64;
/// Up to this size the scratch file stays in memory.
const SPOOLED_BYTES: usize = 16 << 20;

pub(super) struct Dataset {
    scratch: Scratch,
    /// Each is a random sample of all the positions.
    pub batches: Vec<Batch>,
    /// None of these is in a batch.
    pub held_out: Vec<Sample>,
    pub games: u64,
}

/// A place in the scratch file.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    offset: u64,
    pub len: usize,
}

#[derive(Clone, Default)]
struct Bucket {
    written: Vec<Batch>,
    pending: Vec<Stored>,
    held_out: Vec<Sample>,
}

impl Dataset {
    /// The scratch file is made in `folder`, and goes with the dataset or the process.
    pub(super) fn new(
        games: &[PathBuf],
        lambda: f32,
        seed: u64,
        threads: usize,
        folder: &Path,
        observer: &Observer,
    ) -> Result<Self, Error> {
        let file = Mutex::new(tempfile::spooled_tempfile_in(SPOOLED_BYTES, folder));
        let scratch = Scratch { file, folder: folder.into() };
        let (buckets, games) = deal(&games::files(games)?, lambda, threads, &scratch, observer)?;
        let shuffle = |(): &mut (), number, bucket: &Bucket| {
            Ok(bucket.shuffle(&scratch, Pcg64Mcg::seed_from_u64(seed ^ ((number as u64) << 32))))
        };
        let (mut batches, mut held_out) = (Vec::new(), Vec::new());
        for bucket in observer.map("shuffling", &mut vec![(); threads], &buckets, shuffle) {
            let bucket = bucket?;
            batches.extend(bucket.written);
            held_out.extend(bucket.held_out);
        }
        observer.check()?;
        Ok(Self { scratch, batches, held_out, games })
    }

    pub(super) fn positions(&self) -> u64 {
        self.batches.iter().map(|batch| batch.len as u64).sum()
    }

    pub(super) fn read(&self, batch: Batch) -> Result<Vec<Sample>, Error> {
        Ok(self.scratch.read(batch)?.into_iter().map(Sample::from).collect())
    }
}

/// The buckets, and the number of games.
fn deal(
    files: &[PathBuf],
    lambda: f32,
    threads: usize,
    scratch: &Scratch,
    observer: &Observer,
) -> Result<(Vec<Bucket>, u64), Error> {
    let size = |path: &PathBuf| path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let bytes: u64 = files.iter().map(|path| size(path).unwrap_or(UNKNOWN_BYTES)).sum();
    let count = bytes / (PLY_BYTES as u64 * BUCKET) + 1;
    let (mut buckets, mut games, mut end) = (vec![Bucket::default(); count as usize], 0, 0);
    let mut flush = |bucket: &mut Bucket| {
        let batch = scratch.write(end, &bucket.pending)?;
        end += size_of_val(&*bucket.pending) as u64;
        bucket.written.push(batch);
        bucket.pending.clear();
        Ok::<_, Error>(())
    };
    for (number, reader) in (0..).zip(GameReader::open_all(files, observer)?) {
        observer.progress("reading files", number, files.len() as u64)?;
        let (bias, mut file) = samples::with_bias(reader?)?;
        let tasks = from_fn(|| {
            Some(Vec::from_iter(file.by_ref().take(GAMES_PER_TASK))).filter(|it| !it.is_empty())
        });
        let work = |(): &mut (), task: Vec<Result<_, Error>>| {
            let of = |game| (samples::of_game(&game, &bias, lambda), samples::is_held_out(&game));
            task.into_iter().map(|game| game.map(of)).collect::<Result<Vec<_>, _>>()
        };
        map_in_order(&mut vec![(); threads], tasks, &Control::new(), work, |task| {
            for (samples, is_held_out) in task? {
                for sample in samples {
                    let place = (((sample.board.hash() >> 32) * count) >> 32) as usize;
                    let bucket = &mut buckets[place];
                    if !is_held_out {
                        bucket.pending.push(sample.into());
                    } else if place < HELD_OUT_BUCKETS {
                        bucket.held_out.push(sample);
                    }
                    if bucket.pending.len() == BATCH {
                        flush(bucket)?;
                    }
                }
                games += 1;
            }
            Ok::<_, Error>(())
        })?;
    }
    buckets.iter_mut().try_for_each(flush)?;
    Ok((buckets, games))
}

impl Bucket {
    /// Games with short openings repeat each other far into the midgame. The network would learn
    /// those lines by heart, and then seem to do well on their held-out copies.
    fn shuffle(&self, scratch: &Scratch, mut rng: Pcg64Mcg) -> Result<Self, Error> {
        let (mut seen, mut kept) = (HashSet::with_capacity(self.written.len() * BATCH), Vec::new());
        let mut is_new = |sample: &Sample| seen.insert(sample.board.hash());
        for &batch in &self.written {
            kept.extend(scratch.read(batch)?.into_iter().filter(|&it| is_new(&it.into())));
        }
        kept.shuffle(&mut rng);
        let places = self.written.iter().zip(kept.chunks(BATCH));
        let written = places.map(|(place, batch)| scratch.write(place.offset, batch));
        let held_out = self.held_out.iter().copied().filter(is_new).collect();
        Ok(Self { written: written.collect::<Result<_, _>>()?, pending: Vec::new(), held_out })
    }
}

/// A [`Sample`] without padding.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stored([u32; 4], f32);

impl From<Sample> for Stored {
    fn from(Sample { board, target }: Sample) -> Self {
        Self(cast([board.mover.0, board.opponent.0]), target)
    }
}

impl From<Stored> for Sample {
    fn from(Stored(discs, target): Stored) -> Self {
        let [mover, opponent] = cast::<_, [u64; 2]>(discs).map(SquareSet);
        Self { board: Board { mover, opponent }, target }
    }
}

struct Scratch {
    file: Mutex<SpooledTempFile>,
    folder: PathBuf,
}

impl Scratch {
    fn read(&self, Batch { offset, len }: Batch) -> Result<Vec<Stored>, Error> {
        let mut samples = bytemuck::zeroed_vec(len);
        self.at(offset, |file| file.read_exact(cast_slice_mut(&mut samples)))?;
        Ok(samples)
    }

    fn write(&self, offset: u64, samples: &[Stored]) -> Result<Batch, Error> {
        self.at(offset, |file| file.write_all(cast_slice(samples)))?;
        Ok(Batch { offset, len: samples.len() })
    }

    fn at(
        &self,
        offset: u64,
        act: impl FnOnce(&mut SpooledTempFile) -> io::Result<()>,
    ) -> Result<(), Error> {
        let file = &mut *self.file.lock();
        let done = file.seek(SeekFrom::Start(offset)).and_then(|_| act(file));
        done.map_err(|cause| Error::Scratch(self.folder.clone(), cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::random_positions;

    #[test]
    fn a_position_counts_once_and_is_not_both_fitted_and_held_out() {
        let boards = random_positions(1, 30).take(3).map(|position| position.board());
        let samples = Vec::from_iter(boards.map(|board| Sample { board, target: 1.5 }));
        let scratch = Scratch { file: Mutex::new(SpooledTempFile::new(0)), folder: "".into() };
        let batch = scratch.write(0, &[samples[0].into(), samples[1].into()]).unwrap();
        let held_out = samples[1..].repeat(2);
        let bucket = Bucket { written: vec![batch, batch], pending: Vec::new(), held_out };
        let Bucket { written, held_out, .. } = bucket.shuffle(&scratch, Pcg64Mcg::new(1)).unwrap();
        assert_eq!((written.len(), written[0].len, held_out.len()), (1, 2, 1));
        assert_eq!(held_out[0].board, samples[2].board);
        let mut fitted = scratch.read(written[0]).unwrap().into_iter().map(Sample::from);
        assert!(fitted.any(|it| (it.board, it.target) == (samples[0].board, 1.5)));
    }
}
