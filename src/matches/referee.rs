//! Plays games between engines that it does not trust, by the rules and the clock.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::config::EngineConfig;
use super::context::{EngineContext, WorkerContext};
use super::error::MatchError;
use super::game::{Forfeit, ForfeitReason, PlayedGame};
use super::plan::Plan;
use super::player::{self, EngineFault, MatchPlayer, MoveRequest};
use super::schedule::ScheduledGame;
use crate::board::{ByColor, Color, Game, Move, Position};
use crate::clock::Clock;
use crate::json::rounded;

const FORFEIT_DISCS: i32 = 64;
/// An engine that failed sooner than this is worth a second try, if it has yet to make a move.
const QUICK_FAILURE: Duration = Duration::from_secs(5);

/// Plays one game after another, and keeps the engines running in between.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    worker: &'a WorkerContext,
    /// One for each engine; none until it is needed, and again after a forfeit.
    players: Vec<Option<Box<dyn MatchPlayer + 'a>>>,
}

struct RunningGame {
    game: Game,
    engines: ByColor<usize>,
    clocks: ByColor<Option<Clock>>,
    thinking: ByColor<Duration>,
}

impl RunningGame {
    fn new(game: Game, engines: ByColor<usize>, plan: &Plan) -> Self {
        let clocks = ByColor(engines.0.map(|index| plan.engines[index].clock));
        Self { game, engines, clocks, thinking: ByColor::default() }
    }
}

impl<'a> Referee<'a> {
    pub(super) fn new(plan: &'a Plan, worker: &'a WorkerContext) -> Self {
        Self { plan, worker, players: plan.engines.iter().map(|_| None).collect() }
    }

    /// The finished game, or nothing if the match was stopped first.
    pub(super) fn play(
        &mut self,
        scheduled: ScheduledGame,
    ) -> Result<Option<PlayedGame>, MatchError> {
        let (plan, engines) = (self.plan, ByColor([scheduled.black, scheduled.white]));
        let (opening, name) =
            (plan.opening(scheduled), |side| plan.engines[engines[side]].name.clone());
        let mut running = RunningGame::new(opening.clone(), engines, plan);
        let (score, forfeit) = match self.play_out(scheduled, &mut running) {
            Ok(()) => (running.game.position().final_score(Color::Black).0, None),
            Err((_, EngineFault::Stopped)) => return Ok(None),
            Err((side, EngineFault::Fatal(cause))) => {
                return Err(MatchError::Engine(name(side), cause));
            }
            Err((side, EngineFault::Forfeit(reason, detail))) => {
                // An engine's state is unknown after a fault, so its next game gets a new one.
                let engine = engines[side];
                self.players[engine] = None;
                let was_quick =
                    reason != ForfeitReason::Silence && running.thinking[side] < QUICK_FAILURE;
                let can_play = self.plan.histories[engine].has_moved.load(Relaxed)
                    || (was_quick && self.moves_in_a_trial(scheduled, engine));
                // Whatever stopped the match may have hit the engine too.
                if self.worker.control.is_stopped() {
                    return Ok(None);
                }
                if !can_play {
                    let advice = advice(reason, &plan.engines[engine]);
                    let cause = format!("it never played ({reason}): {detail}. {advice}");
                    return Err(MatchError::Engine(name(side), cause));
                }
                let score = if side == Color::Black { -FORFEIT_DISCS } else { FORFEIT_DISCS };
                (score, Some(Forfeit { engine: name(side), reason, detail }))
            }
        };
        Ok(Some(PlayedGame {
            game: scheduled.index + 1,
            black: name(Color::Black),
            white: name(Color::White),
            start: (opening.start() != Position::START).then(|| opening.start().to_string()),
            opening: opening.to_string(),
            moves: running.game.to_string(),
            score,
            forfeit,
            seconds: running.thinking.0.map(|time| rounded(time.as_secs_f64(), 6)),
        }))
    }

    /// Tells a mishap from an engine that cannot play: a new copy is asked to open a game.
    fn moves_in_a_trial(&mut self, scheduled: ScheduledGame, engine: usize) -> bool {
        let mut trial = RunningGame::new(Game::default(), ByColor([engine; 2]), self.plan);
        let moved = self
            .new_game(scheduled, engine)
            .and_then(|()| self.play_move(&mut trial, Color::Black));
        moved.is_ok()
    }

    fn play_out(
        &mut self,
        scheduled: ScheduledGame,
        running: &mut RunningGame,
    ) -> Result<(), (Color, EngineFault)> {
        for side in [Color::Black, Color::White] {
            self.new_game(scheduled, running.engines[side]).map_err(|fault| (side, fault))?;
        }
        while !running.game.position().is_over() {
            let side = running.game.position().side_to_move();
            self.play_move(running, side).map_err(|fault| (side, fault))?;
        }
        Ok(())
    }

    fn new_game(&mut self, scheduled: ScheduledGame, engine: usize) -> Result<(), EngineFault> {
        let (config, history) = (&self.plan.engines[engine], &self.plan.histories[engine]);
        let kept = self.players[engine].take().filter(|_| !config.restart);
        let context = EngineContext { config, history, worker: self.worker };
        let player = kept.map_or_else(|| player::start(context), Ok)?;
        self.players[engine].insert(player).new_game(self.plan.seed(scheduled, config))
    }

    /// A forced pass is played without asking, because engines disagree on how to write one.
    fn play_move(&mut self, running: &mut RunningGame, side: Color) -> Result<(), EngineFault> {
        let must_pass = running.game.position().must_pass();
        let choice = if must_pass { Move::Pass } else { self.ask(running, side)? };
        let illegal = |cause| EngineFault::forfeit(ForfeitReason::IllegalMove, cause);
        running.game.play(choice).map_err(illegal)?;
        self.plan.histories[running.engines[side]].has_moved.fetch_or(!must_pass, Relaxed);
        Ok(())
    }

    /// Gets a move, and charges its time to the mover.
    fn ask(&mut self, running: &mut RunningGame, side: Color) -> Result<Move, EngineFault> {
        let config = &self.plan.engines[running.engines[side]];
        let player = self.players[running.engines[side]].as_mut().expect("both sides are started");
        let allowed = config.time_allowed(running.clocks[side], player.move_time());
        let timeout = allowed.unwrap_or(config.move_timeout());
        let request = MoveRequest { game: &running.game, clocks: running.clocks, timeout };
        player.prepare(&request)?;

        let began = Instant::now();
        let answer = player.choose(&request);
        let spent = began.elapsed();
        running.thinking[side] += spent;
        running.clocks[side] = running.clocks[side].map(|clock| clock.after(spent));

        match (allowed.filter(|&allowed| spent > allowed), answer) {
            (Some(allowed), Ok(_) | Err(EngineFault::Forfeit(ForfeitReason::Silence, _))) => {
                let detail = format!("no move in the {allowed:.1?} that it had");
                Err(EngineFault::forfeit(ForfeitReason::Time, detail))
            }
            (_, answer) => answer,
        }
    }
}

/// The likely cause, when an engine fails like this before its first move.
fn advice(reason: ForfeitReason, config: &EngineConfig) -> String {
    match reason {
        ForfeitReason::Time => "Its time may be too short for it; see also timemargin".into(),
        ForfeitReason::IllegalMove | ForfeitReason::Resignation => {
            "Does it play Reversi, with d3, c4, f5 and e6 as the first moves?".into()
        }
        _ => format!(
            "Does its command run by itself, and speak {}? proto= sets another protocol, \
             and some programs need a flag or a dir= for theirs",
            config.protocol
        ),
    }
}
