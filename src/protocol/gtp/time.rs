//! GTP's clock commands, whose times are whole seconds.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::board::{ByColor, Color};
use crate::clock::Clock;
use crate::protocol::clock::{Period, PlayerClock, TimeControl};
use crate::protocol::words::Words;

/// A client that rounds to the nearest second may overstate the time left by this much.
const ROUNDING: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub(super) struct Clocks {
    control: TimeControl,
    running: ByColor<Option<PlayerClock>>,
}

impl Clocks {
    /// `MAIN PERIOD MOVES`. Go takes a period of no moves for no limit. Reversi runners mean an
    /// increment by it, or the time for each move if there is no main time.
    pub(super) fn time_settings(&mut self, mut words: Words<'_>) -> Result<()> {
        let (main, time) = (words.seconds("the main time")?, words.seconds("the period")?);
        self.set(match words.whole("the number of moves")? {
            0 if main.is_zero() => with_overtime(main, time, 1),
            0 => with_increment(main, time),
            moves => with_overtime(main, time, moves),
        });
        Ok(())
    }

    pub(super) fn kgs_time_settings(&mut self, mut words: Words<'_>) -> Result<()> {
        let system = words.word("the time system")?.to_ascii_lowercase();
        let mut main = || words.seconds("the main time");
        self.set(match system.as_str() {
            "none" => TimeControl::default(),
            "absolute" => with_increment(main()?, Duration::ZERO),
            "fischer" => with_increment(main()?, words.seconds("the increment")?),
            // Spare periods are not planned with: every move is made within one.
            "byoyomi" => with_overtime(main()?, words.seconds("the period")?, 1),
            "canadian" => {
                with_overtime(main()?, words.seconds("the period")?, words.whole("the moves")?)
            }
            _ => bail!("expected none, absolute, fischer, byoyomi or canadian, not {system:?}"),
        });
        Ok(())
    }

    /// `COLOR TIME MOVES`, where no moves means main time if there is any.
    pub(super) fn time_left(&mut self, mut words: Words<'_>) -> Result<()> {
        let (color, time) = (words.color()?, words.seconds("the time")?);
        let moves: u32 = words.whole("the number of moves")?;
        let clock = self.running[color].get_or_insert_default();
        let TimeControl { main, overtime, .. } = clock.control();
        let moves = match overtime {
            Some(period) if moves == 0 && main.is_zero() => period.moves,
            Some(period) => moves.min(period.moves),
            None => moves,
        };
        // A period that has just begun is known exactly, and so is a time with a fraction.
        let is_exact = overtime == Some(Period { time, moves }) || time.subsec_nanos() > 0;
        let time = if is_exact { time } else { time.saturating_sub(ROUNDING) };
        match moves {
            0 => clock.set_main_time(time),
            _ => clock.set_overtime(Period { time, moves }),
        }
        Ok(())
    }

    pub(super) fn restart(&mut self) {
        self.running = ByColor::from_fn(|_| PlayerClock::start(self.control));
    }

    /// Keeps the clock for a client that sends no `time_left`.
    pub(super) fn charge(&mut self, color: Color, spent: Duration) {
        if let Some(clock) = &mut self.running[color] {
            clock.charge(spent);
        }
    }

    pub(super) fn for_search(&self, color: Color) -> Option<Clock> {
        self.running[color].as_ref().map(PlayerClock::for_search)
    }

    fn set(&mut self, control: TimeControl) {
        self.control = control;
        self.restart();
    }
}

fn with_increment(main: Duration, increment: Duration) -> TimeControl {
    TimeControl { main, increment, overtime: None }
}

fn with_overtime(main: Duration, time: Duration, moves: u32) -> TimeControl {
    TimeControl { main, increment: Duration::ZERO, overtime: Period::new(time, moves) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Black's time and increment in seconds, and the moves to go.
    fn reading(clocks: &Clocks) -> Option<(f64, f64, Option<u32>)> {
        let Clock { remaining, increment, moves_to_go, .. } = clocks.for_search(Color::Black)?;
        Some((remaining.as_secs_f64(), increment.as_secs_f64(), moves_to_go))
    }

    #[test]
    fn every_form_of_time_left_is_read_on_the_safe_side() {
        for (settings, left, expected) in [
            ("300 0 0", "b 297 0", (296.5, 0.0, None)),
            ("300 0 0", "b 2.25 0", (2.25, 0.0, None)),
            ("0 30 1", "b 30 1", (30.0, 0.0, Some(1))),
            ("0 300 10", "b 300 10", (300.0, 0.0, Some(10))),
            ("0 300 10", "b 12 2", (11.5, 0.0, Some(2))),
            ("60 300 10", "b 20 0", (49.5, 30.0, None)),
            ("10 1 0", "b 11 0", (10.5, 1.0, None)),
            ("10 1 0", "b 0 0", (0.0, 1.0, None)),
            ("10 1 0", "b -3 0", (0.0, 1.0, None)),
            ("0 5 0", "b 5 0", (5.0, 0.0, Some(1))),
            ("0 5 0", "b 0 0", (0.0, 0.0, Some(1))),
            ("0 0 0", "b 8 4", (7.5, 0.0, Some(4))),
            ("10 0 0", "w 3 0", (10.0, 0.0, None)),
        ] {
            let mut clocks = Clocks::default();
            clocks.time_settings(Words(settings)).unwrap();
            clocks.time_left(Words(left)).unwrap();
            assert_eq!(reading(&clocks), Some(expected), "{settings}, {left}");
        }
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
            let mut clocks = Clocks::default();
            clocks.kgs_time_settings(Words(settings)).unwrap();
            assert_eq!(reading(&clocks), expected, "{settings}");
        }
    }

    #[test]
    fn the_clock_runs_without_time_left_and_restarts_with_the_game() {
        let mut clocks = Clocks::default();
        clocks.time_settings(Words("10 0 0")).unwrap();
        clocks.charge(Color::Black, Duration::from_secs(4));
        assert_eq!(reading(&clocks), Some((6.0, 0.0, None)));
        clocks.restart();
        assert_eq!(reading(&clocks), Some((10.0, 0.0, None)));
    }
}
