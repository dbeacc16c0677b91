//! One conversation with a client: what happens next, and when it ends.

use std::path::Path;
use std::{fmt, io};

use super::backlog::InputLine;
use super::context::{Context, SearchRequest};
use super::dialect::{Dialect, SearchEnd};
use super::error::CommandError;
use super::inbox::Inbox;
use super::remote::Remote;
use super::selection::Protocol;
use crate::engine::Engine;
use crate::platform::Instant;
use crate::search::{Event, Limits, Report};

/// An engine that is driven by the lines of a [`Protocol`].
///
/// It works on the thread that calls it. Either [`send`](Self::send) it one line at a time, or let
/// it [`serve`](Self::serve) what comes through its [`Remote`]:
///
/// ```
/// use outflank::protocol::Session;
/// use outflank::{Engine, Options};
///
/// let (sender, replies) = std::sync::mpsc::channel();
/// let session = Session::new(Engine::new(Options::default())?, move |line, _| {
///     sender.send(line.to_owned()).ok();
/// });
/// let remote = session.remote();
/// std::thread::spawn(move || session.serve());
///
/// remote.send("go infinite");
/// remote.send("stop");
/// assert!(replies.iter().any(|line| line.starts_with("bestmove ")));
/// remote.send("quit");
/// # Ok::<(), outflank::EngineError>(())
/// ```
pub struct Session {
    remote: Remote,
    protocol: Protocol,
    dialect: Box<dyn Dialect>,
    context: Context,
    /// The result of a search that has ended, until its answer is due.
    report: Option<Report>,
    /// When the latest request was made. That is when its line arrived, unless it had to wait for
    /// an earlier search: each search of a script gets its whole time.
    asked: Instant,
}

impl Session {
    /// A session whose first line picks the protocol.
    ///
    /// `on_reply` gets each line for the client as soon as it is known, without a line ending. It
    /// may be called on any thread that searches or sends, but on one at a time.
    pub fn new(engine: Engine, on_reply: impl FnMut(&str, &Remote) + Send + 'static) -> Self {
        Self {
            remote: Remote::new(Box::new(on_reply)),
            protocol: Protocol::Uci,
            dialect: Protocol::Uci.dialect(),
            context: Context::new(engine),
            report: None,
            asked: Instant::now(),
        }
    }

    /// Speaks `protocol`, whatever the first line is.
    #[must_use]
    pub fn speaking(self, protocol: Protocol) -> Self {
        self.remote.update(|inbox| inbox.protocol = Some(protocol));
        self
    }

    /// Keeps searches within the depth, nodes and move time of `caps`. That leaves out UCI's
    /// `go solve` and `go infinite`, and Cassio's `endgame-search`.
    #[must_use]
    pub fn capped_by(mut self, caps: Limits) -> Self {
        self.context.caps = caps;
        self
    }

    /// Lets GTP's `printsgf FILE` put its text in a file by calling `save`. Without this a session
    /// writes no file.
    #[must_use]
    pub fn saving_with(mut self, save: fn(&Path, &str) -> io::Result<()>) -> Self {
        self.context.save = save;
        self
    }

    /// A handle that reaches this session while it is busy.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Obeys a line, or several, after any that a [`Remote`] has sent.
    ///
    /// A search runs to its end within this call, so only a `Remote` can stop it. If `go infinite` or
    /// `go ponder` ends by itself, its `bestmove` is kept for the call that sends `stop` or
    /// `ponderhit`.
    pub fn send(&mut self, text: &str) {
        self.remote.send(text);
        self.catch_up();
    }

    /// Whether the client has said `quit`. Later lines are dropped.
    pub fn has_quit(&self) -> bool {
        self.context.has_quit
    }

    /// Obeys the lines that other threads send through a [`Remote`], and sleeps between them. It
    /// returns after `quit`, or when the input is [closed](Remote::close) and every answer is out.
    pub fn serve(mut self) {
        let is_ready = |inbox: &Inbox| inbox.has_work() || inbox.has_ended;
        while !self.has_quit() && self.remote.wait_until(is_ready).has_work() {
            self.catch_up();
        }
    }

    /// Does all that can be done without another line.
    fn catch_up(&mut self) {
        while !self.has_quit() && self.step().is_some() {
            self.context.replies.drain(..).for_each(|text| self.remote.say(&text));
        }
        if self.has_quit() {
            self.remote.abandon();
        }
    }

    /// None if the next step needs another line.
    fn step(&mut self) -> Option<()> {
        if self.report.is_some() {
            let (stopped, elapsed) = self.remote.update(Inbox::end_search)?;
            let end = SearchEnd { report: self.report.take()?, stopped, elapsed };
            self.dialect.on_search_end(end, &mut self.context);
            self.asked = Instant::now();
        } else if let Some(request) = self.context.request.take() {
            self.report = Some(self.search(request));
        } else {
            let input = self.remote.update(|inbox| inbox.backlog.pop_oldest())?;
            self.execute(input);
        }
        Some(())
    }

    fn execute(&mut self, InputLine { line, protocol, time }: InputLine) {
        if protocol != self.protocol {
            (self.protocol, self.dialect) = (protocol, protocol.dialect());
        }
        self.asked = self.asked.max(time);
        let (text, outcome) = match line {
            Ok(ref text) => (text.as_str(), self.dialect.execute(text, &mut self.context)),
            Err(cause) => ("", Err(CommandError::Line(cause))),
        };
        if let Err(error) = outcome {
            self.context.say(self.dialect.error_reply(text, &error.one_short_line()));
        }
    }

    fn search(&mut self, request: SearchRequest) -> Report {
        let control = self.remote.update(|inbox| inbox.begin_search(request, self.asked));
        let observer = |event: Event<'_>| {
            let news = match event {
                Event::Finished(report) => self.dialect.on_depth(report),
                Event::Progress { nodes, elapsed } => self.dialect.on_progress(nodes, elapsed),
            };
            news.inspect(|text| self.remote.say(text));
        };
        let SearchRequest { position, limits, is_played, .. } = request;
        if is_played {
            self.context.engine.play(position, limits, &control, observer)
        } else {
            self.context.engine.search_with(position, limits, &control, observer)
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.remote.abandon();
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("protocol", &self.protocol).finish_non_exhaustive()
    }
}
