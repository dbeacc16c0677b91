//! Plays games between engines that it does not trust, by the rules and the clock.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::config::EngineConfig;
use super::context::{EngineContext, WorkerContext};
use super::error::MatchError;
use super::game::{Forfeit, ForfeitReason, PlayedGame, PlayedPly};
use super::plan::Plan;
use super::player::{self, Answer, EngineFault, MatchPlayer, MoveRequest};
use super::schedule::ScheduledGame;
use crate::board::{ByColor, Color, Game, Move, Position};
use crate::clock::Clock;
use crate::engine::{Engine, Options};
use crate::json::rounded;
use crate::search::{CutLog, Limits};

const FORFEIT_DISCS: i32 = 64;
const FORCED_PASS: PlayedPly = PlayedPly { choice: Move::Pass, score: None, seconds: 0.0 };
/// An engine that failed sooner than this is worth a second try, if it has yet to make a move.
const QUICK_FAILURE: Duration = Duration::from_secs(5);
/// The table of the solver that adjudicates.
const SOLVER_HASH_MB: usize = 64;

/// One side of a pair of games in an [`Arena`](super::Arena).
#[derive(Clone, Debug)]
pub struct Participant {
    /// Its place among the engines of the match.
    pub engine: usize,
    /// Its name in these games, if that is not the engine's.
    pub name: Option<String>,
    /// Names and values of options, for this engine or one that speaks UCI or UGI. They are set
    /// before each game, and stay until they are set again.
    pub options: Vec<(String, String)>,
}

impl Participant {
    /// That engine as it is.
    pub fn new(engine: usize) -> Self {
        Self { engine, name: None, options: Vec::new() }
    }
}

/// A game to be played.
pub(super) struct GameOrder {
    /// Counted from 0.
    pub index: u64,
    /// Decides the opening and the seed.
    round: u64,
    sides: ByColor<Participant>,
    cut_logs: ByColor<Option<CutLog>>,
}

impl GameOrder {
    pub(super) fn pair(
        number: u64,
        round: u64,
        sides: [Participant; 2],
        mut log: impl FnMut(usize) -> Option<CutLog>,
    ) -> [Self; 2] {
        [[0, 1], [1, 0]].map(|order| Self {
            index: 2 * number + order[0] as u64,
            round,
            sides: ByColor(order.map(|side| sides[side].clone())),
            cut_logs: ByColor(order.map(&mut log)),
        })
    }
}

impl From<ScheduledGame> for GameOrder {
    fn from(game: ScheduledGame) -> Self {
        let sides = ByColor([game.black, game.white].map(Participant::new));
        Self { index: game.index, round: game.round, sides, cut_logs: ByColor::default() }
    }
}

/// Plays one game after another, and keeps the engines running in between.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    worker: &'a WorkerContext,
    /// One for each engine; none until it is needed, and again after a forfeit.
    players: Vec<Option<Box<dyn MatchPlayer + 'a>>>,
    /// None until a game is adjudicated.
    solver: Option<Engine>,
}

struct RunningGame {
    game: Game,
    engines: ByColor<usize>,
    clocks: ByColor<Option<Clock>>,
    thinking: ByColor<Duration>,
    plies: Vec<PlayedPly>,
}

impl RunningGame {
    fn new(game: Game, engines: ByColor<usize>, plan: &Plan) -> Self {
        let clocks = ByColor(engines.0.map(|index| plan.engines[index].clock));
        Self { game, engines, clocks, thinking: ByColor::default(), plies: Vec::new() }
    }
}

impl<'a> Referee<'a> {
    pub(super) fn new(plan: &'a Plan, worker: &'a WorkerContext) -> Self {
        Self { plan, worker, players: plan.engines.iter().map(|_| None).collect(), solver: None }
    }

