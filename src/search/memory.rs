//! What an engine keeps from one search to the next.

use std::io;

use super::speed::Speed;
use super::worker::ThreadCaches;
use crate::table::Table;

pub(crate) struct Memory {
    pub(super) table: Table,
    /// One for each thread.
    pub(super) caches: Vec<ThreadCaches>,
    pub(crate) speed: Speed,
}

impl Memory {
    pub(crate) fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: Table::new(megabytes)?,
            caches: vec![ThreadCaches::new()],
            speed: Speed::guessed(1),
        })
    }

    pub(crate) fn set_threads(&mut self, threads: usize) {
        if threads != self.caches.len() {
            self.speed = Speed::guessed(threads);
        }
        self.caches.resize_with(threads, ThreadCaches::new);
    }

    pub(crate) fn clear(&mut self) {
        self.table.clear();
        self.caches.iter_mut().for_each(|caches| caches.solver.clear());
    }

    /// Like [`clear`](Self::clear), and forgets evaluations too, which only new weights outdate.
    pub(crate) fn clear_for_new_weights(&mut self) {
        self.table.clear();
        self.caches.fill_with(ThreadCaches::new);
    }

    pub(crate) fn wipe_table(&mut self) {
        self.table.wipe();
    }

    /// Makes every lookup miss until the next [`clear`](Self::clear).
    pub(crate) fn blind(&mut self) {
        self.table.blind();
        self.caches.iter_mut().for_each(|caches| caches.solver.blind());
    }
}
