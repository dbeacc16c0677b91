//! Reads ahead of a batch, which shares out its threads by how much more there is to do.

use std::time::Duration;
use std::{io, thread};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};

use crate::search::Control;

/// Enough to count as many on any number of threads.
const ITEMS_PER_THREAD: usize = 16;
/// How soon a wait for the next line notices that nobody wants its answer.
const POLL: Duration = Duration::from_millis(50);

/// An iterator whose `size_hint` counts the items that are at hand. It ends when its control is
/// stopped, and leaves behind the thread that waits for more.
pub struct Prefetch<T> {
    read: Receiver<T>,
    is_all: bool,
    control: Control,
}

impl<T: Send + 'static> Prefetch<T> {
    /// If the items are `live`, their writer may be waiting for an answer, so none is waited for.
    ///
    /// # Errors
    /// If no thread can be started.
    pub fn new(
        mut items: impl Iterator<Item = T> + Send + 'static,
        is_live: bool,
        threads: usize,
        control: &Control,
    ) -> io::Result<Self> {
        let room = ITEMS_PER_THREAD * threads;
        let (sender, read) = channel::bounded(room);
        let is_all =
            !is_live && items.by_ref().take(room).flat_map(|it| sender.send(it)).count() < room;
        if !is_all {
            thread::Builder::new()
                .spawn(move || items.try_for_each(|it| sender.send(it)).is_ok())?;
        }
        Ok(Self { read, is_all, control: control.clone() })
    }
}

impl<T> Iterator for Prefetch<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        while !self.control.is_stopped() {
            match self.read.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                item => return item.ok(),
            }
        }
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.read.len(), self.is_all.then(|| self.read.len()))
    }
}
