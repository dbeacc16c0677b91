//! Each confidence by a match against a baseline, on a clock.

use super::advice::{Advice, Choice};
use super::charts;
use super::phase::Phase;
use super::rows::{Figures, TuneRow, Tuning};
use super::settings::Tune;
use crate::board::Game;
use crate::engine::Options;
use crate::matches::{EngineConfig, Match};
use crate::measure::error::Error;
use crate::measure::figure::Figure;
use crate::progress::Observer;
use crate::score::Confidence;

/// The engine options that every player takes from the caller.
const SHARED_OPTIONS: [&str; 4] = ["hash", "weights", "kernel", "move-overhead"];

pub(super) fn run(
    Tune { confidences, by_phase, options, .. }: &Tune,
    clock: &str,
    games: u64,
    baseline: Confidence,
    openings: Option<Vec<Game>>,
    observer: &Observer,
) -> Result<Tuning, Error> {
    let phases = Phase::all(*by_phase);
    let cells = phases.iter().flat_map(|&phase| confidences.iter().map(move |&p| (phase, p)));
    let shared = Options::SPECS.iter().filter(|spec| SHARED_OPTIONS.contains(&spec.flag));
    let shared = shared.map(|spec| format!("{}={}", spec.flag, (spec.get)(options)));
    let each =
        Vec::from_iter(shared.chain([format!("tc={clock}"), format!("confidence={baseline}")]));
    let words = cells.clone().map(|(phase, confidence)| word(phase, confidence, baseline));
    let words = [format!("name=baseline {baseline}%")].into_iter().chain(words);
    let engines = words.map(|own| EngineConfig::new(&[own], &each)).collect::<Result<_, _>>()?;
    let (seed, concurrency, games) = (options.seed, options.threads, Some(games));
    let gauntlet =
        Match { engines, gauntlet: true, games, openings, seed, concurrency, ..Match::default() };

    let results = observer.play(&gauntlet)?.pairings;
    // Without a whole pair of games there is no Elo.
    let played = cells.zip(results).filter(|(_, it)| !it.elo.is_nan());
    let rows = Vec::from_iter(played.map(|((phase, confidence), it)| {
        let elo = Some(Figure { value: -it.elo, interval: [-it.elo_95[1], -it.elo_95[0]] });
        let lost_on_time = it.opponent_lost_on_time.unwrap_or_default();
        let figures = Figures { games: it.games, elo, lost_on_time, ..Figures::default() };
        TuneRow { confidence, phase, figures }
    }));
    let choices = phases.iter().map(|&phase| choose(&rows, phase, baseline)).collect();
    let advice = Advice { choices, criterion: "it is stronger than every other".into() };
    let title = format!("Strength beside {baseline}% at {clock}");
    let charts = vec![charts::by_confidence(&rows, &title, "Elo", |it| it.elo)];
    Ok(Tuning { rows, advice, samples: Vec::new(), charts })
}

/// An engine that differs from the baseline only in `phase`.
fn word(phase: Phase, confidence: Confidence, baseline: Confidence) -> String {
    match phase {
        Phase::WHOLE_GAME => format!("confidence={confidence}"),
        Phase(most, 1) => format!("confidence-schedule={most}:{confidence}"),
        Phase(most, fewest) => {
            format!("confidence-schedule={most}:{confidence},{}:{baseline}", fewest - 1)
        }
    }
}

/// The baseline leads itself by 0, whatever its games against itself came to.
fn choose(rows: &[TuneRow], phase: Phase, baseline: Confidence) -> Choice {
    let others = rows.iter().filter(|row| row.phase == phase && row.confidence != baseline);
    let all = others.filter_map(|row| Some((row.confidence, row.figures.elo?)));
    let (candidates, leads): (Vec<_>, Vec<_>) =
        all.chain([(baseline, Figure::certain(0.0))]).unzip();
    let look_alike = |a: usize, b: usize| leads[a].overlaps(leads[b]);
    Choice::best(phase, &candidates, baseline, |place| leads[place].value, look_alike)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phase_is_tried_with_the_baseline_after_it() {
        let [tried, baseline] = [90, 73].map(Confidence::whole);
        let schedules = Phase::all(true).iter().map(|&phase| word(phase, tried, baseline));
        let expected = ["60:90,44:73", "44:90,29:73", "29:90"];
        assert!(schedules.eq(expected.map(|steps| format!("confidence-schedule={steps}"))));
    }
}
