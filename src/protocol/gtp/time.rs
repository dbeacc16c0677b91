//! GTP's clock commands, whose times are whole seconds.
//!
//! That is too coarse for a fast game, so the engine keeps its own account of each clock, and holds
//! it against every `time_left`.

use std::time::Duration;

use crate::board::{ByColor, Color};
use crate::clock::{Clock, Period};
use crate::protocol::error::{CommandError, Result};
use crate::protocol::words::Words;

const SECOND: Duration = Duration::from_secs(1);
/// A client that rounds to the nearest second may overstate the time left by this much. One that
/// rounds down understates it by less than a [`SECOND`].
const OVERSTATEMENT: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub(super) struct GtpClocks {
    /// What each side starts with. It is all zero if there is no limit.
    control: Clock,
    /// Whether the control holds only for a client that also sends `time_left`.
    needs_time_left: bool,
    accounts: ByColor<Option<TrackedClock>>,
}

#[derive(Clone, Copy, Debug)]
struct TrackedClock {
    clock: Clock,
    basis: Basis,
}

/// What an account rests on, beside the engine's own moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Basis {
    /// The time control. Moves that the client gives before any `time_left` are a free opening.
    Control,
    TimeLeft,
    /// Somebody else has moved on this clock since.
    Nothing,
}

impl GtpClocks {
    /// `MAIN PERIOD MOVES`. Go takes a period of no moves for no limit, and writes it `0 1 0`. Reversi
    /// runners mean an increment by it, or the time for each move if there is no main time.
    pub(super) fn time_settings(&mut self, mut words: Words<'_>) -> Result<()> {
        let (main, time) = (words.seconds("the main time")?, words.seconds("the period")?);
        let moves = words.integer("the number of moves")?;
        let control = match moves {
            0 if main.is_zero() => with_overtime(main, time, 1),
            0 => Clock::new(main, time),
            moves => with_overtime(main, time, moves),
        };
        self.set(control, (main, time, moves) == (Duration::ZERO, SECOND, 0));
        Ok(())
    }

    pub(super) fn kgs_time_settings(&mut self, mut words: Words<'_>) -> Result<()> {
        const SYSTEMS: &str = "none, absolute, fischer, byoyomi or canadian";
        let system = words.word("the time system")?;
        let mut main = || words.seconds("the main time");
        let control = match system.to_ascii_lowercase().as_str() {
            "none" => Clock::default(),
            "absolute" => Clock::new(main()?, Duration::ZERO),
            "fischer" => Clock::new(main()?, words.seconds("the increment")?),
            // Spare periods are not planned with: every move is made within one.
            "byoyomi" => with_overtime(main()?, words.seconds("the period")?, 1),
            "canadian" => {
                with_overtime(main()?, words.seconds("the period")?, words.integer("the moves")?)
            }
            _ => return Err(CommandError::invalid("the time system", system, SYSTEMS)),
        };
        self.set(control, false);
        Ok(())
    }

    /// `COLOR TIME MOVES`, where no moves means main time if there is any.
    pub(super) fn time_left(&mut self, mut words: Words<'_>) -> Result<()> {
        let color = words.color()?;
        let has_decimals = words.peek().is_some_and(|time| time.contains('.'));
        let (time, moves) =
            (words.seconds("the time")?, words.integer::<u32>("the number of moves")?);
        let Clock { overtime, moves_to_go: first_moves, .. } = self.control;
        let moves_to_go = match moves {
            0 => first_moves,
            moves => Some(overtime.map_or(moves, |period| moves.min(period.moves))),
        };
        let begins_period =
            overtime.is_some_and(|period| (period.time, Some(period.moves)) == (time, moves_to_go));
        let remaining = if has_decimals || begins_period {
            time
        } else {
            let own = self.accounts[color]
                .filter(|own| own.basis != Basis::Nothing && own.clock.moves_to_go == moves_to_go);
            unrounded(time, own.map(|own| own.clock.remaining))
        };
        let clock = Clock { remaining, moves_to_go, ..self.control };
        self.accounts[color] = Some(TrackedClock { clock, basis: Basis::TimeLeft });
        Ok(())
    }

    pub(super) fn restart(&mut self) {
        let runs = self.control != Clock::default() && !self.needs_time_left;
        let account = runs.then_some(TrackedClock { clock: self.control, basis: Basis::Control });
        self.accounts = ByColor([account; 2]);
    }

    /// The engine has made a move for `color`.
    pub(super) fn charge(&mut self, color: Color, spent: Duration) {
        if let Some(TrackedClock { clock, .. }) = &mut self.accounts[color] {
            *clock = clock.after(spent);
        }
    }

    /// The client has made a move for `color`, in a time that only it knows.
    pub(super) fn note_clients_move(&mut self, color: Color) {
        if let Some(TrackedClock { basis: basis @ Basis::TimeLeft, .. }) = &mut self.accounts[color]
        {
            *basis = Basis::Nothing;
        }
    }

    pub(super) fn of(&self, color: Color) -> Option<Clock> {
        self.accounts[color].map(|account| account.clock)
    }

    fn set(&mut self, control: Clock, needs_time_left: bool) {
        (self.control, self.needs_time_left) = (control, needs_time_left);
        self.restart();
    }
}

/// The time to count on when the client has `said` a whole number. The engine's `own` figure holds if
/// rounding can explain the difference. If it is too high, the client charges more than the engine
/// knows of, and only the least that the number can mean is safe.
fn unrounded(said: Duration, own: Option<Duration>) -> Duration {
    let possible = said.saturating_sub(OVERSTATEMENT)..said + SECOND;
    own.filter(|own| possible.contains(own)).unwrap_or(possible.start)
}

