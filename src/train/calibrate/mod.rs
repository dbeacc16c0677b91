//! Measuring the errors of a network, and of the searches that use it.
//!
//! Margins are measured on the nodes where searches really try ProbCut. That depends a little on the
//! margins, so there are two rounds: a quick one from a guess, and a thorough one from its result.

mod heads;
mod probes;
mod ranges;
mod residuals;
mod uncertainty;
mod uneven;

use std::path::PathBuf;

use self::residuals::{DEEPEST_JUDGED, DEEPEST_JUDGED_SOLVE, Residual};
use super::error::Error;
use super::games::{self, GameReader, LabelledGame};
use super::samples::{self, BIAS_GAMES, Sample};
use crate::board::{Board, Color, Position};
use crate::engine::{Engine, Options};
use crate::eval::{Calibration, Weights};
use crate::measure::cuts::{CutSampler, Judge};
use crate::progress::Observer;
use crate::score::Confidence;
use crate::search::{CutAttempt, Limits};

/// The searches whose cut attempts are sampled take these confidences and depths in turn.
const CONFIDENCES: [u16; 5] = [60, 73, 73, 90, 99];
const SEARCH_DEPTHS: [u32; 7] = [8, 9, 10, 11, 13, 15, 17];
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
/// Scores are scaled on so many of the games' positions, for each that is searched.
const SCALED_PER_POSITION: usize = 200;
/// The uncertainty is fitted to one position in this many, of up to so many games for each position.
const UNCERTAINTY_STRIDE: usize = 7;
const UNCERTAINTY_GAMES_PER_POSITION: usize = 250;
/// Ranges are fitted to the searched positions, and to as many with so many empty squares. Each of
/// those has [uneven] ones beside it.
const LATE_EMPTIES: [u32; 12] = [4, 7, 10, 13, 14, 15, 16, 17, 18, 19, 20, 21];

/// Attempts beyond these depths, in the midgame and in solves, are judged at this confidence. That
/// is far cheaper than an unpruned search, and errs much less than a probe does.
const UNPRUNED_JUDGING: [u32; 2] = [6, 18];
const JUDGE_CONFIDENCE: Confidence = Confidence::whole(95);

/// For each searched position, this many attempts of each depth are kept, and judged until they have
/// taken this many nodes. Deep attempts are dear, so the margins rest on fewer of them.
const ATTEMPTS_PER_POSITION: usize = 30;
const NODES_PER_POSITION: u64 = 40_000;

/// A calibration of weights: the tempo bonus, the scale of the scores, the uncertainty heads,
/// ProbCut's margins and the ranges of results.
#[derive(Clone, Debug)]
pub struct Calibrate {
    /// The files of self-play games to take positions from.
    pub games: Vec<PathBuf>,
    /// The file of the weights; none for the embedded ones.
    pub weights: Option<PathBuf>,
    /// How many positions to search, one from three games. The time grows in proportion.
    pub positions: u32,
}

impl Default for Calibrate {
    fn default() -> Self {
        Self { games: Vec::new(), weights: None, positions: 800 }
    }
}

impl Calibrate {
    /// The calibrated weights.
    pub fn run(&self, observer: &Observer) -> Result<Weights, Error> {
        let engine = Engine::new(Options { weights: self.weights.clone(), ..Options::default() })?;
        let (given, picks) = (engine.weights(), self.pick_positions(&engine, observer)?);
        // A stage that is stopped ends early, and the engine for the next one is refused.
        let engine = |heads: &_, calibration: &_, hash_mb, confidence| {
            let weights = given.with(Box::clone(heads), Box::clone(calibration))?.into();
            observer.check()?;
            let options = Options { hash_mb, confidence, ..Options::default() };
            Ok::<_, Error>(Engine::with_weights(options, weights)?)
        };
        let (Options { hash_mb, confidence, .. }, unpruned) =
            (Options::default(), Confidence::CERTAIN);
        let first = engine(&Box::new(*given.heads()), &given.calibration, 1, unpruned)?;
        let heads = heads::with_tempo(first, &picks.for_tempo, observer);
        let mut calibration = Calibration::blank();
        calibration.margins = residuals::guessed_margins();
        let samples = self.samples(observer)?;
        let stride = samples.len().div_ceil(SCALED_PER_POSITION * picks.searched.len());
        let samples = Vec::from_iter(samples.into_iter().step_by(stride.max(1)));
        let heads = heads::scaled(engine(&heads, &calibration, 1, confidence)?, &samples, observer);

        let plain = engine(&heads, &Calibration::blank(), 1, unpruned)?;
        calibration.uncertainty_heads = uncertainty::heads(plain, &picks.for_uncertainty, observer);
        let engine = |calibration: &_| engine(&heads, calibration, hash_mb, confidence);
        let positions = &picks.searched;
        for round in [&positions[..positions.len().div_ceil(8)], positions] {
            let residuals = probe_residuals(engine(&calibration)?, round, observer)?;
            let (searched, judged) = (round.len(), residuals.len());
            observer.note(format_args!("{searched} positions searched, {judged} nodes judged"));
            calibration.margins = residuals::fitted_margins(&residuals);
        }
        let uneven = uneven::positions(picks.late.iter().map(|position| position.empties()));
        let positions = [Vec::from_iter(uneven), picks.searched, picks.late].concat();
        let results = ranges::observe(engine(&calibration)?, &positions, observer);
        observer.check()?;
        observer.note(format!("{} results compared with solves or deeper searches", results.len()));
        calibration.error_model = ranges::fitted_model(&results);
        Ok(given.with(heads, calibration)?)
    }

