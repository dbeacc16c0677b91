//! A line-by-line conversation with an outside engine, bounded in time and in memory.
//!
//! Each of the engine's streams has a thread, so nothing that it does can block the referee.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};

use super::interface::EngineFault;
use super::process::Process;
use crate::matches::config::EngineProtocol;
use crate::matches::context::EngineContext;
use crate::matches::game::ForfeitReason;

/// A longer line arrives in pieces.
const LINE_BYTES: u64 = 16 << 10;
/// An engine that gets this far ahead of the referee has to wait.
const QUEUED_LINES: usize = 1024;
/// More than this before one answer is a flood.
const FLOOD_LINES: usize = 100_000;
const FLOOD_BYTES: usize = 16 << 20;

/// How soon a wait notices that the match is stopped.
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long an engine has to leave by itself, before it is killed.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

/// How long a greeting may go unanswered before other protocols are tried, and how long those have.
const PROBE_AFTER: Duration = Duration::from_secs(2);
const SLOW: &str = ". If it is only slow to start, give it timeout=SECONDS";

enum Output {
    Stdout(String),
    Stderr(String),
    EndOfStdout,
}

pub(super) struct Connection<'a> {
    pub context: EngineContext<'a>,
    process: Process,
    to_engine: Sender<String>,
    from_engine: Receiver<Output>,
    /// The last command, and the last line of stderr: the best clues to a fault.
    last_sent: String,
    last_stderr: Option<String>,
    /// It is no use asking an engine to quit that has stopped answering.
    owes_answer: bool,
}

impl<'a> Connection<'a> {
    /// Starts the engine's command, with `flags` added to it.
    pub(super) fn open(context: EngineContext<'a>, flags: &[String]) -> Result<Self, EngineFault> {
        let (program, arguments) =
            context.config.command.split_first().expect("there is a command");
        let folder = context.config.folder.as_deref();
        let advice =
            if arguments.is_empty() { "" } else { "; a path with spaces needs quotes of its own" };
        let fatal = |error| EngineFault::Fatal(format!("cannot start {program}: {error}{advice}"));
        let process = Process::spawn(program, arguments.iter().chain(flags), folder);
        let mut process = process.map_err(fatal)?;
        let (to_engine, from_engine) = attach(&mut process).map_err(fatal)?;
        let (last_sent, last_stderr, owes_answer) = Default::default();
        Ok(Self { context, process, to_engine, from_engine, last_sent, last_stderr, owes_answer })
    }

    /// A failure to write shows as a crash or a silence when the answer is awaited.
    pub(super) fn send(&mut self, line: impl Into<String>) {
        self.last_sent = line.into();
        self.context.log('>', &self.last_sent);
        let _ = self.to_engine.send(format!("{}\n", self.last_sent));
    }

