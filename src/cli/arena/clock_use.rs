//! How much of their clocks the engines use.

use std::ops::Add;

use super::record::{PlayedGame, Reason};
use crate::clock::Clock;

/// How one side fared with its time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClockUse {
    pub losses: u64,
    /// The seconds that it spent and that it was given, in the games that it played out on a clock.
    spent: f64,
    given: f64,
}

impl ClockUse {
    /// For Black and for White, who began with `clocks`.
    pub(super) fn in_game(game: &PlayedGame, clocks: [Option<Clock>; 2]) -> [Self; 2] {
        if let Some(forfeit) = &game.forfeit {
            let is_late = |name: &str| forfeit.reason == Reason::Time && forfeit.engine == name;
            return [&game.black, &game.white]
                .map(|name| Self { losses: is_late(name).into(), ..Self::default() });
        }
        [0, 1].map(|side| {
            let given = clocks[side].and_then(|clock| {
                let moves = game.moves_asked().ok()?.0[side];
                Some((clock.remaining() + clock.increment() * moves).as_secs_f64())
            });
            given.map_or_else(Self::default, |given| Self {
                losses: 0,
                spent: game.seconds[side],
                given,
            })
        })
    }

    pub(super) fn percent(self) -> Option<f64> {
        (self.given > 0.0).then(|| 100.0 * self.spent / self.given)
    }
}

impl Add for ClockUse {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            losses: self.losses + other.losses,
            spent: self.spent + other.spent,
            given: self.given + other.given,
        }
    }
}
