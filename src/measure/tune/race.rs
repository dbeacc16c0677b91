//! The settings of one phase as they race: what to try next, which have lost, and which is best.

use std::cmp::Reverse;

use super::curve::{Curve, Lead};
use super::phase::Phase;
use super::settings::Tune;
use super::trial::{Entry, Trial};
use crate::json::rounded;
use crate::measure::figure::NORMAL_95;
use crate::score::Confidence;

/// Between two looks at the data lie at least so many rounds, and this part of those so far.
pub(super) const FIRST_LOOK: usize = 16;
const ROUNDS_PER_LOOK: usize = 8;
/// The chance that one setting is ever dropped for one that is no better, however many looks follow.
const DROP_RISK: f64 = 0.025;
/// The bound for that is tightest at about ten times this many rounds.
const MIXTURE_ROUNDS: f64 = 16.0;
/// The sample of deep nodes is this part of the other, and takes at most so many from a trial.
const SAMPLES_PER_DEEP: usize = 10;
const DEEP_PER_TRIAL: usize = 8;

pub(super) struct Race<'a> {
    pub tune: &'a Tune,
    pub phase: Phase,
    /// From the lowest.
    pub settings: Vec<Confidence>,
    pub trials: Vec<Trial>,
    pub curve: Curve,
    /// The span of the settings that have not lost.
    pub running: [Confidence; 2],
    /// How many positions or openings there are.
    items: usize,
    /// The most trials of one setting, and how many each has been given.
    limit: usize,
    turns: Vec<usize>,
    rounds: usize,
}

impl<'a> Race<'a> {
    pub(super) fn new(tune: &'a Tune, phase: Phase, items: usize, limit: usize) -> Self {
        let settings = tune.settings();
        let (running, turns) =
            ([settings[0], settings[settings.len() - 1]], vec![0; settings.len()]);
        let (trials, curve) = Default::default();
        Self { tune, phase, settings, trials, curve, running, items, limit, turns, rounds: 0 }
    }

    fn is_decided(&self) -> bool {
        self.running[0] == self.running[1] && self.settings.len() > 1
    }

    /// Whether `setting` is still tried. At a depth the unpruned search costs more than all others,
    /// so there none is dropped, and the rows stay comparable.
    pub(super) fn is_running(&self, setting: Confidence) -> bool {
        self.tune.tolerance().is_some() || (self.running[0]..=self.running[1]).contains(&setting)
    }

    /// The place among `races` of the one that lags behind and is not over, with its next trials.
    pub(super) fn next(races: &mut [Self]) -> Option<(usize, Vec<Trial>)> {
        let mut order = Vec::from_iter(0..races.len());
        order.sort_by_key(|&place| races[place].trials.len());
        order.into_iter().map(|place| (place, races[place].plan())).find(|(_, it)| !it.is_empty())
    }

    /// The trials up to the next look; none if the race is over.
    fn plan(&mut self) -> Vec<Trial> {
        let mut trials = Vec::new();
        if self.is_decided() {
            return trials;
        }
        // Only time makes a game from the same opening another game.
        let may_repeat = self.tune.is_timed() && self.tune.plays_games();
        let end = self.rounds + FIRST_LOOK.max(self.rounds / ROUNDS_PER_LOOK);
        for round in self.rounds..if may_repeat { end } else { end.min(self.items) } {
            for lineup in self.lineups() {
                let turns = || lineup.iter().map(|&place| self.turns[place]);
                if turns().max() < Some(self.limit) || self.limit > 0 && turns().min() == Some(0) {
                    let entries = lineup.iter().map(|&place| self.enter(place, round)).collect();
                    trials.push(Trial { phase: self.phase, round, entries });
                }
            }
        }
        self.rounds = trials.last().map_or(self.rounds, |last| last.round + 1);
        trials
    }

    /// Whether more games were wanted than the openings give.
    pub(super) fn lacks_openings(&self) -> bool {
        let is_cut_short = self.rounds == self.items && self.trials_left() > 0;
        self.tune.plays_games() && (self.rounds > self.items || is_cut_short)
    }

    /// About how many trials are yet to be planned, if no other setting loses.
    pub(super) fn trials_left(&self) -> usize {
        let running = self.settings.iter().zip(&self.turns).filter(|it| self.is_running(*it.0));
        let turns: usize = running.map(|(_, &turns)| self.limit.saturating_sub(turns)).sum();
        if self.is_decided() { 0 } else { turns / self.lineups()[0].len() }
    }

    /// The places of those that meet in each trial of a round. A round robin tells more of every
    /// difference than as many games against one opponent.
    fn lineups(&self) -> Vec<Vec<usize>> {
        let places =
            (0..self.settings.len()).filter(|&place| self.is_running(self.settings[place]));
        let mut places = Vec::from_iter(places);
        if !self.tune.plays_games() {
            return vec![places];
        }
        // So that even the shortest run links all to the baseline. One that is alone plays itself.
        places.sort_by_key(|&place| self.settings[place] != self.tune.baseline);
        places.resize(places.len().max(2), places[0]);
        let with_later = |first: usize| places[first + 1..].iter().map(move |&it| (first, it));
        (0..places.len())
            .flat_map(with_later)
            .map(|(first, other)| vec![places[first], other])
            .collect()
    }

