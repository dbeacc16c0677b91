//! The lines that wait their turn. Each operation takes constant time, however many wait.

use std::collections::VecDeque;
use std::time::Duration;

use super::dialect::Timing;
use super::selection::Protocol;
use crate::formats::LineError;
use crate::platform::Instant;

/// Reading pauses while the waiting lines take up this much memory.
const MOST_BYTES: usize = 16 << 20;
/// What a waiting line takes up beside its text, generously.
const BYTES_PER_LINE: usize = 128;

pub(super) struct InputLine {
    pub line: Result<String, LineError>,
    /// Lines that come before any shows the protocol are taken for UCI.
    pub protocol: Protocol,
    pub time: Instant,
}

/// The lines that may act on a running search have queues of their own, so that no search has to
/// look through the others.
#[derive(Default)]
pub(super) struct Backlog {
    in_turn: Queue,
    ponder_hits: Queue,
    /// Those that are answered at once, and the interrupts, which none of them overtakes.
    urgent: Queue,
    arrivals: u64,
    bytes: usize,
}

type Queue = VecDeque<Waiting>;

struct Waiting {
    number: u64,
    timing: Timing,
    input: InputLine,
}

impl Backlog {
    pub(super) fn push(&mut self, input: InputLine, timing: Timing) {
        self.bytes += size(&input);
        self.arrivals += 1;
        let queue = match timing {
            Timing::InTurn => &mut self.in_turn,
            Timing::PonderHit => &mut self.ponder_hits,
            Timing::AtOnce(_) | Timing::Interrupt => &mut self.urgent,
        };
        queue.push_back(Waiting { number: self.arrivals, timing, input });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    pub(super) fn pop_oldest(&mut self) -> Option<InputLine> {
        let queues = [&mut self.in_turn, &mut self.ponder_hits, &mut self.urgent];
        take(queues.into_iter().min_by_key(|queue| first_number(queue))?, &mut self.bytes)
    }

    /// Takes a line that is answered at once, and gives its reply.
    pub(super) fn pop_question(&mut self) -> Option<fn(u64, Duration) -> String> {
        let Timing::AtOnce(reply) = self.urgent.front()?.timing else { return None };
        take(&mut self.urgent, &mut self.bytes).map(|_| reply)
    }

    /// Takes a ponder hit that is ahead of all urgent lines, and gives its time.
    pub(super) fn pop_ponder_hit(&mut self) -> Option<Instant> {
        let is_ahead = first_number(&self.ponder_hits) < first_number(&self.urgent);
        is_ahead.then(|| take(&mut self.ponder_hits, &mut self.bytes))?.map(|hit| hit.time)
    }

    /// Whether the next urgent line is an interrupt.
    pub(super) fn interrupts(&self) -> bool {
        self.urgent.front().is_some_and(|next| matches!(next.timing, Timing::Interrupt))
    }
}

fn first_number(queue: &Queue) -> u64 {
    queue.front().map_or(u64::MAX, |waiting| waiting.number)
}

fn take(queue: &mut Queue, bytes: &mut usize) -> Option<InputLine> {
    queue.pop_front().map(|waiting| waiting.input).inspect(|input| *bytes -= size(input))
}

fn size(input: &InputLine) -> usize {
    BYTES_PER_LINE + input.line.as_ref().map_or(0, String::len)
}
