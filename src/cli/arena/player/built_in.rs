//! This engine, playing inside the match's own process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::{Fault, Player, Seat, Turn, reseeding};
use crate::board::Move;
use crate::cli::arena::record::Reason;
use crate::engine::{Engine, EngineError, Options};
use crate::search::Control;

pub(super) struct BuiltIn<'a> {
    seat: Seat<'a>,
    engine: Engine,
}

impl<'a> BuiltIn<'a> {
    pub(super) fn start(seat: Seat<'a>) -> Result<Self, Fault> {
        Ok(Self { seat, engine: Engine::new(seat.entrant.options.clone()).map_err(unfit)? })
    }
}

impl Player for BuiltIn<'_> {
    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        for seed in reseeding(seed) {
            let options = Options { seed, ..self.engine.options().clone() };
            self.engine.configure(options).map_err(unfit)?;
        }
        self.engine.new_game();
        self.seat.log('>', &format!("new game, seed {seed}"));
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Move, Fault> {
        let Seat { entrant, venue, .. } = self.seat;
        let position = turn.game.position();
        let limits = match turn.own_clock() {
            Some(clock) => entrant.limits.with_clock(clock),
            None => entrant.limits,
        };
        let control = Control::new();
        let search = || {
            self.engine.play(position, limits, &control, |_| {
                if venue.is_halted() {
                    control.stop();
                }
            })
        };
        let report = catch_unwind(AssertUnwindSafe(search))
            .map_err(|_| Fault::new(Reason::Crash, format!("the search panicked in {position}")))?;
        if venue.is_halted() {
            return Err(Fault::Halted);
        }

        let choice = report.best_move().unwrap_or(Move::Pass);
        let (score, depth, nodes) = (report.score(), report.depth(), report.nodes());
        self.seat.log('<', &format!("{choice} score {score} depth {depth} nodes {nodes}"));
        Ok(choice)
    }

    fn move_time(&self) -> Option<Duration> {
        self.seat.entrant.limits.move_time
    }
}

fn unfit(error: EngineError) -> Fault {
    Fault::Unfit(error.into())
}
