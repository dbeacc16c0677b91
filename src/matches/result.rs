//! The result of a match. In JSON a number that is not finite is `null`.

use serde::Serialize;

use super::game::ForfeitReason;
use super::rating_list::RatingRow;
use super::standings::{RunningSprt, Standings, Totals};
use crate::json::rounded;
use crate::stats::{HeadToHead, Hypothesis, Sprt, ratings};

/// The figures of a match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The first engine against all the others.
    #[serde(flatten)]
    pub first: ResultRow,
    /// Who forfeited, and why.
    pub forfeits_by: Vec<ForfeitCount>,
    /// False if games are missing.
    pub complete: bool,
    /// The state of the test, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtState>,
    /// Every engine, best first, with its rating from one fit of all games.
    pub standings: Vec<ResultRow>,
    /// The earlier engine of each pairing against the later one, in the order of the engines.
    pub pairings: Vec<ResultRow>,
}

/// How one engine fared, against one opponent or against all. `docs/matches.md` explains each key.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the manual's JSON keys")]
pub struct ResultRow {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    pub elo: f64,
    pub elo_95: [f64; 2],
    pub discs: Option<f64>,
    pub seconds: [f64; 2],
    pub duplicates: u64,
    pub pairs: [u64; 5],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_used: Option<f64>,
    pub lost_on_time: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent_lost_on_time: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
}

/// The forfeits of one engine for one reason.
#[derive(Clone, Debug, Serialize)]
pub struct ForfeitCount {
    /// The engine.
    pub name: String,
    /// What it did.
    pub reason: ForfeitReason,
    /// How often.
    pub games: u64,
}

/// How far an SPRT has come.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtState {
    /// The test.
    #[serde(flatten)]
    pub sprt: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The ratios at which it ends.
    pub bounds: [f64; 2],
    /// The games that have entered it.
    pub games: u64,
    /// None while it is undecided.
    pub accepted: Option<Hypothesis>,
}

impl MatchResult {
    /// The figures of `standings`, which may be of a match that is not yet `complete`.
    pub fn new(standings: &Standings, complete: bool) -> Self {
        let names = &standings.names;
        let pairings = standings.pairings().map(|([first, second], [ours, theirs])| ResultRow {
            opponent: Some(names[second].clone()),
            opponent_lost_on_time: Some(theirs.lost_on_time),
            ..ResultRow::new(&names[first], ours)
        });
        let forfeits = standings.forfeits.clone().into_iter();
        let sprt =
            standings.sprt.as_ref().map(|&RunningSprt { sprt, pairs, verdict, .. }| SprtState {
                sprt,
                llr: rounded(sprt.llr(pairs), 3),
                bounds: sprt.bounds().map(|bound| rounded(bound, 3)),
                games: 2 * pairs.pairs(),
                accepted: verdict,
            });
        let mut first = ResultRow::new(&names[0], standings.overall[0]);
        let ranked = match &standings.rating {
            None => ranked(standings),
            Some(rating) => {
                let row = |rated: &RatingRow| {
                    if rated.anchor {
                        return rated.into();
                    }
                    (first.elo, first.elo_95) = (rated.elo, rated.elo_95);
                    first.clone()
                };
                rating.ratings().rows.iter().map(row).collect()
            }
        };
        Self {
            first,
            forfeits_by: forfeits
                .map(|((name, reason), games)| ForfeitCount { name, reason, games })
                .collect(),
            complete,
            sprt,
            standings: ranked,
            pairings: pairings.collect(),
        }
    }
}

/// The ratings have a mean of 0. But the weaker of just two engines is 0, so that the other's
/// rating is its lead.
fn ranked(standings: &Standings) -> Vec<ResultRow> {
    let results =
        standings.pairings().map(|(engines, [ours, _])| HeadToHead::pairs(engines, ours.pairs));
    let fitted = ratings(standings.names.len(), &Vec::from_iter(results));
    let has_groups = fitted.iter().flatten().any(|rating| rating.group > 0);
    let row = |engine: usize| {
        let totals = standings.overall[engine];
        let row = ResultRow::new(&standings.names[engine], totals);
        let Some(rating) = fitted[engine] else { return row };
        let (mut elo, mut interval) =
            (rating.elo, [-rating.margin, rating.margin].map(|it| rating.elo + it));
        if fitted.len() == 2 {
            // Each engine's interval is that of its lead, laid on the other's rating. The
            // pentanomial bounds are the better ones, where they are finite.
            let (other, exact) = ((-2.0 * elo).max(0.0), totals.pairs.elo_95());
            let bound =
                |end: usize| if exact[end].is_finite() { exact[end] } else { 2.0 * interval[end] };
            (elo, interval) = (other + 2.0 * elo, [0, 1].map(|end| other + bound(end)));
        }
        let (elo, elo_95) = (rounded(elo, 1), interval.map(|bound| rounded(bound, 1)));
        ResultRow { elo, elo_95, group: has_groups.then_some(rating.group + 1), ..row }
    };
    let mut rows = Vec::from_iter((0..fitted.len()).map(row));
    let place = |row: &ResultRow| (row.elo.is_nan(), row.group);
    rows.sort_by(|a, b| place(a).cmp(&place(b)).then(b.elo.total_cmp(&a.elo)));
    rows
}

/// A list knows nothing of discs, clocks and forfeits.
impl From<&RatingRow> for ResultRow {
    fn from(row: &RatingRow) -> Self {
        let RatingRow { elo, elo_95, wins, draws, losses, group, .. } = *row;
        let counted = Self::new(&row.name, Totals { wins, draws, losses, ..Totals::default() });
        Self { elo, elo_95, group, discs: None, ..counted }
    }
}

impl ResultRow {
    fn new(name: &str, totals: Totals) -> Self {
        let Totals { wins, draws, losses, forfeits, pairs, clock: [spent, given], .. } = totals;
        let played_out = wins + draws + losses - forfeits;
        Self {
            name: name.into(),
            opponent: None,
            games: wins + draws + losses,
            wins,
            draws,
            losses,
            forfeits,
            elo: rounded(pairs.elo(), 1),
            elo_95: pairs.elo_95().map(|elo| rounded(elo, 1)),
            discs: (played_out > 0).then(|| rounded(totals.discs as f64 / played_out as f64, 2)),
            seconds: totals.seconds.map(|seconds| rounded(seconds, 3)),
            duplicates: totals.duplicates,
            pairs: pairs.counts,
            clock_used: (given > 0.0).then(|| rounded(100.0 * spent / given, 1)),
            lost_on_time: totals.lost_on_time,
            opponent_lost_on_time: None,
            group: None,
        }
    }
}
