//! Measuring ProbCut's margins, on the nodes where searches really try it.
//!
//! Where it is tried depends a little on the margins, so there are two rounds: a quick one from a
//! guess, and a thorough one from the first one's result.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;

use super::data::{GameRecord, Reader};
use super::misses::{DEEPEST_JUDGED, DEEPEST_JUDGED_SOLVE, Miss, fitted_margins, guessed_margins};
use super::tempo::steadied_heads;
use super::{Out, name};
use crate::board::{Color, Position};
use crate::cli::measure::trials::{Judge, TrialSampler};
use crate::cli::output::{print_line, progress_bar};
use crate::engine::{Engine, Options};
use crate::eval::Weights;
use crate::score::Confidence;
use crate::search::{Limits, Trial};

/// The searches whose trials are sampled take these confidences and depths in turn.
const CONFIDENCES: [u16; 5] = [60, 73, 73, 90, 99];
const SEARCH_DEPTHS: [u32; 7] = [10, 11, 11, 12, 12, 12, 13];
/// With this many empty squares or fewer, they are solves.
const SOLVE_EMPTIES: u32 = 22;
const FEWEST_EMPTIES: u32 = 15;
/// Weak weights prune little, and would take minutes to reach those depths.
const MOST_NODES_PER_SEARCH: u64 = 4_000_000;

/// Users mostly search close games, in which probes err less than after self-play's random moves.
/// So each position is the most even one of this many games.
const GAMES_PER_POSITION: usize = 3;

/// The tempo is measured on one position in this many.
const TEMPO_STRIDE: usize = 5;

/// For each searched position, this many trials of each depth are kept, and judged until they have
/// taken this many nodes. Deep trials are dear, so the margins rest on fewer of them.
const TRIALS_PER_POSITION: usize = 30;
const NODES_PER_POSITION: u64 = 40_000;

/// Even out the scores of odd and even depths, measure ProbCut's margins, and store all together
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A file from `train selfplay` to take positions from
    #[arg(value_name = "GAMES")]
    games: PathBuf,
    /// The weights to measure [default: embedded]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Positions to search, one from three games; the time taken grows in proportion
    #[arg(long, value_name = "N", default_value_t = 800, value_parser = clap::value_parser!(u32).range(8..))]
    positions: u32,
    #[command(flatten)]
    out: Out,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    args.out.write_weights(|| {
        let engine = Engine::new(Options { weights: args.weights.clone(), ..Options::default() })?;
        let (positions, more_positions) = pick_positions(args, &engine)?;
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

/// Positions of every stage for the margins, and many more for the cheap measurement of the tempo.
fn pick_positions(args: &Args, engine: &Engine) -> anyhow::Result<(Vec<Position>, Vec<Position>)> {
    let mut reader = Reader::open(&args.games)?;
    let (mut positions, mut more_positions) = (Vec::new(), Vec::new());
    // A stride that shares no factor with the count of stages visits them all, evenly from the start.
    let mut stages = (FEWEST_EMPTIES..=56).cycle().step_by(11);
    while positions.len() < args.positions as usize {
        let games = std::iter::from_fn(|| reader.next_game().transpose()).take(GAMES_PER_POSITION);
        let games: Vec<GameRecord> = games.collect::<anyhow::Result<_>>()?;
        let Some(first) = games.first() else {
            bail!("{}: too few games for {} positions", name(&args.games), args.positions);
        };
        let skipped = first.number as usize % TEMPO_STRIDE;
        more_positions.extend(positions_of(first).skip(skipped).step_by(TEMPO_STRIDE));

        let empties = stages.next();
        let rivals = games
            .iter()
            .flat_map(positions_of)
            .filter(|position| Some(position.empties()) == empties);
        positions.extend(rivals.min_by_key(|position| engine.estimate(position.board()).0.abs()));
    }
    Ok((positions, more_positions))
}

fn positions_of(game: &GameRecord) -> impl Iterator<Item = Position> {
    game.turns.iter().map(|turn| Position::new(turn.board, Color::Black))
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
        let limits = if solves {
            Limits::default().depth(position.empties())
        } else {
            let depth = SEARCH_DEPTHS[index / 2 % SEARCH_DEPTHS.len()];
            Limits::default().depth(depth).nodes(MOST_NODES_PER_SEARCH)
        };
        engine.search(position, limits);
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
