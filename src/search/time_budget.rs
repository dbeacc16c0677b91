//! How much of the clock one move may take.

use std::time::Duration;

use super::speed::Speed;
use crate::clock::Clock;
use crate::tunable::tunables;

tunables! {
    /// The share of the clock that is set aside for the first exact solve. Later moves are nearly free.
    SOLVE_SHARE: f64 = 0.1, 0.01..=0.5;
    /// Spare moves in the plan, so that some time is left whatever happens.
    SPARE_MOVES: f64 = 2.0, 1..=5;
    /// Time saves fewer discs in the opening. A move weighs 1 up to this many empty squares,
    MIDGAME_EMPTIES: u32 = 34, 24..=50;
    /// and this much at 60, linearly in between.
    OPENING_WEIGHT: f64 = 0.17, 0.05..=1.5;
    /// A new iteration starts only within this part of the move's share, since it will about double the
    /// time.
    START_WITHIN: f64 = 0.75, 0.3..=1.5;
    /// An iteration that has begun may run to this multiple of the share, and this part of the clock.
    OVERRUN: f64 = 5.2, 1.5..=9;
    MAX_CLOCK_SHARE: f64 = 0.5, 0.2..=0.8;
}

/// The only legal move gets this part of its share, for a score and a reply to expect.
pub(crate) const FORCED_MOVE_SCALE: f64 = 0.002;
/// The part that the last move before a refill may take; the rest is a margin.
const LAST_MOVE_CLOCK_SHARE: f64 = 0.9;
/// A short move time keeps back this part of itself, since the whole overhead would leave nothing.
const MOVE_TIME_PER_MARGIN: u32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeBudget {
    /// After this no new iteration starts, at a time scale of 1.
    pub soft: Duration,
    /// At this the search is cut off.
    pub hard: Duration,
}

impl TimeBudget {
    /// For a move that must be out within `time`.
    pub(super) fn within(time: Duration, overhead: Duration) -> Self {
        let time = time - overhead.min(time / MOVE_TIME_PER_MARGIN);
        Self { soft: time, hard: time }
    }
}

impl Clock {
    /// Spreads the time over the mover's turns until the game can be solved.
    pub(super) fn budget(self, empties: u32, overhead: Duration, speed: Speed) -> TimeBudget {
        const LONGEST: Duration = Duration::from_secs(1 << 30);
        let available = self.remaining.saturating_sub(overhead).min(LONGEST).as_secs_f64();
        let solvable = speed.solvable_empties(SOLVE_SHARE.get() * available);
        let until_solved = ((f64::from(empties) - solvable) / 2.0).max(0.0);
        let until_refill = self.moves_to_go.map_or(f64::INFINITY, |moves| moves.max(1).into());
        let turns = (until_solved + SPARE_MOVES.get()).min(until_refill);
        let coming = (0..turns.ceil() as u32).map(|turn| weight(empties.saturating_sub(2 * turn)));
        let part = weight(empties) / (coming.sum::<f64>() / turns.ceil()) / turns;

        let share = available * part + self.increment.as_secs_f64() * (1.0 - 1.0 / turns);
        let max_share =
            if until_refill <= 1.0 { LAST_MOVE_CLOCK_SHARE } else { MAX_CLOCK_SHARE.get() };
        let hard = (OVERRUN.get() * share).min(max_share * available);
        let soft = (START_WITHIN.get() * share).min(hard);
        TimeBudget { soft: Duration::from_secs_f64(soft), hard: Duration::from_secs_f64(hard) }
    }
}

fn weight(empties: u32) -> f64 {
    let (from, least) = (MIDGAME_EMPTIES.get(), OPENING_WEIGHT.get());
    1.0 - (1.0 - least) * f64::from(empties.saturating_sub(from)) / f64::from(60 - from)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(30);

    #[test]
    fn no_move_may_reach_into_the_overhead() {
        let times = [0, 1, 30, 31, 1000, 900_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.iter().flat_map(|&a| times.map(|b| (a, b))) {
            for (empties, moves_to_go) in
                (1..=64).zip([None, Some(0), Some(1), Some(9)].into_iter().cycle())
            {
                let budget = Clock { moves_to_go, ..Clock::new(remaining, increment) }.budget(
                    empties,
                    OVERHEAD,
                    Speed::guessed(1),
                );
                assert!(budget.soft <= budget.hard);
                assert!(budget.hard <= remaining.saturating_sub(OVERHEAD));
            }
        }
    }

    #[test]
    fn time_is_left_for_the_solve() {
        let mut clock = Clock { remaining: Duration::from_secs(60), ..Clock::default() };
        for empties in (26..=60).rev().step_by(2) {
            clock.remaining -=
                clock.budget(empties, OVERHEAD, Speed::guessed(1)).soft.div_f64(START_WITHIN.get());
        }
        assert!((4..20).contains(&clock.remaining.as_secs()), "{clock:?}");
    }
}
