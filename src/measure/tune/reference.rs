//! What moves lose: by a position's known scores, an exact solve, or a much stronger search.

use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::measure::baseline::Answer;
use crate::measure::positions::TestPosition;
use crate::progress::{Observer, Stopped};
use crate::score::Confidence;
use crate::search::Limits;

/// The reference has this many times the nodes of the searches that it judges.
const EFFORT: u64 = 16;
/// It prunes more cautiously than is usual, so as not to share their oversights.
const CONFIDENCE: Confidence = Confidence::whole(90);
const EXACT_EMPTIES: u32 = 20;

/// The discs that the move of each of `answers` loses.
pub(super) fn losses(
    engine: &mut Engine,
    TestPosition { position, known }: &TestPosition,
    answers: &[Answer],
    always_solves: bool,
    observer: &Observer,
) -> Result<Vec<f64>, Stopped> {
    let moves = position.legal_moves();
    let scores = if moves.len() == 1 {
        vec![(moves[0], 0.0)]
    } else if moves.iter().all(|choice| known.iter().any(|(listed, _)| listed == choice)) {
        known.clone()
    } else {
        let nodes =
            answers.iter().map(|answer| answer.nodes).fold(0, u64::max).saturating_mul(EFFORT);
        let solves = always_solves || position.empties() <= EXACT_EMPTIES;
        let limits = if solves { Limits::solve() } else { Limits::default().nodes(nodes) };
        searched_scores(engine, *position, answers, limits.confidence(CONFIDENCE), observer)?
    };
    let best = scores.iter().map(|&(_, score)| score).fold(f64::MIN, f64::max);
    let score = |choice| scores.iter().find(|it| it.0 == choice).expect("each move is scored").1;
    Ok(answers.iter().map(|answer| best - score(answer.choice)).collect())
}

/// Finds the best move within `limits`, and then scores it and the answers' moves at that depth.
fn searched_scores(
    engine: &mut Engine,
    position: Position,
    answers: &[Answer],
    limits: Limits,
    observer: &Observer,
) -> Result<Vec<(Move, f64)>, Stopped> {
    engine.new_game();
    let mut report = observer.search(engine, position, limits)?;
    let best = report.best_move();
    if answers.iter().any(|answer| Some(answer.choice) != best) {
        let moves: Vec<_> = answers.iter().map(|answer| answer.choice).chain(best).collect();
        let limits = Limits::default().depth(report.depth()).only_moves(&moves).lines(moves.len());
        let limits = limits.confidence(CONFIDENCE).endgame_confidence(report.confidence());
        report = observer.search(engine, position, limits)?;
    }
    Ok(report.lines().iter().map(|line| (line.first_move(), line.score().discs())).collect())
}
