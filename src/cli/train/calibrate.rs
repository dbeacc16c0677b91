//! `train calibrate`: measuring the errors of a network, and of the searches that use it.
//!
//! Margins are measured on the nodes where searches really try ProbCut. That depends a little on the
//! margins, so there are two rounds: a quick one from a guess, and a thorough one from its result.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;

use super::data::{GameRecord, Reader};
use super::doubts::fitted_doubt_heads;
use super::levels::{HINDSIGHT, levelled_heads};
use super::misses::{DEEPEST_JUDGED, DEEPEST_JUDGED_SOLVE, Miss, fitted_margins, guessed_margins};
use super::ranges::{fitted_accuracy, observe};
use super::samples::Samples;
use super::tempo::steadied_heads;
use super::{Out, name};
use crate::board::{Board, Color, Position};
use crate::cli::measure::trials::{Judge, TrialSampler};
use crate::cli::output::{print_line, progress_bar};
use crate::engine::{Engine, Options};
use crate::eval::{Calibration, Weights};
use crate::score::Confidence;
use crate::search::{CutAttempt, Limits};

/// The searches whose trials are sampled take these confidences and depths in turn.
const CONFIDENCES: [u16; 5] = [60, 73, 73, 90, 99];
const SEARCH_DEPTHS: [u32; 7] = [8, 9, 10, 11, 13, 15, 17];
const CAREFUL_DEPTH: u32 = 10;
/// With this many empty squares or fewer, they are solves.
const SOLVE_EMPTIES: u32 = 23;
const FEWEST_EMPTIES: u32 = 15;
/// Weak weights prune little, and would take minutes to reach those depths.
const MOST_NODES_PER_SEARCH: u64 = 1_500_000;

/// Users mostly search close games, in which probes err less than after self-play's random moves.
/// So each position is the most even one of this many games.
const GAMES_PER_POSITION: usize = 3;

/// The tempo is measured on one position in this many of one game for each position.
const TEMPO_STRIDE: usize = 5;
/// Scores are levelled on so many of the games' positions, for each that is searched.
const LEVELLED_PER_POSITION: usize = 200;
/// The doubt is fitted to one position in this many, of up to so many games for each position.
const DOUBT_STRIDE: usize = 7;
const DOUBT_GAMES_PER_POSITION: usize = 50;
/// Ranges are fitted to the searched positions, and to as many with so many empty squares.
const LATE_EMPTIES: [u32; 12] = [4, 7, 10, 13, 14, 15, 16, 17, 18, 19, 20, 21];

/// Trials beyond these depths, in the midgame and in solves, are judged at this confidence. That
/// is far cheaper than an unpruned search, and errs much less than a probe does.
const UNPRUNED_JUDGING: [u32; 2] = [6, 18];
const JUDGE_CONFIDENCE: Confidence = Confidence::whole(95);

/// For each searched position, this many trials of each depth are kept, and judged until they have
/// taken this many nodes. Deep trials are dear, so the margins rest on fewer of them.
const TRIALS_PER_POSITION: usize = 30;
const NODES_PER_POSITION: u64 = 40_000;

/// Even out odd and even depths, level scores with results, and measure ProbCut's margins and the ranges of results
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Files from `train selfplay` to take positions from
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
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
        let picks = pick_positions(args, &engine)?;
        let steadied = steadied_heads(engine.weights(), &picks.for_tempo)?;
        let mut calibration = Calibration::blank();
        calibration.margins = guessed_margins();
        let steadied = Arc::new(engine.weights().with(steadied, calibration.clone())?);
        let samples = Samples::load(&args.games, HINDSIGHT)?.fitted;
        let stride = samples.len().div_ceil(LEVELLED_PER_POSITION * args.positions as usize);
        let heads = levelled_heads(&steadied, samples.into_iter().step_by(stride.max(1)))?;

        let with = |calibration: &Calibration| {
            engine.weights().with(heads.clone(), Box::new(calibration.clone())).map(Arc::new)
        };
        calibration.uncertainty_heads =
            fitted_doubt_heads(&with(&Calibration::blank())?, &picks.for_doubt)?;
        let positions = &picks.searched;
        for round in [&positions[..positions.len().div_ceil(8)], positions] {
            let misses = measure(with(&calibration)?, round)?;
            let (searched, judged) = (round.len(), misses.len());
            print_line(format!("{searched} positions searched, {judged} nodes judged"))?;
            calibration.margins = fitted_margins(&misses);
        }
        let results = observe(with(&calibration)?, &[&picks.searched[..], &picks.late].concat())?;
        print_line(format!("{} results compared with solves or deeper searches", results.len()))?;
        calibration.error_model = fitted_accuracy(&results);
        Ok(engine.weights().with(heads.clone(), calibration)?)
    })
}

