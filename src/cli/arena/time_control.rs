//! Game clocks.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::board::ByColor;

/// Far beyond any game, and small enough that no sum of times overflows.
const LONGEST_TIME: Duration = Duration::from_secs(100_000_000);

/// The time on a clock, and what it gains after each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TimeControl {
    pub remaining: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// The clock after a move that took `spent`.
    pub(super) fn after(self, spent: Duration) -> Self {
        Self { remaining: self.remaining.saturating_sub(spent) + self.increment, ..self }
    }
}

impl FromStr for TimeControl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
        let times = seconds(main).ok().zip(seconds(increment).ok());
        let (remaining, increment) = times.context("expected SECONDS+INCREMENT, such as 10+0.1")?;
        ensure!(!remaining.is_zero(), "the clock must start above 0; movetime sets a time a move");
        Ok(Self { remaining, increment })
    }
}

/// Reads a number of seconds, which may have decimals.
pub(super) fn seconds(text: &str) -> anyhow::Result<Duration> {
    let time = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    time.filter(|&time| time <= LONGEST_TIME).context("expected a number of seconds")
}

/// Reads a whole number of milliseconds.
pub(super) fn milliseconds(text: &str) -> anyhow::Result<Duration> {
    let time = text.parse().ok().map(Duration::from_millis);
    time.filter(|&time| time <= LONGEST_TIME).context("expected a whole number of milliseconds")
}

/// The clock of each side that has one.
pub(super) type Clocks = ByColor<Option<TimeControl>>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_costs_its_time_and_earns_the_increment() {
        let clock: TimeControl = "1+0.02".parse().unwrap();
        assert_eq!(clock.after(Duration::from_millis(300)).remaining, Duration::from_millis(720));
        assert_eq!(clock.after(Duration::from_secs(5)).remaining, Duration::from_millis(20));
    }

    #[test]
    fn impossible_clocks_are_refused() {
        for text in ["", "0", "0+1", "-1", "1+-1", "nan", "inf", "1e300", "1+2+3", "40/60"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
