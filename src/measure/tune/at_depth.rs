//! Each confidence at one depth, or in a solve, beside the unpruned search.

use std::iter::repeat_with;
use std::sync::Arc;

use super::advice::{Advice, Choice, list};
use super::margins::{self, CutSample};
use super::phase::Phase;
use super::rows::{Figures, TuneRow, Tuning};
use super::{charts, settings::Tune};
use crate::engine::Engine;
use crate::measure::baseline::{Baseline, Judged, answer, at_confidence, limits};
use crate::measure::cuts::{CutSampler, Judge};
use crate::measure::error::Error;
use crate::measure::figure::Figure;
use crate::progress::{Observer, Stopped};
use crate::score::Confidence;

const BUILT_IN: usize = 62;
const SOLVE_EMPTIES: u32 = 20;

/// One confidence in one phase, as it is being measured.
struct Cell {
    confidence: Confidence,
    phase: Phase,
    searches: Vec<Judged>,
    sampler: CutSampler,
}

pub(super) fn run(
    Tune { positions, confidences, by_phase, options, .. }: &Tune,
    depth: u32,
    max_loss: f64,
    sample_size: usize,
    sample_depth: Option<u32>,
    observer: &Observer,
) -> Result<Tuning, Error> {
    let (phases, solves) = (Phase::all(*by_phase), positions.solve);
    let mut baseline = Baseline::new((!solves).then_some(depth), options, observer)?;
    let pruning = confidences.iter().copied().filter(|&it| it != Confidence::CERTAIN);
    // One for each confidence that prunes, so that none finds caches that another has filled.
    let weights = baseline.engine.weights();
    let engine = |it| Engine::with_weights(at_confidence(options, it), Arc::clone(weights));
    let mut engines: Vec<_> = pruning.clone().map(engine).collect::<Result<_, _>>()?;
    // Phase by phase: those of the engines, and then the unpruned search.
    let mut cells = Vec::new();
    for &phase in phases {
        cells.extend(pruning.clone().chain([Confidence::CERTAIN]).map(|confidence| {
            let sampler = CutSampler::new(sample_size, options.seed, |_| 0);
            Cell { confidence, phase, searches: Vec::new(), sampler }
        }));
    }

    // Position by position, so that a stop leaves every confidence with the same ones.
    let listed = positions.list(BUILT_IN, SOLVE_EMPTIES, observer);
    let listed = Vec::from_iter(listed.iter().map(|it| it.position));
    let _ = observer.track("positions", &listed).try_for_each(|position| {
        let cells = Vec::from_iter(cells.iter_mut().filter(|cell| cell.phase.holds(position)));
        let mut judged = Vec::new();
        for (engine, &&mut Cell { confidence, ref sampler, .. }) in engines.iter_mut().zip(&cells) {
            // A solve warms up with midgame searches and lower confidences, which are not its own.
            engine.instruments.cut_log = Some(sampler.log(move |attempt| {
                attempt.effort.confidence == confidence
                    && Some(attempt.effort.depth) >= sample_depth
                    && (attempt.is_solve() || !solves)
            }));
            let found = answer(engine, position, limits(baseline.depth), observer)?;
            judged.push(baseline.judge(position, found)?);
        }
        judged.push(Judged { answer: baseline.answer(position)?, loss: 0.0, error: 0.0 });
        cells.into_iter().zip(judged).for_each(|(cell, judged)| cell.searches.push(judged));
        Ok::<_, Stopped>(())
    });
    cells.retain(|cell| !cell.searches.is_empty());

    let attempts: Vec<_> = cells.iter().map(|cell| cell.sampler.take().concat()).collect();
    if let Some(depth) = sample_depth.filter(|_| attempts.iter().all(Vec::is_empty)) {
        observer.warn(format_args!("ProbCut was tried at no node of depth {depth} or more"));
    }
    let judges = repeat_with(|| Judge::new(&baseline.engine)).take(options.threads);
    let samples = margins::check(&mut judges.collect::<Result<Vec<_>, _>>()?, &attempts, observer);
    let rows = Vec::from_iter(cells.iter().zip(&samples).map(|(cell, samples)| {
        let unpruned = cells.iter().rfind(|other| other.phase == cell.phase).unwrap_or(cell);
        cell.row(unpruned, samples)
    }));
    let choices = phases.iter().map(|&phase| fastest_within(&rows, phase, max_loss)).collect();
    let criterion = format!("the fastest that loses at most {max_loss} discs a move");
    let (advice, charts) = (Advice { choices, criterion }, charts::at_depth(&rows));
    Ok(Tuning { rows, advice, samples: samples.concat(), charts })
}

impl Cell {
    fn row(&self, unpruned: &Self, samples: &[CutSample]) -> TuneRow {
        let Self { confidence, phase, ref searches, .. } = *self;
        let certain = |value| (confidence == Confidence::CERTAIN).then_some(Figure::certain(value));
        let within = samples.iter().map(|it| (it.low..=it.high).contains(&it.score));
        let wrong = samples.iter().filter_map(|it| it.is_wrong_cut);
        let work = Figures::of(searches);
        let figures = Figures {
            speedup: Some(Figures::of(&unpruned.searches).seconds / work.seconds),
            same_move: Figure::share(searches.iter().map(|it| it.loss == 0.0)),
            mean_error: Some(Figure::mean_size(searches.iter().map(|it| it.error))),
            samples: samples.len(),
            within_margin: certain(100.0).or(Figure::share(within)),
            wrong_cuts: certain(0.0).or(Figure::share(wrong)),
            ..work
        };
        TuneRow { confidence, phase, figures }
    }
}

/// The fastest confidence in `phase` whose moves lose at most `allowed` on average.
fn fastest_within(rows: &[TuneRow], phase: Phase, allowed: f64) -> Choice {
    let rows = rows.iter().filter(|row| row.phase == phase);
    let rows =
        rows.filter_map(|it| Some((it.confidence, it.figures.speedup?, it.figures.mean_loss?)));
    let within = rows.clone().filter(|(.., loss)| loss.value <= allowed);
    let Some((confidence, fastest, _)) = within.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return Choice::unmeasured(phase, Confidence::DEFAULT);
    };
    let unsure = Vec::from_iter(rows.filter_map(|(rival, speedup, loss)| {
        (speedup >= fastest && rival != Confidence::CERTAIN && loss.may_be(allowed))
            .then_some(rival)
    }));
    let caveat = format!("the data cannot tell the loss of {} from {allowed} discs", list(&unsure));
    Choice { phase, confidence, caveat: (!unsure.is_empty()).then_some(caveat) }
}
