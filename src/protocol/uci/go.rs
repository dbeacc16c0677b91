//! The arguments of `go`.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::board::ByColor;
use crate::board::Color::{self, Black, White};
use crate::clock::Clock;
use crate::protocol::session::Session;
use crate::protocol::task::{Purpose, Request};
use crate::protocol::words::Words;
use crate::search::{Goal, Limits};

pub(super) fn start(arguments: &str, session: &mut Session) -> Result<()> {
    let go = Go::read(Words(arguments))?;
    let position = session.game.position();
    let limits = session.capped(Limits { clock: go.clock(position.side_to_move()), ..go.limits });
    session.start(Request { position, limits, purpose: go.purpose() })
}

#[derive(Default)]
struct Go {
    limits: Limits,
    remaining: ByColor<Option<Duration>>,
    increment: ByColor<Duration>,
    moves_to_go: u32,
    ponder: bool,
}

impl Go {
    fn read(mut words: Words<'_>) -> Result<Self> {
        let mut go = Self::default();
        while let Some(name) = words.optional() {
            match name.to_ascii_lowercase().as_str() {
                "depth" => go.limits.depth = Some(words.whole(name)?),
                "nodes" => go.limits.nodes = Some(words.whole(name)?),
                "movetime" => go.limits.move_time = Some(words.milliseconds(name)?),
                "btime" | "p1time" => go.remaining[Black] = Some(words.milliseconds(name)?),
                "wtime" | "p2time" => go.remaining[White] = Some(words.milliseconds(name)?),
                "binc" | "p1inc" => go.increment[Black] = words.milliseconds(name)?,
                "winc" | "p2inc" => go.increment[White] = words.milliseconds(name)?,
                "movestogo" => go.moves_to_go = words.whole(name)?,
                "infinite" => go.limits.goal = Goal::Infinite,
                "solve" => go.limits.goal = Goal::Solve,
                "ponder" => go.ponder = true,
                _ => bail!("unknown argument {name:?} of go"),
            }
        }
        Ok(go)
    }

    fn clock(&self, mover: Color) -> Option<Clock> {
        Some(Clock {
            remaining: self.remaining[mover]?,
            increment: self.increment[mover],
            moves_to_go: (self.moves_to_go > 0).then_some(self.moves_to_go),
            overtime: None,
        })
    }

    fn purpose(&self) -> Purpose {
        match self.limits.goal {
            _ if self.ponder => Purpose::Ponder,
            Goal::BestMove => Purpose::Play,
            Goal::Solve | Goal::Infinite => Purpose::Analyze,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_gets_its_own_clock_under_either_name() {
        for line in ["btime 1 wtime 2 binc 3 winc 4", "p1time 1 p2time 2 p1inc 3 p2inc 4"] {
            let go = Go::read(Words(line)).unwrap();
            let milliseconds = |color| {
                let clock = go.clock(color).unwrap();
                (clock.remaining.as_millis(), clock.increment.as_millis())
            };
            assert_eq!([Black, White].map(milliseconds), [(1, 3), (2, 4)]);
        }
    }
}
