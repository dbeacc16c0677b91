//! One search, running on a thread of its own.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, Sender};
use parking_lot::Mutex;

use crate::board::Position;
use crate::engine::Engine;
use crate::search::{Control, Event, Goal, Limits, Report};

/// What a main thread usually has, so that a search has as much room here as in any command.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub position: Position,
    pub limits: Limits,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The move will be played, so it may be weakened or varied.
    Play,
    /// Like `Play`, but on the opponent's time: the clock and the answer wait for a ponder hit.
    Ponder,
    Analyze,
}

pub(super) enum News {
    Depth(Report),
    Progress { nodes: u64, elapsed: Duration },
    Ended(Report),
}

pub(super) struct Conclusion {
    pub report: Report,
    /// Whether the search was told to stop, and so may fall short of its limits.
    pub stopped: bool,
    /// From the request to now, which is a little more than the report's time.
    pub elapsed: Duration,
}

pub(super) struct Task {
    request: Request,
    control: Control,
    news: Receiver<News>,
    began: Instant,
    stopped: bool,
    /// The result, kept here until the answer is due.
    report: Option<Report>,
}

impl Task {
    pub(super) fn start(engine: &Arc<Mutex<Engine>>, request: Request) -> std::io::Result<Self> {
        let pondering = request.purpose == Purpose::Ponder;
        let control = if pondering { Control::pondering() } else { Control::new() };
        let (sender, news) = channel::unbounded();
        let work = {
            let (engine, control) = (Arc::clone(engine), control.clone());
            move || search(&engine, request, &control, &sender)
        };
        thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(work)?;
        Ok(Self { request, control, news, began: Instant::now(), stopped: false, report: None })
    }

    pub(super) fn news(&self) -> Receiver<News> {
        if self.report.is_some() { channel::never() } else { self.news.clone() }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.control.nodes()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub(super) fn is_pondering(&self) -> bool {
        self.request.purpose == Purpose::Ponder
    }

    /// Whether the answer waits for a word from the client. In a finished game it never does.
    pub(super) fn is_unbounded(&self) -> bool {
        let open_ended = self.is_pondering() || self.request.limits.goal == Goal::Infinite;
        open_ended && !self.stopped && !self.request.position.is_over()
    }

    pub(super) fn ponder_hit(&mut self) {
        if self.is_pondering() {
            self.request.purpose = Purpose::Play;
            self.control.start_clock();
        }
    }

    pub(super) fn stop(&mut self) {
        self.stopped = true;
        self.control.stop();
    }

    pub(super) fn record_end(&mut self, report: Report) {
        self.report = Some(report);
    }

    /// The result, if the search has ended and its answer is due.
    pub(super) fn conclude(&mut self) -> Option<Conclusion> {
        let due = !self.is_unbounded();
        let report = self.report.take_if(|_| due)?;
        Some(Conclusion { report, stopped: self.stopped, elapsed: self.elapsed() })
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.control.stop();
    }
}

fn search(engine: &Mutex<Engine>, request: Request, control: &Control, sender: &Sender<News>) {
    // Sending fails only once the task is dropped, and then nobody wants the news.
    let send = |news| drop(sender.send(news));
    let observer = |event: Event<'_>| match event {
        Event::Finished(report) => send(News::Depth(report.clone())),
        Event::Progress { nodes, elapsed } => send(News::Progress { nodes, elapsed }),
    };
    let Request { position, limits, purpose } = request;
    let report = match purpose {
        Purpose::Play | Purpose::Ponder => engine.lock().play(position, limits, control, observer),
        Purpose::Analyze => engine.lock().search_with(position, limits, control, observer),
    };
    send(News::Ended(report));
}
