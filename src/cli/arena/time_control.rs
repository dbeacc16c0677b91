//! Times and clocks, as the words of a match give them.

use std::time::Duration;

use anyhow::{Context, ensure};

use crate::clock::Clock;

/// Far beyond any game, and small enough that no sum of times overflows.
const LONGEST_TIME: Duration = Duration::from_secs(100_000_000);

/// Reads `SECONDS+INCREMENT`.
pub(crate) fn clock(text: &str) -> anyhow::Result<Clock> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    let times = seconds(main).ok().zip(seconds(increment).ok());
    let (main, increment) = times.context("expected SECONDS+INCREMENT, such as 10+0.1")?;
    ensure!(!main.is_zero(), "the clock must start above 0; movetime sets a time a move");
    Ok(Clock::new(main, increment))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_may_have_decimals_and_needs_no_increment() {
        let (second, part) = (Duration::from_secs(1), Duration::from_millis(20));
        assert_eq!(clock("1+0.02").unwrap(), Clock::new(second, part));
        assert_eq!(clock("0.02").unwrap(), Clock::new(part, Duration::ZERO));
    }

    #[test]
    fn impossible_clocks_are_refused() {
        for text in ["", "0", "0+1", "-1", "1+-1", "nan", "inf", "1e300", "1+2+3", "40/60"] {
            assert!(clock(text).is_err(), "{text}");
        }
    }
}
