//! The dial of strength: play at any rating, from a random mover's up.
//!
//! A few fixed players, the `rung`s, have measured ratings: the `scale`. Between two of them, the
//! dice give each move to one or the other.

mod rung;
mod scale;

use rand::{Rng, RngExt};
#[cfg(test)]
pub(super) use rung::offers_corner;
use rung::{RUNGS, Rung};
pub use scale::{Elo, EloError};

/// The limit of nodes of the rung with this index.
#[cfg(feature = "tools")]
pub(crate) fn rung_nodes(index: usize) -> u64 {
    RUNGS[index].nodes
}

/// One of the two rungs round `elo`, each as often as it is near.
pub(super) fn roll_rung(elo: Elo, dice: &mut impl Rng) -> Rung {
    let ratings = Elo::rungs();
    let above = ratings.partition_point(|&rating| rating < elo).max(1);
    let [low, high] = [ratings[above - 1], ratings[above]].map(Elo::number);
    RUNGS[above - usize::from(!dice.random_ratio(elo.number() - low, high - low))]
}
