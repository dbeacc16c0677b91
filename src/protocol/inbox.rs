//! The lines that wait their turn, and what they do to a search that is running.

use std::collections::VecDeque;
use std::time::Duration;

use super::context::Request;
use super::dialect::Timing;
use super::selection::Protocol;
use crate::formats::LineError;
use crate::platform::Instant;
use crate::search::{Control, Goal};

/// Reading pauses while the waiting lines take up this much memory.
const BACKLOG_BYTES: usize = 16 << 20;
/// What a waiting line takes up beside its text, generously.
const BYTES_PER_LINE: usize = 128;

pub(super) struct Arrival {
    pub line: Result<String, LineError>,
    /// Lines that come before any shows the protocol are taken for UCI.
    pub protocol: Protocol,
    pub time: Instant,
    timing: Timing,
}

impl Arrival {
    fn size(&self) -> usize {
        BYTES_PER_LINE + self.line.as_ref().map_or(0, String::len)
    }
}

#[derive(Default)]
pub(super) struct Inbox {
    /// None until a line shows it.
    pub protocol: Option<Protocol>,
    /// Lines for the client. They are kept here so that those given at once are in order with the rest.
    pub replies: VecDeque<String>,
    backlog: VecDeque<Arrival>,
    backlog_bytes: usize,
    has_ended: bool,
    /// Whether the client has no use for any further answer.
    is_abandoned: bool,
    search: Option<Search>,
}

/// A search whose answer is still owed.
struct Search {
    request: Request,
    control: Control,
    since: Instant,
    /// So many lines at the front of the backlog are known to ask nothing of it.
    examined: usize,
}

impl Search {
    /// Whether the answer waits for a word from the client. In a finished game it never does.
    fn is_unbounded(&self) -> bool {
        let open_ended = self.request.ponders || self.request.limits.goal == Goal::Infinite;
        open_ended && !self.control.is_stopped() && !self.request.position.is_over()
    }
}

impl Inbox {
    pub(super) fn receive(&mut self, mut line: Result<String, LineError>) {
        let time = Instant::now();
        if self.has_ended {
            return;
        }
        if let Ok(line) = &mut line {
            // GTP's standard asks for this, and no other protocol gives them a meaning.
            line.retain(|character| character == '\t' || !character.is_control());
            log::debug!("> {line}");
            self.protocol = self.protocol.or_else(|| Protocol::detect(line));
        }
        let protocol = self.protocol.unwrap_or(Protocol::Uci);
        let timing = line.as_ref().map_or(Timing::InTurn, |line| protocol.timing(line));
        let arrival = Arrival { line, protocol, time, timing };
        self.backlog_bytes += arrival.size();
        self.backlog.push_back(arrival);
        self.attend_search();
    }

    /// No more lines will come.
    pub(super) fn end(&mut self) {
        self.has_ended = true;
        self.attend_search();
    }

    /// No more lines will be obeyed, and no search goes on.
    pub(super) fn abandon(&mut self) {
        (self.backlog, self.backlog_bytes, self.has_ended) = (VecDeque::new(), 0, true);
        self.is_abandoned = true;
        self.attend_search();
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub(super) fn is_full(&self) -> bool {
        self.backlog_bytes > BACKLOG_BYTES
    }

    /// Whether a session that is not searching has something to do.
    pub(super) fn has_work(&self) -> bool {
        self.search.as_ref().map_or(!self.backlog.is_empty(), |search| !search.is_unbounded())
    }

    pub(super) fn next_in_turn(&mut self) -> Option<Arrival> {
        self.backlog.pop_front().inspect(|arrival| self.backlog_bytes -= arrival.size())
    }

    /// Gives the control of a search whose time runs from `since`, unless it ponders.
    pub(super) fn begin_search(&mut self, request: Request, since: Instant) -> Control {
        let control = Control::pondering();
        if !request.ponders {
            control.start_clock_at(since);
        }
        self.search = Some(Search { request, control: control.clone(), since, examined: 0 });
        self.attend_search();
        control
    }

    /// If the search's answer is due: whether it was told to stop, and how long it has taken.
    pub(super) fn conclude_search(&mut self) -> Option<(bool, Duration)> {
        let search = self.search.take_if(|search| !search.is_unbounded())?;
        Some((search.control.is_stopped(), search.since.elapsed()))
    }

    /// Does what the waiting lines ask of the search. An interrupt stays in the backlog, so it also
    /// stops the searches ahead of it, and nothing behind it overtakes it.
    fn attend_search(&mut self) {
        let Some(search) = &mut self.search else { return };
        while let Some(arrival) = self.backlog.get(search.examined) {
            match arrival.timing {
                Timing::Interrupt => return search.control.stop(),
                Timing::AtOnce(reply) => {
                    self.replies.push_back(reply(search.control.nodes(), search.since.elapsed()));
                }
                Timing::PonderHit if search.request.ponders => {
                    search.request.ponders = false;
                    search.control.start_clock_at(arrival.time.max(search.since));
                }
                Timing::PonderHit | Timing::InTurn => {
                    search.examined += 1;
                    continue;
                }
            }
            self.backlog_bytes -= arrival.size();
            self.backlog.remove(search.examined);
        }
        let is_deaf = self.has_ended || self.backlog_bytes > BACKLOG_BYTES;
        let is_unwanted =
            self.has_ended && self.protocol.is_some_and(Protocol::stops_at_end_of_input);
        if is_deaf && search.is_unbounded() || is_unwanted || self.is_abandoned {
            search.control.stop();
        }
    }
}
