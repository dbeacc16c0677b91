//! The one rule by which a position's links and its finding give its moves their values.

use std::cmp::Reverse;

use super::key::Key;
use super::value::{Finding, Value};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Portable;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;

/// Where a move's value comes from. Among equal values, the earlier kind is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Link,
    Finding,
    /// A link that the finding has searched deeper, without finding it best. Its value is held
    /// below the finding's, and is only shown.
    Outranked,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scored {
    pub square: Square,
    pub value: Value,
    pub source: Source,
}

/// All that a book knows of the moves of one position.
pub(super) struct Survey {
    /// Best first.
    pub moves: Vec<Scored>,
    /// The finding, if it covers moves that have no trusted value of their own.
    bound: Option<Finding>,
    /// The moves of which nothing is known.
    unknown: SquareSet,
}

impl Survey {
    /// `finding` is for `board` as it lies, and `value_of` looks up any other board.
    pub(super) fn new(
        board: Board,
        finding: Option<Finding>,
        value_of: impl Fn(Board) -> Option<Value>,
    ) -> Self {
        let key_after = |square| Key::of(board.play(Portable, square));
        let mut survey = Self { moves: Vec::new(), bound: None, unknown: SquareSet::EMPTY };
        let legal = board.moves(Portable);
        // In a symmetric position the best move has twins.
        let best = finding.and_then(|finding| finding.best).filter(|&best| legal.contains(best));
        let after_best = best.map(key_after);
        for square in legal {
            let link = value_of(board.play(Portable, square)).map(|value| -value);
            let deeper = finding.filter(|finding| {
                finding.among.contains(square) && link.is_none_or(|link| finding.outranks(link))
            });
            let mut add = |value, source| survey.moves.push(Scored { square, value, source });
            match (deeper, link) {
                (None, Some(link)) => add(link, Source::Link),
                (None, None) => survey.unknown |= square.set(),
                (Some(finding), _) if after_best == Some(key_after(square)) => {
                    add(finding.value, Source::Finding);
                }
                (Some(finding), link) => {
                    if let Some(link) = link {
                        let score = link.score.min(finding.value.score);
                        add(Value { score, ..link }, Source::Outranked);
                    }
                    survey.bound = Some(finding);
                }
            }
        }
        survey.moves.sort_by_key(|scored| (Reverse(scored.value), scored.source));
        survey
    }

    /// The moves whose values count, best first.
    pub(super) fn trusted(&self) -> impl Iterator<Item = Scored> {
        self.moves.iter().copied().filter(|scored| scored.source != Source::Outranked)
    }

    /// The most that any other move can score. None if there is no other move.
    pub(super) fn ceiling(&self) -> Option<Estimate> {
        let bound = self.bound.map(|finding| finding.value.score);
        if self.unknown.is_empty() { bound } else { Some(Estimate::MAX) }
    }

    /// The trusted moves that no other move can beat, best first.
    pub(super) fn sure(&self) -> impl Iterator<Item = Scored> {
        self.trusted().filter(|scored| Some(scored.value.score) >= self.ceiling())
    }

    /// The value of the position, unless nothing at all is known.
    pub(super) fn value(&self) -> Option<Value> {
        let values = || self.trusted().map(|scored| scored.value);
        let moveless = self.bound.filter(|finding| finding.best.is_none());
        let best = values().chain(moveless.map(|finding| finding.value)).max()?;
        if !best.is_exact() {
            return Some(best);
        }
        // A proof of one move proves nothing of the position until the others are refuted.
        let all = values().chain(self.bound.map(|finding| finding.value));
        let mut effort = all.map(|value| value.effort).min()?;
        if self.ceiling() > Some(best.score) {
            effort = Effort { confidence: effort.confidence.min(Confidence::DEFAULT), ..effort };
        }
        Some(Value { effort, ..best })
    }
}