    /// The distinct positions of the first games of each file.
    fn samples(&self, observer: &Observer) -> Result<Vec<Sample>, Error> {
        let (files, mut all) = (games::files(&self.games)?, Vec::new());
        for file in GameReader::open_all(&files, observer)? {
            let (bias, games) = samples::with_bias(file?.take(BIAS_GAMES.div_ceil(files.len())))?;
            for game in games.flatten().filter(|game| !samples::is_held_out(game)) {
                all.extend(samples::of_game(&game, &bias, heads::LAMBDA));
            }
        }
        all.sort_unstable_by_key(|sample| sample.board);
        all.dedup_by_key(|sample| sample.board);
        Ok(all)
    }

    fn pick_positions(&self, engine: &Engine, observer: &Observer) -> Result<Picks, Error> {
        let files = GameReader::open_all(&self.games, observer)?.collect::<Result<Vec<_>, _>>()?;
        let mut games = files.into_iter().flatten();
        let (wanted, mut picks) = (self.positions.max(1) as usize, Picks::default());
        // A stride that shares no factor with the count of stages visits them all, evenly from the start.
        let mut stages =
            (FEWEST_EMPTIES..=56).cycle().step_by(11).zip(LATE_EMPTIES.into_iter().cycle());
        while picks.searched.len() < wanted {
            let rivals: Vec<_> =
                games.by_ref().take(GAMES_PER_POSITION).collect::<Result<_, _>>()?;
            let (Some(first), Some((stage, late_stage))) = (rivals.first(), stages.next()) else {
                return Err(Error::TooFewGames(format!("for {wanted} positions")));
            };
            picks.for_tempo.extend(every(TEMPO_STRIDE, first));
            picks
                .late
                .extend(positions_of(first).find(|position| position.empties() == late_stage));
            let at_stage = rivals.iter().flat_map(positions_of).filter(|it| it.empties() == stage);
            picks.searched.extend(at_stage.min_by_key(|it| engine.estimate(it.board()).0.abs()));
        }
        for game in games.take(UNCERTAINTY_GAMES_PER_POSITION * wanted) {
            picks.for_uncertainty.extend(every(UNCERTAINTY_STRIDE, &game?).map(Position::board));
        }
        Ok(picks)
    }
}

#[derive(Default)]
struct Picks {
    /// Of every stage.
    searched: Vec<Position>,
    /// Quick to solve.
    late: Vec<Position>,
    for_tempo: Vec<Position>,
    for_uncertainty: Vec<Board>,
}

fn every(stride: usize, game: &LabelledGame) -> impl Iterator<Item = Position> {
    positions_of(game).skip(game.number as usize % stride).step_by(stride)
}

fn positions_of(game: &LabelledGame) -> impl Iterator<Item = Position> {
    game.plies.iter().map(|ply| Position::new(ply.board, Color::Black))
}

fn probe_residuals(
    mut engine: Engine,
    positions: &[Position],
    observer: &Observer,
) -> Result<Vec<Residual>, Error> {
    let by_kind_and_depth = |cut: &CutAttempt| 2 * cut.effort.depth + u32::from(cut.is_solve());
    let sampler = CutSampler::new(ATTEMPTS_PER_POSITION * positions.len(), 1, by_kind_and_depth);
    engine.instruments.cut_log = Some(sampler.log(|cut| {
        cut.effort.depth <= if cut.is_solve() { DEEPEST_JUDGED_SOLVE } else { DEEPEST_JUDGED }
    }));
    for (index, position) in observer.track("margins", positions).enumerate() {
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
        observer.search(&mut engine, position, limits)?;
    }

    let (mut judge, mut residuals) = (Judge::new(&engine)?, Vec::new());
    for group in sampler.take() {
        let mut nodes_left = NODES_PER_POSITION * positions.len() as u64;
        for cut in group {
            let is_deep = cut.effort.depth > UNPRUNED_JUDGING[usize::from(cut.is_solve())];
            let confidence = if is_deep { JUDGE_CONFIDENCE } else { Confidence::CERTAIN };
            let verdict = judge.verdict(&cut, confidence, observer)?;
            let (empties, depth) = (cut.board.empties().len() as usize, cut.effort.depth as usize);
            let error = (verdict.deep - verdict.shallow).0.into();
            residuals.push(Residual { empties, depth, uncertainty: cut.uncertainty, error });
            let Some(left) = nodes_left.checked_sub(verdict.nodes) else { break };
            nodes_left = left;
        }
    }
    observer.check()?;
    Ok(residuals)
}
