//! Many searches at once. Threads gain little inside a small search, so each takes whole positions.
//!
//! A thread of a batch has a *lane*: an engine of its own, with one thread and a small table. It
//! takes the next job, does it, and hands in the result; whoever hands in the oldest delivers.
//! A job that is too large for a lane waits for those before it, and then has the whole engine.

mod order;
mod sizing;

use std::convert::Infallible;
use std::iter::Fuse;
use std::sync::Arc;

use parking_lot::Mutex;

use self::order::InOrder;
use self::sizing::SMALL_TABLE_MB;
pub(crate) use self::sizing::{Size, Sizing};
use super::{BookChoice, Engine, Options};
use crate::board::Position;
use crate::eval::Weights;
use crate::platform::threads;
use crate::search::{Control, Limits, Memory, Report};

/// How many jobs each thread may run ahead of a slow one. Their results wait in memory.
const LEAD_PER_LANE: usize = 256;
/// With fewer jobs waiting for each thread, some would be idle while the last ones finish: one solve
/// often takes ten times as long as the next.
const MANY_PER_LANE: usize = 8;

/// One piece of a batch.
pub(crate) struct Job<T> {
    /// Of the largest position that it searches; 0 if there is none.
    pub empties: u32,
    pub task: T,
}

/// The lanes of earlier batches, kept because making one costs as much as a search to depth 8.
#[derive(Default)]
pub(super) struct Lanes(Vec<Option<Engine>>);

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
    /// A lane comes to `work` cleared. The whole engine comes as the last large job left it.
    pub(crate) fn share_out<T, R: Send, E: Send>(
        &mut self,
        jobs: impl Iterator<Item = Job<T>> + Send,
        limits: Limits,
        control: &Control,
        work: impl Fn(&mut Self, T) -> R + Sync,
        deliver: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let most_jobs = jobs.size_hint().1.unwrap_or(usize::MAX);
        let sizing = Sizing::new(&self.options, limits);
        let lane_options = Options {
            threads: 1,
            hash_mb: sizing.lane_table_mb(),
            book: BookChoice::Off,
            ..self.options.clone()
        };
        let lane_count = sizing.lanes().min(most_jobs).max(1);
        let has_large_lanes = lane_options.hash_mb > SMALL_TABLE_MB;
        if has_large_lanes {
            self.release_table();
        }
        self.new_game();

        let Lanes(mut lanes) = std::mem::take(&mut self.lanes);
        lanes.retain(|lane| lane.as_ref().is_some_and(|lane| lane.options == lane_options));
        lanes.resize_with(lanes.len().max(lane_count), || None);
        let batch = Batch {
            sizing,
            lane_count,
            lane_options,
            weights: Arc::clone(&self.weights),
            wants_team: self.options.threads > 1 && most_jobs == 1,
            intake: Mutex::new(Intake { jobs: jobs.fuse(), taken: 0, whole: self }),
            results: InOrder::new(control, deliver),
            work,
        };
        threads::scope(|scope| {
            let (own, others) = lanes[..lane_count].split_first_mut().expect("there is a lane");
            for lane in others {
                if threads::spawn_helper(scope, || batch.toil(lane)).is_none() {
                    break;
                }
            }
            batch.toil(own);
        });
        let outcome = batch.results.finish();
        if !has_large_lanes {
            self.lanes = Lanes(lanes);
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

/// What the threads of one batch share.
struct Batch<'a, I, W, R, D, E> {
    sizing: Sizing,
    lane_count: usize,
    lane_options: Options,
    weights: Arc<Weights>,
    /// There is only one job, and more than one thread.
    wants_team: bool,
    intake: Mutex<Intake<'a, I>>,
    results: InOrder<'a, R, D, E>,
    work: W,
}

struct Intake<'a, I> {
    jobs: Fuse<I>,
    taken: usize,
    /// It is here because no job may be taken while it has all threads.
    whole: &'a mut Engine,
}

impl<T, I, W, R, D, E> Batch<'_, I, W, R, D, E>
where
    I: Iterator<Item = Job<T>>,
    W: Fn(&mut Engine, T) -> R,
    D: FnMut(R) -> Result<(), E>,
{
    fn toil(&self, lane: &mut Option<Engine>) {
        let _guard = self.results.stop_on_panic();
        while self.do_next(lane).is_some() {}
    }

    /// None once there is no more to do.
    fn do_next(&self, lane: &mut Option<Engine>) -> Option<()> {
        let mut intake = self.intake.lock();
        let number = intake.taken;
        self.results.wait_for(number.saturating_sub(LEAD_PER_LANE * self.lane_count))?;
        let Job { empties, task } = intake.jobs.next()?;
        intake.taken += 1;

        let waiting = intake.jobs.size_hint().0;
        let result = if self.suits_a_lane(empties, waiting)
            && let Some(lane) = self.prepare(lane)
        {
            drop(intake);
            (self.work)(lane, task)
        } else {
            self.results.wait_for(number)?;
            (self.work)(intake.whole, task)
        };
        self.results.hand_in(number, result);
        Some(())
    }

    fn suits_a_lane(&self, empties: u32, waiting: usize) -> bool {
        match self.sizing.of(empties) {
            Size::Small => true,
            Size::Deep => !self.wants_team,
            Size::Middling => self.lane_count > 1 && waiting >= MANY_PER_LANE * self.lane_count,
            Size::Large => false,
        }
    }

    /// None if there is no memory for a lane.
    fn prepare<'l>(&self, lane: &'l mut Option<Engine>) -> Option<&'l mut Engine> {
        if lane.is_none() {
            *lane = Engine::with_weights(self.lane_options.clone(), Arc::clone(&self.weights)).ok();
        }
        let lane = lane.as_mut()?;
        lane.new_game();
        Some(lane)
    }
}
