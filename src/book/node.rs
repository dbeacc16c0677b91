//! The one rule by which a position's links and its leaf give its moves their values.

use std::cmp::Reverse;

use super::key::Key;
use super::value::{BookLeaf, Value};
use crate::board::{Board, Square, SquareSet};
use crate::kernel::Portable;
use crate::score::{Confidence, Estimate};
use crate::table::Effort;

/// Where a move's value comes from. Among equal values, the earlier kind is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Link,
    Leaf,
    /// A link that the leaf has searched deeper, without finding it best. Its value is held
    /// below the leaf's, and is only shown.
    Outranked,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub square: Square,
    pub value: Value,
    pub source: Source,
}

/// All that a book knows of the moves of one position.
pub(super) struct BookNode {
    /// Best first.
    pub moves: Vec<Candidate>,
    /// The leaf, if it covers moves that have no trusted value of their own.
    pub bound: Option<BookLeaf>,
    /// The moves of which nothing is known.
    pub unknown: SquareSet,
}

impl BookNode {
    /// `leaf` is for `board` as it lies, and `value_of` looks up any other board.
    pub(super) fn new(
        board: Board,
        leaf: Option<BookLeaf>,
        value_of: impl Fn(Board) -> Option<Value>,
    ) -> Self {
        let key_after = |square| Key::of(board.play(Portable, square));
        let mut node = Self { moves: Vec::new(), bound: None, unknown: SquareSet::EMPTY };
        let legal = board.moves(Portable);
        // In a symmetric position the best move has twins.
        let best = leaf.and_then(|leaf| leaf.best).filter(|&best| legal.contains(best));
        let after_best = best.map(key_after);
        for square in legal {
            let link = value_of(board.play(Portable, square)).map(|value| -value);
            let deeper = leaf.filter(|leaf| {
                leaf.covered.contains(square) && link.is_none_or(|link| leaf.outranks(link))
            });
            let mut add = |value, source| node.moves.push(Candidate { square, value, source });
            match (deeper, link) {
                (None, Some(link)) => add(link, Source::Link),
                (None, None) => node.unknown |= square.set(),
                (Some(leaf), _) if after_best == Some(key_after(square)) => {
                    add(leaf.value, Source::Leaf);
                }
                (Some(leaf), link) => {
                    if let Some(link) = link {
                        let score = link.score.min(leaf.value.score);
                        add(Value { score, ..link }, Source::Outranked);
                    }
                    node.bound = Some(leaf);
                }
            }
        }
        node.moves.sort_by_key(|scored| (Reverse(scored.value), scored.source));
        node
    }

    /// The moves whose values count, best first.
    pub(super) fn trusted(&self) -> impl Iterator<Item = Candidate> {
        self.moves.iter().copied().filter(|scored| scored.source != Source::Outranked)
    }

    /// The most that any other move can score. None if there is no other move.
    pub(super) fn upper_bound(&self) -> Option<Estimate> {
        let bound = self.bound.map(|leaf| leaf.value.score);
        if self.unknown.is_empty() { bound } else { Some(Estimate::MAX) }
    }

    /// The trusted moves that no other move can beat, best first.
    pub(super) fn sure(&self) -> impl Iterator<Item = Candidate> {
        self.trusted().filter(|scored| Some(scored.value.score) >= self.upper_bound())
    }

    /// Whether a move without a score may be the best.
    pub(super) fn is_open(&self) -> bool {
        self.sure().next().is_none()
    }

    /// Whether a move has a score, and no search suggests that one without is better.
    pub(super) fn has_plausible_best(&self) -> bool {
        let best = self.trusted().next().map(|best| best.value.score);
        best.is_some() && best >= self.bound.map(|leaf| leaf.value.score)
    }

    /// The value of the position, unless nothing at all is known.
    pub(super) fn value(&self) -> Option<Value> {
        let values = || self.trusted().map(|scored| scored.value);
        let moveless = self.bound.filter(|leaf| leaf.best.is_none());
        let best = values().chain(moveless.map(|leaf| leaf.value)).max()?;
        let all = || values().chain(self.bound.map(|leaf| leaf.value));
        let mut earned = Effort {
            depth: all().map(|value| value.earned.depth).min()?,
            confidence: all().map(|value| value.earned.confidence).min()?,
        };
        // A proof of one move proves nothing of the position until the others are refuted.
        let mut effort =
            if best.is_exact() { all().map(|value| value.effort).min()? } else { best.effort };
        if self.upper_bound() > Some(best.score) {
            earned.confidence = earned.confidence.min(Confidence::DEFAULT);
            if best.is_exact() {
                effort.confidence = effort.confidence.min(Confidence::DEFAULT);
            }
        }
        Some(Value { score: best.score, effort, earned })
    }
}