    /// The finished game, or nothing if the match was stopped first.
    pub(super) fn play(&mut self, order: &GameOrder) -> Result<Option<PlayedGame>, MatchError> {
        let (plan, engines) = (self.plan, ByColor(order.sides.0.each_ref().map(|it| it.engine)));
        let name = |side| {
            order.sides[side].name.as_ref().unwrap_or(&plan.engines[engines[side]].name).clone()
        };
        let mut opening = plan.opening(order.round).clone();
        if opening.moves().last() == Some(Move::Pass) {
            opening.undo();
        }
        let mut running = RunningGame::new(opening.clone(), engines, plan);
        let (score, forfeit) = match self.play_out(order, &mut running) {
            Ok(()) => match self.exact_score(running.game.position())? {
                Some(score) => (score, None),
                None => return Ok(None),
            },
            Err((_, EngineFault::Stopped)) => return Ok(None),
            Err((side, EngineFault::Fatal(cause))) => {
                return Err(MatchError::Engine(plan.engines[engines[side]].name.clone(), cause));
            }
            Err((side, EngineFault::Forfeit(reason, detail))) => {
                // An engine's state is unknown after a fault, so its next game gets a new one.
                let engine = engines[side];
                self.players[engine] = None;
                let was_quick =
                    reason != ForfeitReason::Silence && running.thinking[side] < QUICK_FAILURE;
                let can_play = self.plan.histories[engine].has_moved.load(Relaxed)
                    || (was_quick && self.moves_in_a_trial(order.round, engine));
                // Whatever stopped the match may have hit the engine too.
                if self.worker.control.is_stopped() {
                    return Ok(None);
                }
                if !can_play {
                    let advice = advice(reason, &plan.engines[engine]);
                    let cause = format!("it never played ({reason}): {detail}. {advice}");
                    return Err(MatchError::Engine(plan.engines[engine].name.clone(), cause));
                }
                let score = if side == Color::Black { -FORFEIT_DISCS } else { FORFEIT_DISCS };
                (score, Some(Forfeit { engine: name(side), reason, detail }))
            }
        };
        // A transcript has no way to end in a pass.
        running.plies.pop_if(|ply| ply.choice == Move::Pass);
        Ok(Some(PlayedGame {
            game: order.index + 1,
            black: name(Color::Black),
            white: name(Color::White),
            start: (opening.start() != Position::START).then(|| opening.start().to_string()),
            opening: opening.to_string(),
            moves: running.game.to_string(),
            score,
            adjudicated: forfeit.is_none() && !running.game.position().is_over(),
            forfeit,
            plies: running.plies,
            seconds: running.thinking.0.map(|time| rounded(time.as_secs_f64(), 6)),
        }))
    }

    /// Tells a mishap from an engine that cannot play: a new copy is asked to open a game.
    fn moves_in_a_trial(&mut self, round: u64, engine: usize) -> bool {
        let mut trial = RunningGame::new(Game::default(), ByColor([engine; 2]), self.plan);
        let moved = self
            .new_game(round, &Participant::new(engine))
            .and_then(|()| self.play_move(&mut trial, Color::Black));
        moved.is_ok()
    }

    /// Plays until the game is over, or can be adjudicated.
    fn play_out(
        &mut self,
        order: &GameOrder,
        running: &mut RunningGame,
    ) -> Result<(), (Color, EngineFault)> {
        for side in [Color::Black, Color::White] {
            self.new_game(order.round, &order.sides[side]).map_err(|fault| (side, fault))?;
            if let Some(player) = &mut self.players[running.engines[side]] {
                player.log_cuts(order.cut_logs[side].clone());
            }
        }
        while let position = running.game.position()
            && !position.is_over()
            && Some(position.empties()) > self.plan.settings.adjudicate
        {
            let side = position.side_to_move();
            self.play_move(running, side).map_err(|fault| (side, fault))?;
        }
        Ok(())
    }

    /// Black's margin under perfect play, or nothing if the match is stopped first.
    fn exact_score(&mut self, position: Position) -> Result<Option<i32>, MatchError> {
        if position.is_over() {
            return Ok(position.margin());
        }
        let start = || Engine::new(Options { hash_mb: SOLVER_HASH_MB, ..Options::default() });
        let solver = self.solver.take().map_or_else(start, Ok);
        let solver =
            solver.map_err(|it| MatchError::Engine("the solver".into(), it.to_string()))?;
        let control = &self.worker.control;
        let score = self
            .solver
            .insert(solver)
            .search_with(position, Limits::solve(), control, |_| ())
            .score();
        let for_black = if position.side_to_move() == Color::Black { score } else { -score };
        Ok((!control.is_stopped()).then_some(for_black.discs() as i32))
    }

    fn new_game(&mut self, round: u64, side: &Participant) -> Result<(), EngineFault> {
        if self.worker.control.is_stopped() {
            return Err(EngineFault::Stopped);
        }
        let engine = side.engine;
        let (config, history) = (&self.plan.engines[engine], &self.plan.histories[engine]);
        let kept = self.players[engine].take().filter(|_| !config.restart);
        let context = EngineContext { config, history, worker: self.worker };
        let player = self.players[engine].insert(kept.map_or_else(|| player::start(context), Ok)?);
        if !side.options.is_empty() {
            player.set_options(&side.options)?;
        }
        player.new_game(self.plan.seed(round, config))
    }

    /// A forced pass is played without asking, because engines disagree on how to write one.
    fn play_move(&mut self, running: &mut RunningGame, side: Color) -> Result<(), EngineFault> {
        let must_pass = running.game.position().must_pass();
        let ply = if must_pass { FORCED_PASS } else { self.ask(running, side)? };
        let illegal = |cause| EngineFault::forfeit(ForfeitReason::IllegalMove, cause);
        running.game.play(ply.choice).map_err(illegal)?;
        running.plies.push(ply);
        self.plan.histories[running.engines[side]].has_moved.fetch_or(!must_pass, Relaxed);
        Ok(())
    }

    /// Gets a move, and charges its time to the mover.
    fn ask(&mut self, running: &mut RunningGame, side: Color) -> Result<PlayedPly, EngineFault> {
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
            (_, answer) => answer.map(|Answer { choice, score }| PlayedPly {
                choice,
                score,
                seconds: rounded(spent.as_secs_f64(), 6),
            }),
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
