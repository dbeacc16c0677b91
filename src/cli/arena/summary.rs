//! The result of a match, for people and as JSON.

use std::fmt;

use serde::Serialize;

use super::record::Reason;
use super::standings::{Standings, Tally, Trial};
use super::stats::{Sprt, Verdict};
use crate::cli::output::{rounded, table};

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    /// The first engine against all the others.
    #[serde(flatten)]
    first: Row<'a>,
    forfeits_by: Vec<ForfeitCount<'a>>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<SprtState>,
    /// Every engine against all the others, best first.
    standings: Vec<Row<'a>>,
    pairings: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    opponent: Option<&'a str>,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    forfeits: u64,
    elo: Elo,
    elo_95: [Elo; 2],
    discs: Option<f64>,
    seconds: [f64; 2],
    duplicates: u64,
    pairs: [u64; 5],
    /// In percent; only for an engine with a clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock_used: Option<f64>,
    lost_on_time: u64,
}

#[derive(Serialize)]
struct ForfeitCount<'a> {
    name: &'a str,
    reason: Reason,
    games: u64,
}

#[derive(Serialize)]
struct SprtState {
    #[serde(flatten)]
    sprt: Sprt,
    llr: f64,
    bounds: [f64; 2],
    games: u64,
    accepted: Option<Verdict>,
}

/// In JSON it is `null` unless it is finite.
#[derive(Clone, Copy, Serialize)]
struct Elo(f64);

impl<'a> Summary<'a> {
    pub(super) fn new(standings: &'a Standings, complete: bool) -> Self {
        let names = &standings.names;
        let overall = |engine: usize| Row::new(&names[engine], standings.against_the_field(engine));
        let mut ranked: Vec<_> = (0..names.len()).map(overall).collect();
        ranked.sort_by(|a, b| b.elo.0.total_cmp(&a.elo.0));

        let pairings = standings.pairings().map(|([first, second], tally)| Row {
            opponent: Some(&names[second]),
            ..Row::new(&names[first], tally)
        });
        let forfeits = standings.forfeits.iter();
        Self {
            first: overall(0),
            forfeits_by: forfeits
                .map(|((name, reason), &games)| ForfeitCount { name, reason: *reason, games })
                .collect(),
            complete,
            sprt: standings.trial.as_ref().map(SprtState::new),
            standings: ranked,
            pairings: pairings.collect(),
        }
    }

    /// A few short lines on the first engine, for the live display.
    pub(super) fn headline(&self) -> String {
        let Row { name, wins, draws, losses, elo, seconds: [own, others], .. } = &self.first;
        let Row { forfeits, duplicates, .. } = &self.first;
        let (interval, discs) = (self.first.interval(), self.first.mean_discs());
        let sprt = self.sprt.iter().map(|sprt| format!("\n{sprt}")).collect::<String>();
        format!(
            "{name}: +{wins} ={draws} -{losses}, Elo {elo} ({interval}), discs {discs}\n\
             thinking {own:.1} s to {others:.1} s, forfeits {forfeits}, duplicates {duplicates}{sprt}"
        )
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", Row::table("Engine", &self.standings))?;
        if self.pairings.len() > 1 {
            writeln!(f, "\n{}", Row::table("Pairing", &self.pairings))?;
        }
        let total = |count: fn(&Row<'_>) -> u64| self.pairings.iter().map(count).sum::<u64>();
        let (games, duplicates) = (total(|row| row.games), total(|row| row.duplicates));
        write!(f, "\n{games} games, {duplicates} duplicates, {} forfeits", total(|r| r.forfeits))?;
        for ForfeitCount { name, reason, games } in &self.forfeits_by {
            write!(f, "\n{name} forfeited {games}: {reason}")?;
        }
        self.sprt.iter().try_for_each(|sprt| write!(f, "\n{sprt}"))
    }
}

impl<'a> Row<'a> {
    fn new(name: &'a str, tally: Tally) -> Self {
        let played_out = tally.games() - tally.forfeits;
        Self {
            name,
            opponent: None,
            games: tally.games(),
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            forfeits: tally.forfeits,
            elo: Elo::new(tally.pairs.elo()),
            elo_95: tally.pairs.elo_95().map(Elo::new),
            discs: (played_out > 0).then(|| rounded(tally.discs as f64 / played_out as f64, 2)),
            seconds: tally.seconds.map(|seconds| rounded(seconds, 3)),
            duplicates: tally.duplicates,
            pairs: tally.pairs.counts,
            clock_used: tally.clocks[0].percent().map(|percent| rounded(percent, 1)),
            lost_on_time: tally.clocks[0].losses,
        }
    }

    fn table(title: &str, rows: &[Self]) -> String {
        let usual = [title, "Wins", "Draws", "Losses", "Discs", "Elo", "95% interval", "Seconds"];
        let is_timed = rows.iter().any(|row| row.clock_used.is_some() || row.lost_on_time > 0);
        let timed: &[&str] = if is_timed { &["Clock used", "Lost on time"] } else { &[] };
        let header = [&usual, timed].concat();
        table(&header)
            .add_rows(rows.iter().map(|row| row.cells().into_iter().take(header.len())))
            .trim_fmt()
    }

    fn cells(&self) -> [String; 10] {
        let opponent = self.opponent.map(|name| format!(" vs {name}")).unwrap_or_default();
        [
            format!("{}{opponent}", self.name),
            self.wins.to_string(),
            self.draws.to_string(),
            self.losses.to_string(),
            self.mean_discs(),
            self.elo.to_string(),
            self.interval(),
            format!("{:.2}", self.seconds[0]),
            self.clock_used.map_or("-".into(), |percent| format!("{percent:.0}%")),
            self.lost_on_time.to_string(),
        ]
    }

    fn interval(&self) -> String {
        format!("{} to {}", self.elo_95[0], self.elo_95[1])
    }

    fn mean_discs(&self) -> String {
        self.discs.map_or("-".into(), |discs| format!("{discs:+.2}"))
    }
}

impl SprtState {
    fn new(&Trial { sprt, pairs, verdict, .. }: &Trial) -> Self {
        Self {
            sprt,
            llr: rounded(sprt.llr(pairs), 3),
            bounds: sprt.bounds().map(|bound| rounded(bound, 3)),
            games: 2 * pairs.len(),
            accepted: verdict,
        }
    }
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sprt: Sprt { elo0, elo1, .. }, llr, bounds: [lower, upper], games, .. } = self;
        write!(f, "SPRT: LLR {llr:.2} ({lower:.2} to {upper:.2}) after {games} games, ")?;
        match self.accepted {
            Some(Verdict::H0) => write!(f, "H0 accepted: {elo0} Elo rather than {elo1}"),
            Some(Verdict::H1) => write!(f, "H1 accepted: {elo1} Elo rather than {elo0}"),
            None => write!(f, "undecided between {elo0} and {elo1} Elo"),
        }
    }
}

impl Elo {
    fn new(elo: f64) -> Self {
        Self(rounded(elo, 1))
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_nan() { f.write_str("-") } else { write!(f, "{:+.1}", self.0) }
    }
}
