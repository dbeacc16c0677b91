//! Scores, times and clocks as text.

use std::time::Duration;

use crate::board::Color;
use crate::clock::Clock;

/// NBoard writes a decimal comma where its user's locale has one.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Reads `[[[days.]hours:]minutes:]seconds`.
pub(super) fn parse_time(text: &str) -> Option<Duration> {
    let (days, text) = match text.split_once('.') {
        Some((days, rest)) if rest.contains(':') => (parse_number(days)?, rest),
        _ => (0.0, text),
    };
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + parse_number(part)?));
    Duration::try_from_secs_f64(86_400.0 * days + seconds?).ok()
}

/// Turns the mover's score into Black's, which SGF and PGN have, and back.
pub(super) fn for_black(score: f64, mover: Color) -> f64 {
    // Adding zero keeps the sign off a draw.
    (if mover == Color::Black { score } else { -score }) + 0.0
}

/// With two decimals, unless it has more.
pub(super) fn score_text(score: f64) -> String {
    let short = format!("{score:.2}");
    if short.parse() == Ok(score) { short } else { score.to_string() }
}

/// With no more decimals than it has.
pub(super) fn seconds_text(time: Duration) -> String {
    let fraction = format!(".{:09}", time.subsec_nanos());
    format!("{}{}", time.as_secs(), fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// Reads PGN's `900` or `900+5`, in seconds.
pub(super) fn parse_time_control(text: &str) -> Option<Clock> {
    let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    Some(Clock::new(seconds(main)?, seconds(increment)?))
}

pub(super) fn time_control_text(clock: Clock) -> String {
    let [main, increment] = [clock.remaining(), clock.increment()].map(seconds_text);
    if clock.increment().is_zero() { main } else { format!("{main}+{increment}") }
}