    /// Awaits the engine's first answer. Silence may be a slow start, but is not waited out if a
    /// second copy of the program shows what is wrong.
    pub(super) fn greeting<T>(
        &mut self,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, EngineFault> {
        let patience = self.context.config.reply_timeout();
        // Copies of an engine that is slow to start would slow it further.
        if patience <= PROBE_AFTER || self.context.history.was_probed.load(Relaxed) {
            return self.reply(read);
        }
        match self.reply_within(PROBE_AFTER, &mut read) {
            Err(EngineFault::Forfeit(ForfeitReason::Silence, _)) => {}
            answer => return answer,
        }
        if self.context.history.was_probed.swap(true, Relaxed) {
            return self.reply(read);
        }
        let fault = self.probe();
        // It may have woken meanwhile.
        match (self.reply_within(EXIT_TIMEOUT, &mut read), fault) {
            (Err(EngineFault::Forfeit(ForfeitReason::Silence, _)), Some(cause)) => {
                Err(EngineFault::Fatal(format!("it never played: {cause}")))
            }
            (Err(EngineFault::Forfeit(ForfeitReason::Silence, _)), None) => {
                self.context.warn(format_args!("no answer yet; it has {patience:?} more to start"));
                self.reply(read)
            }
            (answer, _) => answer,
        }
    }

    /// Why the program will never answer, if that can be told. A second copy is asked in every
    /// protocol, so that an engine that is only slow gets no foreign command.
    fn probe(&self) -> Option<String> {
        use EngineProtocol::{Gtp, Nboard, Uci, Ugi};
        let (mut copy, config) = (Self::open(self.context, &[]).ok()?, self.context.config);
        let asked = config.protocol;
        let mut probes = [(Gtp, "7 name"), (Uci, "uci"), (Ugi, "ugi"), (Nboard, "ping 7")];
        probes.sort_by_key(|&(protocol, _)| protocol != asked);
        probes.into_iter().for_each(|(_, line)| copy.send(line));
        let spoken = |line: &str| match Vec::from_iter(line.split(' '))[..] {
            ["=7" | "?7", ..] | ["=", "7", ..] => Some(Gtp),
            ["uciok"] => Some(Uci),
            ["ugiok"] => Some(Ugi),
            ["pong", "7"] => Some(Nboard),
            _ => None,
        };
        let advice = |other| format!("it answers {other} but not {asked}; give it proto={other}");
        match copy.reply_within(PROBE_AFTER, spoken) {
            Err(EngineFault::Forfeit(ForfeitReason::Silence, _)) => {}
            answer => return answer.ok().filter(|&other| other != asked).map(advice),
        }
        // A program that ends with its input has been reading it, and so is not still starting.
        // Whoever gives a timeout knows better.
        copy.close_input();
        match copy.reply_within(EXIT_TIMEOUT, spoken) {
            _ if config.timeout.is_some() => None,
            Ok(_) => {
                Some(format!("it answers only as it ends; flush each line that it writes{SLOW}"))
            }
            Err(EngineFault::Forfeit(ForfeitReason::Crash, _)) => Some(format!(
                "it reads its input, but answers none of uci, ugi, gtp and nboard. \
                 Some programs need a flag for their protocol{SLOW}"
            )),
            Err(_) => None,
        }
    }

    fn close_input(&mut self) {
        self.to_engine = channel::bounded(0).0;
    }

    /// Awaits the answer to anything but a request for a move.
    pub(super) fn reply<T>(
        &mut self,
        read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, EngineFault> {
        self.reply_within(self.context.config.reply_timeout(), read)
    }

    /// Passes each line of stdout, trimmed, to `read` until that makes something of one.
    pub(super) fn reply_within<T>(
        &mut self,
        timeout: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, EngineFault> {
        let deadline = Instant::now() + timeout;
        let (mut lines, mut bytes) = (0, 0);
        self.owes_answer = true;
        while lines < FLOOD_LINES && bytes < FLOOD_BYTES {
            let line = match self.receive(deadline)? {
                None => {
                    return Err(self.fault(ForfeitReason::Silence, &format!("{timeout:?} passed")));
                }
                Some(Output::EndOfStdout) => return Err(self.crash()),
                Some(Output::Stderr(line)) => self.note_stderr(line),
                Some(Output::Stdout(line)) => {
                    self.context.log('<', line.trim_end());
                    if let Some(answer) = read(line.trim()) {
                        self.owes_answer = false;
                        return Ok(answer);
                    }
                    line
                }
            };
            (lines, bytes) = (lines + 1, bytes + line.len());
        }
        Err(self.fault(ForfeitReason::Flood, &format!("it wrote {bytes} bytes")))
    }

    /// The next thing that the engine does, or nothing if the deadline comes first.
    fn receive(&self, deadline: Instant) -> Result<Option<Output>, EngineFault> {
        while !self.context.is_stopped() {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return Ok(None);
            };
            match self.from_engine.recv_timeout(left.min(STOP_POLL)) {
                Ok(output) => return Ok(Some(output)),
                Err(RecvTimeoutError::Disconnected) => return Ok(Some(Output::EndOfStdout)),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(EngineFault::Stopped)
    }

    fn note_stderr(&mut self, line: String) -> String {
        self.context.log('!', line.trim_end());
        if !line.trim().is_empty() {
            self.last_stderr = Some(line.trim().into());
        }
        line
    }

    fn crash(&mut self) -> EngineFault {
        let status = self.process.wait_for_exit(EXIT_TIMEOUT);
        // Its last words may still be on their way.
        let deadline = Instant::now() + STOP_POLL;
        while let Ok(Some(Output::Stderr(line))) = self.receive(deadline) {
            self.note_stderr(line);
        }
        let ending = status.map_or("it closed its output".into(), |s| format!("it ended ({s})"));
        self.fault(ForfeitReason::Crash, &ending)
    }

    fn fault(&self, reason: ForfeitReason, event: &str) -> EngineFault {
        let clue = self.last_stderr.iter().map(|line| format!("; stderr: {line}"));
        let detail = format!("{event} with no answer to `{}`", self.last_sent);
        EngineFault::forfeit(reason, detail + &clue.collect::<String>())
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        if !self.owes_answer {
            self.send("quit");
            // Closing stdin ends an engine that does not know the word.
            self.close_input();
            self.process.wait_for_exit(EXIT_TIMEOUT);
        }
    }
}

/// Starts the threads that serve the three streams. Each ends when its stream or its channel does.
fn attach(process: &mut Process) -> io::Result<(Sender<String>, Receiver<Output>)> {
    let child = &mut process.child;
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("the streams are piped")
    };
    let (to_engine, commands) = channel::unbounded::<String>();
    let (output, from_engine) = channel::bounded(QUEUED_LINES);
    let errors = output.clone();

    thread::Builder::new()
        .spawn(move || commands.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
    thread::Builder::new()
        .spawn(move || lines(stderr).try_for_each(|line| errors.send(Output::Stderr(line))))?;
    thread::Builder::new().spawn(move || {
        let mut news = lines(stdout).map(Output::Stdout).chain([Output::EndOfStdout]);
        news.try_for_each(|item| output.send(item))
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
