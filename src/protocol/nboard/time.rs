//! NBoard never says how much time is left: that is the start clock less the times of the moves.
//!
//! Two kinds of client keep such a clock. A match runner ends the game when the main time is gone.
//! The GUI goes on into a grace time, and past that too, and it charges the time that a person spends
//! on a position to the side to move. Only such a move shows which kind this is.

use std::collections::VecDeque;
use std::time::Duration;

use crate::board::{ByColor, Color, Position};
use crate::clock::{Clock, Period};
use crate::formats::{Player, Record};
use crate::protocol::error::{CommandError, Result};
use crate::protocol::words::{LONGEST_TIME, Words};

/// What the GUI means by a clock that names no grace time.
const USUAL_GRACE: Duration = Duration::from_secs(120);
/// A move that took this much longer than the engine thought about it was a person's.
const LONGEST_DELAY: Duration = Duration::from_millis(500);
/// A clock that a person has run down to one part in so many is as good as spent.
const SPENT_PARTS: u32 = 100;
/// Enough for both sides of a game.
const THINK_TIMES_KEPT: usize = 128;

#[derive(Debug, Default)]
pub(super) struct NboardClocks {
    /// From `set time`, which says more than a game's record does and so outranks it.
    announced: ByColor<Option<Clock>>,
    accounts: ByColor<Option<GraceClock>>,
    /// How long the engine's latest moves took, the newest first.
    think_times: VecDeque<(Position, Duration)>,
}

#[derive(Clone, Copy, Debug)]
struct GraceClock {
    main: Clock,
    /// The same clock with the grace time on it from the start.
    with_grace: Clock,
    /// With less than this left of the grace time, the clock is spent.
    reserve: Duration,
    has_had_a_person: bool,
    has_run_out: bool,
}

impl GraceClock {
    /// None if `start` gives no time at all, which is how clients say that there is no limit.
    fn open(start: Clock, grace: Duration) -> Option<Self> {
        let with_grace = Clock { remaining: start.remaining + grace, ..start };
        (start != Clock::default()).then_some(Self {
            main: start,
            with_grace,
            reserve: with_grace.remaining / SPENT_PARTS,
            has_had_a_person: false,
            has_run_out: false,
        })
    }

    fn of_player(player: &Player) -> Option<Self> {
        let clock = player.clock?;
        let times = [clock.remaining, clock.increment, player.grace.unwrap_or(USUAL_GRACE)];
        let [main, increment, grace] = times.map(|time| time.min(LONGEST_TIME));
        Self::open(Clock::new(main, increment), grace)
    }

    fn charge(&mut self, spent: Duration, think_time: Duration) {
        self.has_had_a_person |= spent > think_time + LONGEST_DELAY;
        self.has_run_out |= self.with_grace.remaining.saturating_sub(spent) < self.reserve;
        (self.main, self.with_grace) = (self.main.after(spent), self.with_grace.after(spent));
    }
}

impl NboardClocks {
    /// `COLOR main MS inc MS byoyomi MS`
    pub(super) fn set_time(&mut self, mut words: Words<'_>) -> Result<()> {
        let color = words.color()?;
        let (mut clock, mut overtime) = (Clock::default(), None);
        while let Some(name) = words.optional() {
            match name.to_ascii_lowercase().as_str() {
                "main" => clock.remaining = words.milliseconds(name)?,
                "inc" => clock.increment = words.milliseconds(name)?,
                "byoyomi" => overtime = Period::new(words.milliseconds(name)?, 1),
                _ => return Err(CommandError::invalid("time", name, "main, inc or byoyomi")),
            }
        }
        let clock = clock.with_overtime(overtime);
        self.announced[color] = Some(clock);
        self.accounts[color] = GraceClock::open(clock, Duration::ZERO);
        Ok(())
    }

    pub(super) fn set_game(&mut self, record: &Record) {
        self.accounts = ByColor::from_fn(|color| match self.announced[color] {
            Some(clock) => GraceClock::open(clock, Duration::ZERO),
            None => GraceClock::of_player(record.player(color)),
        });
        for (&(position, _), note) in record.game.plies().iter().zip(&record.notes) {
            if note.time.is_some() {
                self.charge(position, note.time);
            }
        }
    }

