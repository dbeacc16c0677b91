//! Each confidence at one depth, or in a solve, beside the unpruned search.

use std::iter::repeat_with;
use std::sync::Arc;

use anyhow::ensure;

use super::advice::Advice;
use super::args::Args;
use super::margins::{self, Checked, Margins};
use super::phase::Phase;
use super::rows::{self, Findings, Row};
use super::trade::{self, Trade};
use crate::board::Position;
use crate::cli::interrupt;
use crate::cli::measure::positions::BuiltIn;
use crate::cli::measure::yardstick::{Mark, Yardstick, answer, at_confidence};
use crate::cli::output::{progress_bar, warn};
use crate::engine::{Engine, Options};
use crate::measure::cuts::{CutSampler, Judge};
use crate::score::Confidence;
use crate::search::CutAttempt;

const BUILT_IN: BuiltIn = BuiltIn { count: 62, solve_empties: 20 };
/// The discs a move that the advice allows, unless `--max-loss` says otherwise.
const USUAL_ALLOWED_LOSS: f64 = 0.05;

/// One confidence in one phase, as it is being measured.
struct Entry {
    confidence: Confidence,
    phase: Phase,
    marks: Vec<Mark>,
    sampler: CutSampler,
}

pub(super) fn run(args: &Args, options: &Options) -> anyhow::Result<Findings> {
    let (problems, outcome) = args.positions.load(BUILT_IN)?;
    let mut bench = Bench::new(args, options)?;
    interrupt::catch()?;
    let bar = progress_bar(problems.len() as u64).with_message("positions");
    // Position by position, so that an interrupt leaves every confidence with the same ones.
    let _ = bar.wrap_iter(problems.iter()).try_for_each(|problem| bench.measure(problem.position));
    bar.finish_and_clear();
    let Bench { mut entries, yardstick, .. } = bench;
    entries.retain(|entry| !entry.marks.is_empty());
    ensure!(!entries.is_empty(), "interrupted before the first position was finished");

    let trials: Vec<_> = entries.iter().map(|entry| entry.sampler.take().concat()).collect();
    if let Some(depth) = args.sample_depth.filter(|_| trials.iter().all(Vec::is_empty)) {
        warn(format_args!("--sample-depth: ProbCut was tried at no node of depth {depth} or more"));
    }
    let judges = repeat_with(|| Judge::new(yardstick.engine())).take(options.threads);
    let checked = margins::check(&mut judges.collect::<Result<Vec<_>, _>>()?, &trials);
    let rows = into_rows(&entries, &checked);
    print(args, &rows)?;
    let samples = checked.iter().flatten().map(Checked::line).collect::<Result<_, _>>()?;
    Ok(Findings { panels: trade::panels(&rows), samples, outcome })
}

struct Bench<'a> {
    args: &'a Args,
    yardstick: Yardstick,
    /// One for each confidence that prunes, so that none finds caches that another has filled.
    engines: Vec<Engine>,
    /// Phase by phase: those of the engines, and then the unpruned search.
    entries: Vec<Entry>,
}

impl<'a> Bench<'a> {
    fn new(args: &'a Args, options: &Options) -> anyhow::Result<Self> {
        let yardstick = Yardstick::new((!args.positions.solve).then_some(args.depth), options)?;
        let mut pruning = args.distinct_confidences();
        pruning.retain(|&confidence| confidence != Confidence::CERTAIN);
        let weights = || Arc::clone(yardstick.engine().weights());
        let engines =
            pruning.iter().map(|&p| Engine::with_weights(at_confidence(options, p), weights()));
        let engines = engines.collect::<Result<_, _>>()?;

        let mut entries = Vec::new();
        for &phase in Phase::all(args.by_phase) {
            entries.extend(pruning.iter().chain([&Confidence::CERTAIN]).map(|&confidence| {
                let sampler = CutSampler::new(args.sample_size, options.seed, |_| 0);
                Entry { confidence, phase, marks: Vec::new(), sampler }
            }));
        }
        Ok(Self { args, yardstick, engines, entries })
    }

    /// None if interrupted.
    fn measure(&mut self, position: Position) -> Option<()> {
        let entries = self.entries.iter_mut().filter(|entry| entry.phase.holds(position));
        let entries: Vec<_> = entries.collect();
        let mut marks = Vec::new();
        for (engine, entry) in self.engines.iter_mut().zip(&entries) {
            engine.instruments.cut_log =
                Some(entry.sampler.log(wanted(self.args, entry.confidence)));
            let found = answer(engine, position, self.yardstick.limits())?;
            marks.push(self.yardstick.mark(position, found)?);
        }
        let truth = self.yardstick.truth(position)?;
        marks.push(self.yardstick.mark(position, truth)?);
        entries.into_iter().zip(marks).for_each(|(entry, mark)| entry.marks.push(mark));
        Some(())
    }
}

/// A solve warms up with midgame searches and with lower confidences, which are not its own nodes.
fn wanted(args: &Args, confidence: Confidence) -> impl Fn(&CutAttempt) -> bool + use<> {
    let (only_solves, depth) = (args.positions.solve, args.sample_depth.unwrap_or_default());
    move |trial| {
        trial.effort.confidence == confidence
            && trial.effort.depth >= depth
            && (trial.is_solve() || !only_solves)
    }
}

fn into_rows(entries: &[Entry], checked: &[Vec<Checked>]) -> Vec<Row<Trade>> {
    let row = |(entry, checked): (&Entry, &Vec<_>)| {
        let Entry { confidence, phase, .. } = *entry;
        let unpruned = entries.iter().rfind(|other| other.phase == phase).unwrap_or(entry);
        let prunes = confidence != Confidence::CERTAIN;
        let margins = if prunes { Margins::of(checked) } else { Margins::UNPRUNED };
        Row { confidence, phase, figures: Trade::new(&entry.marks, &unpruned.marks, margins) }
    };
    entries.iter().zip(checked).map(row).collect()
}

fn print(args: &Args, rows: &[Row<Trade>]) -> std::io::Result<()> {
    // A table always shows the unpruned search, and JSON just what was asked for.
    let asked = rows.chunk_by(|a, b| a.phase == b.phase).flat_map(|rows| {
        args.confidences.iter().filter_map(|&p| rows.iter().find(|row| row.confidence == p))
    });
    rows::print(&if args.json { asked.copied().collect() } else { rows.to_vec() }, args.json)?;

    if args.by_phase {
        let allowed = args.allowed_loss.unwrap_or(USUAL_ALLOWED_LOSS);
        let choose = |&phase: &Phase| (phase, trade::fastest_within(rows, phase, allowed));
        let choices: Vec<_> = Phase::all(true).iter().map(choose).collect();
        let criterion = format!("the fastest that loses at most {allowed} discs a move");
        rows::print_advice(&Advice::new(&choices, &criterion), args.json)
    } else {
        args.allowed_loss.map_or(Ok(()), |allowed| trade::recommend(rows, allowed, args.json))
    }
}
