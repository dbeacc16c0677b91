//! Which engines meet in which game.

use crate::shard::Shard;

/// In each round every pairing plays one opening twice, once with each colour.
#[derive(Clone, Debug)]
pub(super) struct Schedule {
    pairings: Vec<[usize; 2]>,
    rounds: u64,
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScheduledGame {
    /// Counted from 0.
    pub index: u64,
    pub round: u64,
    pub pairing: usize,
    pub black: usize,
    pub white: usize,
}

impl Schedule {
    /// A round robin, or a gauntlet, in which only the first engine meets each of the others.
    pub(super) fn new(engines: usize, rounds: u64, is_gauntlet: bool) -> Self {
        let meetings = |first| (first + 1..engines).map(move |second| [first, second]);
        let firsts = if is_gauntlet { 1 } else { engines };
        Self { pairings: (0..firsts).flat_map(meetings).collect(), rounds }
    }

    /// The engines that meet, the earlier one first.
    pub(super) fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    /// The number of games.
    pub(super) fn len(&self) -> u64 {
        self.rounds.saturating_mul(2 * self.pairings.len() as u64)
    }

    pub(super) fn game(&self, index: u64) -> ScheduledGame {
        let (pair, pairings) = (index / 2, self.pairings.len() as u64);
        let pairing = (pair % pairings) as usize;
        let [first, second] = self.pairings[pairing];
        let (black, white) =
            if index.is_multiple_of(2) { (first, second) } else { (second, first) };
        ScheduledGame { index, round: pair / pairings, pairing, black, white }
    }
}

impl ScheduledGame {
    /// The number that this game shares with the other game of its pair.
    pub(super) fn pair(self) -> u64 {
        self.index / 2
    }

    /// The index of the other game of its pair.
    pub(super) fn partner(self) -> u64 {
        self.index ^ 1
    }

    /// A pair stays on one machine, so that both its games are played at one speed.
    pub(super) fn is_in(self, shard: Shard) -> bool {
        shard.holds(self.pair())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn in_each_round_everyone_has_each_colour_against_everyone_else() {
        let schedule = Schedule::new(4, 3, false);
        let games: Vec<_> = (0..schedule.len()).map(|index| schedule.game(index)).collect();
        let distinct: HashSet<_> = games.iter().map(|g| (g.round, g.black, g.white)).collect();
        assert_eq!((games.len(), distinct.len()), (3 * 4 * 3, 3 * 4 * 3));
        for game in &games {
            let partner = games[game.partner() as usize];
            assert_ne!(game.black, game.white);
            assert_eq!((partner.round, partner.black), (game.round, game.white));
        }
    }
}
