//! A function of the program that runs the match.

use std::time::Duration;

use super::interface::{Answer, EngineFault, MatchPlayer, MoveRequest, read_move};
use crate::matches::config::MoveFunction;
use crate::matches::context::EngineContext;
use crate::matches::game::ForfeitReason;

pub(super) struct FunctionPlayer<'a> {
    pub context: EngineContext<'a>,
    pub function: &'a MoveFunction,
}

impl MatchPlayer for FunctionPlayer<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), EngineFault> {
        Ok(())
    }

    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Answer, EngineFault> {
        let answer = (self.function.0)(request.game.position());
        if self.context.is_stopped() {
            return Err(EngineFault::Stopped);
        }
        let word = answer.map_err(|cause| EngineFault::forfeit(ForfeitReason::Crash, cause))?;
        self.context.log('<', &word);
        Ok(Answer { choice: read_move(word.trim())?, score: None })
    }

    fn move_time(&self) -> Option<Duration> {
        self.context.config.limits.move_time
    }
}
