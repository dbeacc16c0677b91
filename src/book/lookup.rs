//! What a book says of a position, and of itself.

use std::ops::RangeInclusive;

use super::file::Book;
use super::key::{Key, orientation};
use super::record::{self, Record};
use super::survey::{Scored, Source, Survey};
use super::value::{Finding, Value};
use crate::board::{Board, Move, Position, SquareSet};
use crate::kernel::Portable;
use crate::score::{Confidence, Score};

/// A move that a [`Book`] has a score for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    choice: Move,
    value: Value,
    depth: u32,
    source: Source,
}

impl BookMove {
    /// The move, which may be a forced pass.
    pub fn choice(self) -> Move {
        self.choice
    }

    /// The score for the side that plays it, backed up from the end of the book's best line.
    pub fn score(self) -> Score {
        self.value.to_score()
    }

    /// How deep the search at the end of that line was. It is 0 if an imported book does not say.
    pub fn depth(self) -> u32 {
        self.depth
    }

    /// The confidence of that search.
    pub fn confidence(self) -> Confidence {
        self.value.effort.confidence
    }

    fn new(board: Board, Scored { square, value, source }: Scored) -> Self {
        Self { choice: Move::Place(square), value, depth: value.depth_on(board), source }
    }
}

/// How far a whole book can be trusted.
pub(crate) struct Census {
    /// Of the searches that its values rest on, but for those that reach the end of the game.
    pub depths: Option<RangeInclusive<u32>>,
    /// The positions in which a move without a score may be the best.
    pub open: usize,
}

impl Book {
    /// The moves of `position` that have a score, best first; none if the book lacks it.
    pub fn moves(&self, position: Position) -> Vec<BookMove> {
        self.select(position, |survey| survey.moves.clone())
    }

    /// Those of the [`moves`](Self::moves) that are known to be no worse than any that is left out.
    pub(crate) fn sure_moves(&self, position: Position) -> Vec<BookMove> {
        self.select(position, |survey| survey.sure().collect())
    }

    /// The score of `position` and its depth. An imported book may have them without any move.
    pub(crate) fn score(&self, position: Position) -> Option<(Score, u32)> {
        let value = self.value(position.board())?;
        Some((value.to_score(), value.depth_on(position.board())))
    }

    /// The most that a move of `position` scores if it has no score of its own.
    pub(crate) fn ceiling(&self, position: Position) -> Option<Score> {
        self.survey(position.board())?.ceiling().map(Score::estimated)
    }

    /// `first` and the best play after it, as far as the search that its score comes from.
    pub(super) fn line(&self, mut position: Position, first: BookMove) -> Vec<Move> {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(step) = next {
            line.push(step.choice);
            position = position.play(step.choice).expect("a book's moves are legal");
            let onward = self.select(position, |survey| survey.trusted().collect());
            let goes_on = |best: &BookMove| best.value.score == -step.value.score;
            next = onward.first().copied().filter(goes_on).filter(|_| step.source == Source::Link);
        }
        line
    }

    pub(crate) fn census(&self) -> Census {
        let mut census = Census { depths: None, open: 0 };
        for record in self.records() {
            let (board, survey) = (record.key().board, self.survey_of(record));
            census.open += usize::from(survey.sure().next().is_none());
            let counts = survey.ceiling().is_some()
                || survey.moves.iter().any(|scored| scored.source == Source::Finding);
            let depth = record.finding().map(|finding| finding.value.effort.depth);
            if let Some(depth) = depth.filter(|&depth| counts && depth < board.empties().len()) {
                let (least, most) = census.depths.unwrap_or(depth..=depth).into_inner();
                census.depths = Some(least.min(depth)..=most.max(depth));
            }
        }
        census
    }

    pub(super) fn value(&self, board: Board) -> Option<Value> {
        record::value_in(self.records(), board)
    }

    pub(super) fn survey_of(&self, record: &Record) -> Survey {
        Survey::new(record.key().board, record.finding(), |child| self.value(child))
    }

    fn survey(&self, board: Board) -> Option<Survey> {
        let record = record::find(self.records(), Key::of(board))?;
        let finding = record.finding().map(|stored| seen_from(board, stored));
        Some(Survey::new(board, finding, |child| self.value(child)))
    }

    fn select(&self, position: Position, pick: fn(&Survey) -> Vec<Scored>) -> Vec<BookMove> {
        let board = position.board();
        if position.must_pass() {
            let (choice, source) = (Move::Pass, Source::Link);
            let pass =
                |value: Value| BookMove { choice, value, depth: value.depth_on(board), source };
            return self.value(board).map(pass).into_iter().collect();
        }
        let moves = self.survey(board).as_ref().map(pick).unwrap_or_default();
        moves.into_iter().map(|scored| BookMove::new(board, scored)).collect()
    }
}

/// A `stored` finding with its moves as they lie on `board`.
fn seen_from(board: Board, stored: Finding) -> Finding {
    let symmetry = orientation(board);
    let mut finding = Finding { among: SquareSet::EMPTY, best: None, ..stored };
    for square in board.moves(Portable) {
        let image = symmetry.square(square);
        if stored.among.contains(image) {
            finding.among |= square.set();
        }
        finding.best = finding.best.or((stored.best == Some(image)).then_some(square));
    }
    finding
}
