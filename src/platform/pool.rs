//! Helper threads that sleep between searches, since starting one costs as much as a small search.
//!
//! No work depends on a helper turning up. So a system that refuses threads only makes it slower, and
//! so does a `fork`, which leaves them all behind.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::threads::{self, Thread};

#[derive(Default)]
pub(crate) struct Pool {
    shared: Arc<Shared>,
    helpers: Vec<Thread>,
}

#[derive(Default)]
struct Shared {
    /// A helper holds its read lock while it works, so changing the job waits for them all.
    job: RwLock<Job>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

#[derive(Default)]
enum Job {
    #[default]
    None,
    Run(Box<dyn Fn(usize) + Send + Sync>),
    Exit,
}

impl Pool {
    /// Calls `count` helpers to `task`, each with its own number from 1 up. One may come back to it.
    pub(crate) fn begin(&mut self, count: usize, task: impl Fn(usize) + Send + Sync + 'static) {
        *self.shared.job.write() = Job::Run(Box::new(task));
        self.helpers.iter().for_each(Thread::unpark);
        let newcomers = (self.helpers.len() + 1..=count).map_while(|number| {
            let shared = Arc::clone(&self.shared);
            threads::spawn_standing(move || shared.serve(number))
        });
        self.helpers.extend(Vec::from_iter(newcomers));
    }

    /// Waits for the helpers that are still at the task, drops it, and passes on a panic of theirs.
    pub(crate) fn finish(&mut self) {
        *self.shared.job.write() = Job::None;
        let panic = self.shared.panic.lock().take();
        if let Some(panic) = panic.filter(|_| !threads::panicking()) {
            resume_unwind(panic);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        *self.shared.job.write() = Job::Exit;
        self.helpers.iter().for_each(Thread::unpark);
    }
}

impl Shared {
    fn serve(&self, number: usize) {
        loop {
            match &*self.job.read() {
                Job::None => {}
                Job::Run(task) => {
                    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| task(number))) {
                        *self.panic.lock() = Some(panic);
                    }
                }
                Job::Exit => return,
            }
            threads::park();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn the_same_threads_serve_each_task_and_outlive_a_panic() {
        let (mut pool, mut seen) = (Pool::default(), HashSet::new());
        for panics in [false, true, false] {
            let (sender, receiver) = channel();
            pool.begin(3, move |number| {
                sender.send((number, threads::current().id())).unwrap();
                assert!(!panics, "as planned");
            });
            let mut present = HashSet::new();
            while present.len() < 3 {
                present.insert(receiver.recv().unwrap());
            }
            assert_eq!(catch_unwind(AssertUnwindSafe(|| pool.finish())).is_err(), panics);
            seen.extend(present);
        }
        assert_eq!(seen.len(), 3);

        let shared = Arc::downgrade(&pool.shared);
        drop(pool);
        while shared.strong_count() > 0 {
            threads::yield_now();
        }
    }
}
