//! The engines as the referee sees them, whatever they speak.

mod built_in;
mod gtp;
mod link;
mod nboard;
mod process;
mod uci;

use std::fmt::Display;
use std::time::Duration;

use super::entrant::{Entrant, Protocol};
use super::record::Reason;
use super::venue::Venue;
use crate::board::{ByColor, Game, Move};
use crate::clock::Clock;

pub(super) trait Player {
    /// Forgets earlier games, as far as the protocol allows.
    fn new_game(&mut self, seed: u64) -> Result<(), Fault>;

    /// Brings the engine up to date, before its clock starts.
    fn prepare(&mut self, _turn: &Turn<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// Gets a move, which may be illegal. The mover always has a disc to place.
    fn choose(&mut self, turn: &Turn<'_>) -> Result<Move, Fault>;

    /// The time a move that the engine has been told of, and can therefore be held to.
    fn move_time(&self) -> Option<Duration>;
}

pub(super) fn start(seat: Seat<'_>) -> Result<Box<dyn Player + '_>, Fault> {
    Ok(match seat.entrant.protocol {
        _ if seat.entrant.is_built_in() => Box::new(built_in::BuiltIn::start(seat)?),
        Protocol::Uci => Box::new(uci::Uci::start(seat, &uci::UCI)?),
        Protocol::Ugi => Box::new(uci::Uci::start(seat, &uci::UGI)?),
        Protocol::Gtp => Box::new(gtp::Gtp::start(seat)?),
        Protocol::Nboard => Box::new(nboard::NBoard::start(seat)?),
    })
}

/// One entrant at one of the tables where games are played at the same time.
#[derive(Clone, Copy)]
pub(super) struct Seat<'a> {
    pub entrant: &'a Entrant,
    pub venue: &'a Venue,
    pub table: u16,
}

impl Seat<'_> {
    fn log(self, direction: char, line: &str) {
        self.venue.log(&format!("[{} {}]", self.table, self.entrant.name), direction, line);
    }

    fn warn(self, message: impl Display) {
        self.venue.warn_once(format!("{}: {message}", self.entrant.name));
    }

    /// Passes on the words that a protocol has no command for: to another build of this engine
    /// as flags. Any other program goes without, and the user must hear of that.
    fn flags_for(self, limits: &[&str]) -> Vec<String> {
        let entrant = self.entrant;
        let given = limits.iter().filter_map(|&key| Some((key, &**entrant.words.get(key)?)));
        let words = given.chain(entrant.engine_options().map(|(spec, value)| (spec.flag, value)));
        let is_ours = entrant.program_name() == Some(env!("CARGO_PKG_NAME"));
        let mut flags = Vec::new();
        for (key, value) in words {
            if is_ours {
                flags.push(format!("--{key}={value}"));
            } else {
                self.warn(format_args!("its protocol cannot set {key}; use cmd or init for that"));
            }
        }
        for (name, _) in entrant.uci_options() {
            self.warn(format_args!("option.{name} is not sent, since it is for UCI and UGI"));
        }
        flags
    }
}

/// What an engine is asked to move in.
pub(super) struct Turn<'a> {
    pub game: &'a Game,
    pub clocks: ByColor<Option<Clock>>,
    /// How long to wait for an outside engine's move.
    pub patience: Duration,
}

impl Turn<'_> {
    fn own_clock(&self) -> Option<Clock> {
        self.clocks[self.game.position().side_to_move()]
    }
}

/// Why a game cannot go on.
#[derive(Debug)]
pub(super) enum Fault {
    /// The engine loses this game.
    Forfeit(Reason, String),
    /// The engine cannot be set up as the user asked, so no result would mean anything.
    Unfit(anyhow::Error),
    /// The match is ending.
    Halted,
}

impl Fault {
    pub(super) fn new(reason: Reason, detail: impl Display) -> Self {
        /// Details quote what engines write, which can be anything.
        const LONGEST_DETAIL: usize = 300;
        let text = detail.to_string().replace(char::is_control, " ");
        Self::Forfeit(reason, text.chars().take(LONGEST_DETAIL).collect())
    }
}

/// The seeds to set, in turn. An engine starts its random choices anew only when its seed changes,
/// and the second game of a pair has the seed of the first.
fn reseeding(seed: u64) -> [u64; 2] {
    [seed ^ 1, seed]
}

fn read_move(word: &str) -> Result<Move, Fault> {
    if word.eq_ignore_ascii_case("resign") {
        return Err(Fault::new(Reason::Resignation, "it resigned"));
    }
    word.parse().map_err(|cause| Fault::new(Reason::IllegalMove, cause))
}
