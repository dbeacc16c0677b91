//! From the measured errors of ProbCut's probes to its margins.

use std::collections::BTreeMap;

use bytemuck::Zeroable;

use super::probes::{PROBE_CONFIDENCE, probe_depth};
use crate::eval::margins::{COUNTS, KNOTS, MULTIPLE_UNIT, Margins, Probe};
use crate::eval::uncertainty::Uncertainty;
use crate::score::Confidence;

/// Deeper cut attempts are not judged at all: too few could be afforded to tell anything.
pub(super) const DEEPEST_JUDGED: u32 = 14;
pub(super) const DEEPEST_JUDGED_SOLVE: u32 = 22;

/// A margin is a mean over all residuals, each with the weight
/// `EMPTIES_FALLOFF ^ |Δ empties| * DEPTH_FALLOFF ^ |Δ depth|`. So it stays level beyond the deepest
/// measured depth.
const EMPTIES_FALLOFF: f64 = 0.7;
const DEPTH_FALLOFF: f64 = 0.05;
/// From this depth on errors are too dear to be many, and neighbouring depths are much alike.
const DEEP: usize = 9;
const DEEP_FALLOFFS: [f64; 2] = [0.85, 0.4];

/// Probes of this depth or more follow the uncertainty alike.
const DEEP_PROBE: usize = 2;

const GUESSED_SPREAD: u16 = 250;

/// The deep score minus the shallow one, in hundredths of a disc.
pub(super) struct Residual {
    pub empties: usize,
    pub depth: usize,
    pub uncertainty: Uncertainty,
    pub error: f64,
}

/// Margins with `probe` wherever ProbCut is tried; it is given the empty squares and the depth, and
/// gives the bias, the spread and the sensitivity.
fn margins_from(probe: impl Fn(usize, usize) -> (i16, u16, u16)) -> Margins {
    let mut margins = Margins::zeroed();
    margins.probe_risk = Confidence::CERTAIN.0 - PROBE_CONFIDENCE.0;
    for (empties, depth) in
        (0..COUNTS).flat_map(|empties| (0..=empties).map(move |depth| (empties, depth)))
    {
        if let Some(shallow) = probe_depth(empties, depth) {
            let (bias, spread, sensitivity) = probe(empties, depth);
            margins.probes[empties][depth] =
                Probe { depth: shallow as u16, bias, spread, sensitivity };
        }
    }
    margins
}

pub(super) fn guessed_margins() -> Margins {
    let mut margins = margins_from(|_, _| (0, GUESSED_SPREAD, MULTIPLE_UNIT as u16 / 2));
    margins.multiples = [[3 * MULTIPLE_UNIT as u16 / 2; KNOTS.len()]; 2];
    margins
}

/// Probes of one kind follow the uncertainty alike.
fn kind(empties: usize, depth: usize) -> (bool, usize) {
    (depth == empties, probe_depth(empties, depth).unwrap_or_default().min(DEEP_PROBE))
}

/// For each kind of probe, the slope of the relative `size` of its errors over the uncertainty.
fn sensitivities(
    residuals: &[Residual],
    size: impl Fn(&Residual) -> f64,
) -> impl Fn(usize, usize) -> f64 {
    let mut kinds = BTreeMap::<_, [f64; 5]>::new();
    for it in residuals {
        let (x, y) = (it.uncertainty.multiple() - 1.0, size(it));
        let sums = kinds.entry(kind(it.empties, it.depth)).or_default();
        sums.iter_mut().zip([1.0, x, y, x * x, x * y]).for_each(|(sum, term)| *sum += term);
    }
    move |empties, depth| {
        let [count, x, y, xx, xy] = kinds.get(&kind(empties, depth)).copied().unwrap_or_default();
        let slope = (count * xy - x * y) / (count * xx - x * x);
        let relative = slope * count / (y - slope * x);
        if relative.is_finite() { relative.clamp(0.0, 1.0) } else { 0.0 }
    }
}

pub(super) fn fitted_margins(residuals: &[Residual]) -> Margins {
    let biases = Smoothed::new(residuals, |it| it.error);
    let size = |it: &Residual| (it.error - biases.at(it.empties, it.depth)).abs();
    let sizes = Smoothed::new(residuals, size);
    let sensitivity = sensitivities(residuals, |it| size(it) / sizes.at(it.empties, it.depth));
    let deviation = |it: &Residual| {
        size(it) / (1.0 + sensitivity(it.empties, it.depth) * (it.uncertainty.multiple() - 1.0))
    };
    let spreads = Smoothed::new(residuals, deviation);
    let mut margins = margins_from(|empties, depth| {
        let (bias, spread) = (biases.at(empties, depth), spreads.at(empties, depth));
        let sensitivity = sensitivity(empties, depth) * f64::from(MULTIPLE_UNIT);
        (bias.round() as i16, spread.ceil() as u16, sensitivity as u16)
    });
    for (solves, multiples) in [false, true].into_iter().zip(&mut margins.multiples) {
        let of_kind = residuals.iter().filter(|it| (it.depth == it.empties) == solves);
        let mut sizes: Vec<f64> =
            of_kind.map(|it| deviation(it) / spreads.at(it.empties, it.depth)).collect();
        sizes.sort_by(f64::total_cmp);
        *multiples = KNOTS.map(|share| {
            let rank = sizes.len().saturating_sub(1) * usize::from(share)
                / usize::from(Confidence::CERTAIN.0);
            sizes.get(rank).map_or(0, |size| (size * f64::from(MULTIPLE_UNIT)).round() as u16)
        });
    }
    margins
}

/// The judged depth that stands for `depth`.
fn measured_depth(depth: usize) -> usize {
    let deepest = DEEPEST_JUDGED as usize;
    depth.min(deepest - depth % 2)
}

/// A local mean of some quantity, by empty squares and depth. The midgame and solves stay apart.
struct Smoothed(Vec<[f64; COUNTS]>);

impl Smoothed {
    fn new(residuals: &[Residual], quantity: impl Fn(&Residual) -> f64) -> Self {
        let mut cells = BTreeMap::<_, (f64, f64)>::new();
        for it in residuals {
            let (sum, count) = cells.entry((it.empties, it.depth)).or_default();
            (*sum, *count) = (*sum + quantity(it), *count + 1.0);
        }
        let has_deep = cells.keys().any(|&(empties, depth)| (DEEP..empties).contains(&depth));
        let mean = |empties: usize, depth: usize| {
            let is_deep = has_deep && (DEEP..empties).contains(&depth);
            let [by_empties, by_depth] =
                if is_deep { DEEP_FALLOFFS } else { [EMPTIES_FALLOFF, DEPTH_FALLOFF] };
            let (mut total, mut weight) = (0.0, f64::MIN_POSITIVE);
            for (&(their_empties, their_depth), (sum, count)) in &cells {
                let same_kind = (their_depth == their_empties) == (depth == empties);
                if same_kind && (!is_deep || their_depth >= DEEP) {
                    let depth_steps = if depth == empties {
                        0
                    } else {
                        measured_depth(depth).abs_diff(their_depth)
                    };
                    let nearness = by_empties.powi(empties.abs_diff(their_empties) as i32)
                        * by_depth.powi(depth_steps as i32);
                    (total, weight) = (total + nearness * sum, weight + nearness * count);
                }
            }
            total / weight
        };
        Self((0..COUNTS).map(|empties| std::array::from_fn(|depth| mean(empties, depth))).collect())
    }

    fn at(&self, empties: usize, depth: usize) -> f64 {
        self.0[empties][depth]
    }
}
