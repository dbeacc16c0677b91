//! Trials by games: two settings play both colours of an opening.

use super::phase::Phase;
use super::settings::{Budget, Tune};
use super::trial::Trial;
use crate::board::Game;
use crate::engine::Options;
use crate::matches::{Arena, EngineConfig, ForfeitReason, Match, MatchError, Participant};
use crate::progress::Observer;
use crate::score::Confidence;

/// Two engines with the budget, which take on the settings of each pair.
pub(super) fn open(
    tune: &Tune,
    openings: Option<Vec<Game>>,
    observer: &Observer,
) -> Result<Arena, MatchError> {
    let budget = match &tune.budget {
        Budget::Depth(depth) => format!("depth={depth}"),
        Budget::Nodes(nodes) => format!("nodes={nodes}"),
        Budget::MoveTime(time) => format!("movetime={time}"),
        Budget::Clock(clock) => format!("tc={clock}"),
    };
    let is_shared = |flag| {
        ["hash", "weights", "kernel"].contains(&flag) || flag == "move-overhead" && tune.is_timed()
    };
    let shared = Options::SPECS.iter().filter(|spec| is_shared(spec.flag));
    let shared = shared.map(|spec| format!("{}={}", spec.flag, (spec.get)(&tune.options)));
    let engine = EngineConfig::new(
        &[],
        &Vec::from_iter(shared.chain([budget, format!("confidence={}", tune.baseline)])),
    )?;
    let (engines, seed, concurrency) = (vec![engine; 2], tune.options.seed, tune.options.threads);
    let asked = Match { engines, games: Some(2), openings, seed, concurrency, ..Match::default() };
    Arena::open(&asked, &observer.control, |text| observer.warn(text))
}

/// Those of the `planned` trials that were finished, with their outcomes.
pub(super) fn play(
    tune: &Tune,
    arena: &mut Arena,
    planned: &[Trial],
    observer: &Observer,
) -> Result<Vec<Trial>, MatchError> {
    let mut trials = Vec::from_iter(planned.iter().map(|trial| (0, trial.clone())));
    for (number, (_, trial)) in (0..).zip(&mut trials) {
        let sides = [0, 1].map(|side| Participant {
            options: vec![option(trial.phase, trial.entries[side].confidence, tune.baseline)],
            ..Participant::new(side)
        });
        let log = |side: usize| Some(trial.entries[side].log(2, tune.sample_depth, false));
        arena.add_logged_pair(number, trial.round as u64, sides, log);
    }
    while let Some(game) = arena.next_game(|text| observer.warn(text))? {
        let index = game.game as usize - 1;
        let (games, trial) = &mut trials[index / 2];
        let late = game.forfeit.as_ref().filter(|it| it.reason == ForfeitReason::Time);
        for (color, name, lead) in [(0, &game.black, game.score), (1, &game.white, -game.score)] {
            let outcome = &mut trial.entries[(index + color) % 2].outcome;
            outcome.merit += f64::from(lead.signum() + 1) / 4.0;
            outcome.seconds += game.seconds[color];
            outcome.lost_on_time += u64::from(late.is_some_and(|it| it.engine == *name));
        }
        *games += 1;
    }
    Ok(trials.into_iter().filter_map(|(games, trial)| (games == 2).then_some(trial)).collect())
}

/// What makes an engine differ from the baseline in `phase` alone.
fn option(phase: Phase, confidence: Confidence, baseline: Confidence) -> (String, String) {
    let schedule = match phase {
        Phase::WHOLE_GAME => return ("confidence".into(), confidence.to_string()),
        Phase(most, 1) => format!("{most}:{confidence}"),
        Phase(most, fewest) => format!("{most}:{confidence},{}:{baseline}", fewest - 1),
    };
    ("confidence-schedule".into(), schedule)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phase_is_tried_with_the_baseline_after_it() {
        let [tried, baseline] = [90, 73].map(Confidence::whole);
        let schedules = Phase::all(true).iter().map(|&phase| option(phase, tried, baseline).1);
        assert!(schedules.eq(["60:90,44:73", "44:90,29:73", "29:90"]));
    }
}
