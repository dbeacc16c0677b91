//! How much of their time the engines use. One that misreads its clock gets a false Elo.

use std::time::Duration;

use super::config::Words;
use super::time_control::{milliseconds, parse_clock};
use crate::clock::Clock;

/// The shares that draw no warning. Solved endgames take no time, so half is usual.
const USUAL_SHARE: std::ops::RangeInclusive<f64> = 0.2..=1.5;

/// What an engine's words say of its time.
pub(super) struct TimeLimit {
    clock: Option<Clock>,
    move_time: Option<Duration>,
    /// Whether another limit may end its searches first.
    has_other: bool,
}

impl TimeLimit {
    pub(super) fn of(words: &Words) -> Self {
        Self {
            clock: words.get("tc").and_then(|text| parse_clock(text).ok()),
            move_time: words.get("movetime").and_then(|text| milliseconds(text).ok()),
            has_other: ["depth", "nodes", "level"].iter().any(|&key| words.contains_key(key)),
        }
    }

    /// The time for a game in which the engine makes so many `moves`, if there is a limit.
    pub(super) fn given(&self, moves: impl FnOnce() -> Option<u32>) -> Option<Duration> {
        let moves = (self.clock.is_some() || self.move_time.is_some()).then(moves)??;
        let by_clock = self.clock.map(|clock| clock.remaining() + clock.increment() * moves);
        by_clock.into_iter().chain(self.move_time.map(|time| time * moves)).min()
    }

    /// What to say of an engine that has used this `share` of its time.
    pub(super) fn warning(&self, share: f64) -> Option<String> {
        let is_odd =
            share > *USUAL_SHARE.end() || (share < *USUAL_SHARE.start() && !self.has_other);
        let only = if share < 1.0 { "only " } else { "" };
        (is_odd && share.is_finite()).then(|| {
            format!(
                "it used {only}{:.0}% of its time, so it may ignore or misread its clock, \
                 and the Elo may not be that at this time control",
                100.0 * share
            )
        })
    }
}
