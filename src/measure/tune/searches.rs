//! Trials by lost discs: every setting searches one position, and a stronger search judges the moves.

use std::time::Duration;

use super::settings::{Budget, Tune};
use super::trial::{Outcome, Trial};
use crate::board::{Move, Position};
use crate::engine::Engine;
use crate::measure::baseline::{Answer, answer, limits};
use crate::measure::positions::{Positions, TestPosition};
use crate::progress::{Observer, Stopped};
use crate::score::Confidence;
use crate::search::Limits;

/// At equal cost the reference has this many times the nodes of the searches that it judges.
const REFERENCE_EFFORT: u64 = 16;
/// It prunes more cautiously than is usual, so as not to share their oversights.
const REFERENCE_CONFIDENCE: Confidence = Confidence::whole(90);
const EXACT_EMPTIES: u32 = 20;

/// Where all settings choose one move, its loss changes no comparison, and the dear reference adds
/// little. So past the first built-in positions only one such in a few is judged, and its loss
/// counts that many times.
const ALWAYS_JUDGED: usize = 31;
const THINNING: usize = 5;

/// Fills in the outcomes of `trial` on `test`, which is one of `positions`.
pub(super) fn run(
    tune: &Tune,
    positions: &Positions,
    test: &TestPosition,
    trial: &mut Trial,
    engine: &mut Engine,
    observer: &Observer,
) -> Result<(), Stopped> {
    let (at_depth, mut answers) = (tune.tolerance().is_some(), Vec::new());
    for entry in &mut trial.entries {
        let budget = match tune.budget {
            Budget::Depth(depth) => {
                limits((!positions.solve).then_some(depth)).endgame_confidence(entry.confidence)
            }
            Budget::Nodes(nodes) => Limits::default().nodes(nodes),
            Budget::MoveTime(time) => Limits::default().move_time(Duration::from_millis(time)),
            Budget::Clock(_) => unreachable!("a clock is judged by games"),
        };
        engine.instruments.cut_log =
            Some(entry.log(1, tune.sample_depth, at_depth && positions.solve));
        engine.forget_evaluations();
        answers.push(answer(engine, test.position, budget.confidence(entry.confidence), observer)?);
    }
    engine.instruments.cut_log = None;

    let (last, moves) = (answers[answers.len() - 1], test.position.legal_moves());
    let agree = answers.iter().all(|answer| answer.choice == last.choice);
    let is_thinned = agree && positions.given.is_empty() && trial.round >= ALWAYS_JUDGED;
    let scores = if moves.len() == 1 || is_thinned && !trial.round.is_multiple_of(THINNING) {
        vec![(last.choice, 0.0)]
    } else if at_depth {
        // The last setting is 100%.
        let unpruned = Limits::default().depth(last.depth).confidence(Confidence::CERTAIN);
        scores(engine, test.position, last.choice, &answers, unpruned, observer)?
    } else if moves.iter().all(|choice| test.known.iter().any(|(listed, _)| listed == choice)) {
        test.known.clone()
    } else {
        let nodes =
            answers.iter().map(|it| it.nodes.saturating_mul(REFERENCE_EFFORT)).fold(0, u64::max);
        let solves = positions.solve || test.position.empties() <= EXACT_EMPTIES;
        let limits = if solves { Limits::solve() } else { Limits::default().nodes(nodes) };
        engine.new_game();
        let report =
            observer.search(engine, test.position, limits.confidence(REFERENCE_CONFIDENCE))?;
        let again = Limits::default().depth(report.depth()).confidence(REFERENCE_CONFIDENCE);
        let (best, again) =
            (report.lines()[0].first_move(), again.endgame_confidence(report.confidence()));
        scores(engine, test.position, best, &answers, again, observer)?
    };

    let best = scores.iter().map(|&(_, score)| score).fold(f64::MIN, f64::max);
    let weight = if is_thinned { THINNING as f64 } else { 1.0 };
    for (entry, Answer { choice, score, depth, nodes, seconds }) in
        trial.entries.iter_mut().zip(answers)
    {
        let (_, own) = scores.iter().find(|it| it.0 == choice).expect("each move is scored");
        let (merit, error) = (weight * (own - best), (score - last.score).as_discs().abs());
        entry.outcome = Outcome { merit, seconds, nodes, depth, error, lost_on_time: 0 };
    }
    Ok(())
}

/// The scores of the `best` move and of the answers' moves, by one search. Only their differences
/// mean anything.
fn scores(
    engine: &mut Engine,
    position: Position,
    best: Move,
    answers: &[Answer],
    limits: Limits,
    observer: &Observer,
) -> Result<Vec<(Move, f64)>, Stopped> {
    if answers.iter().all(|answer| answer.choice == best) {
        return Ok(vec![(best, 0.0)]);
    }
    let moves = Vec::from_iter(answers.iter().map(|answer| answer.choice).chain([best]));
    let report = observer.search(engine, position, limits.only_moves(&moves).lines(moves.len()))?;
    Ok(report.lines().iter().map(|line| (line.first_move(), line.score().discs())).collect())
}
