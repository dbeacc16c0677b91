//! NBoard never says how much time is left: that is the start clock less the times of the moves.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::board::{ByColor, Color, Position};
use crate::clock::Clock;
use crate::formats::ggf::GgfGame;
use crate::protocol::clock::{Period, PlayerClock, TimeControl};
use crate::protocol::words::{LONGEST_TIME, Words};

#[derive(Debug, Default)]
pub(super) struct Clocks {
    /// From `set time`, which says more than a game's record does and so outranks it.
    announced: ByColor<Option<TimeControl>>,
    running: ByColor<Option<PlayerClock>>,
    /// How long the engine's last move took, for a client that sends it back without a time.
    thought: Option<(Position, Duration)>,
}

impl Clocks {
    /// `COLOR main MS inc MS byoyomi MS`
    pub(super) fn set_time(&mut self, mut words: Words<'_>) -> Result<()> {
        let color = words.color()?;
        let mut control = TimeControl::default();
        while let Some(name) = words.optional() {
            match name.to_ascii_lowercase().as_str() {
                "main" => control.main = words.milliseconds(name)?,
                "inc" => control.increment = words.milliseconds(name)?,
                "byoyomi" => control.overtime = Period::new(words.milliseconds(name)?, 1),
                _ => bail!("expected main, inc or byoyomi, not {name:?}"),
            }
        }
        self.announced[color] = Some(control);
        self.running[color] = PlayerClock::start(control);
        Ok(())
    }

    pub(super) fn set_game(&mut self, record: &GgfGame) {
        self.thought = None;
        self.running = ByColor::from_fn(|color| {
            PlayerClock::start(self.announced[color].or_else(|| recorded_control(record, color))?)
        });
        for (&(position, _), note) in record.game.plies().iter().zip(&record.notes) {
            self.charge(position, note.time);
        }
    }

    pub(super) fn note_thought(&mut self, position: Position, time: Duration) {
        self.thought = Some((position, time));
    }

    /// Charges the move made in `position`, which took `time` if the client says so.
    pub(super) fn charge(&mut self, position: Position, time: Option<Duration>) {
        let own = self.thought.take().filter(|&(searched, _)| searched == position);
        let spent = time.or(own.map(|(_, time)| time));
        if let (Some(clock), Some(spent)) = (&mut self.running[position.side_to_move()], spent) {
            clock.charge(spent);
        }
    }

    pub(super) fn for_search(&self, color: Color) -> Option<Clock> {
        self.running[color].as_ref().map(PlayerClock::for_search)
    }
}

fn recorded_control(record: &GgfGame, color: Color) -> Option<TimeControl> {
    let clock = if color == Color::Black { record.black.clock } else { record.white.clock }?;
    let [main, increment] = [clock.main, clock.increment].map(|time| time.min(LONGEST_TIME));
    Some(TimeControl { main, increment, overtime: None })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::ggf;

    fn milliseconds_left(clocks: &Clocks) -> [Option<u128>; 2] {
        let left = |color| Some(clocks.for_search(color)?.remaining.as_millis());
        [Color::Black, Color::White].map(left)
    }

    #[test]
    fn the_time_left_is_the_start_clock_less_the_moves() {
        let mut clocks = Clocks::default();
        let record = "(;GM[Othello]TB[1:00/2]TW[2:00]B[F5//10]W[d6/1.0/20.5]B[c3//5];)";
        clocks.set_game(&ggf::parse(record).unwrap());
        assert_eq!(milliseconds_left(&clocks), [Some(49_000), Some(99_500)]);
        clocks.set_game(&ggf::parse("(;GM[Othello]TI[0];)").unwrap());
        assert_eq!(milliseconds_left(&clocks), [None, None]);
    }

    #[test]
    fn an_announced_clock_outlasts_the_record_and_is_charged_the_engines_own_time() {
        let mut clocks = Clocks::default();
        clocks.set_time(Words("Black main 5000 inc 100 byoyomi 0")).unwrap();
        clocks.set_game(&ggf::parse("(;GM[Othello]BT[00:01:00]WT[00:01:00];)").unwrap());
        clocks.note_thought(Position::START, Duration::from_secs(1));
        clocks.charge(Position::START, None);
        assert_eq!(milliseconds_left(&clocks), [Some(4100), Some(60_000)]);
    }
}
