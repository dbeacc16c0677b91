//! What has come from the client, and what it does to a search that is running.

use std::collections::VecDeque;
use std::time::Duration;

use super::backlog::{Backlog, InputLine};
use super::context::SearchRequest;
use super::dialect::Timing;
use super::selection::Protocol;
use crate::formats::LineError;
use crate::platform::Instant;
use crate::search::{Control, Goal};

#[derive(Default)]
pub(super) struct Inbox {
    /// None until a line shows it.
    pub protocol: Option<Protocol>,
    /// Lines for the client. They are kept here so that those given at once are in order with the rest.
    pub replies: VecDeque<String>,
    pub backlog: Backlog,
    pub has_ended: bool,
    /// Whether the client has no use for any further answer.
    is_abandoned: bool,
    search: Option<RunningSearch>,
}

/// A search whose answer is still owed.
struct RunningSearch {
    request: SearchRequest,
    control: Control,
    since: Instant,
}

impl RunningSearch {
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
        self.backlog.push(InputLine { line, protocol, time }, timing);
        self.attend_search();
    }

    /// No more lines will come.
    pub(super) fn end(&mut self) {
        self.has_ended = true;
        self.attend_search();
    }

    /// No more lines will be obeyed, and no search goes on.
    pub(super) fn abandon(&mut self) {
        (self.backlog, self.has_ended, self.is_abandoned) = (Backlog::default(), true, true);
        self.attend_search();
    }

    /// Whether a session that is not searching has something to do.
    pub(super) fn has_work(&self) -> bool {
        self.search.as_ref().map_or(!self.backlog.is_empty(), |search| !search.is_unbounded())
    }

    /// Gives the control of a search whose time runs from `since`, unless it ponders.
    pub(super) fn begin_search(&mut self, request: SearchRequest, since: Instant) -> Control {
        let control = Control::pondering();
        if !request.ponders {
            control.start_clock_at(since);
        }
        self.search = Some(RunningSearch { request, control: control.clone(), since });
        self.attend_search();
        control
    }

    /// If the search's answer is due: whether it was told to stop, and how long it has taken.
    pub(super) fn end_search(&mut self) -> Option<(bool, Duration)> {
        let search = self.search.take_if(|search| !search.is_unbounded())?;
        Some((search.control.is_stopped(), search.since.elapsed()))
    }

    /// Does what the waiting lines ask of the search. An interrupt stays in the backlog, so it also
    /// stops the searches ahead of it, and nothing behind it overtakes it.
    fn attend_search(&mut self) {
        let Some(search) = &mut self.search else { return };
        while let Some(reply) = self.backlog.pop_question() {
            self.replies.push_back(reply(search.control.nodes(), search.since.elapsed()));
        }
        if search.request.ponders
            && let Some(time) = self.backlog.pop_ponder_hit()
        {
            search.request.ponders = false;
            search.control.start_clock_at(time.max(search.since));
        }
        let hears_no_stop = self.has_ended || self.backlog.is_full();
        let is_unwanted =
            self.has_ended && self.protocol.is_some_and(Protocol::stops_at_end_of_input);
        let is_interrupted = self.backlog.interrupts() || self.is_abandoned;
        if is_interrupted || is_unwanted || hears_no_stop && search.is_unbounded() {
            search.control.stop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::search::Limits;

    /// A look through the backlog for each search would come to 10^11 steps, and never end.
    #[test]
    fn a_long_backlog_is_served_in_order() {
        const ROUNDS: usize = 300_000;
        let (mut inbox, script) = (Inbox::default(), ["go depth 1", "ponderhit"]);
        let request = SearchRequest::to_play(Position::START, Limits::default());
        script.iter().cycle().take(2 * ROUNDS).for_each(|&line| inbox.receive(Ok(line.into())));
        for round in 0..ROUNDS {
            assert_eq!(inbox.backlog.pop_oldest().unwrap().line.unwrap(), script[0]);
            assert!(!inbox.begin_search(request, Instant::now()).is_stopped());
            inbox.receive(Ok("isready".into()));
            assert!(inbox.end_search().is_some() && inbox.replies.len() == round + 1);
            assert_eq!(inbox.backlog.pop_oldest().unwrap().line.unwrap(), script[1]);
        }
        assert!(!inbox.has_work());
    }
}
