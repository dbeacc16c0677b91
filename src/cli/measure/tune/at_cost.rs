//! Each confidence at equal cost, by the discs that its moves lose.
//!
//! All confidences search the same positions, so they are compared by their differences position by
//! position. Those vary far less than the losses do, since the confidences mostly agree.

use std::sync::Arc;

use anyhow::ensure;
use serde::Serialize;

use super::advice::{Advice, Choice};
use super::args::Args;
use super::crew::share_out;
use super::interval::Figure;
use super::phase::Phase;
use super::reference;
use super::rows::{self, Figures, Findings, Row};
use crate::cli::interrupt;
use crate::cli::measure::positions::{BuiltIn, Problem};
use crate::cli::measure::yardstick::{Answer, answer};
use crate::cli::output::rounded;
use crate::engine::{Engine, Options};
use crate::score::Confidence;
use crate::search::Limits;

/// Ten positions of each stage. With the reference, each costs about 15 times the nodes of one search.
const BUILT_IN: BuiltIn = BuiltIn { count: 310, solve_empties: 20 };

/// Where all confidences choose one move, its loss changes no comparison, and the dear reference
/// adds little. So past the first built-in positions only one such in a few is judged, and its loss
/// counts that many times.
const ALWAYS_JUDGED: usize = 31;
const THINNING: usize = 5;

/// One confidence on one position.
struct Attempt {
    answer: Answer,
    /// In discs, times the positions that this one stands for.
    loss: f64,
}

#[derive(Clone, Copy)]
struct Cost {
    positions: usize,
    loss: Figure,
    /// Beyond that of the confidence which loses least.
    extra_loss: Figure,
    depth: Figure,
    nodes: u64,
    seconds: f64,
}

pub(super) fn run(args: &Args, options: &Options, cost: Limits) -> anyhow::Result<Findings> {
    let (problems, outcome) = args.positions.load(BUILT_IN)?;
    let confidences = args.distinct_confidences();
    let one_thread = Options { threads: 1, ..options.clone() };
    let mut engines = vec![Engine::new(one_thread.clone())?];
    while engines.len() < options.threads.min(problems.len()) {
        engines.push(Engine::with_weights(one_thread.clone(), Arc::clone(engines[0].weights()))?);
    }
    interrupt::catch()?;
    let contest = Contest { args, confidences: &confidences, cost };
    let attempts = share_out(&mut engines, problems.len(), "positions", |engine, number| {
        contest.hold(engine, number, &problems[number])
    });
    ensure!(!attempts.is_empty(), "interrupted before the first position was finished");

    let (mut rows, mut choices) = (Vec::new(), Vec::new());
    for &phase in Phase::all(args.by_phase) {
        let own =
            problems.iter().zip(&attempts).filter(|(problem, _)| phase.holds(problem.position));
        let own: Vec<_> = own.map(|(_, attempts)| &attempts[..]).collect();
        let (costs, choice) = compare(&confidences, &own);
        let costs = confidences.iter().zip(costs);
        rows.extend(costs.map(|(&confidence, figures)| Row { confidence, phase, figures }));
        choices.push((phase, choice));
    }
    rows::print(&rows, args.json)?;
    rows::print_advice(&Advice::new(&choices, "it loses less than every other"), args.json)?;
    let panels = vec![
        rows::panel(&rows, "Loss beyond the best setting's", "discs a move", |cost| {
            cost.extra_loss
        }),
        rows::panel(&rows, "Depth reached", "depth", |cost| cost.depth),
    ];
    Ok(Findings { panels, samples: String::new(), outcome })
}

struct Contest<'a> {
    args: &'a Args,
    confidences: &'a [Confidence],
    cost: Limits,
}

impl Contest<'_> {
    /// The attempt of each confidence on one position; none if interrupted.
    fn hold(&self, engine: &mut Engine, number: usize, problem: &Problem) -> Option<Vec<Attempt>> {
        // The first search warms the caches for the others, so the confidences take turns at it.
        let (mut order, turn) = (self.confidences.to_vec(), number % self.confidences.len());
        order.rotate_left(turn);
        let search =
            |confidence| answer(engine, problem.position, self.cost.confidence(confidence));
        let mut answers = order.into_iter().map(search).collect::<Option<Vec<_>>>()?;
        answers.rotate_right(turn);

        let agree = answers.iter().all(|answer| answer.choice == answers[0].choice);
        let is_thinned = agree && self.args.positions.input.is_empty() && number >= ALWAYS_JUDGED;
        let losses = if is_thinned && !number.is_multiple_of(THINNING) {
            vec![0.0; answers.len()]
        } else {
            reference::losses(engine, problem, &answers, self.args.positions.solve)?
        };
        let weight = if is_thinned { THINNING as f64 } else { 1.0 };
        let attempt = |(answer, loss)| Attempt { answer, loss: weight * loss };
        Some(answers.into_iter().zip(losses).map(attempt).collect())
    }
}

