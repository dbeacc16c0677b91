//! What a search tells its caller. It never prints.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::distribution::{Chances, Distribution};
use crate::board::{Move, Position};
use crate::eval::error_model::{ErrorFeatures, Spread};
use crate::score::{Confidence, Score};

/// The last iteration that a search finished.
///
/// If a search for one line was cut off after its next iteration had found a better move, the line is
/// that move's, and its score is marked as a lower [bound](Line::bound).
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub(crate) position: Position,
    pub(crate) lines: Vec<Line>,
    pub(crate) depth: u32,
    pub(crate) confidence: Confidence,
    pub(crate) nodes: u64,
    pub(crate) elapsed: Duration,
}

impl Report {
    /// The report on a game that is over.
    pub(crate) fn finished_game(position: Position) -> Self {
        let (confidence, elapsed) = (Confidence::CERTAIN, Duration::ZERO);
        Self { position, lines: Vec::new(), depth: 0, confidence, nodes: 0, elapsed }
    }

    /// The position that was searched.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The move to play, which may be a pass; none if the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(Line::first_move)
    }

    /// The score of the best move, or of the finished game.
    pub fn score(&self) -> Score {
        let final_score = || Score::exact(self.position.board().final_score());
        self.lines.first().map_or_else(final_score, Line::score)
    }

    /// The [range](Line::range) of the best move, or the score of the finished game.
    pub fn range(&self) -> RangeInclusive<i32> {
        self.lines.first().map_or_else(|| self.final_distribution().range(), Line::range)
    }

    /// The [chances](Line::chances) of the best move, or the result of the finished game.
    pub fn chances(&self) -> Chances {
        self.lines.first().map_or_else(|| self.final_distribution().chances(), Line::chances)
    }

    fn final_distribution(&self) -> Distribution {
        let (score, spread) = (self.score().value, Spread::default());
        Distribution { score, spread, is_solve: true, possible: Distribution::ANY_RESULT }
    }

    /// As many moves as the `multipv` option asks for, best first.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// How many placed discs ahead the search looked.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The confidence at which the result was found.
    pub fn confidence(&self) -> Confidence {
        self.confidence
    }

    /// The positions searched, scored or evaluated; under MCTS, the simulations.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the search began.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Whether alpha-beta looked to the end of the game, at whatever confidence.
    pub fn reaches_end(&self) -> bool {
        self.lines.first().is_none_or(|line| {
            line.score.is_exact() || line.samples.is_none() && self.depth >= self.position.empties()
        })
    }

    /// Whether the score is exact, or is a bound that is proven in the same way.
    pub fn is_proven(&self) -> bool {
        self.reaches_end() && self.confidence == Confidence::CERTAIN
    }
}

/// One move with its score and the play that the search expects after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub(crate) moves: Vec<Move>,
    pub(crate) score: Score,
    /// Set if the score fell outside the window that the limits asked for. It is then not exact.
    pub(crate) bound: Option<Bound>,
    /// Set by MCTS.
    pub(crate) samples: Option<Samples>,
    /// Of the error of the score, or of the bound.
    pub(crate) spread: Spread,
    /// What the spread was judged by.
    pub(crate) error_features: ErrorFeatures,
}

impl Line {
    /// The move that this line is about.
    pub fn first_move(&self) -> Move {
        self.moves[0]
    }

    /// The move and the expected play after it, passes included.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The score for the side that plays the first move.
    pub fn score(&self) -> Score {
        self.score
    }

    /// The score for people: `+38`, `-2.50`, or a bound such as `>=+2`.
    pub fn score_text(&self) -> String {
        match self.bound {
            None => self.score.to_string(),
            Some(Bound::AtLeast) => format!(">={:+}", self.score.discs()),
            Some(Bound::AtMost) => format!("<={:+}", self.score.discs()),
        }
    }

    /// Set if the score is only a bound, as after an unfinished iteration or under
    /// [`Limits::win_loss_draw`](crate::Limits::win_loss_draw).
    pub fn bound(&self) -> Option<Bound> {
        self.bound
    }

    /// The final disc differences that hold the score of perfect play after this move nine times in
    /// ten. An exact score has a range of one, and a bound leaves its side open. Under MCTS it is
    /// that of the evaluation after the move.
    ///
    /// ```
    /// use outflank::{Engine, Limits, Options, Position};
    ///
    /// let report = Engine::new(Options::default())?.search(Position::START, Limits::default().depth(8));
    /// let line = &report.lines()[0];
    /// assert!(line.range().contains(&0) && line.chances().draw > 10.0);
    /// # Ok::<(), outflank::EngineError>(())
    /// ```
    pub fn range(&self) -> RangeInclusive<i32> {
        let (low, high) = self.distribution().range().into_inner();
        match self.bound {
            None => low..=high,
            Some(Bound::AtLeast) => low..=*Distribution::ANY_RESULT.end(),
            Some(Bound::AtMost) => *Distribution::ANY_RESULT.start()..=high,
        }
    }

    /// How likely perfect play after this move is to win, draw and lose for the side that makes it.
    /// A bound is taken for the score.
    pub fn chances(&self) -> Chances {
        self.distribution().chances()
    }

    fn distribution(&self) -> Distribution {
        let possible = match self.samples.and_then(|samples| samples.proven) {
            None => Distribution::ANY_RESULT,
            Some(Ordering::Greater) => 2..=*Distribution::ANY_RESULT.end(),
            Some(Ordering::Equal) => 0..=0,
            Some(Ordering::Less) => *Distribution::ANY_RESULT.start()..=-2,
        };
        let is_solve = self.error_features.is_solve();
        Distribution { score: self.error_features.score, spread: self.spread, is_solve, possible }
    }

    /// What the move's simulations came to, under MCTS.
    pub fn samples(&self) -> Option<Samples> {
        self.samples
    }

    /// Whether MCTS never visited the move, so that its score is only the evaluation's. Such lines
    /// come after all others.
    pub fn is_prior(&self) -> bool {
        self.samples.is_some_and(|samples| samples.visits == 0)
    }
}

/// On which side of a reported score the real one lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The real score is this or higher.
    AtLeast,
    /// The real score is this or lower.
    AtMost,
}

/// What the simulations through one move came to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Samples {
    /// How many there were.
    pub visits: u64,
    /// In percent; a draw counts as half a win. None without visits.
    pub win_rate: Option<f64>,
    /// How the result compares with a draw, once that is proven.
    pub(crate) proven: Option<Ordering>,
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A depth, or a selectivity level of the endgame's ladder, is finished.
    Finished(&'a Report),
    /// The search is still at work. This comes at least once a second.
    #[non_exhaustive]
    Progress {
        /// The nodes so far.
        nodes: u64,
        /// The time so far.
        elapsed: Duration,
    },
}
