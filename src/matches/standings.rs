//! The running result of a match.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::Duration;

use super::adaptive::AdaptiveRating;
use super::format::MatchSettings;
use super::game::{ForfeitReason, PlayedGame};
use super::schedule::{Schedule, ScheduledGame};
use super::time_use::TimeLimit;
use crate::stats::{Hypothesis, Pentanomial, Sprt};

/// What some games came to, for one engine.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// By either side.
    pub forfeits: u64,
    pub lost_on_time: u64,
    /// Games with the same moves as an earlier one between the same two engines.
    pub duplicates: u64,
    /// Summed over the games that were played out.
    pub discs: i64,
    /// The thinking time of this engine and of its opponents.
    pub seconds: [f64; 2],
    /// The seconds that it spent and that it was given, in the games that it played out on a
    /// clock or a move time.
    pub clock: [f64; 2],
    pub pairs: Pentanomial,
}

impl Totals {
    /// Counts `game` for the engine on `side`, 0 for Black, which was `given` some time or no limit.
    fn add(&mut self, game: &PlayedGame, side: usize, given: Option<Duration>, is_duplicate: bool) {
        let score = [game.score, -game.score][side];
        self.wins += u64::from(score > 0);
        self.draws += u64::from(score == 0);
        self.losses += u64::from(score < 0);
        self.duplicates += u64::from(is_duplicate);
        self.seconds[0] += game.seconds[side];
        self.seconds[1] += game.seconds[1 - side];
        if let Some(forfeit) = &game.forfeit {
            self.forfeits += 1;
            self.lost_on_time += u64::from(score < 0 && forfeit.reason == ForfeitReason::Time);
            return;
        }
        self.discs += i64::from(score);
        if let Some(given) = given {
            self.clock = [self.clock[0] + game.seconds[side], self.clock[1] + given.as_secs_f64()];
        }
    }
}

/// An SPRT under way. It takes the pairs in the order of the schedule and not as they end, so that
/// neither quick games nor the number of workers can sway it.
pub(super) struct RunningSprt {
    pub sprt: Sprt,
    /// No more are added once there is a verdict.
    pub pairs: Pentanomial,
    pub verdict: Option<Hypothesis>,
    /// The pairs that ended ahead of their turn, with their half points and whether they repeat.
    early: HashMap<u64, (usize, bool)>,
}

impl RunningSprt {
    fn new(sprt: Sprt) -> Self {
        Self { sprt, pairs: Pentanomial::default(), verdict: None, early: HashMap::new() }
    }

    fn add(&mut self, pair: u64, half_points: usize, is_repeat: bool) {
        self.early.insert(pair, (half_points, is_repeat));
        while self.verdict.is_none()
            && let Some((half_points, is_repeat)) = self.early.remove(&self.pairs.pairs())
        {
            self.pairs.record(half_points, is_repeat);
            self.verdict = self.sprt.verdict(self.pairs);
        }
    }
}

/// The games so far, counted. [`MatchResult::new`](super::MatchResult::new) gives the figures.
pub struct Standings {
    pub(super) names: Vec<String>,
    /// How many games each engine forfeited for each reason.
    pub(super) forfeits: BTreeMap<(String, ForfeitReason), u64>,
    pub(super) sprt: Option<RunningSprt>,
    pub(super) rating: Option<AdaptiveRating>,
    schedule: Schedule,
    /// These two have one for each engine.
    pub(super) overall: Vec<Totals>,
    limits: Vec<TimeLimit>,
    /// For each pairing, those of its earlier engine and of its later one.
    totals: Vec<[Totals; 2]>,
    /// Black's half points in each finished game, and a hash of the pairing and the moves.
    finished: HashMap<u64, (usize, u64)>,
    seen_games: HashSet<u64>,
    seen_pairs: HashSet<u64>,
}

