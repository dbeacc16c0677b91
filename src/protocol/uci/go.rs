//! The arguments of `go`.

use std::time::Duration;

use crate::board::Color::{self, Black, White};
use crate::board::{ByColor, Move};
use crate::clock::Clock;
use crate::protocol::context::{Context, SearchRequest};
use crate::protocol::error::{CommandError, Result};
use crate::protocol::words::Words;
use crate::search::{Goal, Limits};

pub(super) fn start(arguments: &str, context: &mut Context) -> Result<()> {
    let go = Go::read(Words(arguments))?;
    let position = context.game.position();
    // The GUI waits for a move all the same, so an illegal one does not refuse the search.
    for cause in go.moves.iter().filter_map(|&choice| position.play(choice).err()) {
        context.say(format_args!("info string left out of searchmoves: {cause}"));
    }
    let limits = Limits { clock: go.clock(position.side_to_move()), ..go.limits };
    let limits = context.capped(limits.only_moves(&go.moves));
    let is_played = limits.goal == Goal::BestMove;
    context.start(SearchRequest { position, limits, is_played, ponders: go.ponder });
    Ok(())
}

#[derive(Default)]
struct Go {
    limits: Limits,
    remaining: ByColor<Option<Duration>>,
    increment: ByColor<Duration>,
    moves_to_go: u32,
    moves: Vec<Move>,
    ponder: bool,
}

impl Go {
    fn read(mut words: Words<'_>) -> Result<Self> {
        let mut go = Self::default();
        while let Some(name) = words.optional() {
            match name.to_ascii_lowercase().as_str() {
                "depth" => go.limit_depth(words.integer(name)?),
                // The nearest thing to a mate in N moves is what N moves of each side show.
                "mate" => go.limit_depth(words.integer::<u32>(name)?.saturating_mul(2)),
                "nodes" => go.limits.nodes = Some(words.integer(name)?),
                "movetime" => go.limits.move_time = Some(words.milliseconds(name)?),
                "btime" | "p1time" => go.remaining[Black] = Some(words.milliseconds(name)?),
                "wtime" | "p2time" => go.remaining[White] = Some(words.milliseconds(name)?),
                "binc" | "p1inc" => go.increment[Black] = words.milliseconds(name)?,
                "winc" | "p2inc" => go.increment[White] = words.milliseconds(name)?,
                "movestogo" => go.moves_to_go = words.integer(name)?,
                "searchmoves" => go.moves.extend(std::iter::from_fn(|| words.next_if::<Move>())),
                "infinite" => go.limits.goal = Goal::Infinite,
                "solve" => go.limits.goal = Goal::Solve,
                "ponder" => go.ponder = true,
                _ => return Err(CommandError::unknown("argument", name)),
            }
        }
        Ok(go)
    }

    fn limit_depth(&mut self, depth: u32) {
        self.limits.depth = Some(self.limits.depth.map_or(depth, |other| other.min(depth)));
    }

    fn clock(&self, mover: Color) -> Option<Clock> {
        let clock = Clock::new(self.remaining[mover]?, self.increment[mover]);
        Some(Clock { moves_to_go: (self.moves_to_go > 0).then_some(self.moves_to_go), ..clock })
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
