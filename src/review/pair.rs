//! The played move beside the best one, as one search or the book sees them.

use super::verdict::Swing;
use crate::board::{Move, Position};
use crate::book::Book;
use crate::eval::Weights;
use crate::score::{Confidence, Score};
use crate::search::{Line, Report};

/// The move at ply `n` of a principal variation, from 0, was chosen at `depth - n`. A line ends
/// at this depth, since shallower searches too often choose a mistake.
const LEAST_LINE_DEPTH: u32 = 11;
/// A pruned solve is relied on, to the end of its line, from this confidence on.
pub(super) const SURE: Confidence = Confidence::whole(98);

/// One move with its score.
#[derive(Clone, Debug)]
pub(super) struct RatedMove {
    pub score: Score,
    /// The lowest and the highest result of its [range](Line::range).
    pub range: (i32, i32),
    /// The move, and as much of the play after it as was searched well enough.
    pub line: Vec<Move>,
    pub depth: u32,
}

impl RatedMove {
    fn new(report: &Report, line: &Line) -> Self {
        let is_rough = line.samples().is_some() || line.bound().is_some();
        let trusted = match report.reaches_end() {
            _ if line.score().is_exact() => usize::MAX,
            true if !is_rough && report.confidence() >= SURE => usize::MAX,
            false if !is_rough => 1 + report.depth().saturating_sub(LEAST_LINE_DEPTH) as usize,
            _ => 1,
        };
        Self {
            score: line.score(),
            range: line.range().into_inner(),
            line: line.moves().iter().copied().take(trusted).collect(),
            depth: report.depth(),
        }
    }

    /// The scored moves of `report`, best first.
    pub(super) fn all(report: &Report) -> impl Iterator<Item = Self> {
        let is_scored = |line: &&Line| line.samples().is_none_or(|samples| samples.visits > 0);
        report.lines().iter().filter(is_scored).map(|line| Self::new(report, line))
    }

    /// A move of which only the static evaluation is known.
    pub(super) fn unsearched(choice: Move, score: Score) -> Self {
        Self { score, range: (-64, 64), line: vec![choice], depth: 0 }
    }

    pub(super) fn choice(&self) -> Move {
        self.line[0]
    }
}

/// Both scores are the mover's, and `best` never scores less than `played`.
pub(super) struct MovePair {
    pub best: RatedMove,
    pub played: RatedMove,
}

impl MovePair {
    /// MCTS ranks by visits, and two pruned searches may disagree, so `rival` may score less.
    pub(super) fn new(rival: RatedMove, played: RatedMove) -> Self {
        let best = if rival.score.value > played.score.value { rival } else { played.clone() };
        Self { best, played }
    }

    /// The first of `candidates` against `played`, if that is among them.
    pub(super) fn among(candidates: impl Iterator<Item = RatedMove>, played: Move) -> Option<Self> {
        let candidates: Vec<_> = candidates.collect();
        let played = candidates.iter().find(|candidate| candidate.choice() == played)?;
        Some(Self::new(candidates[0].clone(), played.clone()))
    }

    /// None unless the book has a score for `played`.
    pub(super) fn from_book(
        book: &Book,
        weights: &Weights,
        position: Position,
        played: Move,
    ) -> Option<Self> {
        let known = book.moves(position);
        let candidate = |known| RatedMove::all(&book.report(position, known, weights)).next();
        let played = candidate(*known.iter().find(|known| known.choice() == played)?)?;
        Some(Self::new(candidate(known[0])?, played))
    }

    pub(super) fn loss(&self) -> f64 {
        (self.best.score.value - self.played.score.value).as_discs()
    }

    pub(super) fn is_exact(&self) -> bool {
        self.best.score.is_exact() && self.played.score.is_exact()
    }

    pub(super) fn swing(&self) -> Option<Swing> {
        Swing::between(self.best.range, self.played.range)
    }

    /// Whether the loss is beyond the error of the scores: each lies outside the other's range.
    pub(super) fn is_clear(&self) -> bool {
        self.played.score.discs() < f64::from(self.best.range.0)
            && self.best.score.discs() > f64::from(self.played.range.1)
    }
}
