//! Fitting how far the results of whole searches are from perfect play.
//!
//! Late positions are solved, or nearly so. Earlier ones can only be searched deeper, which shows a
//! part of the error. The rest is inferred from how errors shrink with depth where the truth is known.

use crate::board::Position;
use crate::engine::Engine;
use crate::eval::error_model::{
    ERROR_FEATURES, ErrorFeatures, ErrorModel, UNSEEN, WEIGHT_UNIT, unseen,
};
use crate::progress::Observer;
use crate::score::{Confidence, Estimate};
use crate::search::distribution::{HALF_STEP, errors_below};
use crate::search::{Event, Limits};

/// With this many empty squares or fewer, the truth comes from a solve.
const SOLVED_EMPTIES: u32 = 22;
/// Such a position is searched up to this depth, and solved at this many confidences.
const DEEPEST_SHORT: u32 = 12;
const SOLVES_PER_POSITION: usize = 3;
/// Up to this many, it comes from a solve at this confidence, which errs far less than those searches.
const NEARLY_SOLVED_EMPTIES: u32 = 31;
const NEARLY_CERTAIN: Confidence = Confidence::whole(90);
/// Weak weights prune little, and would take hours over such a solve. A lower level then has to do.
const NEAR_SOLVE_NODES: u64 = 20_000_000;
/// Before, it is stood in for by the last iteration that this many nodes finish, for those that are
/// at least so much shallower.
const REFERENCE_NODES: u64 = 300_000;
const REFERENCE_LEAD: u32 = 6;

/// The positions take these confidences in turn.
const CONFIDENCES: [u16; 7] = [73, 60, 90, 73, 50, 97, 82];

/// A score in hundredths counts as hit within this many discs.
const ESTIMATE_HALF_STEP: f64 = 0.25;
/// The share of results that no curve explains, so that a few outliers do not widen all.
const OUTLIER_SHARE: f64 = 1e-4;
/// The cost of moving a weight by 1 from its guess, which keeps it there when data is scarce.
const PRIOR_STRENGTH: f64 = 2.0;
/// The same for a bend of 1 from one stage to the next.
const SMOOTHING: f64 = 30.0;
const FIRST_STRIDE: i16 = 256;
const LAST_STRIDE: i16 = 4;

/// One iteration of a search, and how far it was off.
pub(super) struct Observation {
    is_solve: bool,
    features: [f64; ERROR_FEATURES],
    /// In discs.
    error: f64,
    /// How much less of the game the reference left [`unseen`]; none if that is the truth.
    reference: Option<f64>,
}

pub(super) fn observe(
    mut engine: Engine,
    positions: &[Position],
    observer: &Observer,
) -> Vec<Observation> {
    let mut observations = Vec::new();
    for (index, position) in observer.track("ranges", positions).enumerate() {
        let at = |turn: usize| {
            let confidence = Confidence::whole(CONFIDENCES[(index + turn) % CONFIDENCES.len()]);
            Limits::default().confidence(confidence).endgame_confidence(confidence)
        };
        let (empties, limits) = (position.empties(), at(0));
        if empties <= SOLVED_EMPTIES {
            let short = limits.depth(DEEPEST_SHORT.min(empties - 1));
            let mut found = iterations(&mut engine, position, short);
            for turn in 0..SOLVES_PER_POSITION {
                found.extend(iterations(&mut engine, position, at(turn).depth(empties)).pop());
            }
            let truth = engine.search(position, Limits::solve()).score().value;
            found.retain(|(it, _)| !it.is_solve() || it.confidence < Confidence::CERTAIN);
            observations
                .extend(found.iter().map(|&(it, score)| Observation::new(it, truth - score, None)));
        } else if empties <= NEARLY_SOLVED_EMPTIES {
            let solve = Limits::solve().endgame_confidence(NEARLY_CERTAIN).nodes(NEAR_SOLVE_NODES);
            let last = iterations(&mut engine, position, solve).pop();
            let Some((_, truth)) = last.filter(|(it, _)| it.is_solve()) else { continue };
            let found = iterations(&mut engine, position, limits.depth(empties / 2));
            observations
                .extend(found.iter().map(|&(it, score)| Observation::new(it, truth - score, None)));
        } else {
            let found = iterations(&mut engine, position, limits.nodes(REFERENCE_NODES));
            let Some(&(last, truth)) = found.last().filter(|(it, _)| !it.is_solve()) else {
                continue;
            };
            for &(it, score) in
                found.iter().filter(|(it, _)| it.depth + REFERENCE_LEAD <= last.depth)
            {
                let reference = unseen(empties, last.depth) - unseen(empties, it.depth);
                observations.push(Observation::new(it, truth - score, Some(reference)));
            }
        }
    }
    observations
}

