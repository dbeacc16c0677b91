//! Each confidence by a match against a baseline, on a clock.

use anyhow::ensure;
use serde::Serialize;

use super::advice::{Advice, Choice};
use super::args::Args;
use super::interval::Figure;
use super::phase::Phase;
use super::rows::{self, Figures, Findings, Row};
use crate::cli::output::Outcome;
use crate::cli::{interrupt, matches};
use crate::engine::Options;
use crate::matches::{EngineConfig, Match};
use crate::score::Confidence;

/// The engine options that every player takes from the command line.
const SHARED_OPTIONS: [&str; 4] = ["hash", "weights", "kernel", "move-overhead"];

pub(super) fn run(args: &Args, options: &Options, clock: &str) -> anyhow::Result<Findings> {
    let (phases, confidences) = (Phase::all(args.by_phase), args.distinct_confidences());
    let entries = phases.iter().flat_map(|&phase| confidences.iter().map(move |&p| (phase, p)));
    let baseline = vec![format!("name=baseline {}%", args.baseline)];
    let shared = Options::SPECS.iter().filter(|spec| SHARED_OPTIONS.contains(&spec.flag));
    let shared = shared.map(|spec| format!("{}={}", spec.flag, (spec.get)(options)));
    let each = Vec::from_iter(
        shared.chain([format!("tc={clock}"), format!("confidence={}", args.baseline)]),
    );
    let engines = [baseline]
        .into_iter()
        .chain(entries.clone().map(|(phase, p)| words(phase, p, args.baseline)));
    let input = &args.positions.input;
    let gauntlet = Match {
        engines: engines.map(|own| EngineConfig::new(&own, &each)).collect::<Result<_, _>>()?,
        gauntlet: true,
        games: Some(args.games),
        openings: (!input.is_empty()).then(|| matches::read_openings(input.open()?)).transpose()?,
        seed: options.seed,
        concurrency: options.threads,
        ..Match::default()
    };
    let result = matches::play(&gauntlet, &interrupt::control()?, false)?;
    let rows = entries.zip(result.pairings.iter().map(|row| Lead {
        games: row.games,
        elo: -row.elo,
        elo_95: [-row.elo_95[1], -row.elo_95[0]],
        lost_on_time: row.opponent_lost_on_time.unwrap_or_default(),
    }));
    let rows = rows.map(|((phase, confidence), figures)| Row { confidence, phase, figures });
    // Without a whole pair of games there is no Elo.
    let rows: Vec<_> = rows.filter(|row| !row.figures.elo.is_nan()).collect();
    ensure!(!rows.is_empty(), "interrupted before the first pair of games was finished");

    let choices: Vec<_> =
        phases.iter().map(|&phase| (phase, choose(&rows, phase, args.baseline))).collect();
    rows::print(&rows, args.json)?;
    rows::print_advice(&Advice::new(&choices, "it is stronger than every other"), args.json)?;
    let title = format!("Strength beside {}% at {clock}", args.baseline);
    let panels = vec![rows::panel(&rows, &title, "Elo", elo)];
    Ok(Findings { panels, samples: String::new(), outcome: Outcome::Done })
}

/// An engine that differs from the baseline only in `phase`.
fn words(phase: Phase, confidence: Confidence, baseline: Confidence) -> Vec<String> {
    let Phase(most, fewest) = phase;
    let after = if fewest > 1 { format!(",{}:{baseline}", fewest - 1) } else { String::new() };
    vec![match phase.if_part() {
        Some(_) => format!("confidence-schedule={most}:{confidence}{after}"),
        None => format!("confidence={confidence}"),
    }]
}

/// The baseline leads itself by 0, whatever its games against itself came to.
fn choose(rows: &[Row<Lead>], phase: Phase, baseline: Confidence) -> Choice {
    let others = rows.iter().filter(|row| row.phase == phase && row.confidence != baseline);
    let all = others.map(|row| (row.confidence, elo(&row.figures)));
    let (candidates, leads): (Vec<_>, Vec<_>) =
        all.chain([(baseline, Figure::certain(0.0))]).unzip();
    Choice::best(
        &candidates,
        baseline,
        |place| leads[place].value,
        |a, b| leads[a].overlaps(leads[b]),
    )
}

fn elo(lead: &Lead) -> Figure {
    Figure { value: lead.elo, interval: lead.elo_95 }
}

#[derive(Clone, Copy, Serialize)]
struct Lead {
    games: u64,
    elo: f64,
    elo_95: [f64; 2],
    lost_on_time: u64,
}

impl Figures for Lead {
    const HEADER: &[&str] = &["games", "Elo over the baseline", "95% interval", "lost on time"];

    fn cells(&self) -> Vec<String> {
        let lead = format!("{:+.0}", elo(self).rounded_value(0));
        vec![self.games.to_string(), lead, elo(self).span(0), self.lost_on_time.to_string()]
    }

    fn json(&self) -> impl Serialize {
        let (Self { games, lost_on_time, .. }, lead) = (*self, elo(self));
        Lead { games, elo: lead.rounded_value(1), elo_95: lead.rounded_interval(1), lost_on_time }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phase_is_tried_with_the_baseline_after_it() {
        let [tried, baseline] = [90, 73].map(Confidence::whole);
        let schedules = Phase::all(true).iter().flat_map(|&phase| words(phase, tried, baseline));
        let expected = ["60:90,44:73", "44:90,29:73", "29:90"];
        assert!(schedules.eq(expected.map(|steps| format!("confidence-schedule={steps}"))));
    }
}
