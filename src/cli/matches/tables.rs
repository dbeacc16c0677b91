//! The result of a match, for people.

use crate::cli::output::{cell, table};
use crate::matches::{ForfeitCount, MatchResult, ResultRow, SprtState};
use crate::stats::{Hypothesis, Sprt};

pub(super) fn report(result: &MatchResult) -> String {
    let mut text = rows("Engine", &result.standings) + "\n\n";
    if result.standings.iter().any(|row| row.group.is_some()) {
        text += "No games link the groups, so their ratings cannot be compared.\n\n";
    }
    if result.pairings.len() > 1 {
        text += &(rows("Pairing", &result.pairings) + "\n\n");
    }
    let total = |count: fn(&ResultRow) -> u64| result.pairings.iter().map(count).sum::<u64>();
    let (games, duplicates) = (total(|row| row.games), total(|row| row.duplicates));
    text += &format!("{games} games, {duplicates} duplicates, {} forfeits", total(|r| r.forfeits));
    for ForfeitCount { name, reason, games } in &result.forfeits_by {
        text += &format!("\n{} forfeited {games}: {reason}", cell(name));
    }
    text + &result.sprt.map(sprt_line).unwrap_or_default()
}

/// A few short lines on the first engine, for the live display.
pub(crate) fn headline(result: &MatchResult) -> String {
    let [name, wins, draws, losses, discs, elo, interval, ..] = cells(&result.first);
    let ResultRow { seconds: [own, others], forfeits, duplicates, .. } = result.first;
    let sprt = result.sprt.map(sprt_line).unwrap_or_default();
    format!(
        "{name}: +{wins} ={draws} -{losses}, Elo {elo} ({interval}), discs {discs}\n\
         thinking {own:.1} s to {others:.1} s, forfeits {forfeits}, duplicates {duplicates}{sprt}"
    )
}

fn rows(title: &str, rows: &[ResultRow]) -> String {
    let usual = [title, "Wins", "Draws", "Losses", "Discs", "Elo", "95% interval", "Seconds"];
    let is_timed = rows.iter().any(|row| row.clock_used.is_some() || row.lost_on_time > 0);
    let timed: &[&str] = if is_timed { &["Clock used", "Lost on time"] } else { &[] };
    let header = [&usual, timed].concat();
    table(&header)
        .add_rows(rows.iter().map(|row| cells(row).into_iter().take(header.len())))
        .trim_fmt()
}

fn cells(row: &ResultRow) -> [String; 10] {
    let opponent = row.opponent.as_ref().map(|name| format!(" vs {name}")).unwrap_or_default();
    let group = row.group.map(|group| format!(" (group {group})")).unwrap_or_default();
    // A perfect score bounds the lead on one side only.
    let elo = |elo: f64| elo.is_finite().then(|| format!("{elo:+.1}"));
    let interval = match row.elo_95.map(elo) {
        [Some(low), Some(high)] => format!("{low} to {high}"),
        [Some(low), None] => format!("above {low}"),
        [None, Some(high)] => format!("below {high}"),
        [None, None] => "-".into(),
    };
    [
        cell(&format!("{}{opponent}{group}", row.name)),
        row.wins.to_string(),
        row.draws.to_string(),
        row.losses.to_string(),
        row.discs.map_or("-".into(), |discs| format!("{discs:+.2}")),
        elo(row.elo).unwrap_or("-".into()),
        interval,
        format!("{:.2}", row.seconds[0]),
        row.clock_used.map_or("-".into(), |percent| format!("{percent:.0}%")),
        row.lost_on_time.to_string(),
    ]
}

fn sprt_line(state: SprtState) -> String {
    let SprtState { sprt: Sprt { elo0, elo1, .. }, llr, bounds: [lower, upper], games, .. } = state;
    let verdict = match state.accepted {
        Some(Hypothesis::H0) => format!("H0 accepted: {elo0} Elo rather than {elo1}"),
        Some(Hypothesis::H1) => format!("H1 accepted: {elo1} Elo rather than {elo0}"),
        None => format!("undecided between {elo0} and {elo1} Elo"),
    };
    format!("\nSPRT: LLR {llr:.2} ({lower:.2} to {upper:.2}) after {games} games, {verdict}")
}