fn with_overtime(main: Duration, time: Duration, moves: u32) -> Clock {
    Clock::new(main, Duration::ZERO).with_overtime(Period::new(time, moves))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set_to(settings: &str) -> GtpClocks {
        let mut clocks = GtpClocks::default();
        clocks.time_settings(Words(settings)).unwrap();
        clocks
    }

    /// Black's time and increment in seconds, and the moves to go.
    fn reading(clocks: &GtpClocks) -> Option<(f64, f64, Option<u32>)> {
        let clock = clocks.of(Color::Black)?.without_overtime();
        Some((clock.remaining.as_secs_f64(), clock.increment.as_secs_f64(), clock.moves_to_go))
    }

    /// Black's time once the client has said `seconds`.
    fn told(clocks: &mut GtpClocks, seconds: f64) -> f64 {
        clocks.time_left(Words(&format!("b {seconds} 0"))).unwrap();
        reading(clocks).unwrap().0
    }

    #[test]
    fn every_form_of_time_left_is_read_on_the_safe_side() {
        for (settings, left, expected) in [
            ("300 0 0", "b 300 0", (300.0, 0.0, None)),
            ("300 0 0", "b 297 0", (296.5, 0.0, None)),
            ("300 0 0", "b 2.25 0", (2.25, 0.0, None)),
            ("300 0 0", "b 2.000 0", (2.0, 0.0, None)),
            ("0 30 1", "b 30 1", (30.0, 0.0, Some(1))),
            ("0 300 10", "b 300 10", (300.0, 0.0, Some(10))),
            ("0 300 10", "b 12 2", (11.5, 0.0, Some(2))),
            ("60 300 10", "b 20 0", (49.5, 30.0, None)),
            ("10 1 0", "b 11 0", (10.5, 1.0, None)),
            ("10 1 0", "b 0 0", (0.0, 1.0, None)),
            ("10 1 0", "b -3 0", (0.0, 1.0, None)),
            ("0 5 0", "b 5 0", (5.0, 0.0, Some(1))),
            ("0 5 0", "b 0 0", (0.0, 0.0, Some(1))),
            ("0 1 0", "b 1 0", (1.0, 0.0, Some(1))),
            ("0 0 0", "b 8 4", (7.5, 0.0, Some(4))),
            ("10 0 0", "w 3 0", (10.0, 0.0, None)),
        ] {
            let mut clocks = set_to(settings);
            clocks.time_left(Words(left)).unwrap();
            assert_eq!(reading(&clocks), Some(expected), "{settings}, {left}");
        }
    }

    #[test]
    fn only_the_standards_own_form_is_no_limit_and_only_until_a_time_left() {
        let mut clocks = set_to("0 1 0");
        assert_eq!(reading(&clocks), None);
        assert_eq!(told(&mut clocks, 1.0), 1.0);
        clocks.restart();
        assert_eq!(reading(&clocks), None);
        assert_eq!(reading(&set_to("0 1 1")), Some((1.0, 0.0, Some(1))));
        assert_eq!(reading(&set_to("0 5 0")), Some((5.0, 0.0, Some(1))));
    }

    #[test]
    fn the_account_follows_a_client_that_rounds_either_way_to_its_last_moment() {
        for round in [f64::floor, f64::round] {
            let mut clocks = set_to("2 0 0");
            clocks.note_clients_move(Color::Black);
            for sixteenths in (1..=32).rev() {
                let left = f64::from(sixteenths) / 16.0;
                assert_eq!(told(&mut clocks, round(left)), left);
                clocks.charge(Color::Black, SECOND / 16);
            }
        }
    }

    #[test]
    fn an_account_that_the_client_contradicts_is_given_up() {
        let mut clocks = set_to("9 0 0");
        clocks.charge(Color::Black, SECOND);
        assert_eq!([told(&mut clocks, 7.0), told(&mut clocks, 9.0)], [6.5, 8.5]);
    }

    #[test]
    fn an_account_is_given_up_when_somebody_else_moves_on_its_clock() {
        let mut clocks = set_to("1 0 0");
        clocks.charge(Color::Black, SECOND / 4);
        assert_eq!(told(&mut clocks, 0.0), 0.75);
        clocks.note_clients_move(Color::Black);
        assert_eq!(told(&mut clocks, 0.0), 0.0);
    }

    #[test]
    fn every_kgs_system_is_read() {
        for (settings, expected) in [
            ("none", None),
            ("absolute 60", Some((60.0, 0.0, None))),
            ("fischer 60 2", Some((60.0, 2.0, None))),
            ("byoyomi 0 10 3", Some((10.0, 0.0, Some(1)))),
            ("canadian 0 60 5", Some((60.0, 0.0, Some(5)))),
        ] {
            let mut clocks = GtpClocks::default();
            clocks.kgs_time_settings(Words(settings)).unwrap();
            assert_eq!(reading(&clocks), expected, "{settings}");
        }
    }

    #[test]
    fn the_clock_runs_without_time_left_and_restarts_with_the_game() {
        let mut clocks = GtpClocks::default();
        clocks.time_settings(Words("10 0 0")).unwrap();
        clocks.charge(Color::Black, Duration::from_secs(4));
        assert_eq!(reading(&clocks), Some((6.0, 0.0, None)));
        clocks.restart();
        assert_eq!(reading(&clocks), Some((10.0, 0.0, None)));
    }
}