/// The figures of each confidence, from the attempts of all on each of some `positions`.
fn compare(confidences: &[Confidence], positions: &[&[Attempt]]) -> (Vec<Cost>, Choice) {
    if positions.is_empty() {
        return (Vec::new(), Choice::unmeasured(Confidence::DEFAULT));
    }
    let attempts = |place: usize| positions.iter().map(move |attempts| &attempts[place]);
    let loss = |place| Figure::mean_size(attempts(place).map(|attempt| attempt.loss));
    let excess = |a, b| Figure::mean(attempts(a).zip(attempts(b)).map(|(a, b)| a.loss - b.loss));
    let places = 0..confidences.len();
    let least = places.clone().min_by(|&a, &b| loss(a).value.total_cmp(&loss(b).value));

    let costs = places.map(|place| Cost {
        positions: positions.len(),
        loss: loss(place),
        extra_loss: excess(place, least.unwrap_or(place)),
        depth: Figure::mean_size(attempts(place).map(|attempt| attempt.answer.depth.into())),
        nodes: attempts(place).map(|attempt| attempt.answer.nodes).sum(),
        seconds: attempts(place).map(|attempt| attempt.answer.seconds).sum(),
    });
    let (merit, look_alike) = (|place| -loss(place).value, |a, b| excess(a, b).may_be(0.0));
    (costs.collect(), Choice::best(confidences, Confidence::DEFAULT, merit, look_alike))
}

#[derive(Serialize)]
struct Json {
    mean_loss: f64,
    mean_loss_95: [f64; 2],
    depth: f64,
    extra_loss: f64,
    extra_loss_95: [f64; 2],
    positions: usize,
    nodes: u64,
    seconds: f64,
}

impl Figures for Cost {
    const HEADER: &[&str] =
        &["positions", "depth", "discs lost", "95% interval", "beyond the best", "95% interval"];

    fn cells(&self) -> Vec<String> {
        let Self { positions, loss, extra_loss, depth, .. } = self;
        vec![
            positions.to_string(),
            format!("{:.1}", depth.value),
            format!("{:.3}", loss.value),
            loss.span(3),
            format!("{:.3}", extra_loss.rounded_value(3)),
            extra_loss.span(3),
        ]
    }

    fn json(&self) -> impl Serialize {
        Json {
            mean_loss: self.loss.rounded_value(4),
            mean_loss_95: self.loss.rounded_interval(4),
            depth: self.depth.rounded_value(1),
            extra_loss: self.extra_loss.rounded_value(4),
            extra_loss_95: self.extra_loss.rounded_interval(4),
            positions: self.positions,
            nodes: self.nodes,
            seconds: rounded(self.seconds, 6),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Move;
    use crate::score::Estimate;

    #[test]
    fn a_small_steady_difference_shows_through_large_shared_losses() {
        let answer =
            Answer { choice: Move::Pass, score: Estimate::ZERO, depth: 1, nodes: 1, seconds: 0.0 };
        let attempts = |number: u32| {
            let shared = f64::from(number % 7) * 5.0;
            [shared, shared + f64::from(number % 2)].map(|loss| Attempt { answer, loss })
        };
        let attempts: Vec<_> = (0..40).map(attempts).collect();
        let confidences = [Confidence::whole(60), Confidence::DEFAULT];
        let (costs, choice) =
            compare(&confidences, &Vec::from_iter(attempts.iter().map(|pair| &pair[..])));
        assert!(costs[0].loss.overlaps(costs[1].loss));
        assert_eq!([costs[0].extra_loss.value, costs[1].extra_loss.value], [0.0, 0.5]);
        assert_eq!(choice, Choice { confidence: confidences[0], doubt: None });
    }
}
