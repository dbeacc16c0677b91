//! The players' clocks, for protocols whose clients need not say how much time is left.

use std::time::Duration;

use crate::clock::Clock;

/// `Move Overhead` covers the worst delay of one move. The usual one is this many times shorter.
const OVERHEAD_PER_USUAL_DELAY: u32 = 5;

/// What the client's clock is likely to have lost to a search, with the delays around it.
pub(super) fn time_taken(search: Duration, move_overhead: Duration) -> Duration {
    search + move_overhead / OVERHEAD_PER_USUAL_DELAY
}

/// The time that a player starts a game with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TimeControl {
    pub main: Duration,
    /// Added after each move in main time.
    pub increment: Duration,
    /// What follows the main time, again and again.
    pub overtime: Option<Period>,
}

/// A time in which to make a number of moves, at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Period {
    pub time: Duration,
    pub moves: u32,
}

impl Period {
    /// None if `time` or `moves` is zero.
    pub(super) fn new(time: Duration, moves: u32) -> Option<Self> {
        (!time.is_zero() && moves > 0).then_some(Self { time, moves })
    }
}

/// One player's clock during a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PlayerClock {
    control: TimeControl,
    main: Duration,
    /// What is left of the current period, or of the first while main time lasts.
    period: Option<Period>,
}

impl PlayerClock {
    /// None if `control` gives no time at all, which is how clients say that there is no limit.
    pub(super) fn start(control: TimeControl) -> Option<Self> {
        let clock = Self { control, main: control.main, period: control.overtime };
        (control != TimeControl::default()).then_some(clock)
    }

    pub(super) fn control(&self) -> TimeControl {
        self.control
    }

    pub(super) fn set_main_time(&mut self, left: Duration) {
        (self.main, self.period) = (left, self.control.overtime);
    }

    pub(super) fn set_overtime(&mut self, left: Period) {
        (self.main, self.period) = (Duration::ZERO, Some(left));
    }

    /// Takes one move's time off the clock.
    pub(super) fn charge(&mut self, spent: Duration) {
        match self.period {
            Some(Period { time, moves }) if spent >= self.main => {
                let time = time.saturating_sub(spent - self.main);
                let rest = Period { time, moves: moves - 1 };
                self.period = if rest.moves > 0 { Some(rest) } else { self.control.overtime };
                self.main = Duration::ZERO;
            }
            _ => self.main = self.main.saturating_sub(spent) + self.control.increment,
        }
    }

    /// The clock as the engine's time management sees it.
    pub(super) fn for_search(&self) -> Clock {
        match self.period {
            Some(Period { time, moves }) if self.main.is_zero() => Clock {
                remaining: time,
                increment: Duration::ZERO,
                moves_to_go: Some(moves),
                overtime: None,
            },
            period => {
                // Overtime lies ahead, so every move can count on its share of a period.
                let share = period.map_or(Duration::ZERO, |period| period.time / period.moves);
                let increment = self.control.increment.max(share);
                Clock::new(self.main + share, increment)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn after_spending(control: TimeControl, seconds: &[u32]) -> (u64, u64, Option<u32>) {
        let mut clock = PlayerClock::start(control).unwrap();
        seconds.iter().for_each(|&count| clock.charge(count * SECOND));
        let Clock { remaining, increment, moves_to_go, .. } = clock.for_search();
        (remaining.as_secs(), increment.as_secs(), moves_to_go)
    }

    #[test]
    fn an_increment_follows_each_move() {
        let control = TimeControl { main: 10 * SECOND, increment: SECOND, overtime: None };
        assert_eq!(after_spending(control, &[3, 2]), (7, 1, None));
        assert_eq!(after_spending(control, &[30]), (1, 1, None));
    }

    #[test]
    fn overtime_follows_the_main_time_and_is_refilled() {
        let overtime = Period::new(30 * SECOND, 3);
        let control = TimeControl { main: 10 * SECOND, overtime, ..TimeControl::default() };
        assert_eq!(after_spending(control, &[4]), (16, 10, None));
        assert_eq!(after_spending(control, &[4, 8]), (28, 0, Some(2)));
        assert_eq!(after_spending(control, &[4, 8, 20]), (8, 0, Some(1)));
        assert_eq!(after_spending(control, &[4, 8, 20, 5]), (30, 0, Some(3)));
    }
}
