//! Many searches at once. Threads gain little inside a small search, so each takes whole positions.
//!
//! Each thread of a batch has a *worker*: an engine of its own, with one thread and a small table.
//! A job that is too large for a worker waits for those before it, and then has the whole engine.

mod sizing;

use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use self::sizing::SMALL_TABLE_MB;
pub(crate) use self::sizing::{Size, Sizing};
use super::{BookChoice, Engine, Options};
use crate::board::Position;
use crate::parallel::map_in_order;
use crate::search::{Control, Limits, Memory, Report};

/// With fewer jobs waiting for each thread, some would be idle while the last ones finish: one solve
/// often takes ten times as long as the next.
const MANY_PER_WORKER: usize = 8;

/// One piece of a batch.
pub(crate) struct Job<T> {
    /// Of the largest position that it searches; 0 if there is none.
    pub empties: u32,
    pub task: T,
}

/// The workers of earlier batches, kept because making one costs as much as a search to depth 8.
#[derive(Default)]
pub(super) struct Workers(Vec<Option<Engine>>);

impl Engine {
    /// Searches each of `positions` within `limits`, and gives the reports to `deliver` in order,
    /// each as soon as it can. No search sees what an earlier one found.
    ///
    /// Small searches get a thread each. Large ones get all threads, one after the other, and so
    /// do middling ones unless the iterator's `size_hint` promises many more. Under a depth limit
    /// and alpha-beta, the reports of two or more positions are the same on every run and for any
    /// number of threads, but for their times.
    ///
    /// Once `control` is stopped nothing more is delivered, so no report is of a search that it
    /// cut short.
    ///
    /// ```
    /// use outflank::{Control, Engine, Limits, Options, Position};
    ///
    /// let start = Position::START;
    /// let positions = start.legal_moves().into_iter().flat_map(|choice| start.play(choice));
    /// let mut engine = Engine::new(Options::on_all_cores())?;
    /// let mut scores = Vec::new();
    /// engine.search_each(positions, Limits::default().depth(6), &Control::new(), |report| {
    ///     scores.push(report.score());
    /// });
    /// assert_eq!(scores.len(), 4);
    /// # Ok::<(), outflank::EngineError>(())
    /// ```
    pub fn search_each(
        &mut self,
        positions: impl IntoIterator<Item = Position, IntoIter: Send>,
        limits: Limits,
        control: &Control,
        mut deliver: impl FnMut(Report) + Send,
    ) {
        let jobs = positions.into_iter().map(|task| Job { empties: task.empties(), task });
        let search = |engine: &mut Self, position| {
            engine.new_game();
            engine.search_with(position, limits, &control.for_part(), |_| ())
        };
        let Ok(()) = self.share_out(jobs, limits, control, search, |report| {
            deliver(report);
            Ok::<_, Infallible>(())
        });
    }

    /// Has `work` do each job, searching within `limits`, and delivers the results in order. An
    /// error from `deliver` stops `control`.
    ///
    /// A worker comes to `work` cleared. The whole engine comes as the last large job left it.
    pub(crate) fn share_out<T, R: Send, E: Send>(
        &mut self,
        mut jobs: impl Iterator<Item = Job<T>> + Send,
        limits: Limits,
        control: &Control,
        work: impl Fn(&mut Self, T) -> R + Sync,
        deliver: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let most_jobs = jobs.size_hint().1.unwrap_or(usize::MAX);
        let sizing = Sizing::new(&self.options, limits);
        let worker_options = Options {
            threads: 1,
            hash_mb: sizing.worker_table_mb(),
            book: BookChoice::Off,
            ..self.options.clone()
        };
        let worker_count = sizing.workers().min(most_jobs).max(1);
        let has_large_workers = worker_options.hash_mb > SMALL_TABLE_MB;
        if has_large_workers {
            self.release_table();
        }
        self.new_game();

        let Workers(mut workers) = std::mem::take(&mut self.workers);
        workers.retain(|worker| {
            worker.as_ref().is_some_and(|worker| worker.options == worker_options)
        });
        workers.resize_with(workers.len().max(worker_count), || None);
        let wants_all_threads = self.options.threads > 1 && most_jobs == 1;
        let suits_a_worker = |empties, waiting| match sizing.of(empties) {
            Size::Small => true,
            Size::Deep => !wants_all_threads,
            Size::Middling => worker_count > 1 && waiting >= MANY_PER_WORKER * worker_count,
            Size::Large => false,
        };
        // Small jobs share the cores, and a large one has them alone. It takes its turn before the
        // next job can be taken, which keeps the turns in order.
        let cores = RwLock::new(());
        let turns = std::iter::from_fn(|| {
            let Job { empties, task } = jobs.next()?;
            let is_small = suits_a_worker(empties, jobs.size_hint().0);
            Some((task, is_small.then(|| cores.read()), (!is_small).then(|| cores.write())))
        });
        let (weights, whole) = (Arc::clone(&self.weights), Mutex::new(&mut *self));
        let new_worker = || Self::with_weights(worker_options.clone(), Arc::clone(&weights)).ok();
        let run = |worker: &mut Option<Self>, (task, shared, _alone): (T, Option<_>, _)| {
            if shared.is_some() && worker.is_none() {
                *worker = new_worker();
            }
            // If there is no memory for a worker, the whole engine does small jobs too.
            match worker.as_mut().filter(|_| shared.is_some()) {
                Some(worker) => {
                    worker.new_game();
                    work(worker, task)
                }
                None => work(&mut whole.lock(), task),
            }
        };
        let outcome = map_in_order(&mut workers[..worker_count], turns, control, run, deliver);
        if !has_large_workers {
            self.workers = Workers(workers);
        }
        outcome
    }

    /// Swaps the table for one that takes no memory until it is used.
    fn release_table(&mut self) {
        if let Ok(fresh) = Memory::new(self.options.hash_mb) {
            self.memory = fresh;
            self.memory.set_threads(self.options.threads);
        }
    }
}
