//! Races on made-up results, whose true best is known.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::curve::Curve;
use super::phase::Phase;
use super::race::Race;
use super::settings::{Budget, Criterion, Tune};
use super::trial::Trial;
use crate::engine::Options;
use crate::measure::figure::Figure;
use crate::measure::positions::Positions;
use crate::score::Confidence;

const USUAL: &[u16] = &[60, 73, 90, 99];

/// Elo over the percentage.
type Truth = fn(f64) -> f64;

const PEAK_AT_75: Truth = |p| -0.2 * (p - 75.0).powi(2);
/// Flat, and then a cliff that no parabola on any scale would follow.
const CLIFF: Truth = |p| -(p - 90.0).max(0.0).powi(2) * 3.0;
const SLOPE: Truth = |p| 60.0 - p;
const FLAT: Truth = |_| 0.0;

fn tune(percents: &[u16], games: bool) -> Tune {
    let discs = Criterion::LostDiscs { positions: Positions::default(), max_loss: 0.0 };
    Tune {
        budget: Budget::Nodes(1),
        criterion: if games { Criterion::Games { games: 0, openings: None } } else { discs },
        confidences: percents.iter().copied().map(Confidence::whole).collect(),
        baseline: Confidence::DEFAULT,
        by_phase: false,
        sample_size: 0,
        sample_depth: 1,
        options: Options::default(),
        file: None,
    }
}

/// A third of the openings decide both of their games. Most moves lose nothing, and a few lose much.
fn decide(trial: &mut Trial, games: bool, truth: Truth, rng: &mut Pcg64Mcg) {
    let elo = Vec::from_iter(trial.entries.iter().map(|it| truth(it.confidence.percent())));
    if games {
        let chance = 1.0 / (1.0 + 10_f64.powf(1.5 * (elo[1] - elo[0]) / 400.0));
        let wins = [(); 2].map(|()| f64::from(rng.random_bool(chance)));
        let share = if trial.round.is_multiple_of(3) { 0.5 } else { (wins[0] + wins[1]) / 2.0 };
        (trial.entries[0].outcome.merit, trial.entries[1].outcome.merit) = (share, 1.0 - share);
    } else {
        let stake = -2.0 * rng.random::<f64>().ln();
        for (entry, elo) in trial.entries.iter_mut().zip(elo) {
            entry.outcome.merit = -stake * f64::from(rng.random_bool(0.1 - elo / 2000.0));
        }
    }
}

fn race<'a>(tune: &'a Tune, limit: usize, truth: Truth, seed: u64) -> Race<'a> {
    let (mut races, mut rng) =
        ([Race::new(tune, Phase::WHOLE_GAME, 100_000, limit)], Pcg64Mcg::seed_from_u64(seed));
    while let Some((_, mut trials)) = Race::next(&mut races) {
        trials.iter_mut().for_each(|trial| decide(trial, tune.plays_games(), truth, &mut rng));
        races[0].trials.extend(trials);
        races[0].look();
    }
    let [race] = races;
    race
}

#[test]
fn the_good_span_holds_the_true_best_about_95_times_in_100() {
    const MANY: &[u16] = &[60, 66, 73, 80, 90, 95, 100];
    // Where all are equal the most rivals can get lucky, so that is the hardest case.
    for (truth, best, percents, games, limit, expected) in [
        (FLAT, 73, MANY, true, 100, 184..=198),
        (FLAT, 60, USUAL, false, 400, 184..=198),
        (PEAK_AT_75, 75, USUAL, true, 200, 188..=200),
        (SLOPE, 60, USUAL, true, 200, 188..=200),
    ] {
        let (tune, best) = (tune(percents, games), Confidence::whole(best));
        let spans = (0..200).map(|seed| race(&tune, limit, truth, seed).result().1);
        let held = spans.filter(|&[low, high]| (low..=high).contains(&best)).count();
        assert!(expected.contains(&held), "{best} of {percents:?}: {held}");
    }
}

#[test]
fn many_looks_seldom_drop_one_of_two_equals() {
    let tune = tune(&[73, 90], true);
    let early = (0..200).filter(|&seed| race(&tune, 1000, FLAT, seed).trials.len() < 1000);
    assert!(early.count() <= 10);
}

#[test]
fn a_loser_is_dropped_early_and_the_others_play_to_the_limit() {
    let tune = tune(USUAL, true);
    let race = race(&tune, 1000, CLIFF, 1);
    let pairs = Vec::from_iter(race.settings.iter().map(|&it| race.entries(it).count()));
    assert!(pairs[..3].iter().all(|it| (999..=1000).contains(it)) && pairs[3] < 150, "{pairs:?}");
    assert!(race.result().1[1] < Confidence::whole(99));
}

#[test]
fn a_race_ends_once_it_is_decided() {
    let tune = tune(&[73, 99], true);
    assert!(race(&tune, 1000, CLIFF, 1).trials.len() < 50);
}

#[test]
fn two_settings_get_the_elo_of_their_score_even_if_it_is_perfect() {
    let settings = [60, 90].map(Confidence::whole);
    let lead = |shares: [f64; 2]| {
        let pair =
            |round: usize| (round, vec![(0, shares[round % 2]), (1, 1.0 - shares[round % 2])]);
        Curve::fit(&settings, true, 1, &Vec::from_iter((0..1000).map(pair)))
            .measured_lead(0, 1)
            .figure()
    };
    // A score of 75% with a standard error of 0.79 points is 191 Elo, give or take 14.4.
    let Figure { value, interval: [low, high] } = lead([1.0, 0.5]);
    assert_eq!([value, (high - low) / 2.0].map(f64::round), [191.0, 14.0]);
    assert!(lead([1.0; 2]).interval[0] > 600.0);
}

#[test]
fn one_opening_proves_nothing_however_often_it_is_played() {
    let trials = vec![(0, vec![(0, 0.75), (1, 0.25)]); 1000];
    let curve = Curve::fit(&[60, 90].map(Confidence::whole), true, trials.len(), &trials);
    assert!(curve.measured_lead(0, 1).figure().interval[0] < 0.0);
}

#[test]
fn a_small_steady_difference_shows_through_large_shared_losses() {
    let position = |round: usize| {
        let shared = -5.0 * (round % 7) as f64;
        (round, vec![(0, shared), (1, shared - (round % 2) as f64)])
    };
    let trials = Vec::from_iter((0..40).map(position));
    let curve = Curve::fit(&[60, 90].map(Confidence::whole), false, 1, &trials);
    let lead = curve.measured_lead(0, 1).figure().rounded(4);
    assert!(lead.value == 0.5 && lead.interval[0] > 0.25, "{lead:?}");
}
