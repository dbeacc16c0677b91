//! The ordered parallel map, on which batches, reviews and measurements run.

use std::collections::VecDeque;

use parking_lot::{Condvar, Mutex};

use crate::platform::threads;
use crate::search::Control;

/// How many items each worker may run ahead of a slow one. Their results wait in memory.
const LEAD_PER_WORKER: usize = 256;

/// Gives each of the `workers` a thread, on which it does the `work` on one of the `items` after
/// another. The results go to `deliver` in the items' order, each as soon as it can.
///
/// Once `control` is stopped nothing more is begun or delivered. So the results are those of the
/// first items, none was cut short, and the quick ones are not favoured. An item never leaves the
/// thread that took it.
///
/// ```
/// let (mut squares, control) = (Vec::new(), outflank::Control::new());
/// let Ok(()) = outflank::parallel::map_in_order(&mut [(); 2], 1..5, &control, |(), n| n * n, |square| {
///     squares.push(square);
///     Ok::<_, std::convert::Infallible>(())
/// });
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
///
/// # Errors
/// The first that `deliver` returns, which also stops `control`.
///
/// # Panics
/// If there is no worker.
pub fn map_in_order<W: Send, T, R: Send, E: Send>(
    workers: &mut [W],
    items: impl Iterator<Item = T> + Send,
    control: &Control,
    work: impl Fn(&mut W, T) -> R + Sync,
    deliver: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let lead = LEAD_PER_WORKER * workers.len();
    let queue = Queue { deliver, delivered: 0, early: VecDeque::new(), outcome: Ok(()) };
    let results = InOrder { control, queue: Mutex::new(queue), progress: Condvar::new() };
    let intake = Mutex::new((0_usize, items.fuse()));
    let take = || {
        let (taken, items) = &mut *intake.lock();
        results.wait_for(taken.saturating_sub(lead))?;
        Some((std::mem::replace(taken, *taken + 1), items.next()?))
    };
    let run = |worker: &mut W| {
        let _guard = StopOnPanic(&results);
        while let Some((number, item)) = take() {
            results.hand_in(number, work(worker, item));
        }
    };
    threads::scope(|scope| {
        let (own, others) = workers.split_first_mut().expect("there is a worker");
        let helpers = others.iter_mut().map_while(|it| threads::spawn_helper(scope, || run(it)));
        helpers.for_each(drop);
        run(own);
    });
    results.queue.into_inner().outcome
}

struct InOrder<'a, R, D, E> {
    control: &'a Control,
    queue: Mutex<Queue<R, D, E>>,
    progress: Condvar,
}

struct Queue<R, D, E> {
    deliver: D,
    delivered: usize,
    /// From the next to be delivered on. None is still in the works.
    early: VecDeque<Option<R>>,
    outcome: Result<(), E>,
}

impl<R, D: FnMut(R) -> Result<(), E>, E> InOrder<'_, R, D, E> {
    /// Takes the result with this `number`, counted from 0, and delivers all that are now due.
    fn hand_in(&self, number: usize, result: R) {
        let queue = &mut *self.queue.lock();
        let place = number - queue.delivered;
        queue.early.resize_with(queue.early.len().max(place + 1), || None);
        queue.early[place] = Some(result);
        while !self.control.is_stopped()
            && let Some(Some(due)) = queue.early.pop_front_if(|first| first.is_some())
        {
            queue.delivered += 1;
            queue.outcome = (queue.deliver)(due);
            if queue.outcome.is_err() {
                self.control.stop();
            }
        }
        self.progress.notify_all();
    }

    /// Waits until `count` results are delivered. None if the map is stopped, which the thread
    /// that is being waited for notices, and passes on when it hands in.
    fn wait_for(&self, count: usize) -> Option<()> {
        let is_early =
            |queue: &mut Queue<R, D, E>| queue.delivered < count && !self.control.is_stopped();
        self.progress.wait_while(&mut self.queue.lock(), is_early);
        (!self.control.is_stopped()).then_some(())
    }
}

/// Keeps the others from waiting for a thread that will never hand in.
struct StopOnPanic<'g, 'a, R, D, E>(&'g InOrder<'a, R, D, E>);

impl<R, D, E> Drop for StopOnPanic<'_, '_, R, D, E> {
    fn drop(&mut self) {
        if threads::panicking() {
            let _queue = self.0.queue.lock();
            self.0.control.stop();
            self.0.progress.notify_all();
        }
    }
}
