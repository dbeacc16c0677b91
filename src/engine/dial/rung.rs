//! The players that the dial is made of, and how each picks its move.

use rand::{Rng, RngExt};

use crate::board::{Move, Position, SquareSet};
use crate::score::Estimate;
use crate::search::Line;

/// A player of fixed cost, who errs by seeing too little.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rung {
    /// The percentage of its moves that it makes without looking.
    lapses: u32,
    /// How much better than it is a move may look.
    blur: Estimate,
    /// The limit of its search, which always finishes one ply.
    pub nodes: u64,
}

/// From a random mover up, each some 200 Elo above the last. `outflank rate --scale` rates them.
pub(super) const RUNGS: [Rung; 16] = [
    Rung::new(100, 0, 1),
    Rung::new(58, 128, 1),
    Rung::new(24, 96, 1),
    Rung::new(5, 72, 1),
    Rung::new(0, 42, 1),
    Rung::new(0, 25, 1),
    Rung::new(0, 14, 1),
    Rung::new(0, 14, 50),
    Rung::new(0, 8, 50),
    Rung::new(0, 5, 250),
    Rung::new(0, 3, 700),
    Rung::new(0, 1, 1500),
    Rung::new(0, 0, 1500),
    Rung::new(0, 0, 7000),
    Rung::new(0, 0, 28_000),
    Rung::new(0, 0, 120_000),
];

/// With more empty squares than this every rung has some blur, so that its games differ. The
/// built-in openings end here, so it does not touch the ratings.
const OPENING_EMPTIES: u32 = 52;
const OPENING_BLUR: Estimate = Estimate::discs(3);

impl Rung {
    const fn new(lapses: u32, blur_discs: i32, nodes: u64) -> Self {
        Self { lapses, blur: Estimate::discs(blur_discs), nodes }
    }

    /// This rung as it plays in `position`.
    pub(crate) fn at(self, position: Position) -> Self {
        let least =
            if position.empties() > OPENING_EMPTIES { OPENING_BLUR } else { Estimate::ZERO };
        Self { blur: self.blur.max(least), ..self }
    }

    /// Whether it plays the best move that it finds, and so needs no score for the others.
    pub(crate) fn is_sharp(self) -> bool {
        self.lapses == 0 && self.blur == Estimate::ZERO
    }

    /// The index of the one of `lines` that it plays.
    ///
    /// Corners are the first thing that a beginner learns to see. So a move that takes one gets all
    /// of the blur, and a move that offers one gets none: that is played only if it scores best.
    pub(crate) fn choose(self, position: Position, lines: &[Line], dice: &mut impl Rng) -> usize {
        if dice.random_ratio(self.lapses, 100) {
            return dice.random_range(0..lines.len() as u32) as usize;
        }
        let mut seen = |line: &Line| match line.first_move() {
            Move::Place(square) if SquareSet::CORNERS.contains(square) => self.blur,
            choice if offers_corner(position, choice) => Estimate::ZERO,
            _ => Estimate(dice.random_range(0..=self.blur.0)),
        };
        let ranked = lines.iter().map(|line| -(line.score.value + seen(line))).enumerate();
        ranked.min_by_key(|&(_, rank)| rank).map_or(0, |(index, _)| index)
    }
}

/// Whether `choice` lets the opponent take a corner that it could not take before.
pub(crate) fn offers_corner(position: Position, choice: Move) -> bool {
    let corners = |position: Position| position.playable() & SquareSet::CORNERS;
    let before = corners(Position::new(position.board().pass(), !position.side_to_move()));
    position.play(choice).is_ok_and(|after| !(corners(after) & !before).is_empty())
}
