//! The positions to measure on: the caller's, or built-in ones.

use crate::bench::{endgames, midgames};
use crate::board::{Move, Position};
use crate::progress::Observer;
use crate::score::Score;

/// A position that has a move to find.
#[derive(Clone, Debug)]
pub struct TestPosition {
    pub(super) position: Position,
    pub(super) known: Vec<(Move, f64)>,
}

impl TestPosition {
    /// `position` with the scores that are `known` of its moves; none if the game is over.
    pub fn new(position: Position, known: &[(Move, Score)]) -> Option<Self> {
        let known = known.iter().map(|&(choice, score)| (choice, score.discs())).collect();
        (!position.is_over()).then_some(Self { position, known })
    }
}

/// What is searched.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// If it is empty, built-in ones are taken.
    pub given: Vec<TestPosition>,
    /// How many built-in ones; none for as many as suit the measurement.
    pub count: Option<usize>,
    /// Whether to measure against exact scores. The built-in ones are then endgames.
    pub solve: bool,
}

impl Positions {
    /// The built-in ones are the `usual` number of midgames, or of endgames with so many `empties`.
    pub(super) fn list(
        &self,
        usual: usize,
        empties: u32,
        observer: &Observer,
    ) -> Vec<TestPosition> {
        if !self.given.is_empty() {
            return self.given.clone();
        }
        let mut all: Vec<_> =
            if self.solve { endgames(empties).collect() } else { midgames().collect() };
        if self.count > Some(all.len()) {
            observer.warn(format_args!("only {} positions are built in", all.len()));
        }
        all.truncate(self.count.unwrap_or(usual).max(1));
        all.into_iter().map(|position| TestPosition { position, known: Vec::new() }).collect()
    }
}
