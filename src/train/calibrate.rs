//! Measuring ProbCut's margins, on the nodes where searches really try it.
//!
//! Where it is tried depends a little on the margins, so there are two rounds: a quick one from a
//! guess, and a thorough one from the first one's result.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use bytemuck::Zeroable;

use super::data::Reader;

use super::tempo::steadied_heads;
use super::{Out, name};
use crate::board::{Color, Position};
use crate::engine::{Engine, Options};
use crate::eval::Weights;
use crate::eval::margins::{COUNTS, KNOTS, MULTIPLE_UNIT, Margins, Probe};
use crate::score::Confidence;
use crate::search::{Limits, Trial};
use crate::tools::measure::trials::{Judge, TrialSampler};
use crate::tools::output::{print_line, progress_bar};

/// The searches whose trials are sampled take these confidences and depths in turn.
const CONFIDENCES: [u16; 5] = [60, 73, 73, 90, 99];
const SEARCH_DEPTHS: [u32; 7] = [9, 10, 10, 11, 11, 12, 13];
/// With this many empty squares or fewer, they are solves.
const SOLVE_EMPTIES: u32 = 22;
const FEWEST_EMPTIES: u32 = 15;

/// The tempo is measured on one position in this many.
const TEMPO_STRIDE: usize = 5;

/// For each searched position, this many trials of each depth are kept, and judged until they have
/// taken this many nodes. Deep trials are dear, so the margins rest on fewer of them.
const TRIALS_PER_POSITION: usize = 30;
const NODES_PER_POSITION: u64 = 40_000;
/// Deeper trials are not judged at all: too few would fit in that budget to tell anything.
const DEEPEST_JUDGED: u32 = 10;
const DEEPEST_JUDGED_SOLVE: u32 = 19;

/// A margin is a mean over all errors, weighted by these factors for each step of difference in
/// empty squares and in depth. Beyond the deepest measured depth it so stays level.
const EMPTIES_FALLOFF: f64 = 0.55;
const DEPTH_FALLOFF: f64 = 0.05;

const GUESSED_SPREAD: u16 = 250;

/// Pruning nearer to the leaves than this costs more accuracy than it saves time.
const SHALLOWEST_PRUNED: usize = 3;
const SHALLOWEST_PRUNED_SOLVE: usize = 12;
/// A solve's probe gets one ply deeper for each three empty squares beyond this.
const SOLVE_PROBE_FROM: usize = 10;

/// The depth of the probe for a search of `depth`; none where ProbCut is not tried.
fn probe_depth(empties: usize, depth: usize) -> Option<usize> {
    if depth == empties {
        return (empties >= SHALLOWEST_PRUNED_SOLVE).then(|| (empties - SOLVE_PROBE_FROM) / 3);
    }
    // Half the depth, but less in deep searches, since a probe is not pruned. Scores of odd and
    // even depths differ more than others, so it keeps the parity.
    let deepest = (depth / 2).min(depth / 3 + 2);
    (depth >= SHALLOWEST_PRUNED).then(|| deepest - (deepest + depth) % 2)
}

/// Even out the scores of odd and even depths, measure ProbCut's margins, and store all together
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A file from `train selfplay` to take positions from
    #[arg(value_name = "GAMES")]
    games: PathBuf,
    /// The weights to measure [default: embedded]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Positions to search, one from each game; the time taken grows in proportion
    #[arg(long, value_name = "N", default_value_t = 800, value_parser = clap::value_parser!(u32).range(8..))]
    positions: u32,
    #[command(flatten)]
    out: Out,
}

/// One measured error: the deep score minus the shallow one, in hundredths of a disc.
struct Miss {
    empties: usize,
    depth: usize,
    error: f64,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    args.out.write_weights(|| {
        let (positions, more_positions) = pick_positions(args)?;
        let engine = Engine::new(Options { weights: args.weights.clone(), ..Options::default() })?;
        let heads = steadied_heads(engine.weights(), &more_positions)?;
        let with_margins = |margins| engine.weights().with(heads.clone(), margins);
        let mut margins = guessed_margins();
        for round in [&positions[..positions.len().div_ceil(8)], &positions] {
            let misses = measure(Arc::new(with_margins(margins)?), round)?;
            print_line(format!(
                "{} positions searched, {} nodes judged",
                round.len(),
                misses.len()
            ))?;
            margins = fitted_margins(&misses);
        }
        Ok(with_margins(margins)?)
    })
}

/// One position from each game for the margins, and many for the cheap measurement of the tempo.
fn pick_positions(args: &Args) -> anyhow::Result<(Vec<Position>, Vec<Position>)> {
    let mut reader = Reader::open(&args.games)?;
    let (mut positions, mut more_positions) = (Vec::new(), Vec::new());
    // A stride that shares no factor with the count of stages visits them all, evenly from the start.
    let mut stages = (FEWEST_EMPTIES..=56).cycle().step_by(11);
    while positions.len() < args.positions as usize
        && let Some(game) = reader.next_game()?
    {
        let empties = stages.next();
        let all = game.turns.iter().map(|turn| Position::new(turn.board, Color::Black));
        positions.extend(all.clone().find(|position| Some(position.empties()) == empties));
        more_positions.extend(all.skip(game.number as usize % TEMPO_STRIDE).step_by(TEMPO_STRIDE));
    }
    ensure!(
        positions.len() == args.positions as usize,
        "{}: too few games for {} positions",
        name(&args.games),
        args.positions
    );
    Ok((positions, more_positions))
}

