//! Varied, plausible play: a random choice among the moves that lose little.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::Position;
use crate::score::Estimate;
use crate::search::Line;

/// A move that loses all that is allowed is this much less likely than the best.
const WORST_MOVE_WEIGHT: f64 = 0.25;

/// Its dice roll on from game to game, so that one process does not repeat a game.
pub(super) struct Variety(Pcg64Mcg);

impl Variety {
    pub(super) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// Dice for one move. They depend on the position too, or two players with one seed would have
    /// their bad luck at the same moments.
    pub(super) fn dice_for(&mut self, position: Position) -> Pcg64Mcg {
        Pcg64Mcg::seed_from_u64(self.0.next_u64() ^ position.board().hash())
    }

    /// Brings to the front one of the `lines` that is at most `max_loss` behind the first.
    pub(super) fn choose(&mut self, lines: &mut [Line], max_loss: Estimate) {
        let loss =
            |index: usize| (lines[0].score.value - lines[index].score.value).max(Estimate::ZERO);
        let allowed: Vec<usize> = (0..lines.len())
            .filter(|&index| !lines[index].is_prior() && loss(index) <= max_loss)
            .collect();
        let weight = |&index: &usize| {
            1.0 - (1.0 - WORST_MOVE_WEIGHT) * loss(index).as_discs() / max_loss.as_discs()
        };
        if let Ok(&chosen) = allowed.choose_weighted(&mut self.0, weight) {
            lines[..=chosen].rotate_right(1);
        }
    }
}
