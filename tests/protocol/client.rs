//! A client that talks to the running program, and the rules that it checks replies by.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use outflank::{Color, Move, Position, Square};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::common::PROGRAM;

/// Only a hang takes this long, however busy the machine is.
pub const TIMEOUT: Duration = Duration::from_secs(60);
/// In a pattern: any text, or any lines if it stands alone.
const ANYTHING: &str = "...";

pub struct Client {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Client {
    /// Starts the program with its stderr merged into its stdout, as NBoard does.
    pub fn start(arguments: &str) -> Self {
        let (output, writer) = std::io::pipe().unwrap();
        let mut child = Command::new(PROGRAM)
            .args(arguments.split_whitespace())
            .env_remove("OUTFLANK_LOG")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { input: child.stdin.take(), child, lines }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn read(&mut self) -> String {
        self.lines.recv_timeout(TIMEOUT).expect("another line")
    }

    pub fn is_silent_for(&mut self, time: Duration) -> bool {
        self.lines.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
    }

    /// The lines up to and including the first that matches `pattern`.
    pub fn read_through(&mut self, pattern: &str) -> Vec<String> {
        let (mut lines, deadline) = (Vec::<String>::new(), Instant::now() + TIMEOUT);
        while !lines.last().is_some_and(|line| matches(pattern, line)) {
            assert!(Instant::now() < deadline, "no {pattern:?} in {lines:#?}");
            let line = self.lines.recv_timeout(TIMEOUT);
            lines.push(line.unwrap_or_else(|_| panic!("no {pattern:?} in {lines:#?}")));
        }
        lines
    }

    /// Sends `lines` and gives the first reply that matches `pattern`.
    pub fn ask(&mut self, lines: &str, pattern: &str) -> String {
        self.send(lines);
        self.read_through(pattern).pop().unwrap()
    }

    /// Sends the `>` lines of `exchange` and expects its `<` lines.
    pub fn replay(&mut self, exchange: &str) {
        let mut skipping = false;
        for step in exchange.lines().map(str::trim).filter(|step| !step.is_empty()) {
            match (&step[..1], step[1..].trim_start()) {
                (">", line) => self.send(line),
                ("<", ANYTHING) => skipping = true,
                ("<", pattern) if std::mem::take(&mut skipping) => drop(self.read_through(pattern)),
                ("<", pattern) => {
                    let line = self.read();
                    assert!(matches(pattern, &line), "expected {pattern:?}, read {line:?}");
                }
                _ => panic!("{step:?} is no step of an exchange"),
            }
        }
    }

    /// Does what Ctrl-C does.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
    }

    /// Closes the input, and gives what the program says before it exits.
    pub fn close(mut self) -> Vec<String> {
        self.input = None;
        self.await_exit()
    }

    /// What the program says before it exits by itself, with success.
    pub fn await_exit(mut self) -> Vec<String> {
        let (mut lines, deadline) = (Vec::new(), Instant::now() + TIMEOUT);
        loop {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) if Instant::now() < deadline => lines.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                _ => panic!("still running after {lines:#?}"),
            }
        }
        assert!(self.child.wait().unwrap().success(), "{lines:#?}");
        lines
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Replays `exchange` with a new process, which must have nothing more to say after it.
pub fn replay(arguments: &str, exchange: &str) {
    let mut client = Client::start(arguments);
    client.replay(exchange);
    assert_eq!(client.close(), [""; 0]);
}

/// All that a new process answers to a script that is sent without waiting.
pub fn pipe(arguments: &str, script: impl AsRef<[u8]>) -> Vec<String> {
    let mut client = Client::start(arguments);
    client.send(script);
    client.close()
}

pub fn matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once(ANYTHING) else {
        return pattern == line.trim_end();
    };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| matches(tail, rest)))
    })
}

pub fn matching<'a>(pattern: &str, lines: &'a [String]) -> Vec<&'a str> {
    lines.iter().map(String::as_str).filter(|line| matches(pattern, line)).collect()
}

/// The word after `key` in `line`.
pub fn word_after<'a>(key: &str, line: &'a str) -> &'a str {
    let mut words = line.split_whitespace().skip_while(|word| *word != key);
    words.nth(1).unwrap_or_else(|| panic!("no {key} in {line:?}"))
}

/// Each position of a game from `transcript`, which leaves passes out, with passes made as needed.
pub fn positions_of(transcript: &str) -> Vec<Position> {
    let mut positions = vec![Position::START];
    for name in transcript.as_bytes().chunks(2) {
        let choice: Move = std::str::from_utf8(name).unwrap().parse().unwrap();
        let position = *positions.last().unwrap();
        positions.extend(position.play(Move::Pass));
        positions.push(positions.last().unwrap().play(choice).unwrap());
    }
    positions
}

pub fn position_after(transcript: &str) -> Position {
    positions_of(transcript).pop().unwrap()
}

/// Black's final score, with the empty squares going to the winner.
pub fn blacks_margin(position: Position) -> i32 {
    let squares = || (0..64).filter_map(|index| Square::new(index % 8, index / 8));
    let count = |color| squares().filter(|&square| position.disc(square) == color).count() as i32;
    let lead = count(Some(Color::Black)) - count(Some(Color::White));
    lead + lead.signum() * count(None)
}

/// Plays a whole game. `turn` gets each position, with the move of a seeded random opponent if it
/// is not the turn of `engine`, and gives the move that was made.
pub fn play_game(engine: Color, mut turn: impl FnMut(Position, Option<Move>) -> Move) -> Position {
    let mut rng = Pcg64Mcg::seed_from_u64(7);
    let mut position = Position::START;
    while !position.is_over() {
        let moves = position.legal_moves();
        let random = moves[rng.random_range(0..moves.len())];
        let choice = turn(position, (position.side_to_move() != engine).then_some(random));
        position = position.play(choice).unwrap();
    }
    position
}

#[test]
fn patterns_match_only_what_they_should() {
    assert!(matches("a...c...", "abc") && matches("=", "= "));
    assert!(!matches("a...c", "abcd") && !matches("b...", "ab") && !matches("a", "ab"));
}
