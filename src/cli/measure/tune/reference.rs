//! What moves lose: by a position's known scores, an exact solve, or a much stronger search.

use crate::board::{Move, Position};
use crate::cli::measure::positions::Problem;
use crate::cli::measure::yardstick::{Answer, search};
use crate::engine::Engine;
use crate::score::Confidence;
use crate::search::Limits;

/// The reference has this many times the nodes of the searches that it judges.
const EFFORT: u64 = 16;
/// It prunes more cautiously than is usual, so as not to share their oversights.
const CONFIDENCE: Confidence = Confidence::whole(90);
const EXACT_EMPTIES: u32 = 20;

/// The discs that the move of each of `answers` loses; none if interrupted.
pub(super) fn losses(
    engine: &mut Engine,
    Problem { position, known }: &Problem,
    answers: &[Answer],
    always_solves: bool,
) -> Option<Vec<f64>> {
    let moves = position.legal_moves();
    let scores = if moves.len() == 1 {
        vec![(moves[0], 0.0)]
    } else if moves.iter().all(|choice| known.iter().any(|(listed, _)| listed == choice)) {
        known.clone()
    } else {
        let nodes = answers.iter().map(|answer| answer.nodes).max()?.saturating_mul(EFFORT);
        let solves = always_solves || position.empties() <= EXACT_EMPTIES;
        let limits = if solves { Limits::solve() } else { Limits::default().nodes(nodes) };
        searched_scores(engine, *position, answers, limits.confidence(CONFIDENCE))?
    };
    let best = scores.iter().map(|&(_, score)| score).reduce(f64::max)?;
    let loss = |answer: &Answer| {
        Some(best - scores.iter().find(|(choice, _)| *choice == answer.choice)?.1)
    };
    answers.iter().map(loss).collect()
}

/// Finds the best move within `limits`, and then scores it and the answers' moves at that depth.
fn searched_scores(
    engine: &mut Engine,
    position: Position,
    answers: &[Answer],
    limits: Limits,
) -> Option<Vec<(Move, f64)>> {
    engine.new_game();
    let mut report = search(engine, position, limits)?;
    let best = report.best_move()?;
    if answers.iter().any(|answer| answer.choice != best) {
        let moves: Vec<_> = answers.iter().map(|answer| answer.choice).chain([best]).collect();
        let as_deep =
            Limits::default().depth(report.depth()).endgame_confidence(report.confidence());
        report = search(
            engine,
            position,
            as_deep.confidence(CONFIDENCE).only_moves(&moves).lines(moves.len()),
        )?;
    }
    Some(report.lines().iter().map(|line| (line.first_move(), line.score().discs())).collect())
}
