//! From trials to a merit for each setting, and from those to one curve over the confidence.
//!
//! A trial only compares the settings in it, so the merits are fitted jointly to all differences
//! within trials. Their covariance is taken from the residuals of whole rounds (the sandwich
//! estimate), since the trials of one opening are not independent.
//!
//! The curve is a Gaussian process. It smooths merits that are noisy and passes through those that
//! are well known, so no amount of data can make it sure of a wrong shape, as it could a parabola.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_1_SQRT_2, LN_10};

use crate::measure::figure::{Figure, NORMAL_95};
use crate::score::Confidence;
use crate::stats::student_t_95;

const NEWTON_STEPS: usize = 30;
const CONVERGED: f64 = 1e-6;
/// The distance on the [`scale`] over which the curve may bend. From 50% to 100% is 3.7.
const BEND: f64 = 2.0;
/// Only differences are known, so the curve's level may lie anywhere: its variance, in amplitudes.
const FREE_LEVEL: f64 = 100.0;

type Matrix = Vec<Vec<f64>>;
/// The position or opening of a trial, and the place and the merit of each setting in it.
type Merits = (usize, Vec<(usize, f64)>);

/// Minus the cube root of the risk. It spreads the high confidences, where a point counts for most,
/// and unlike a logarithm or a quantile it has room for 100%.
pub(super) fn scale(confidence: Confidence) -> f64 {
    -(100.0 - confidence.percent()).cbrt()
}

/// How much better one confidence is than another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lead {
    pub value: f64,
    variance: f64,
}

impl Lead {
    /// The lead plus so many standard `errors`.
    pub(super) fn plus(self, errors: f64) -> f64 {
        self.value + errors * self.variance.max(0.0).sqrt()
    }

    pub(super) fn figure(self) -> Figure {
        Figure { value: self.value, interval: [self.plus(-NORMAL_95), self.plus(NORMAL_95)] }
    }
}

/// The merits of the settings, in Elo or in discs a move, and the curve through them.
#[derive(Default)]
pub(super) struct Curve {
    merits: Vec<f64>,
    covariance: Matrix,
    /// The settings on the [`scale`].
    knots: Vec<f64>,
    /// The prior variance of the curve.
    amplitude: f64,
    /// Of the merits, from the prior and the noise together.
    precision: Matrix,
}

impl Curve {
    /// The merits in `trials` are shares of the points if they are `games`, and else discs. No
    /// opening was used in more rounds than `repeats`.
    pub(super) fn fit(
        settings: &[Confidence],
        games: bool,
        repeats: usize,
        trials: &[Merits],
    ) -> Self {
        let (merits, covariance) = fit_merits(settings.len(), games, repeats, trials);
        let knots = Vec::from_iter(settings.iter().copied().map(scale));
        let (count, places) = (knots.len(), 0..knots.len());
        // The amplitude at which the prior expects as much spread as there is, noise included.
        let spread: f64 = places.clone().map(|at| merits[at].powi(2) + covariance[at][at]).sum();
        let likeness = matrix(count, |a, b| kernel(knots[a], knots[b]));
        let expected = count as f64 - likeness.concat().iter().sum::<f64>() / count as f64;
        let amplitude = if count > 1 { spread / expected } else { 1.0 };
        let total =
            |a: usize, b: usize| amplitude * (likeness[a][b] + FREE_LEVEL) + covariance[a][b];
        Self { precision: inverse(matrix(count, total)), merits, covariance, knots, amplitude }
    }

    /// Of the setting in place `a` over that in `b`, as it was measured.
    pub(super) fn measured_lead(&self, a: usize, b: usize) -> Lead {
        let variance = self.covariance[a][a] + self.covariance[b][b] - 2.0 * self.covariance[a][b];
        Lead { value: self.merits[a] - self.merits[b], variance }
    }