impl Standings {
    pub(super) fn of(settings: &MatchSettings, games: &[PlayedGame]) -> Self {
        let (schedule, engines) = (settings.schedule(), settings.engines.iter());
        let mut standings = Self {
            names: engines
                .clone()
                .map(|words| words.get("name").cloned().unwrap_or_default())
                .collect(),
            forfeits: BTreeMap::new(),
            sprt: settings.sprt.map(RunningSprt::new),
            rating: settings.adaptive.then(AdaptiveRating::new),
            totals: vec![Default::default(); schedule.pairings().len()],
            overall: vec![Totals::default(); settings.engines.len()],
            schedule,
            limits: engines.map(TimeLimit::of).collect(),
            finished: HashMap::new(),
            seen_games: HashSet::new(),
            seen_pairs: HashSet::new(),
        };
        games.iter().for_each(|game| standings.add(game));
        standings
    }

    pub(super) fn add(&mut self, game: &PlayedGame) {
        let scheduled = self.schedule.game(game.index());
        let moves = hash((scheduled.pairing, &game.start, &game.moves));
        let is_duplicate = game.forfeit.is_none() && !self.seen_games.insert(moves);
        let engines = [scheduled.black, scheduled.white];
        for (side, engine) in engines.into_iter().enumerate() {
            let given = self.limits[engine].given(|| Some(game.moves_asked().ok()?.0[side]));
            for totals in self.totals_of(engine, scheduled.pairing) {
                totals.add(game, side, given, is_duplicate);
            }
        }
        if let Some(forfeit) = &game.forfeit {
            *self.forfeits.entry((forfeit.engine.clone(), forfeit.reason)).or_default() += 1;
        }
        self.finished.insert(scheduled.index, ((game.score.signum() + 1) as usize, moves));
        self.add_pair_if_complete(scheduled);
        self.rating.iter_mut().for_each(|rating| rating.add(game));
    }

    fn add_pair_if_complete(&mut self, game: ScheduledGame) {
        let leg = |leg| self.finished.get(&(2 * game.pair() + leg));
        let (Some(first), Some(second)) = (leg(0), leg(1)) else { return };
        // The earlier engine has Black in the first game, and White in the second.
        let half_points = first.0 + (2 - second.0);
        let is_repeat = !self.seen_pairs.insert(hash((first, second)));
        let [earlier, later] = self.schedule.pairings()[game.pairing];
        for (engine, half_points) in [(earlier, half_points), (later, 4 - half_points)] {
            for totals in self.totals_of(engine, game.pairing) {
                totals.pairs.record(half_points, is_repeat);
            }
        }
        if let Some(sprt) = &mut self.sprt {
            sprt.add(game.pair(), half_points, is_repeat);
        }
    }

    /// The engine's totals in the pairing, and against all.
    fn totals_of(&mut self, engine: usize, pairing: usize) -> [&mut Totals; 2] {
        let is_later = self.schedule.pairings()[pairing][1] == engine;
        [&mut self.totals[pairing][usize::from(is_later)], &mut self.overall[engine]]
    }

    /// Whether the game with this index has been played.
    pub(super) fn has(&self, index: u64) -> bool {
        self.finished.contains_key(&index)
    }

    pub(super) fn is_decided(&self) -> bool {
        self.sprt.as_ref().is_some_and(|sprt| sprt.verdict.is_some())
    }

    /// A warning for each engine whose thinking time is far from what it was given.
    pub(super) fn time_warnings(&self) -> impl Iterator<Item = String> {
        self.limits.iter().enumerate().filter_map(|(engine, limit)| {
            let [spent, given] = self.overall[engine].clock;
            Some(format!("{}: {}", self.names[engine], limit.warning(spent / given)?))
        })
    }

    /// The two engines of each pairing, with their totals.
    pub(super) fn pairings(&self) -> impl Iterator<Item = ([usize; 2], [Totals; 2])> {
        self.schedule.pairings().iter().copied().zip(self.totals.iter().copied())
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
        let mut test = RunningSprt::new(Sprt::new(0.0, 100.0, 0.05, 0.05).unwrap());
        (1..50).for_each(|pair| test.add(pair, if pair < 20 { 4 } else { 0 }, false));
        assert_eq!((test.verdict, test.pairs.pairs()), (None, 0));
        test.add(0, 4, false);
        // Each double win multiplies the odds by 0.64 / 0.5, and twelve of them exceed 19.
        assert_eq!((test.verdict, test.pairs.pairs()), (Some(Hypothesis::H1), 12));
    }
}
