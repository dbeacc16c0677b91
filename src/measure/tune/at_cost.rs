//! Each confidence at equal cost, by the discs that its moves lose.
//!
//! All confidences search the same positions, so they are compared by their differences position by
//! position. Those vary far less than the losses do, since the confidences mostly agree.

use std::sync::Arc;

use super::advice::{Advice, Choice};
use super::phase::Phase;
use super::rows::{Figures, TuneRow, Tuning};
use super::settings::Tune;
use super::{charts, reference};
use crate::engine::{Engine, Options};
use crate::measure::baseline::{Judged, answer};
use crate::measure::error::Error;
use crate::measure::figure::Figure;
use crate::measure::positions::TestPosition;
use crate::progress::{Observer, Stopped};
use crate::score::Confidence;
use crate::search::Limits;

/// Ten positions of each stage. With the reference, each costs about 15 times the nodes of one search.
const BUILT_IN: usize = 310;
const SOLVE_EMPTIES: u32 = 20;

/// Where all confidences choose one move, its loss changes no comparison, and the dear reference
/// adds little. So past the first built-in positions only one such in a few is judged, and its loss
/// counts that many times.
const ALWAYS_JUDGED: usize = 31;
const THINNING: usize = 5;

pub(super) fn run(tune: &Tune, cost: Limits, observer: &Observer) -> Result<Tuning, Error> {
    let positions = tune.positions.list(BUILT_IN, SOLVE_EMPTIES, observer);
    let one_thread = Options { threads: 1, ..tune.options.clone() };
    let mut engines = vec![Engine::new(one_thread.clone())?];
    while engines.len() < tune.options.threads.min(positions.len()) {
        engines.push(Engine::with_weights(one_thread.clone(), Arc::clone(engines[0].weights()))?);
    }
    let judged = observer.map("positions", &mut engines, &positions, |engine, number, position| {
        search_all(tune, cost, engine, number, position, observer)
    });

    let (mut rows, mut choices) = (Vec::new(), Vec::new());
    for &phase in Phase::all(tune.by_phase) {
        let own = positions.iter().zip(&judged).filter(|(it, _)| phase.holds(it.position));
        let of = |place: usize| own.clone().map(|(_, judged)| judged[place]).collect();
        let searches: Vec<_> = (0..tune.confidences.len()).map(of).collect();
        let (found, choice) = compare(phase, &tune.confidences, &searches);
        rows.extend(found);
        choices.push(choice);
    }
    let charts = vec![
        charts::by_confidence(&rows, "Loss beyond the best setting's", "discs a move", |it| {
            it.extra_loss
        }),
        charts::by_confidence(&rows, "Depth reached", "depth", |it| it.depth),
    ];
    let advice = Advice { choices, criterion: "it loses less than every other".into() };
    Ok(Tuning { rows, advice, samples: Vec::new(), charts })
}

/// The search of each confidence on one position. A loss is times the positions that it stands for.
fn search_all(
    Tune { confidences, positions, .. }: &Tune,
    cost: Limits,
    engine: &mut Engine,
    number: usize,
    test: &TestPosition,
    observer: &Observer,
) -> Result<Vec<Judged>, Stopped> {
    // The first search warms the caches for the others, so the confidences take turns at it.
    let (mut order, turn) = (confidences.clone(), number % confidences.len());
    order.rotate_left(turn);
    let search = |confidence| answer(engine, test.position, cost.confidence(confidence), observer);
    let mut answers = order.into_iter().map(search).collect::<Result<Vec<_>, _>>()?;
    answers.rotate_right(turn);

    let agree = answers.iter().all(|answer| answer.choice == answers[0].choice);
    let is_thinned = agree && positions.given.is_empty() && number >= ALWAYS_JUDGED;
    let losses = if is_thinned && !number.is_multiple_of(THINNING) {
        vec![0.0; answers.len()]
    } else {
        reference::losses(engine, test, &answers, positions.solve, observer)?
    };
    let weight = if is_thinned { THINNING as f64 } else { 1.0 };
    let judged = |(answer, loss)| Judged { answer, loss: weight * loss, error: 0.0 };
    Ok(answers.into_iter().zip(losses).map(judged).collect())
}

/// The rows of a phase, from each confidence's `searches` of the same positions.
fn compare(
    phase: Phase,
    confidences: &[Confidence],
    searches: &[Vec<Judged>],
) -> (Vec<TuneRow>, Choice) {
    if searches[0].is_empty() {
        return (Vec::new(), Choice::unmeasured(phase, Confidence::DEFAULT));
    }
    let merit = |place: usize| -searches[place].iter().map(|it| it.loss).sum::<f64>();
    let excess = |a: usize, b: usize| {
        Figure::mean(searches[a].iter().zip(&searches[b]).map(|(a, b)| a.loss - b.loss))
    };
    let least = (0..searches.len()).min_by(|&a, &b| merit(b).total_cmp(&merit(a)));
    let rows = confidences.iter().zip(searches).enumerate().map(|(place, (&confidence, own))| {
        let depth = Some(Figure::mean_size(own.iter().map(|it| it.answer.depth.into())));
        let extra_loss = least.map(|least| excess(place, least));
        TuneRow { confidence, phase, figures: Figures { depth, extra_loss, ..Figures::of(own) } }
    });
    let look_alike = |a, b| excess(a, b).may_be(0.0);
    (rows.collect(), Choice::best(phase, confidences, Confidence::DEFAULT, merit, look_alike))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Move;
    use crate::measure::baseline::Answer;
    use crate::score::Estimate;

    #[test]
    fn a_small_steady_difference_shows_through_large_shared_losses() {
        let answer =
            Answer { choice: Move::Pass, score: Estimate::ZERO, depth: 1, nodes: 1, seconds: 0.0 };
        let searches = [0, 1].map(|extra| {
            let losses = (0..40).map(|number| f64::from(number % 7 * 5 + number % 2 * extra));
            losses.map(|loss| Judged { answer, loss, error: 0.0 }).collect()
        });
        let confidences = [Confidence::whole(60), Confidence::DEFAULT];
        let (rows, choice) = compare(Phase::WHOLE_GAME, &confidences, &searches);
        let [first, second] = [rows[0].figures, rows[1].figures];
        assert!(first.mean_loss.unwrap().overlaps(second.mean_loss.unwrap()));
        assert_eq!([first, second].map(|it| it.extra_loss.unwrap().value), [0.0, 0.5]);
        assert_eq!((choice.confidence, choice.caveat), (confidences[0], None));
    }
}
