//! One player's clock, as protocols, records, matches and the search all see it.

use std::time::Duration;

/// The time that a player has left, and how it is refilled. A time control is a clock before its
/// first move.
///
/// ```
/// # use std::time::Duration;
/// let clock = outflank::Clock::new(Duration::from_secs(60), Duration::from_secs(1));
/// assert_eq!(clock.after(Duration::from_secs(5)).remaining().as_secs(), 56);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Of the main time, or of the current period.
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    /// The moves left in the current period; none in main time.
    pub(crate) moves_to_go: Option<u32>,
    /// What follows the main time, again and again.
    pub(crate) overtime: Option<Period>,
}

/// A time in which to make a number of moves, at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub time: Duration,
    pub moves: u32,
}

impl Period {
    /// None if `time` or `moves` is zero.
    pub(crate) fn new(time: Duration, moves: u32) -> Option<Self> {
        (!time.is_zero() && moves > 0).then_some(Self { time, moves })
    }
}

impl Clock {
    /// A clock that shows `remaining`, and gains `increment` with each move.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None, overtime: None }
    }

    /// This clock with `overtime` to follow its main time, or to begin at once if there is none.
    pub(crate) fn with_overtime(self, overtime: Option<Period>) -> Self {
        let clock = Self { overtime, ..self };
        overtime.filter(|_| self.remaining.is_zero()).map_or(clock, |first| clock.in_period(first))
    }

    /// This clock with `left` of a period on it.
    pub(crate) fn in_period(self, left: Period) -> Self {
        Self { remaining: left.time, moves_to_go: Some(left.moves), ..self }
    }

    /// The time that the clock shows.
    pub const fn remaining(self) -> Duration {
        self.remaining
    }

    /// What it gains with each move.
    pub const fn increment(self) -> Duration {
        self.increment
    }

    /// The clock after a move that took `spent`. It does not go below zero.
    #[must_use]
    pub fn after(self, spent: Duration) -> Self {
        match (self.moves_to_go, self.overtime) {
            (None, Some(period)) if spent >= self.remaining => {
                self.in_period(period).after(spent - self.remaining)
            }
            (Some(..=1), Some(period)) => self.in_period(period),
            (Some(moves), _) => Self {
                remaining: self.remaining.saturating_sub(spent),
                moves_to_go: Some(moves.saturating_sub(1)),
                ..self
            },
            (None, _) => Self {
                remaining: self.remaining.saturating_sub(spent).saturating_add(self.increment),
                ..self
            },
        }
    }

    /// A plain clock that is as good to plan with: while overtime lies ahead, every move can count
    /// on its share of a period.
    pub(crate) fn without_overtime(self) -> Self {
        match (self.moves_to_go, self.overtime) {
            (None, Some(Period { time, moves })) => Self::new(
                self.remaining.saturating_add(time / moves),
                self.increment.max(time / moves),
            ),
            (Some(_), Some(_)) => Self { increment: Duration::ZERO, overtime: None, ..self },
            (_, None) => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn after_spending(start: Clock, seconds: &[u32]) -> (u64, u64, Option<u32>) {
        let clock = seconds.iter().fold(start, |clock, &count| clock.after(count * SECOND));
        let Clock { remaining, increment, moves_to_go, .. } = clock.without_overtime();
        (remaining.as_secs(), increment.as_secs(), moves_to_go)
    }

    #[test]
    fn an_increment_follows_each_move() {
        let clock = Clock::new(10 * SECOND, SECOND);
        assert_eq!(after_spending(clock, &[3, 2]), (7, 1, None));
        assert_eq!(after_spending(clock, &[30]), (1, 1, None));
    }

    #[test]
    fn overtime_follows_the_main_time_and_is_refilled() {
        let clock =
            Clock::new(10 * SECOND, Duration::ZERO).with_overtime(Period::new(30 * SECOND, 3));
        assert_eq!(after_spending(clock, &[4]), (16, 10, None));
        assert_eq!(after_spending(clock, &[4, 8]), (28, 0, Some(2)));
        assert_eq!(after_spending(clock, &[4, 8, 20]), (8, 0, Some(1)));
        assert_eq!(after_spending(clock, &[4, 8, 20, 5]), (30, 0, Some(3)));
    }
}
