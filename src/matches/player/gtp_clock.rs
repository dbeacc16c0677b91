//! How a GTP engine is told its time.
//!
//! The standard has whole seconds, no increment and no time for one move, and engines read the same
//! three numbers in different ways. A limit is sent only in a form that keeps its meaning.

use std::time::Duration;

use crate::clock::Clock;

/// The most moves that share a period of several seconds. An engine that finds more moves in its
/// period than in the game would spend more than its share on each.
const MOST_SHARING_MOVES: u128 = 10;
/// About where Edax begins to solve. It spreads a game's time over its moves before that.
const EDAX_SOLVED_EMPTIES: u32 = 20;

/// A limit of time in the form that one engine takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GtpClock {
    /// A clock for the game. A period of no moves is how Othello programs write an increment.
    Game { clock: Clock, has_decimals: bool },
    /// A period for some moves, which is told anew before each: 1 second for 5 moves is 200 ms.
    Period { time: Duration, moves: u32 },
    /// Edax takes the time of a move, in whole seconds, from the field of the main time.
    EdaxSeconds(u64),
    /// It takes fractions only in `time_left`, and that only for a game. So it is shown the clock
    /// of which this is one move's share.
    EdaxFraction(Duration),
}

impl GtpClock {
    /// The forms of a game's clock, best first. A whole number of seconds is rounded down.
    pub(super) fn for_game(clock: Clock) -> Vec<Self> {
        let is_whole =
            [clock.remaining(), clock.increment()].iter().all(|it| it.subsec_nanos() == 0);
        let decimal = (!is_whole).then_some(Self::Game { clock, has_decimals: true });
        // Without main time the numbers would mean no limit, or a time for each move.
        let whole =
            (clock.remaining().as_secs() > 0).then_some(Self::Game { clock, has_decimals: false });
        decimal.into_iter().chain(whole).collect()
    }

    /// The forms of a time for each move, best first. None is more than `time`, but for 0.
    pub(super) fn for_move(time: Duration, is_edax: bool) -> Vec<Self> {
        let millis = time.as_millis().max(1);
        let time = Duration::from_millis(millis as u64);
        if is_edax {
            let seconds = time.as_secs();
            return vec![if seconds > 0 {
                Self::EdaxSeconds(seconds)
            } else {
                Self::EdaxFraction(time)
            }];
        }
        let counts = (1..=MOST_SHARING_MOVES).chain([1000_u128.div_ceil(millis)]);
        let periods = counts.map(|moves| Self::Period {
            time: Duration::from_secs((millis * moves / 1000) as u64),
            moves: moves as u32,
        });
        let mut forms = vec![Self::Period { time, moves: 1 }];
        forms.extend(periods.min_by_key(|period| period.move_time().map(|share| time - share)));
        forms.dedup();
        forms
    }

    /// The time for a move that the engine is told.
    pub(super) fn move_time(self) -> Option<Duration> {
        match self {
            Self::Game { .. } => None,
            Self::Period { time, moves } => Some(time / moves),
            Self::EdaxSeconds(seconds) => Some(Duration::from_secs(seconds)),
            Self::EdaxFraction(time) => Some(time),
        }
    }

    /// The arguments of `time_settings`.
    pub(super) fn settings(self) -> String {
        match self {
            Self::Game { clock, has_decimals } => {
                let seconds = |time: Duration| {
                    if has_decimals { time.as_secs_f64() } else { time.as_secs() as f64 }
                };
                format!("{} {} 0", seconds(clock.remaining()), seconds(clock.increment()))
            }
            Self::Period { time, moves } => format!("0 {} {moves}", time.as_secs_f64()),
            Self::EdaxSeconds(seconds) => format!("{seconds} {seconds} 1"),
            Self::EdaxFraction(time) => format!("{} 0 0", edax_clock(time, 60).as_secs().max(1)),
        }
    }

    /// The time and the moves of `time_left`, with `left` on a game's clock. The time is rounded
    /// down, so that the engine never counts on more than it has.
    pub(super) fn time_left(self, left: Duration, empties: u32) -> String {
        let (time, has_decimals, moves) = match self {
            Self::Game { has_decimals, .. } => (left, has_decimals, 0),
            Self::Period { time, moves } => (time, time.subsec_nanos() != 0, moves),
            Self::EdaxSeconds(seconds) => (Duration::from_secs(seconds), false, 1),
            Self::EdaxFraction(time) => (edax_clock(time, empties), true, 0),
        };
        let decimals = has_decimals.then(|| format!(".{:03}", time.subsec_millis()));
        format!("{}{} {moves}", time.as_secs(), decimals.unwrap_or_default())
    }
}

/// A time for each move before the solve; Edax counts at least two of those.
fn edax_clock(move_time: Duration, empties: u32) -> Duration {
    move_time * (empties.saturating_sub(EDAX_SOLVED_EMPTIES) / 2).max(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matches::time_control::parse_clock;

    fn settings(forms: Vec<GtpClock>) -> String {
        Vec::from_iter(forms.into_iter().map(GtpClock::settings)).join(", ")
    }

    #[test]
    fn a_clock_never_loses_its_main_time() {
        for (clock, expected) in [
            ("60+2", "60 2 0"),
            ("2.5+0.1", "2.5 0.1 0, 2 0 0"),
            ("0.9+0.05", "0.9 0.05 0"),
            ("0.5+1", "0.5 1 0"),
        ] {
            assert_eq!(settings(GtpClock::for_game(parse_clock(clock).unwrap())), expected);
        }
    }

    #[test]
    fn a_move_time_in_whole_seconds_is_nearly_all_there_and_never_more() {
        let forms = |millis| GtpClock::for_move(Duration::from_millis(millis), false);
        assert_eq!(settings(forms(3000)), "0 3 1");
        assert_eq!(settings(forms(200)), "0 0.2 1, 0 1 5");
        assert_eq!(settings(forms(1500)), "0 1.5 1, 0 3 2");
        assert_eq!(settings(forms(0)), "0 0.001 1, 0 1 1000");
        for millis in 1..3000 {
            let told = forms(millis).pop().unwrap().move_time().unwrap().as_secs_f64();
            assert!((0.8..1.000_001).contains(&(1000.0 * told / millis as f64)), "{millis}");
        }
    }
}