    /// Gives a setting its next turn, with that turn's share of the samples.
    fn enter(&mut self, place: usize, round: usize) -> Entry {
        let (turn, size) = (self.turns[place], self.tune.sample_size);
        let until = |size: usize, turn: usize| size.saturating_mul(turn).div_ceil(self.limit);
        let share = |size| until(size, turn + 1) - until(size, turn);
        let sizes = [share(size), share(size / SAMPLES_PER_DEEP).min(DEEP_PER_TRIAL)];
        self.turns[place] += 1;
        Entry::new(
            self.settings[place],
            sizes,
            self.tune.options.seed.wrapping_add((round + turn) as u64),
        )
    }

    /// Fits the curve to all trials, and gives the settings that have now lost. One comes back if
    /// later trials put that in doubt.
    pub(super) fn look(&mut self) -> Vec<Confidence> {
        if self.trials.is_empty() {
            return Vec::new();
        }
        // A resumed run finds them in another order, on which rounding would depend.
        self.trials.sort_by_cached_key(Trial::key);
        let merit = |it: &Entry| (self.place(it.confidence), it.outcome.merit);
        let merits = |it: &Trial| (it.round % self.items, it.entries.iter().map(merit).collect());
        let trials = Vec::from_iter(self.trials.iter().map(merits));
        let repeats = self.rounds.div_ceil(self.items);
        self.curve = Curve::fit(&self.settings, self.tune.plays_games(), repeats, &trials);
        // Robbins's normal mixture boundary, which holds at all numbers of rounds at once.
        let ratio = self.rounds as f64 / MIXTURE_ROUNDS;
        let errors =
            ((1.0 + 1.0 / ratio) * ((1.0 + ratio) / (2.0 * DROP_RISK).powi(2)).ln()).sqrt();
        let before =
            Vec::from_iter(self.settings.iter().copied().filter(|&it| self.is_running(it)));
        self.running = self.span(&self.settings, errors);
        before.into_iter().filter(|&it| !self.is_running(it)).collect()
    }

    pub(super) fn entries(&self, setting: Confidence) -> impl Iterator<Item = &Entry> {
        self.trials.iter().flat_map(|it| &it.entries).filter(move |it| it.confidence == setting)
    }

    /// The setting that the others are shown against: the baseline in games, 100% at a depth, and
    /// else the one that lost least.
    pub(super) fn origin(&self) -> Confidence {
        let merit = |it| self.curve.measured_lead(self.place(it), 0).value;
        let least = self.settings.iter().copied().max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
        let given = self.tune.tolerance().map(|_| Confidence::CERTAIN);
        given.or(least.filter(|_| !self.tune.plays_games())).unwrap_or(self.tune.baseline)
    }

    pub(super) fn measured_lead(&self, setting: Confidence) -> Lead {
        self.curve.measured_lead(self.place(setting), self.place(self.origin()))
    }

    fn place(&self, setting: Confidence) -> usize {
        self.settings.partition_point(|&it| it < setting)
    }

    /// The settings, and round numbers between them.
    pub(super) fn candidates(&self) -> Vec<Confidence> {
        let all = (self.settings[0].0..=self.settings[self.settings.len() - 1].0).map(Confidence);
        let step = |it: Confidence| if it > Confidence::whole(99) { 10 } else { 100 };
        all.filter(|&it| it.0.is_multiple_of(step(it)) || self.settings.contains(&it)).collect()
    }

    /// The best confidence, and the span of those that cannot be told from it.
    pub(super) fn result(&self) -> (Confidence, [Confidence; 2]) {
        if self.tune.tolerance().is_some() {
            return (self.span(&self.settings, 0.0)[0], self.span(&self.settings, NORMAL_95));
        }
        let (candidates, usual) = (self.candidates(), self.tune.baseline);
        let merit =
            |it: Confidence| (1e9 * self.curve.lead(it, self.settings[0]).value).round() as i64;
        let best =
            candidates.iter().max_by_key(|&&it| (merit(it), Reverse(it.0.abs_diff(usual.0))));
        (*best.expect("there is a setting"), self.span(&candidates, NORMAL_95))
    }

    /// The lowest and the highest of `candidates` that may be best, within so many standard `errors`.
    fn span(&self, candidates: &[Confidence], errors: f64) -> [Confidence; 2] {
        let ends = match self.tune.tolerance() {
            Some(allowed) => [-errors, errors].map(|errors| {
                candidates
                    .iter()
                    .find(|&&it| rounded(-self.measured_lead(it).plus(-errors), 4) <= allowed)
            }),
            None => {
                let beats =
                    |rival, it| rival != it && self.curve.lead(rival, it).plus(-errors) > 0.0;
                let is_unbeaten =
                    |it: &&Confidence| !candidates.iter().any(|&rival| beats(rival, **it));
                [candidates.iter().find(is_unbeaten), candidates.iter().rfind(is_unbeaten)]
            }
        };
        ends.map(|end| *end.unwrap_or(&candidates[candidates.len() - 1]))
    }
}
