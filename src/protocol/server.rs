//! The loop itself: what happens next, in which order, and when it all ends.

use std::io::{self, Write};

use crossbeam::channel::select_biased;

use super::Protocol;
use super::dialect::{Dialect, Timing};
use super::inbox::{Demand, Inbox, Input};
use super::session::Session;
use super::task::{News, Task};

/// An error keeps this many characters at each end, however much input it quotes.
const CAUSE_END_CHARS: usize = 120;

pub(super) struct Server {
    /// None until a line shows it. Lines before that are answered as under UCI.
    protocol: Option<Protocol>,
    dialect: Box<dyn Dialect>,
    session: Session,
    inbox: Inbox,
}

impl Server {
    pub(super) fn new(protocol: Option<Protocol>, session: Session, inbox: Inbox) -> Self {
        Self { protocol, dialect: protocol.unwrap_or(Protocol::Uci).dialect(), session, inbox }
    }

    /// Runs until `quit`, the end of input or a failed write.
    pub(super) fn serve(mut self, mut output: impl Write) -> io::Result<()> {
        while !self.session.has_quit {
            if self.session.task.is_some() {
                self.attend_search();
            } else if let Some(input) = self.inbox.next_in_turn() {
                self.execute(input);
            } else {
                break;
            }
            let replies = self.session.take_output();
            replies.lines().for_each(|line| log::debug!("< {line}"));
            output.write_all(replies.as_bytes())?;
            output.flush()?;
        }
        Ok(())
    }

    /// Takes one step while a search is owed its answer.
    fn attend_search(&mut self) {
        let pondering = self.task().is_pondering();
        match self.inbox.next_demand(pondering) {
            Some(Demand::Execute(input)) => return self.execute(input),
            Some(Demand::Stop) => self.task().stop(),
            None if self.is_abandoned() => self.task().stop(),
            None => {}
        }
        match self.task().conclude() {
            Some(conclusion) => {
                self.session.task = None;
                self.inbox.end_search();
                self.dialect.on_conclusion(conclusion, &mut self.session);
            }
            None => self.wait(),
        }
    }

    /// Whether the search waits for a line that cannot come, or works for a client that has left.
    fn is_abandoned(&mut self) -> bool {
        self.task().is_unbounded() && self.inbox.is_deaf()
            || self.inbox.has_ended() && self.dialect.stops_at_end_of_input()
    }

    /// Waits for news or a line. News goes first, so that no flood of input delays an answer.
    fn wait(&mut self) {
        let (news, arrivals) = (self.task().news(), self.inbox.arrivals());
        select_biased! {
            recv(news) -> news => self.relay(news.expect("a search reports its end")),
            recv(arrivals) -> input => match input {
                Ok(input) => self.enqueue(input),
                Err(_) => self.inbox.record_end(),
            },
        }
    }

    fn relay(&mut self, news: News) {
        match news {
            News::Depth(report) => self.dialect.on_depth(&report, &mut self.session),
            News::Progress { nodes, elapsed } => {
                self.dialect.on_progress(nodes, elapsed, &mut self.session);
            }
            News::Ended(report) => self.task().record_end(report),
        }
    }

    fn enqueue(&mut self, input: Input) {
        let timing = input.as_ref().map_or(Timing::InTurn, |line| self.dialect.timing(line));
        self.inbox.enqueue(input, timing);
    }

    fn execute(&mut self, input: Input) {
        let line = match input {
            Ok(line) => line,
            Err(cause) => return self.refuse("", &cause),
        };
        log::debug!("> {line}");
        if self.protocol.is_none()
            && let Some(protocol) = Protocol::detect(&line)
        {
            (self.protocol, self.dialect) = (Some(protocol), protocol.dialect());
        }
        if let Err(error) = self.dialect.execute(&line, &mut self.session) {
            self.refuse(&line, &format!("{error:#}"));
        }
    }

    fn refuse(&mut self, line: &str, cause: &str) {
        self.session.say(self.dialect.refusal(line, &one_short_line(cause)));
    }

    fn task(&mut self) -> &mut Task {
        self.session.task.as_mut().expect("a search is under way")
    }
}

fn one_short_line(text: &str) -> String {
    let mut characters: Vec<char> = text.replace(char::is_control, " ").chars().collect();
    if characters.len() > 2 * CAUSE_END_CHARS {
        characters.splice(CAUSE_END_CHARS..characters.len() - CAUSE_END_CHARS, "...".chars());
    }
    characters.into_iter().collect()
}
