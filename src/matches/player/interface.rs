//! What the referee asks of an engine, whatever that speaks.

use std::fmt::Display;
use std::time::Duration;

use crate::board::{ByColor, Game, Move};
use crate::clock::Clock;
use crate::matches::game::ForfeitReason;
use crate::search::CutLog;

pub(crate) trait MatchPlayer {
    /// Changes options between two games.
    fn set_options(&mut self, _options: &[(String, String)]) -> Result<(), EngineFault> {
        Err(EngineFault::Fatal("only UCI and UGI can set its options".into()))
    }

    /// Has the built-in engine tell `log` of the nodes where it tries ProbCut.
    fn log_cuts(&mut self, _log: Option<CutLog>) {}

    /// Forgets earlier games, as far as the protocol allows.
    fn new_game(&mut self, seed: u64) -> Result<(), EngineFault>;

    /// Brings the engine up to date, before its clock starts.
    fn prepare(&mut self, _turn: &MoveRequest<'_>) -> Result<(), EngineFault> {
        Ok(())
    }

    /// Gets a move, which may be illegal. The mover always has a disc to place.
    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Answer, EngineFault>;

    /// The time a move that the engine has been told of, and can therefore be held to.
    fn move_time(&self) -> Option<Duration>;
}

/// What an engine is asked to move in.
pub(crate) struct MoveRequest<'a> {
    pub game: &'a Game,
    pub clocks: ByColor<Option<Clock>>,
    /// How long to wait for an outside engine's move.
    pub timeout: Duration,
}

impl MoveRequest<'_> {
    pub(super) fn own_clock(&self) -> Option<Clock> {
        self.clocks[self.game.position().side_to_move()]
    }
}

/// An engine's move.
pub(crate) struct Answer {
    pub choice: Move,
    /// In discs, for the mover, if it has told.
    pub score: Option<f64>,
}

/// Why a game cannot go on.
#[derive(Debug)]
pub(crate) enum EngineFault {
    /// The engine loses this game.
    Forfeit(ForfeitReason, String),
    /// The engine cannot be set up as the user asked, so no result would mean anything.
    Fatal(String),
    /// The match is ending.
    Stopped,
}

impl EngineFault {
    pub(crate) fn forfeit(reason: ForfeitReason, detail: impl Display) -> Self {
        /// Details quote what engines write, which can be anything.
        const LONGEST_DETAIL: usize = 300;
        let text = detail.to_string().replace(char::is_control, " ");
        Self::Forfeit(reason, text.chars().take(LONGEST_DETAIL).collect())
    }
}

/// The seeds to set, in turn. An engine starts its random choices anew only when its seed changes,
/// and the second game of a pair has the seed of the first.
pub(super) fn reseeding(seed: u64) -> [u64; 2] {
    [seed ^ 1, seed]
}

pub(super) fn read_number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn read_move(word: &str) -> Result<Move, EngineFault> {
    if word.eq_ignore_ascii_case("resign") {
        return Err(EngineFault::forfeit(ForfeitReason::Resignation, "it resigned"));
    }
    word.parse().map_err(|cause| EngineFault::forfeit(ForfeitReason::IllegalMove, cause))
}
