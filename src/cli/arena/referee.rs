//! Plays games between engines that it does not trust, by the rules and the clock.

use std::time::{Duration, Instant};

use anyhow::Context;

use super::entrant::Entrant;
use super::plan::Plan;
use super::player::{self, Fault, Player, Seat, Turn};
use super::record::{Forfeit, PlayedGame, Reason};
use super::schedule::Fixture;
use super::venue::Venue;
use crate::board::{ByColor, Color, Game, Move, Position};
use crate::cli::output::rounded;
use crate::clock::Clock;

const FORFEIT_DISCS: i32 = 64;

/// Plays one game after another, and keeps the engines running in between.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    venue: &'a Venue,
    /// Tells this referee's engines from the others' in the log.
    table: u16,
    /// One for each entrant; none until it is needed, and again after a forfeit.
    players: Vec<Option<Box<dyn Player + 'a>>>,
}

/// A game being played.
struct Contest {
    game: Game,
    entrants: ByColor<usize>,
    clocks: ByColor<Option<Clock>>,
    thinking: ByColor<Duration>,
}

impl<'a> Referee<'a> {
    pub(super) fn new(plan: &'a Plan, venue: &'a Venue, table: u16) -> Self {
        Self { plan, venue, table, players: plan.entrants.iter().map(|_| None).collect() }
    }

    /// The finished game, or nothing if the match was halted first.
    pub(super) fn play(&mut self, fixture: Fixture) -> anyhow::Result<Option<PlayedGame>> {
        let entrants = [fixture.black, fixture.white];
        let mut contest = Contest {
            game: self.plan.opening(fixture).clone(),
            entrants: ByColor(entrants),
            clocks: ByColor(entrants.map(|index| self.plan.entrants[index].clock)),
            thinking: ByColor::default(),
        };
        let Err((side, fault)) = self.play_out(fixture, &mut contest) else {
            let score = contest.game.position().final_score(Color::Black).0;
            return Ok(Some(self.record(fixture, &contest, score, None)));
        };

        // An engine's state is unknown after a fault, so its next game gets a new one.
        self.players[contest.entrants[side]] = None;
        let engine = self.entrant(&contest, side).name.clone();
        match fault {
            Fault::Unfit(error) => Err(error).context(engine),
            // Whatever halted the match may have hit the engine too.
            Fault::Forfeit(reason, detail) if !self.venue.is_halted() => {
                let score = if side == Color::Black { -FORFEIT_DISCS } else { FORFEIT_DISCS };
                let forfeit = Forfeit { engine, reason, detail };
                Ok(Some(self.record(fixture, &contest, score, Some(forfeit))))
            }
            Fault::Forfeit(..) | Fault::Halted => Ok(None),
        }
    }

    fn play_out(&mut self, fixture: Fixture, contest: &mut Contest) -> Result<(), (Color, Fault)> {
        for side in [Color::Black, Color::White] {
            self.seat(fixture, contest.entrants[side]).map_err(|fault| (side, fault))?;
        }
        while !contest.game.position().is_over() {
            let side = contest.game.position().side_to_move();
            self.play_turn(contest, side).map_err(|fault| (side, fault))?;
        }
        Ok(())
    }

    fn seat(&mut self, fixture: Fixture, index: usize) -> Result<(), Fault> {
        let entrant = &self.plan.entrants[index];
        let running = self.players[index].take().filter(|_| !entrant.restart);
        let seat = Seat { entrant, venue: self.venue, table: self.table };
        let player = running.map_or_else(|| player::start(seat), Ok)?;
        self.players[index].insert(player).new_game(self.plan.seed(fixture, entrant))
    }

    /// A forced pass is played without asking, because engines disagree on how to write one.
    fn play_turn(&mut self, contest: &mut Contest, side: Color) -> Result<(), Fault> {
        let must_pass = contest.game.position().must_pass();
        let choice = if must_pass { Move::Pass } else { self.ask(contest, side)? };
        contest.game.play(choice).map_err(|cause| Fault::new(Reason::IllegalMove, cause))
    }

    /// Gets a move, and charges its time to the mover.
    fn ask(&mut self, contest: &mut Contest, side: Color) -> Result<Move, Fault> {
        let entrant = self.entrant(contest, side);
        let player = self.players[contest.entrants[side]].as_mut().expect("both sides are seated");
        let allowed = entrant.time_allowed(contest.clocks[side], player.move_time());
        let patience = allowed.unwrap_or(entrant.move_timeout());
        let turn = Turn { game: &contest.game, clocks: contest.clocks, patience };
        player.prepare(&turn)?;

        let began = Instant::now();
        let answer = player.choose(&turn);
        let spent = began.elapsed();
        contest.thinking[side] += spent;
        contest.clocks[side] = contest.clocks[side].map(|clock| clock.after(spent));

        match (allowed.filter(|&allowed| spent > allowed), answer) {
            (Some(allowed), Ok(_) | Err(Fault::Forfeit(Reason::Silence, _))) => {
                Err(Fault::new(Reason::Time, format!("no move in the {allowed:.1?} that it had")))
            }
            (_, answer) => answer,
        }
    }

    fn entrant(&self, contest: &Contest, side: Color) -> &'a Entrant {
        &self.plan.entrants[contest.entrants[side]]
    }

    fn record(
        &self,
        fixture: Fixture,
        contest: &Contest,
        score: i32,
        forfeit: Option<Forfeit>,
    ) -> PlayedGame {
        let start = contest.game.start();
        PlayedGame {
            game: fixture.index + 1,
            black: self.entrant(contest, Color::Black).name.clone(),
            white: self.entrant(contest, Color::White).name.clone(),
            start: (start != Position::START).then(|| start.to_string()),
            opening: self.plan.opening(fixture).to_string(),
            moves: contest.game.to_string(),
            score,
            forfeit,
            seconds: contest.thinking.0.map(|time| rounded(time.as_secs_f64(), 6)),
        }
    }
}
