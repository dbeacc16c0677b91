//! This engine, playing inside the match's own process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::interface::{Answer, EngineFault, MatchPlayer, MoveRequest, reseeding};
use crate::board::Move;
use crate::engine::{Engine, EngineError, Options};
use crate::matches::context::EngineContext;
use crate::matches::game::ForfeitReason;
use crate::search::{Control, CutLog, Limits};

pub(super) struct BuiltIn<'a> {
    context: EngineContext<'a>,
    engine: Engine,
}

impl<'a> BuiltIn<'a> {
    pub(super) fn start(context: EngineContext<'a>) -> Result<Self, EngineFault> {
        Ok(Self { context, engine: Engine::new(context.config.options.clone()).map_err(fatal)? })
    }
}

impl MatchPlayer for BuiltIn<'_> {
    fn set_options(&mut self, changes: &[(String, String)]) -> Result<(), EngineFault> {
        let mut options = self.engine.options().clone();
        for (name, value) in changes {
            self.context.log('>', &format!("option {name} {value}"));
            options.set(name, value).map_err(|cause| fatal(cause.into()))?;
        }
        self.engine.configure(options).map_err(fatal)
    }

    fn log_cuts(&mut self, log: Option<CutLog>) {
        self.engine.instruments.cut_log = log;
    }

    fn new_game(&mut self, seed: u64) -> Result<(), EngineFault> {
        for seed in reseeding(seed) {
            let options = Options { seed, ..self.engine.options().clone() };
            self.engine.configure(options).map_err(fatal)?;
        }
        self.engine.new_game();
        self.context.log('>', &format!("new game, seed {seed}"));
        Ok(())
    }

    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Answer, EngineFault> {
        let context = self.context;
        let position = request.game.position();
        let limits = Limits { clock: request.own_clock(), ..context.config.limits };
        let control = Control::new();
        let search = || {
            self.engine.play(position, limits, &control, |_| {
                if context.is_stopped() {
                    control.stop();
                }
            })
        };
        let report = catch_unwind(AssertUnwindSafe(search)).map_err(|_| {
            EngineFault::forfeit(ForfeitReason::Crash, format!("the search panicked in {position}"))
        })?;
        if context.is_stopped() {
            return Err(EngineFault::Stopped);
        }

        let choice = report.best_move().unwrap_or(Move::Pass);
        let (score, depth, nodes) = (report.score(), report.depth(), report.nodes());
        self.context.log('<', &format!("{choice} score {score} depth {depth} nodes {nodes}"));
        Ok(Answer { choice, score: Some(score.discs()) })
    }

    fn move_time(&self) -> Option<Duration> {
        self.context.config.limits.move_time
    }
}

fn fatal(error: EngineError) -> EngineFault {
    EngineFault::Fatal(error.to_string())
}