fn measure(weights: Arc<Weights>, positions: &[Position]) -> anyhow::Result<Vec<Miss>> {
    let by_kind_and_depth = |trial: &Trial| 2 * trial.effort.depth + u32::from(trial.is_solve());
    let sampler = TrialSampler::new(TRIALS_PER_POSITION * positions.len(), 1, by_kind_and_depth);
    let mut engine = Engine::with_weights(Options::default(), weights)?;
    engine.instruments.trials = Some(sampler.log(|trial| {
        trial.effort.depth <= if trial.is_solve() { DEEPEST_JUDGED_SOLVE } else { DEEPEST_JUDGED }
    }));
    let bar = progress_bar(positions.len() as u64);
    for (index, &position) in bar.wrap_iter(positions.iter().enumerate()) {
        let confidence = Confidence::whole(CONFIDENCES[index % CONFIDENCES.len()]);
        engine.configure(Options { confidence, ..Options::default() })?;
        engine.new_game();
        let solves = position.empties() <= SOLVE_EMPTIES && index.is_multiple_of(2);
        let depth = if solves {
            position.empties()
        } else {
            SEARCH_DEPTHS[index / 2 % SEARCH_DEPTHS.len()]
        };
        engine.search(position, Limits::default().depth(depth));
    }

    let (mut judge, mut misses) = (Judge::new(&engine)?, Vec::new());
    for group in sampler.take() {
        let mut nodes_left = NODES_PER_POSITION * positions.len() as u64;
        for trial in group {
            let verdict = judge.verdict(&trial);
            let (empties, depth) =
                (trial.board.empties().len() as usize, trial.effort.depth as usize);
            misses.push(Miss { empties, depth, error: (verdict.deep - verdict.shallow).0.into() });
            let Some(left) = nodes_left.checked_sub(verdict.nodes) else { break };
            nodes_left = left;
        }
    }
    bar.finish_and_clear();
    Ok(misses)
}

/// Margins with `probe` wherever ProbCut is tried; it is given the empty squares and the depth.
fn margins_from(probe: impl Fn(usize, usize) -> (i16, u16)) -> Box<Margins> {
    let mut margins = Box::new(Margins::zeroed());
    for (empties, depth) in
        (0..COUNTS).flat_map(|empties| (0..=empties).map(move |depth| (empties, depth)))
    {
        if let Some(shallow) = probe_depth(empties, depth) {
            let (bias, spread) = probe(empties, depth);
            margins.probes[empties][depth] = Probe { depth: shallow as u16, bias, spread };
        }
    }
    margins
}

fn guessed_margins() -> Box<Margins> {
    let mut margins = margins_from(|_, _| (0, GUESSED_SPREAD));
    margins.multiples = [[3 * MULTIPLE_UNIT as u16 / 2; KNOTS.len()]; 2];
    margins
}

fn fitted_margins(misses: &[Miss]) -> Box<Margins> {
    let biases = Smoothed::new(misses, |miss| miss.error);
    let deviation = |miss: &Miss| (miss.error - biases.at(miss.empties, miss.depth)).abs();
    let spreads = Smoothed::new(misses, deviation);
    let mut margins = margins_from(|empties, depth| {
        (biases.at(empties, depth).round() as i16, spreads.at(empties, depth).ceil() as u16)
    });
    for (solves, multiples) in [false, true].into_iter().zip(&mut margins.multiples) {
        let of_kind = misses.iter().filter(|miss| (miss.depth == miss.empties) == solves);
        let mut sizes: Vec<f64> =
            of_kind.map(|miss| deviation(miss) / spreads.at(miss.empties, miss.depth)).collect();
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
    fn new(misses: &[Miss], quantity: impl Fn(&Miss) -> f64) -> Self {
        let mut cells = std::collections::BTreeMap::<_, (f64, f64)>::new();
        for miss in misses {
            let (sum, count) = cells.entry((miss.empties, miss.depth)).or_default();
            (*sum, *count) = (*sum + quantity(miss), *count + 1.0);
        }
        let mean = |empties: usize, depth: usize| {
            let (mut total, mut weight) = (0.0, f64::MIN_POSITIVE);
            for (&(their_empties, their_depth), (sum, count)) in &cells {
                if (their_depth == their_empties) == (depth == empties) {
                    let depth_steps = if depth == empties {
                        0
                    } else {
                        measured_depth(depth).abs_diff(their_depth)
                    };
                    let nearness = EMPTIES_FALLOFF.powi(empties.abs_diff(their_empties) as i32)
                        * DEPTH_FALLOFF.powi(depth_steps as i32);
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
