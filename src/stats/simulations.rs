//! The statistics, tried on simulated matches between engines of known strength.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::pentanomial::score_of;
use super::{HeadToHead, Hypothesis, Pentanomial, Sprt, Staircase, anchored_ratings, ratings};

/// About as many as there are in real games.
const DRAW_RATE: f64 = 0.05;

struct Simulator {
    random: Pcg64Mcg,
    /// The first engine's mean score.
    score: f64,
    /// How far an opening tips the odds to one colour, from 0 to 1. It ties a pair's games together.
    imbalance: f64,
}

impl Simulator {
    fn new(elo: f64, imbalance: f64) -> Self {
        Self { random: Pcg64Mcg::seed_from_u64(1), score: score_of(elo), imbalance }
    }

    fn play_pair(&mut self, pairs: &mut Pentanomial) {
        let room = self.score.min(1.0 - self.score) - DRAW_RATE / 2.0;
        let edge = self.imbalance * room * self.random.random::<f64>();
        pairs.record(
            self.half_points(self.score + edge) + self.half_points(self.score - edge),
            false,
        );
    }

    fn half_points(&mut self, score: f64) -> usize {
        let luck = self.random.random::<f64>();
        usize::from(luck < score - DRAW_RATE / 2.0) + usize::from(luck < score + DRAW_RATE / 2.0)
    }

    fn play_match(&mut self, length: u32) -> Pentanomial {
        let mut pairs = Pentanomial::default();
        (0..length).for_each(|_| self.play_pair(&mut pairs));
        pairs
    }

    fn play_test(&mut self, sprt: Sprt) -> Hypothesis {
        let mut pairs = Pentanomial::default();
        loop {
            self.play_pair(&mut pairs);
            if let Some(verdict) = sprt.verdict(pairs) {
                return verdict;
            }
        }
    }
}

fn percentage(trials: u32, mut succeeds: impl FnMut() -> bool) -> f64 {
    100.0 * (0..trials).filter(|_| succeeds()).count() as f64 / f64::from(trials)
}

#[test]
fn the_interval_covers_the_truth_about_95_times_in_100() {
    for (elo, imbalance, length) in
        [(0.0, 0.0, 50), (30.0, 1.0, 200), (-100.0, 0.5, 50), (300.0, 0.5, 100), (50.0, 0.5, 10)]
    {
        let mut simulator = Simulator::new(elo, imbalance);
        let covered = percentage(2000, || {
            let [low, high] = simulator.play_match(length).elo_95();
            (low..=high).contains(&elo)
        });
        eprintln!("{length} pairs at {elo} Elo: covered in {covered}%");
        assert!((93.0..=97.0).contains(&covered));
    }
}

#[test]
fn the_sprt_keeps_both_its_error_rates() {
    for (elo0, elo1, alpha, beta) in [(0.0, 40.0, 0.05, 0.05), (-50.0, 0.0, 0.02, 0.1)] {
        let sprt = Sprt::new(elo0, elo1, alpha, beta).unwrap();
        for (truth, wrong, promised) in
            [(elo0, Hypothesis::H1, alpha), (elo1, Hypothesis::H0, beta)]
        {
            let mut simulator = Simulator::new(truth, 0.7);
            let errors = percentage(2000, || simulator.play_test(sprt) == wrong);
            eprintln!("[{elo0}, {elo1}] at {truth} Elo: wrong in {errors}%, promised {promised}");
            // One point is two standard errors of this many trials.
            assert!((50.0 * promised..=100.0 * promised + 1.0).contains(&errors));
        }
    }
}

/// The percentage of the players of a random tournament whose interval holds their true rating.
fn covered_in_tournament(simulator: &mut Simulator, players: usize, games: usize) -> f64 {
    let truth = Vec::from_iter((0..players).map(|_| simulator.random.random_range(-250.0..250.0)));
    let play = |_| {
        let pair = [(); 2].map(|()| simulator.random.random_range(0..players));
        let half_points = simulator.half_points(score_of(truth[pair[0]] - truth[pair[1]]));
        let [wins, draws, losses] = [2, 1, 0].map(|result| u64::from(half_points == result));
        HeadToHead::games(pair, wins, draws, losses)
    };
    let fitted = ratings(players, &Vec::from_iter((0..games).map(play)));
    let mean = truth.iter().sum::<f64>() / players as f64;
    let mut rows = fitted.into_iter().flatten().zip(truth);
    percentage(players as u32, || {
        rows.next().is_some_and(|(rating, truth)| (truth - mean - rating.elo).abs() < rating.margin)
    })
}

#[test]
fn the_intervals_of_a_joint_fit_cover_the_truth_about_95_times_in_100() {
    let mut simulator = Simulator::new(0.0, 0.0);
    for (players, games, tournaments) in [(3, 150, 700), (10, 400, 200), (200, 10_000, 10)] {
        let each = (0..tournaments).map(|_| covered_in_tournament(&mut simulator, players, games));
        let covered = each.sum::<f64>() / f64::from(tournaments);
        eprintln!("{games} games among {players} players: covered in {covered:.1}%");
        assert!((93.0..=97.0).contains(&covered));
    }
}

#[test]
fn a_staircase_of_200_games_finds_any_rating_to_within_75_about_95_times_in_100() {
    let mut simulator = Simulator::new(0.0, 0.0);
    let covered = percentage(1000, || {
        let truth = simulator.random.random_range(0.0..3000.0);
        let (mut staircase, mut anchors, mut results) = (Staircase::new(3000), vec![None], vec![]);
        for pair in 0..100 {
            let opponent = staircase.opponent(pair).unwrap();
            let mut pairs = Pentanomial::default();
            let points =
                [(); 2].map(|()| simulator.half_points(score_of(truth - f64::from(opponent))));
            points.into_iter().for_each(|points| staircase.record(pair, opponent, points));
            pairs.record(points[0] + points[1], false);
            results.push(HeadToHead::pairs([0, anchors.len()], pairs));
            anchors.push(Some(opponent.into()));
        }
        let rating = anchored_ratings(&anchors, &results)[0].unwrap();
        assert!(rating.margin < 75.0, "{truth}: {rating:?}");
        (rating.elo - truth).abs() < rating.margin
    });
    eprintln!("a staircase of 200 games: covered in {covered}%");
    assert!((93.0..=97.0).contains(&covered));
}

#[test]
#[ignore = "takes some seconds"]
fn a_hundred_thousand_games_among_two_thousand_players_are_fitted() {
    let covered = covered_in_tournament(&mut Simulator::new(0.0, 0.0), 2000, 100_000);
    eprintln!("covered in {covered:.1}%");
    assert!((93.0..=97.0).contains(&covered));
}
