//! Mistakes as puzzles: positions in which one move is plainly best.

use serde::Serialize;

use super::judgement::Judgement;
use super::pair::{MovePair, RatedMove, SURE};
use super::reason::Reason;
use super::search::{PlySearch, ReviewPlan};
use crate::board::{Game, IllegalMove, Move, Position};
use crate::engine::Engine;
use crate::score::{Confidence, Score};
use crate::search::{Control, Event, Limits};

/// A move is plainly best if it leads every other by this many discs.
const PLAIN_MARGIN: f64 = 4.0;
/// A position is given up as soon as a cheaper search falls short of that by more than this.
const SCREEN_SLACK: f64 = 1.0;
/// The solver has at most this many moves to find.
const MOST_MOVES: usize = 3;

/// Up to this many empty squares a puzzle is proven, which takes about a tenth of a second.
const PROVEN_EMPTIES: u32 = 22;
/// A pruned solve is as quick up to this many.
const SOLVED_EMPTIES: u32 = 24;
/// An earlier position is searched this deep, or as deep as the review's closer look.
const LEAST_DEPTH: u32 = 14;

/// From this many empty squares on, a position must first pass a search of this depth,
const SCREENED_EMPTIES: u32 = 18;
const SCREEN_DEPTH: u32 = 10;
/// and from this many, one that is to be solved must then pass a rough solve.
const TWICE_SCREENED_EMPTIES: u32 = 20;

/// A position in which a game went wrong, and one move is plainly best: it leads every other by 4
/// discs or more, and beyond the error of the scores, or it is proven to be the only one that wins
/// or saves the draw.
///
/// ```
/// use outflank::review::{self, Puzzle, Verdict};
/// use outflank::{Control, Engine, Limits, Options};
///
/// let record = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O c7".parse()?;
/// let (mut engine, control) = (Engine::new(Options::default())?, Control::new());
/// let judged = &review::game(&mut engine, &record, Limits::default())[0];
/// let puzzle = Puzzle::of(&mut engine, judged, &control).unwrap();
/// assert_eq!(puzzle.solution[0].to_string(), "b7");
/// let answer = puzzle.answer(&mut engine, &[], "h2".parse()?, &control)?;
/// assert_eq!(answer.verdict, Verdict::Wrong);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// Of the game, from 1.
    pub ply: usize,
    /// The solver is to move.
    pub position: Position,
    /// The best move, and the best play after it for as long as the solver's moves are plainly best
    /// or forced. It has the passes, and ends with a move of the solver's.
    pub solution: Vec<Move>,
    /// Of the best move.
    pub score: Score,
    /// The discs by which that leads the second best.
    pub margin: f64,
    /// The move of the game.
    pub played: Move,
    /// The discs that this gave away.
    pub loss: f64,
    /// Why, if the lines show that.
    pub reason: Option<Reason>,
}

/// What a move in a [`Puzzle`] comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It is the solution's, and there is another to find.
    Right,
    /// It is the solution's last, or the engine finds it as good as the solution's.
    Solved,
    /// It loses discs.
    Wrong,
}

/// What [`Puzzle::answer`] says.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Whether the move was right.
    pub verdict: Verdict,
    /// The plies up to the solver's next move; or the reply that punishes a wrong one.
    pub reply: Vec<Move>,
    /// Of a move that is not the solution's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judgement: Option<Judgement>,
}

/// Why a move is neither right nor wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnswerError {
    /// The rules do not allow it.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The moves before it have left the solution, or reached its end.
    #[error("the moves so far do not lead to one of the solver's moves in the solution")]
    NotAsked,
    /// The search was stopped before it could tell.
    #[error("the search was stopped")]
    Stopped,
}

impl Puzzle {
    /// The puzzle of a move that a review has blamed. None unless searches of its own find the
    /// review's best move plainly best, or if `control` stops them.
    pub fn of(engine: &mut Engine, judged: &Judgement, control: &Control) -> Option<Self> {
        judged.severity()?;
        let (plan, &Judgement { position, played, .. }) =
            (&ReviewPlan::new(engine, Limits::default()), judged);
        engine.new_game();
        let search = PlySearch { engine, plan, control, observer: unobserved, position, played };
        search.confirm_puzzle(judged.ply).filter(|puzzle| puzzle.solution[0] == judged.best)
    }

    /// Judges `choice` after the plies `so_far`: the solver's right moves and their replies. Only a
    /// move that is not the solution's needs a search.
    ///
    /// # Errors
    /// If it is illegal, no move is asked for there, or `control` stops the search.
    pub fn answer(
        &self,
        engine: &mut Engine,
        so_far: &[Move],
        choice: Move,
        control: &Control,
    ) -> Result<Answer, AnswerError> {
        let mut game = Game::new(self.position);
        so_far.iter().try_for_each(|&choice| game.play(choice))?;
        let (position, done) = (game.position(), Vec::from_iter(game.moves()));
        let is_solvers_turn = position.side_to_move() == self.position.side_to_move();
        let rest = self.solution.strip_prefix(&done[..]).filter(|_| is_solvers_turn);
        let (&best, onward) = rest.and_then(<[_]>::split_first).ok_or(AnswerError::NotAsked)?;
        position.play(choice)?;
        if choice == best {
            // The solver's moves are at the odd places, and a pass of theirs is played for them.
            let next = (1..onward.len()).step_by(2).find(|&index| onward[index] != Move::Pass);
            let verdict = if next.is_some() { Verdict::Right } else { Verdict::Solved };
            return Ok(Answer {
                verdict,
                reply: onward[..next.unwrap_or(0)].into(),
                judgement: None,
            });
        }

        let plan = &ReviewPlan::new(engine, Limits::default());
        engine.new_game();
        let mut search =
            PlySearch { engine, plan, control, observer: unobserved, position, played: choice };
        let pair = search.compare_among(&[best, choice], search.deciding_limits());
        let pair = search.with_whole_lines(pair);
        if control.is_stopped() {
            return Err(AnswerError::Stopped);
        }
        let judged = Judgement::new(self.ply.saturating_add(done.len()), position, pair, false);
        let (verdict, reply) = match judged.best == choice {
            true => (Verdict::Solved, Vec::new()),
            false => (Verdict::Wrong, judged.played_line.iter().copied().skip(1).take(1).collect()),
        };
        Ok(Answer { verdict, reply, judgement: Some(judged) })
    }
}

