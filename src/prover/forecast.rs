//! The time that is left of a solve that runs as one search.

use std::time::Duration;

use super::bounds::{Claim, rounded};
use super::size::proof_nodes;
use crate::score::Confidence;
use crate::search::{Event, Report};

/// An exact solve takes `exp(saving * empties)` times the nodes of a pruned one. These are the savings
/// by confidence, measured on self-play positions. They run straight in between.
const SAVINGS: [(f64, f64); 5] =
    [(50.0, 0.22), (73.0, 0.195), (90.0, 0.145), (98.0, 0.105), (100.0, 0.0)];
/// What that counts for, beside the [model of sizes](proof_nodes), in a geometric mean. The model knows
/// only the exact score of the best move.
const LADDER_WEIGHT_IN_USUAL_SOLVE: f64 = 0.3;
const LADDER_WEIGHT: f64 = 0.7;
/// The chance that a solve takes over `x` times its forecast is `1 / (1 + x^SHARPNESS)`.
const SHARPNESS: f64 = 2.5;

/// Estimates the rest of a solve from its [events](Event). The position, its likely score and
/// the size of each pruned solve of the ladder tell how large the last one will be.
///
/// ```
/// use outflank::prover::Forecast;
/// use outflank::{Confidence, Control, Engine, Limits, Options};
///
/// let position = "-OO--O---OOOOO-XOOOOXOX-XOOOXXOOXOOOOXOOOOOOOOOO--OOXOOO--XXXXXX X".parse()?;
/// let mut forecast = Forecast::new(Confidence::CERTAIN);
/// Engine::new(Options::default())?.search_with(position, Limits::solve(), &Control::new(), |event| {
///     println!("{:?} left", forecast.time_left(event));
/// });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    goal: Confidence,
    /// Of the whole solve, as the last iteration sees it.
    nodes: Option<f64>,
}

impl Forecast {
    /// For a solve that ends at the confidence `goal`.
    pub fn new(goal: Confidence) -> Self {
        Self { goal, nodes: None }
    }

    /// Takes in the next event, and gives the time that the solve is as likely to exceed as not. None
    /// before the first iteration and after the last.
    pub fn time_left(&mut self, event: Event<'_>) -> Option<Duration> {
        let (nodes, elapsed) = match event {
            Event::Finished(report) => {
                let is_last = report.reaches_end() && report.confidence() >= self.goal;
                self.nodes = (!is_last).then(|| self.whole(report));
                (report.nodes(), report.elapsed())
            }
            Event::Progress { nodes, elapsed } => (nodes, elapsed),
        };
        // The median of the solves that get as far as this one has, so it never runs out.
        let spent = nodes.max(1) as f64;
        let times = ((self.nodes? / spent).powf(SHARPNESS) + 2.0).powf(SHARPNESS.recip());
        log::debug!("{nodes} nodes, and about {:.0} left", spent * (times - 1.0));
        Duration::try_from_secs_f64(elapsed.as_secs_f64() * (times - 1.0)).ok()
    }

    fn whole(&self, report: &Report) -> f64 {
        let (position, lines) = (report.position(), report.lines());
        let proofs = lines.iter().flat_map(|line| {
            let score = line.score().value;
            let claims = [Claim::at_least, Claim::at_most].map(|claim| claim(rounded(score)));
            let needed = claims.into_iter().filter(|it| line.bound().is_none_or(|b| b == it.bound));
            needed.map(move |claim| proof_nodes(position, score, claim))
        });
        let by_model: f64 = proofs.sum();
        let by_ladder = report.nodes() as f64 * ratio(report.confidence(), position.empties());
        let weight = match lines {
            _ if !report.reaches_end() => 0.0,
            [line] if line.bound().is_none() && self.goal == Confidence::CERTAIN => {
                LADDER_WEIGHT_IN_USUAL_SOLVE
            }
            _ => LADDER_WEIGHT,
        };
        by_ladder.powf(weight) * by_model.powf(1.0 - weight) / ratio(self.goal, position.empties())
    }
}

/// Of the nodes of an exact solve to those of one at `confidence`.
fn ratio(confidence: Confidence, empties: u32) -> f64 {
    let percent = confidence.percent();
    let stretch = SAVINGS.array_windows().find(|[_, (to, _)]| percent <= *to);
    let &[(from, high), (to, low)] = stretch.expect("no confidence is above the last");
    let saving = high + (low - high) * (percent - from) / (to - from);
    (saving * f64::from(empties)).exp()
}
