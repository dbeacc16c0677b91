//! Shares numbered pieces of work among threads, until they are done or the user interrupts.

use crate::cli::interrupt;
use crate::cli::output::progress_bar;
use crate::{Control, parallel};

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
    let (mut results, control) = (Vec::new(), Control::new());
    let pieces = (0..count).take_while(|_| !interrupt::is_requested());
    let keep = |result: Option<R>| result.map(|result| results.push(result)).ok_or(());
    parallel::map_in_order(workers, bar.wrap_iter(pieces), &control, work, keep).ok();
    bar.finish_and_clear();
    results
}