    pub(super) fn note_think_time(&mut self, position: Position, time: Duration) {
        self.think_times.push_front((position, time));
        self.think_times.truncate(THINK_TIMES_KEPT);
    }

    /// Charges the move made in `position`, which took `time` if the client says so. If it does not,
    /// the move is free unless it is the one that the engine has just chosen.
    pub(super) fn charge(&mut self, position: Position, time: Option<Duration>) {
        let own = |&(searched, time): &(Position, Duration)| (searched == position).then_some(time);
        let spent = time.or_else(|| self.think_times.front().and_then(own));
        if let (Some(account), Some(spent)) = (&mut self.accounts[position.side_to_move()], spent) {
            account.charge(spent, self.think_times.iter().find_map(own).unwrap_or_default());
        }
    }

    /// The clock to plan with.
    pub(super) fn of(&self, color: Color) -> Option<Clock> {
        let account = self.accounts[color]?;
        Some(if account.has_had_a_person { account.with_grace } else { account.main })
    }

    /// Whether this is the GUI's clock, and a person has used up its grace time too.
    pub(super) fn is_spent(&self, color: Color) -> bool {
        self.announced[color].is_none()
            && self.accounts[color].is_some_and(|own| own.has_had_a_person && own.has_run_out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set_game(clocks: &mut NboardClocks, tags: &str) -> [Option<u128>; 2] {
        clocks.set_game(&format!("(;GM[Othello]{tags};)").parse().unwrap());
        milliseconds_left(clocks)
    }

    fn milliseconds_left(clocks: &NboardClocks) -> [Option<u128>; 2] {
        [Color::Black, Color::White].map(|color| Some(clocks.of(color)?.remaining.as_millis()))
    }

    #[test]
    fn the_time_left_is_the_start_clock_less_the_moves() {
        let mut clocks = NboardClocks::default();
        let tags = "TB[1:00/2/0]TW[2:00//0]B[F5//10]W[d6/1.0/20.5]B[c3//5]";
        assert_eq!(set_game(&mut clocks, tags), [Some(49_000), Some(99_500)]);
        assert_eq!(set_game(&mut clocks, "TI[0]"), [None, None]);
    }

    #[test]
    fn the_grace_time_counts_once_a_person_has_used_the_clock() {
        for (tags, left, is_spent) in [
            ("TI[5:00]B[F5//0.1]", 299_900, false),
            ("TI[5:00]B[F5//299]", 121_000, false),
            ("TI[5:00]B[F5//310]", 110_000, false),
            ("TI[5:00//0:30]B[F5//310]", 20_000, false),
            ("TI[5:00]B[F5//419]", 1000, true),
            ("TI[5:00/9]B[F5//999]", 9000, true),
        ] {
            let mut clocks = NboardClocks::default();
            assert_eq!(set_game(&mut clocks, tags)[0], Some(left), "{tags}");
            assert_eq!(clocks.is_spent(Color::Black), is_spent, "{tags}");
        }
    }

    #[test]
    fn the_engines_own_moves_never_reach_into_the_grace_time() {
        let mut clocks = NboardClocks::default();
        clocks.note_think_time(Position::START, Duration::from_millis(4900));
        assert_eq!(set_game(&mut clocks, "TI[5]B[F5//5.1]")[0], Some(0));
        assert!(!clocks.is_spent(Color::Black));
    }

    #[test]
    fn an_announced_clock_outlasts_the_record_and_is_charged_the_engines_own_time() {
        let mut clocks = NboardClocks::default();
        clocks.set_time(Words("Black main 5000 inc 100 byoyomi 0")).unwrap();
        set_game(&mut clocks, "BT[00:01:00]WT[00:01:00]");
        clocks.note_think_time(Position::START, Duration::from_secs(1));
        clocks.charge(Position::START, None);
        assert_eq!(milliseconds_left(&clocks), [Some(4100), Some(60_000)]);
        clocks.charge(Position::START, Some(Duration::from_secs(9)));
        assert!(milliseconds_left(&clocks)[0] == Some(100) && !clocks.is_spent(Color::Black));
    }
}
