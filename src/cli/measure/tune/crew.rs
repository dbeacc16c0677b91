//! Shares numbered pieces of work among threads, until they are done or the user interrupts.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::cli::interrupt;
use crate::cli::output::progress_bar;
use crate::platform::threads;

/// The results of pieces `0..count`, in order. Each of the `workers` gets a thread.
///
/// After an interrupt they end before the first piece that is unfinished, for which `work` gives
/// none. Keeping later ones would favour the quick.
pub(super) fn share_out<W: Send, R: Send>(
    workers: &mut [W],
    count: usize,
    label: &'static str,
    work: impl Fn(&mut W, usize) -> Option<R> + Sync,
) -> Vec<R> {
    let bar = progress_bar(count as u64).with_message(label);
    let next = AtomicUsize::new(0);
    let results = Mutex::new(Vec::from_iter((0..count).map(|_| None)));
    let toil = |worker: &mut W| {
        while !interrupt::is_requested()
            && let piece = next.fetch_add(1, Relaxed)
            && piece < count
        {
            let result = work(worker, piece);
            results.lock()[piece] = result;
            bar.inc(1);
        }
    };
    threads::scope(|scope| {
        let (own, others) = workers.split_first_mut().expect("there is a worker");
        for worker in others {
            threads::spawn_helper(scope, || toil(worker));
        }
        toil(own);
    });
    bar.finish_and_clear();
    results.into_inner().into_iter().map_while(|result| result).collect()
}
