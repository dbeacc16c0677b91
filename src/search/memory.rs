//! What an engine keeps from one search to the next.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;

use super::speed::Speed;
use super::worker::ThreadCaches;
use crate::platform::pool::Pool;
use crate::table::Table;

pub(crate) struct Memory {
    pub(super) table: Arc<Table>,
    /// One for each thread, which holds its lock throughout a search.
    pub(super) caches: Arc<[Mutex<ThreadCaches>]>,
    pub(super) pool: Pool,
    pub(crate) speed: Speed,
}

impl Memory {
    pub(crate) fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: Arc::new(Table::new(megabytes)?),
            caches: new_caches(1),
            pool: Pool::default(),
            speed: Speed::guessed(1),
        })
    }

    pub(crate) fn set_threads(&mut self, threads: usize) {
        if threads != self.caches.len() {
            (self.caches, self.pool) = (new_caches(threads), Pool::default());
            self.speed = Speed::guessed(threads);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.table_mut().clear();
        self.caches.iter().for_each(|caches| caches.lock().solver.clear());
    }

    /// Like [`clear`](Self::clear), and forgets evaluations too, which only new weights outdate.
    pub(crate) fn clear_for_new_weights(&mut self) {
        self.table_mut().clear();
        self.caches = new_caches(self.caches.len());
    }

    /// Makes every lookup miss until the next [`clear`](Self::clear).
    pub(crate) fn disable(&mut self) {
        self.table_mut().disable();
        self.caches.iter().for_each(|caches| caches.lock().solver.disable());
    }

    pub(crate) fn table_mut(&mut self) -> &mut Table {
        Arc::get_mut(&mut self.table).expect("helpers share the table only during a search")
    }
}

fn new_caches(threads: usize) -> Arc<[Mutex<ThreadCaches>]> {
    (0..threads).map(|_| Mutex::new(ThreadCaches::new())).collect()
}
