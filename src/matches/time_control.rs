//! Times and clocks, as the words of a match give them.

use std::time::Duration;

use crate::clock::Clock;

/// Far beyond any game, and small enough that no sum of times overflows.
const LONGEST_TIME: Duration = Duration::from_secs(100_000_000);

/// Reads `SECONDS+INCREMENT`.
pub fn parse_clock(text: &str) -> Result<Clock, &'static str> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    let times = seconds(main).ok().zip(seconds(increment).ok());
    let (main, increment) = times.ok_or("expected SECONDS+INCREMENT, such as 10+0.1")?;
    let clock = (!main.is_zero()).then(|| Clock::new(main, increment));
    clock.ok_or("the clock must start above 0; movetime sets a time a move")
}

/// Reads a number of seconds, which may have decimals.
pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    time.filter(|&time| time <= LONGEST_TIME).ok_or("expected a number of seconds")
}

/// Reads a whole number of milliseconds.
pub(super) fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().map(Duration::from_millis);
    time.filter(|&time| time <= LONGEST_TIME).ok_or("expected a whole number of milliseconds")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_may_have_decimals_and_needs_no_increment() {
        let (second, part) = (Duration::from_secs(1), Duration::from_millis(20));
        assert_eq!(parse_clock("1+0.02").unwrap(), Clock::new(second, part));
        assert_eq!(parse_clock("0.02").unwrap(), Clock::new(part, Duration::ZERO));
    }

    #[test]
    fn impossible_clocks_are_refused() {
        for text in ["", "0", "0+1", "-1", "1+-1", "nan", "inf", "1e300", "1+2+3", "40/60"] {
            assert!(parse_clock(text).is_err(), "{text}");
        }
    }
}
