//! A line-by-line conversation with an outside engine, bounded in time and in memory.
//!
//! Each of the engine's streams has a thread, so nothing that it does can block the referee.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};

use super::process::Process;
use super::{Fault, Seat};
use crate::cli::arena::record::Reason;

/// A longer line arrives in pieces.
const LINE_BYTES: u64 = 16 << 10;
/// An engine that gets this far ahead of the referee has to wait.
const QUEUED_LINES: usize = 1024;
/// More than this before one answer is a flood.
const FLOOD_LINES: usize = 100_000;
const FLOOD_BYTES: usize = 16 << 20;

/// How soon a wait notices that the match is halted.
const HALT_POLL: Duration = Duration::from_millis(50);
/// How long an engine has to leave by itself, before it is killed.
const EXIT_PATIENCE: Duration = Duration::from_millis(500);

enum Heard {
    Stdout(String),
    Stderr(String),
    EndOfStdout,
}

pub(super) struct Link<'a> {
    pub seat: Seat<'a>,
    process: Process,
    to_engine: Sender<String>,
    from_engine: Receiver<Heard>,
    /// The last command, and the last line of stderr: the best clues to a fault.
    last_sent: String,
    last_complaint: Option<String>,
    /// Set once the engine has stopped answering, when it is no use asking it to quit.
    is_lost: bool,
}

impl<'a> Link<'a> {
    /// Starts the seat's command, with `flags` added to it.
    pub(super) fn open(seat: Seat<'a>, flags: &[String]) -> Result<Self, Fault> {
        let (program, arguments) = seat.entrant.command.split_first().expect("there is a command");
        let folder = seat.entrant.folder.as_deref();
        let process = Process::spawn(program, arguments.iter().chain(flags), folder);
        let mut process = process.map_err(Fault::Unfit)?;
        let (to_engine, from_engine) =
            attach(&mut process).map_err(|error| Fault::Unfit(error.into()))?;
        let (last_sent, last_complaint) = Default::default();
        Ok(Self {
            seat,
            process,
            to_engine,
            from_engine,
            last_sent,
            last_complaint,
            is_lost: false,
        })
    }

    /// A failure to write shows as a crash or a silence when the answer is awaited.
    pub(super) fn send(&mut self, line: impl Into<String>) {
        self.last_sent = line.into();
        self.seat.log('>', &self.last_sent);
        let _ = self.to_engine.send(format!("{}\n", self.last_sent));
    }

    /// Awaits the answer to anything but a request for a move.
    pub(super) fn reply<T>(&mut self, read: impl FnMut(&str) -> Option<T>) -> Result<T, Fault> {
        self.reply_within(self.seat.entrant.reply_timeout(), read)
    }

    /// Passes each line of stdout, trimmed, to `read` until that makes something of one.
    pub(super) fn reply_within<T>(
        &mut self,
        patience: Duration,
        read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        self.listen(patience, read).inspect_err(|_| self.is_lost = true)
    }

    fn listen<T>(
        &mut self,
        patience: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        let deadline = Instant::now() + patience;
        let (mut lines, mut bytes) = (0, 0);
        while lines < FLOOD_LINES && bytes < FLOOD_BYTES {
            let line = match self.hear(deadline)? {
                None => return Err(self.fault(Reason::Silence, &format!("{patience:?} passed"))),
                Some(Heard::EndOfStdout) => return Err(self.crash()),
                Some(Heard::Stderr(line)) => self.note_complaint(line),
                Some(Heard::Stdout(line)) => {
                    self.seat.log('<', line.trim_end());
                    if let Some(answer) = read(line.trim()) {
                        return Ok(answer);
                    }
                    line
                }
            };
            (lines, bytes) = (lines + 1, bytes + line.len());
        }
        Err(self.fault(Reason::Flood, &format!("it wrote {bytes} bytes")))
    }

    /// The next thing that the engine does, or nothing if the deadline comes first.
    fn hear(&self, deadline: Instant) -> Result<Option<Heard>, Fault> {
        while !self.seat.venue.is_halted() {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return Ok(None);
            };
            match self.from_engine.recv_timeout(left.min(HALT_POLL)) {
                Ok(heard) => return Ok(Some(heard)),
                Err(RecvTimeoutError::Disconnected) => return Ok(Some(Heard::EndOfStdout)),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Fault::Halted)
    }

    fn note_complaint(&mut self, line: String) -> String {
        self.seat.log('!', line.trim_end());
        if !line.trim().is_empty() {
            self.last_complaint = Some(line.trim().into());
        }
        line
    }

    fn crash(&mut self) -> Fault {
        let status = self.process.wait_for_exit(EXIT_PATIENCE);
        // Its last words may still be on their way.
        let deadline = Instant::now() + HALT_POLL;
        while let Ok(Some(Heard::Stderr(line))) = self.hear(deadline) {
            self.note_complaint(line);
        }
        let ending = status.map_or("it closed its output".into(), |s| format!("it ended ({s})"));
        self.fault(Reason::Crash, &ending)
    }

    fn fault(&self, reason: Reason, event: &str) -> Fault {
        let clue = self.last_complaint.iter().map(|line| format!("; stderr: {line}"));
        let detail = format!("{event} with no answer to `{}`", self.last_sent);
        Fault::new(reason, detail + &clue.collect::<String>())
    }
}

impl Drop for Link<'_> {
    fn drop(&mut self) {
        if !self.is_lost {
            self.send("quit");
            // Closing stdin ends an engine that does not know the word.
            self.to_engine = channel::bounded(0).0;
            self.process.wait_for_exit(EXIT_PATIENCE);
        }
    }
}

/// Starts the threads that serve the three streams. Each ends when its stream or its channel does.
fn attach(process: &mut Process) -> io::Result<(Sender<String>, Receiver<Heard>)> {
    let child = &mut process.child;
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("the streams are piped")
    };
    let (to_engine, commands) = channel::unbounded::<String>();
    let (heard, from_engine) = channel::bounded(QUEUED_LINES);
    let complained = heard.clone();

    thread::Builder::new()
        .spawn(move || commands.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
    thread::Builder::new()
        .spawn(move || lines(stderr).try_for_each(|line| complained.send(Heard::Stderr(line))))?;
    thread::Builder::new().spawn(move || {
        let mut news = lines(stdout).map(Heard::Stdout).chain([Heard::EndOfStdout]);
        news.try_for_each(|item| heard.send(item))
    })?;
    Ok((to_engine, from_engine))
}

/// Unlike a file's, these lines are never refused: a banner may be in any encoding, and a line
/// without end must count towards a flood while it lasts.
fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).ok()?;
        (length > 0).then(|| String::from_utf8_lossy(&line).into_owned())
    })
}
