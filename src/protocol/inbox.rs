//! The lines of input, read on their own thread and kept in order while a search runs.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::thread;

use crossbeam::channel::{self, Receiver};

use super::dialect::Timing;
use crate::formats::lines::Lines;

/// Reading pauses while the waiting lines take up this much memory.
const BACKLOG_BYTES: usize = 16 << 20;
/// What a waiting line takes up beside its text, generously.
const BYTES_PER_LINE: usize = 128;

/// A line, or why it could not be read.
pub(super) type Input = Result<String, String>;

/// What the waiting lines ask of a running search.
pub(super) enum Demand {
    Execute(Input),
    Stop,
}

pub(super) struct Inbox {
    arrivals: Receiver<Input>,
    has_ended: bool,
    backlog: VecDeque<(Input, Timing)>,
    backlog_bytes: usize,
    /// So many lines at the front of the backlog are known to ask nothing of the running search.
    examined: usize,
}

impl Inbox {
    pub(super) fn reading(input: impl BufRead + Send + 'static) -> io::Result<Self> {
        let (sender, arrivals) = channel::bounded(1);
        let read = move || {
            Lines::new(input).try_for_each(|line| sender.send(line.map_err(|e| e.to_string())))
        };
        thread::Builder::new().name("input".into()).spawn(read)?;
        let backlog = VecDeque::new();
        Ok(Self { arrivals, has_ended: false, backlog, backlog_bytes: 0, examined: 0 })
    }

    /// Waits for the next line in turn; none at the end of input.
    pub(super) fn next_in_turn(&mut self) -> Option<Input> {
        self.remove(0).or_else(|| self.arrivals.recv().ok())
    }

    /// Where lines arrive during a search. Each goes to [`enqueue`](Self::enqueue).
    pub(super) fn arrivals(&self) -> Receiver<Input> {
        if self.is_deaf() { channel::never() } else { self.arrivals.clone() }
    }

    pub(super) fn enqueue(&mut self, input: Input, timing: Timing) {
        self.backlog_bytes += size_of_line(&input);
        self.backlog.push_back((input, timing));
    }

    pub(super) fn record_end(&mut self) {
        self.has_ended = true;
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether no further line can reach the running search.
    pub(super) fn is_deaf(&self) -> bool {
        self.has_ended || self.backlog_bytes > BACKLOG_BYTES
    }

    /// The first thing that a waiting line asks of the running search. An interrupt stays in the
    /// backlog, so it also stops the searches ahead of it, and nothing behind it overtakes it.
    pub(super) fn next_demand(&mut self, pondering: bool) -> Option<Demand> {
        loop {
            match self.backlog.get(self.examined)?.1 {
                Timing::Interrupt => return Some(Demand::Stop),
                Timing::InTurn => self.examined += 1,
                Timing::WhilePondering if !pondering => self.examined += 1,
                Timing::AtOnce | Timing::WhilePondering => {
                    return self.remove(self.examined).map(Demand::Execute);
                }
            }
        }
    }

    /// Makes the waiting lines count afresh for the next search.
    pub(super) fn end_search(&mut self) {
        self.examined = 0;
    }

    fn remove(&mut self, index: usize) -> Option<Input> {
        let (input, _) = self.backlog.remove(index)?;
        self.backlog_bytes -= size_of_line(&input);
        Some(input)
    }
}

fn size_of_line(input: &Input) -> usize {
    BYTES_PER_LINE + input.as_ref().map_or(0, String::len)
}