fn unobserved(_: Event<'_>) {}

/// Whether a harder search may find the first move plainly better. In a position that `is_solved`,
/// a small margin will do if it lies across a draw.
fn is_promising(pair: &MovePair, is_solved: bool) -> bool {
    let may_swing = pair.best.score.discs() >= -SCREEN_SLACK
        && pair.played.score.discs() <= SCREEN_SLACK
        && pair.loss() >= SCREEN_SLACK;
    pair.loss() >= PLAIN_MARGIN - SCREEN_SLACK || is_solved && may_swing
}

impl<O: FnMut(Event<'_>) + Send> PlySearch<'_, O> {
    /// Most moves are cleared by the book or the review's first look.
    pub(super) fn find_puzzle(mut self, ply: usize) -> Option<Puzzle> {
        if self.position.playable().len() < 2 {
            return None;
        }
        let first = self.look_up(0).unwrap_or_else(|| self.first_look());
        is_promising(&first, self.position.empties() <= PROVEN_EMPTIES)
            .then(|| self.confirm_puzzle(ply))?
    }

    fn confirm_puzzle(mut self, ply: usize) -> Option<Puzzle> {
        let (position, played) = (self.position, self.played);
        let [best, second] = self.plainly_best(Some(played))?;
        let margin = (best.score.value - second.score.value).as_discs();
        let of_game = match second.choice() == played {
            true => second,
            false => self.compare_among(&[played], self.deciding_limits()).played,
        };
        let pair = self.with_whole_lines(MovePair::new(best, of_game));
        let judged = Judgement::new(ply, position, pair, false);
        let (score, loss, reason) = (judged.best_score, judged.loss(), judged.reason());
        judged.severity()?;
        let solution = self.solution(judged.best_line);
        // A pruned search of one move may score it above the second best.
        let margin = margin.min(loss);
        let puzzle = Puzzle { ply, position, solution, score, margin, played, loss, reason };
        Some(puzzle).filter(|_| !self.control.is_stopped())
    }

    /// Follows the best `line` for as long as the solver has one good move.
    fn solution(&mut self, mut line: Vec<Move>) -> Vec<Move> {
        let mut game = Game::new(self.position).with_legal(&line[..1]);
        let (mut length, mut found) = (1, 1);
        while found < MOST_MOVES && line.len() > 1 {
            game = game.with_legal(&line[1..2]);
            self.position = game.position();
            line = match self.position.legal_moves().len() {
                0 => break,
                1 if line.len() > 2 => line.split_off(2),
                _ => {
                    let Some([best, _]) = self.plainly_best(None) else { break };
                    (length, found) = (game.plies().len() + 1, found + 1);
                    best.line
                }
            };
            game = game.with_legal(&line[..1]);
        }
        game.moves().take(length).collect()
    }

    /// The best move and the second best, if the first is plainly better and is not `played`.
    fn plainly_best(&mut self, played: Option<Move>) -> Option<[RatedMove; 2]> {
        let empties = self.position.empties();
        let (limits, deciding) = (self.plan.by_alpha_beta(), self.deciding_limits());
        let is_solved = deciding.depth.is_none();
        let screens = [
            (empties >= SCREENED_EMPTIES).then(|| limits.depth(SCREEN_DEPTH)),
            (empties >= TWICE_SCREENED_EMPTIES && is_solved)
                .then(|| limits.endgame_confidence(Confidence::DEFAULT)),
        ];
        let mut last = None;
        for limits in screens.into_iter().flatten().chain([deciding]) {
            let report = self.search(limits.lines(2));
            let [best, second] = Vec::from_iter(RatedMove::all(&report)).try_into().ok()?;
            let pair = MovePair { best, played: second };
            if Some(pair.best.choice()) == played || !is_promising(&pair, is_solved) {
                return None;
            }
            last = Some(pair);
        }
        let is_plain = |pair: &MovePair| {
            pair.loss() >= PLAIN_MARGIN && pair.is_clear()
                || pair.is_exact() && pair.swing().is_some()
        };
        last.filter(is_plain).map(|pair| [pair.best, pair.played])
    }

    /// Of the search that has the last word on this position.
    fn deciding_limits(&self) -> Limits {
        let (limits, empties) = (self.plan.by_alpha_beta(), self.position.empties());
        if empties <= PROVEN_EMPTIES || self.plan.closer.solves_exactly(empties) {
            limits.endgame_confidence(Confidence::CERTAIN)
        } else if empties <= SOLVED_EMPTIES || self.plan.closer_depth(empties) >= empties {
            limits.endgame_confidence(SURE)
        } else {
            limits.depth(LEAST_DEPTH.max(self.plan.closer.number()))
        }
    }
}
