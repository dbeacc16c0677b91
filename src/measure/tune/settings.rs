//! What a tuning is asked to do.

use crate::board::Game;
use crate::engine::Options;
use crate::measure::positions::Positions;
use crate::score::Confidence;
use crate::search::Limits;

/// A measurement of what each confidence buys and costs.
#[derive(Clone, Debug)]
pub struct Tune {
    /// What is searched, unless games are played.
    pub positions: Positions,
    /// Each gets a row.
    pub confidences: Vec<Confidence>,
    /// Whether each phase of the game gets rows and a choice of its own.
    pub by_phase: bool,
    /// What every confidence is given.
    pub budget: Budget,
    /// Of the engines. But for a depth, each search has one thread, and `threads` run at a time.
    pub options: Options,
}

/// What is held equal, which also decides how the confidences are judged.
#[derive(Clone, Debug)]
pub enum Budget {
    /// One depth, or a solve, judged by the unpruned search.
    Depth {
        /// Unless the positions are solved.
        depth: u32,
        /// The advice is the fastest confidence that loses at most this many discs a move.
        max_loss: f64,
        /// How many of the nodes where ProbCut was tried are searched in full, for each row.
        sample_size: usize,
        /// The least depth left of such a node.
        sample_depth: Option<u32>,
    },
    /// A limit of nodes or time, judged by the discs that the moves lose.
    Cost(Limits),
    /// A clock, judged by a match of each confidence against a baseline.
    Games {
        /// `SECONDS+INCREMENT`.
        clock: String,
        /// Of each row.
        games: u64,
        /// The confidence of the opponent.
        baseline: Confidence,
        /// None for the built-in ones.
        openings: Option<Vec<Game>>,
    },
}