fn iterations(
    engine: &mut Engine,
    position: Position,
    limits: Limits,
) -> Vec<(ErrorFeatures, Estimate)> {
    engine.new_game();
    let mut finished = Vec::new();
    engine.search_with(position, limits, &Default::default(), |event| {
        if let Event::Finished(report) = event {
            finished.push((report.lines[0].error_features, report.score().value));
        }
    });
    finished
}

impl Observation {
    fn new(it: ErrorFeatures, error: Estimate, reference: Option<f64>) -> Self {
        Self { is_solve: it.is_solve(), features: it.values(), error: error.as_discs(), reference }
    }

    fn negative_log_likelihood(&self, weights: &[f64; ERROR_FEATURES]) -> f64 {
        let spread = weights
            .iter()
            .zip(self.features)
            .map(|(weight, value)| weight * value)
            .sum::<f64>()
            .exp();
        let (spread, half_step) = match self.reference {
            None => (spread, HALF_STEP),
            // Squared errors add up: the whole is what the reference shows, plus the reference's own.
            Some(nearer) => {
                let shown = 1.0 - (2.0 * weights[UNSEEN] * nearer).exp();
                (spread * shown.max(OUTLIER_SHARE).sqrt(), ESTIMATE_HALF_STEP)
            }
        };
        let below = |bound: f64| errors_below(bound / spread, self.is_solve);
        -(below(self.error + half_step) - below(self.error - half_step) + OUTLIER_SHARE * half_step)
            .ln()
    }
}

/// The weights under which the `observations` are likeliest.
pub(super) fn fitted_model(observations: &[Observation]) -> ErrorModel {
    ErrorModel([false, true].map(|is_solve| {
        let guess = ErrorModel::GUESS.0[usize::from(is_solve)];
        let of_kind = Vec::from_iter(observations.iter().filter(|it| it.is_solve == is_solve));
        descend(guess, |weights| {
            // A feature of trouble never narrows a range, whatever the luck of a sample says.
            if weights[UNSEEN..].iter().any(|&weight| weight < 0) {
                return f64::INFINITY;
            }
            let real = |weight: i16| f64::from(weight) / WEIGHT_UNIT;
            let moves =
                weights.into_iter().zip(guess).map(|(new, old)| (real(new) - real(old)).powi(2));
            let weights = weights.map(real);
            let bends =
                weights[..UNSEEN].array_windows().map(|[a, b, c]| (a - 2.0 * b + c).powi(2));
            PRIOR_STRENGTH * moves.sum::<f64>()
                + SMOOTHING * bends.sum::<f64>()
                + of_kind.iter().map(|it| it.negative_log_likelihood(&weights)).sum::<f64>()
        })
    }))
}

/// Hooke and Jeeves's pattern search: steps along each axis, then on the way that they went.
fn descend(
    mut best: [i16; ERROR_FEATURES],
    cost: impl Fn([i16; ERROR_FEATURES]) -> f64,
) -> [i16; ERROR_FEATURES] {
    let (mut lowest, mut stride) = (cost(best), FIRST_STRIDE);
    while stride >= LAST_STRIDE {
        let start = best;
        let mut try_step = |best: &mut [i16; ERROR_FEATURES], step: [i16; ERROR_FEATURES]| {
            let moved = std::array::from_fn(|at| best[at].saturating_add(step[at]));
            let new = cost(moved);
            let gains = new < lowest;
            if gains {
                (*best, lowest) = (moved, new);
            }
            gains
        };
        for axis in 0..ERROR_FEATURES {
            let along = |by| std::array::from_fn(|at| if at == axis { by } else { 0 });
            let _ = try_step(&mut best, along(stride)) || try_step(&mut best, along(-stride));
        }
        let way = std::array::from_fn(|at| best[at] - start[at]);
        if way == [0; ERROR_FEATURES] {
            stride /= 2;
        } else {
            while try_step(&mut best, way) {}
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::board::samples::random_positions;
    use crate::eval::uncertainty::Uncertainty;

    #[test]
    fn the_fit_finds_how_errors_grow_with_uncertainty() {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        let board = random_positions(1, 16).next().unwrap().board();
        let at = |uncertainty| ErrorFeatures {
            board,
            score: Estimate::ZERO,
            depth: 4,
            confidence: Confidence::CERTAIN,
            uncertainties: [uncertainty, Uncertainty::USUAL],
            volatility: Estimate::ZERO,
        };
        let draw = |_| {
            let (uncertainty, share) =
                (Uncertainty(rng.random_range(16..=64)), rng.random_range(0.001..0.999_f64));
            let error = 3.0 * uncertainty.multiple() * (share / (1.0 - share)).ln();
            Observation::new(at(uncertainty), Estimate::from_discs(error), None)
        };
        let model = fitted_model(&Vec::from_iter((0..1000).map(draw)));
        for (uncertainty, spread) in [(16, 1.5), (64, 6.0)] {
            let found = model.spread(&at(Uncertainty(uncertainty))).0.as_discs();
            assert!((found / spread - 1.0).abs() < 0.15, "{found} for {spread}");
        }
    }
}
