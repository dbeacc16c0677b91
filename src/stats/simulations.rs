//! The statistics, tried on simulated matches between engines of known strength.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::pentanomial::score_of;
use super::{Hypothesis, Pentanomial, Sprt};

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
