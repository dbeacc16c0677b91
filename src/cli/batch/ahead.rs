//! Reads ahead of a batch, which shares out its threads by how much more there is to do.

use std::collections::VecDeque;
use std::iter::Fuse;
use std::time::Duration;
use std::{io, thread};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};

use crate::search::Control;

/// Enough to count as many on any number of threads.
const ITEMS_PER_THREAD: usize = 16;
/// How soon a wait for the next line notices that nobody wants its answer.
const POLL: Duration = Duration::from_millis(50);

/// An iterator whose `size_hint` counts the items that are at hand.
pub(super) enum Ahead<I: Iterator> {
    Stored { read: VecDeque<I::Item>, rest: Fuse<I> },
    Live { read: Receiver<I::Item>, control: Control },
}

impl<I: Iterator<Item: Send> + Send + 'static> Ahead<I> {
    /// For `items` that come at once.
    pub(super) fn stored(items: I, threads: usize) -> Self {
        let mut rest = items.fuse();
        Self::Stored { read: rest.by_ref().take(ITEMS_PER_THREAD * threads).collect(), rest }
    }

    /// For `items` whose writer may be waiting for an answer. It ends when `control` is stopped,
    /// and leaves behind the thread that waits for them.
    pub(super) fn live(mut items: I, threads: usize, control: Control) -> io::Result<Self> {
        let (sender, read) = channel::bounded(ITEMS_PER_THREAD * threads);
        thread::Builder::new()
            .spawn(move || items.try_for_each(|item| sender.send(item)).is_ok())?;
        Ok(Self::Live { read, control })
    }
}

impl<I: Iterator> Iterator for Ahead<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        match self {
            Self::Stored { read, rest } => {
                read.extend(rest.next());
                read.pop_front()
            }
            Self::Live { read, control } => loop {
                match read.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Timeout) if !control.is_stopped() => {}
                    item => break item.ok(),
                }
            },
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            // Fewer than were asked for is all that there are.
            Self::Stored { read, .. } => {
                (read.len(), Some(read.len()).filter(|&count| count < ITEMS_PER_THREAD))
            }
            Self::Live { read, .. } => (read.len(), None),
        }
    }
}
