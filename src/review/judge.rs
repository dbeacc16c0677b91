//! Scores a played move beside the best one.

use crate::board::{Color, Move, Position};
use crate::engine::{Algorithm, Engine};
use crate::formats::Record;
use crate::score::Score;
use crate::search::{Control, Event, Limits, Line, Report};

/// More lines than any position has moves.
const EVERY_LINE: usize = 64;

/// One ply of a game. Both scores are the mover's, and come from one search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Judgement {
    /// From 1, passes included.
    pub ply: usize,
    /// Where the move was played.
    pub position: Position,
    /// The move of the game.
    pub played: Move,
    /// What that leads to.
    pub played_score: Score,
    /// The played move and the best play after it, which punishes a mistake.
    pub played_line: Vec<Move>,
    /// The played move, unless another is better.
    pub best: Move,
    /// What that leads to.
    pub best_score: Score,
    /// The best move and the best play after it.
    pub best_line: Vec<Move>,
    /// The move was given to the player, as in an XOT opening. It counts as the best.
    pub is_given: bool,
}

impl Judgement {
    /// The mover.
    pub fn side(&self) -> Color {
        self.position.side_to_move()
    }

    /// The discs that the played move gave away. It is never negative.
    pub fn loss(&self) -> f64 {
        (self.best_score.value - self.played_score.value).as_discs()
    }

    /// Whether both scores are exact.
    pub fn is_exact(&self) -> bool {
        self.best_score.is_exact() && self.played_score.is_exact()
    }
}

/// Judges one ply of `record`, counted from 1, while `observer` hears of the searches. None if the
/// game has no such ply.
///
/// If `limits` leave too little to score the played move, the evaluation alone scores all moves.
pub fn judge(
    engine: &mut Engine,
    record: &Record,
    ply: usize,
    limits: Limits,
    observer: impl FnMut(Event<'_>) + Send,
) -> Option<Judgement> {
    judge_with(engine, record, ply, limits, &Control::new(), observer)
}

pub(super) fn judge_with(
    engine: &mut Engine,
    record: &Record,
    ply: usize,
    limits: Limits,
    control: &Control,
    mut observer: impl FnMut(Event<'_>) + Send,
) -> Option<Judgement> {
    let &(position, played) = record.game.plies().get(ply.checked_sub(1)?)?;
    let is_given = ply <= record.given;
    let has_budget = limits.nodes.is_some()
        || limits.move_time.is_some()
        || limits.clock.is_some()
        || engine.options().algorithm == Algorithm::Mcts;

    let mut search =
        |limits| engine.search_with(position, limits, &control.for_part(), &mut observer);
    let among = |moves: &[Move]| limits.only_moves(moves).lines(EVERY_LINE);
    let report = if is_given {
        search(among(&[played]))
    } else if has_budget {
        // A budget is spent once, on a search that scores every move.
        search(among(&[]))
    } else {
        // The played move is often the best, and the scores of the other bad ones are not needed.
        let first = search(limits.lines(1));
        let other = first.best_move().filter(|&best| best != played);
        other.map_or(first, |best| search(among(&[best, played])))
    };

    let (mut best, actual) =
        lines_of(&report, played).or_else(|| evaluated(engine, position, played))?;
    // MCTS ranks by visits, so its first line may score below the played move.
    if is_given || best.0.value <= actual.0.value {
        best = actual.clone();
    }
    let ((best_score, best_line), (played_score, played_line)) = (best, actual);
    let best = best_line[0];
    Some(Judgement {
        ply,
        position,
        played,
        played_score,
        played_line,
        best,
        best_score,
        best_line,
        is_given,
    })
}

type ScoredLine = (Score, Vec<Move>);

/// The first line of `report`, and that of `played`.
fn lines_of(report: &Report, played: Move) -> Option<(ScoredLine, ScoredLine)> {
    let is_scored = |line: &&Line| line.samples.is_none_or(|samples| samples.visits > 0);
    let mut lines = report.lines().iter().filter(is_scored);
    let scored = |line: &Line| (line.score(), line.moves().to_vec());
    Some((scored(lines.clone().next()?), scored(lines.find(|line| line.first_move() == played)?)))
}

/// The move that the evaluation likes best, and `played`.
fn evaluated(
    engine: &Engine,
    position: Position,
    played: Move,
) -> Option<(ScoredLine, ScoredLine)> {
    let scored = |choice| Some((-engine.evaluate(position.play(choice).ok()?), vec![choice]));
    let all = position.legal_moves().into_iter().filter_map(scored);
    Some((all.max_by_key(|(score, _)| score.value)?, scored(played)?))
}