#[derive(Default)]
struct Picks {
    /// Of every stage.
    searched: Vec<Position>,
    /// Quick to solve.
    late: Vec<Position>,
    for_tempo: Vec<Position>,
    for_doubt: Vec<Board>,
}

fn pick_positions(args: &Args, engine: &Engine) -> anyhow::Result<Picks> {
    let readers = args.games.iter().map(|path| Reader::open(path));
    let readers = readers.collect::<anyhow::Result<Vec<_>>>()?;
    let (mut games, mut picks) = (readers.into_iter().flat_map(Reader::games), Picks::default());
    // A stride that shares no factor with the count of stages visits them all, evenly from the start.
    let mut stages =
        (FEWEST_EMPTIES..=56).cycle().step_by(11).zip(LATE_EMPTIES.into_iter().cycle());
    while picks.searched.len() < args.positions as usize {
        let rivals: Vec<_> =
            games.by_ref().take(GAMES_PER_POSITION).collect::<anyhow::Result<_>>()?;
        let (Some(first), Some((stage, late_stage))) = (rivals.first(), stages.next()) else {
            let names = Vec::from_iter(args.games.iter().map(|path| name(path))).join(", ");
            bail!("{names}: too few games for {} positions", args.positions);
        };
        picks.for_tempo.extend(every(TEMPO_STRIDE, first));
        picks.late.extend(positions_of(first).find(|position| position.empties() == late_stage));
        let at_stage = rivals.iter().flat_map(positions_of).filter(|it| it.empties() == stage);
        picks.searched.extend(at_stage.min_by_key(|it| engine.estimate(it.board()).0.abs()));
    }
    for game in games.take(DOUBT_GAMES_PER_POSITION * args.positions as usize) {
        picks.for_doubt.extend(every(DOUBT_STRIDE, &game?).map(Position::board));
    }
    Ok(picks)
}

fn every(stride: usize, game: &GameRecord) -> impl Iterator<Item = Position> {
    positions_of(game).skip(game.number as usize % stride).step_by(stride)
}

fn positions_of(game: &GameRecord) -> impl Iterator<Item = Position> {
    game.turns.iter().map(|turn| Position::new(turn.board, Color::Black))
}

fn measure(weights: Arc<Weights>, positions: &[Position]) -> anyhow::Result<Vec<Miss>> {
    let by_kind_and_depth =
        |trial: &CutAttempt| 2 * trial.effort.depth + u32::from(trial.is_solve());
    let sampler = TrialSampler::new(TRIALS_PER_POSITION * positions.len(), 1, by_kind_and_depth);
    let mut engine = Engine::with_weights(Options::default(), weights)?;
    engine.instruments.cut_log = Some(sampler.log(|trial| {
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
            let limits = Limits::default().depth(depth);
            // Only a search without a limit of nodes is careful, and a shallow one needs none.
            if depth <= CAREFUL_DEPTH { limits } else { limits.nodes(MOST_NODES_PER_SEARCH) }
        };
        engine.search(position, limits);
    }

    let (mut judge, mut misses) = (Judge::new(&engine)?, Vec::new());
    for group in sampler.take() {
        let mut nodes_left = NODES_PER_POSITION * positions.len() as u64;
        for trial in group {
            let is_deep = trial.effort.depth > UNPRUNED_JUDGING[usize::from(trial.is_solve())];
            let confidence = if is_deep { JUDGE_CONFIDENCE } else { Confidence::CERTAIN };
            let verdict = judge.verdict_at(&trial, confidence);
            let (empties, depth) =
                (trial.board.empties().len() as usize, trial.effort.depth as usize);
            let error = (verdict.deep - verdict.shallow).0.into();
            misses.push(Miss { empties, depth, uncertainty: trial.uncertainty, error });
            let Some(left) = nodes_left.checked_sub(verdict.nodes) else { break };
            nodes_left = left;
        }
    }
    bar.finish_and_clear();
    Ok(misses)
}