    /// Of any confidence over any other, on the curve.
    pub(super) fn lead(&self, a: Confidence, b: Confidence) -> Lead {
        let (a, b) = (scale(a), scale(b));
        let shared = self.knots.iter().map(|&at| self.amplitude * (kernel(a, at) - kernel(b, at)));
        let shared = Vec::from_iter(shared);
        let weights = product(&self.precision, &shared);
        let variance = 2.0 * self.amplitude * (1.0 - kernel(a, b)) - dot(&weights, &shared);
        Lead { value: dot(&weights, &self.merits), variance }
    }
}

/// Merits that add up to 0, and their covariance. For games this is the Bradley-Terry model.
fn fit_merits(count: usize, games: bool, repeats: usize, trials: &[Merits]) -> (Vec<f64>, Matrix) {
    // One made-up trial in which all tie keeps a perfect score finite. One made-up surprise, of a
    // game for each use of an opening or of two discs, keeps settings that have always agreed
    // from seeming surely equal.
    let (tie_weight, surprise, unit) =
        if games { (1.0, 0.5 * repeats as f64, 800.0 / LN_10) } else { (1e-6, 2.0, 1.0) };
    let tie = (usize::MAX, Vec::from_iter((0..count).map(|place| (place, 0.0))));
    let (mut merits, mut steps) = (vec![0.0_f64; count], 0);
    let (residuals, sensitivity) = loop {
        // The ones hold the sum of the merits in place.
        let (mut slopes, mut residuals) = (matrix(count, |_, _| 1.0), BTreeMap::new());
        for ((round, entries), weight) in
            trials.iter().map(|it| (it, 1.0)).chain([(&tie, tie_weight)])
        {
            let own: &mut Vec<f64> = residuals.entry(round).or_insert_with(|| vec![0.0; count]);
            let weight = weight / entries.len() as f64;
            for &(a, first) in entries {
                for &(b, second) in entries.iter().filter(|it| it.0 != a) {
                    let expected =
                        if games { (merits[a] - merits[b]).tanh() } else { merits[a] - merits[b] };
                    let slope = weight * if games { 1.0 - expected * expected } else { 1.0 };
                    own[a] += weight * (first - second - expected);
                    slopes[a][a] += slope;
                    slopes[a][b] -= slope;
                }
            }
        }
        let total = Vec::from_iter((0..count).map(|at| residuals.values().map(|it| it[at]).sum()));
        let sensitivity = inverse(slopes);
        let step = product(&sensitivity, &total);
        merits.iter_mut().zip(&step).for_each(|(merit, by)| *merit += by);
        steps += 1;
        if steps == NEWTON_STEPS || step.iter().all(|by| by.abs() < CONVERGED) {
            break (residuals, sensitivity);
        }
    };
    // Few rounds leave the variance itself in doubt, as in Student's t.
    let freedom = (residuals.len() as f64 - 2.0).max(1.0);
    let widening = unit * student_t_95(freedom) / NORMAL_95 * (1.0 + 1.0 / freedom).sqrt();
    let surprises =
        matrix(count, |a, b| surprise * FRAC_1_SQRT_2 * (f64::from(a == b) - 1.0 / count as f64));
    let shifts =
        Vec::from_iter(residuals.values().chain(&surprises).map(|it| product(&sensitivity, it)));
    let covariance =
        |a: usize, b: usize| widening.powi(2) * shifts.iter().map(|it| it[a] * it[b]).sum::<f64>();
    (merits.iter().map(|merit| unit * merit).collect(), matrix(count, covariance))
}

/// Matérn's of order 3/2: a curve that has a slope everywhere, but may turn sharply.
fn kernel(a: f64, b: f64) -> f64 {
    let distance = (a - b).abs() / BEND;
    (1.0 + distance) * (-distance).exp()
}

fn matrix(size: usize, cell: impl Fn(usize, usize) -> f64) -> Matrix {
    (0..size).map(|row| (0..size).map(|column| cell(row, column)).collect()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn product(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// By Gauss and Jordan. A positive definite matrix needs no choice of pivots.
fn inverse(mut matrix: Matrix) -> Matrix {
    for at in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[at][at], 1.0);
        let own = Vec::from_iter(matrix[at].iter().map(|cell| cell / pivot));
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&own).for_each(|(cell, by)| *cell -= factor * by);
        }
        matrix[at] = own;
    }
    matrix
}
