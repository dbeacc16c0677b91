//! The running result of a match.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Add;

use super::clock_use::ClockUse;
use super::journal::Settings;
use super::record::{PlayedGame, Reason};
use super::schedule::{Fixture, Schedule};
use super::stats::{Pairs, Sprt, Verdict};
use super::time_control;
use crate::clock::Clock;

/// What some games came to, for one side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// By either side.
    pub forfeits: u64,
    /// Games with the same moves as an earlier one between the same two engines.
    pub duplicates: u64,
    /// Summed over the games that were played out.
    pub discs: i64,
    /// The thinking time of this side and of the other.
    pub seconds: [f64; 2],
    /// For this side and for the other.
    pub clocks: [ClockUse; 2],
    pub pairs: Pairs,
}

impl Tally {
    pub(super) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// One game, for Black.
    fn of(game: &PlayedGame, clocks: [Option<Clock>; 2], is_duplicate: bool) -> Self {
        let result_is = |result| u64::from(game.score.cmp(&0) == result);
        Self {
            wins: result_is(Ordering::Greater),
            draws: result_is(Ordering::Equal),
            losses: result_is(Ordering::Less),
            forfeits: game.forfeit.is_some().into(),
            duplicates: is_duplicate.into(),
            discs: if game.forfeit.is_some() { 0 } else { game.score.into() },
            seconds: game.seconds,
            clocks: ClockUse::in_game(game, clocks),
            pairs: Pairs::default(),
        }
    }

    fn flipped(self) -> Self {
        Self {
            wins: self.losses,
            losses: self.wins,
            discs: -self.discs,
            seconds: [self.seconds[1], self.seconds[0]],
            clocks: [self.clocks[1], self.clocks[0]],
            pairs: self.pairs.flipped(),
            ..self
        }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
            forfeits: self.forfeits + other.forfeits,
            duplicates: self.duplicates + other.duplicates,
            discs: self.discs + other.discs,
            seconds: [0, 1].map(|side| self.seconds[side] + other.seconds[side]),
            clocks: [0, 1].map(|side| self.clocks[side] + other.clocks[side]),
            pairs: self.pairs + other.pairs,
        }
    }
}

/// An SPRT under way. It takes the pairs in the order of the schedule and not as they end, so that
/// neither quick games nor the number of workers can sway it.
pub(super) struct Trial {
    pub sprt: Sprt,
    /// No more are added once there is a verdict.
    pub pairs: Pairs,
    pub verdict: Option<Verdict>,
    /// The pairs that ended ahead of their turn, with their half points and whether they repeat.
    early: HashMap<u64, (usize, bool)>,
}

impl Trial {
    fn new(sprt: Sprt) -> Self {
        Self { sprt, pairs: Pairs::default(), verdict: None, early: HashMap::new() }
    }

    fn add(&mut self, pair: u64, half_points: usize, is_repeat: bool) {
        self.early.insert(pair, (half_points, is_repeat));
        while self.verdict.is_none()
            && let Some((half_points, is_repeat)) = self.early.remove(&self.pairs.len())
        {
            self.pairs.record(half_points, is_repeat);
            self.verdict = self.sprt.verdict(self.pairs);
        }
    }
}

/// What is needed of a game when the other game of its pair ends.
#[derive(Clone, Copy, Hash)]
struct Finished {
    /// Of the earlier engine of the pairing.
    half_points: usize,
    /// A hash of the pairing and the moves.
    course: u64,
}

pub(super) struct Standings {
    pub names: Vec<String>,
    /// How many games each engine forfeited for each reason.
    pub forfeits: BTreeMap<(String, Reason), u64>,
    pub trial: Option<Trial>,
    schedule: Schedule,
    /// One for each engine.
    clocks: Vec<Option<Clock>>,
    /// One for each pairing, for its earlier engine.
    tallies: Vec<Tally>,
    finished: HashMap<u64, Finished>,
    seen_games: HashSet<u64>,
    seen_pairs: HashSet<u64>,
}

impl Standings {
    pub(super) fn of(settings: &Settings, games: &[PlayedGame]) -> Self {
        let schedule = settings.schedule();
        let mut standings = Self {
            names: settings.names(),
            forfeits: BTreeMap::new(),
            trial: settings.sprt.map(Trial::new),
            tallies: vec![Tally::default(); schedule.pairings().len()],
            schedule,
            clocks: settings
                .engines
                .iter()
                .map(|words| time_control::clock(words.get("tc")?).ok())
                .collect(),
            finished: HashMap::new(),
            seen_games: HashSet::new(),
            seen_pairs: HashSet::new(),
        };
        games.iter().for_each(|game| standings.add(game));
        standings
    }

    pub(super) fn add(&mut self, game: &PlayedGame) {
        let fixture = self.schedule.fixture(game.index());
        let course = hash((fixture.pairing, &game.start, &game.moves));
        let is_duplicate = game.forfeit.is_none() && !self.seen_games.insert(course);
        let clocks = [fixture.black, fixture.white].map(|engine| self.clocks[engine]);
        let for_black = Tally::of(game, clocks, is_duplicate);
        let tally = if fixture.black < fixture.white { for_black } else { for_black.flipped() };
        self.tallies[fixture.pairing] = self.tallies[fixture.pairing] + tally;

        if let Some(forfeit) = &game.forfeit {
            *self.forfeits.entry((forfeit.engine.clone(), forfeit.reason)).or_default() += 1;
        }
        let half_points = (2 * tally.wins + tally.draws) as usize;
        self.finished.insert(fixture.index, Finished { half_points, course });
        self.add_pair_if_complete(fixture);
    }

    fn add_pair_if_complete(&mut self, fixture: Fixture) {
        let game = |leg| self.finished.get(&(2 * fixture.pair() + leg));
        let (Some(first), Some(second)) = (game(0), game(1)) else { return };
        let half_points = first.half_points + second.half_points;
        let is_repeat = !self.seen_pairs.insert(hash((first, second)));
        self.tallies[fixture.pairing].pairs.record(half_points, is_repeat);
        if let Some(trial) = &mut self.trial {
            trial.add(fixture.pair(), half_points, is_repeat);
        }
    }

    /// Whether the game with this index has been played.
    pub(super) fn has(&self, index: u64) -> bool {
        self.finished.contains_key(&index)
    }

    pub(super) fn is_decided(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.verdict.is_some())
    }

    /// Each pairing, with the result of the first.
    pub(super) fn pairings(&self) -> impl Iterator<Item = ([usize; 2], Tally)> {
        self.schedule.pairings().iter().copied().zip(self.tallies.iter().copied())
    }

    /// One engine's result against all the others.
    pub(super) fn against_the_field(&self, engine: usize) -> Tally {
        let own = self.pairings().filter(|(engines, _)| engines.contains(&engine));
        own.map(|([first, _], tally)| if first == engine { tally } else { tally.flipped() })
            .fold(Tally::default(), Add::add)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sprt_waits_for_a_slow_pair_and_then_stands_by_its_verdict() {
        let mut trial = Trial::new(Sprt::new(0.0, 100.0, 0.05, 0.05).unwrap());
        (1..50).for_each(|pair| trial.add(pair, if pair < 20 { 4 } else { 0 }, false));
        assert_eq!((trial.verdict, trial.pairs.len()), (None, 0));
        trial.add(0, 4, false);
        // Each double win multiplies the odds by 0.64 / 0.5, and twelve of them exceed 19.
        assert_eq!((trial.verdict, trial.pairs.len()), (Some(Verdict::H1), 12));
    }
}
