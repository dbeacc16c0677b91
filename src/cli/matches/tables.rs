//! The result of a match, for people.

use std::collections::HashMap;
use std::slice;

use crate::cli::output::{cell, table};
use crate::json::rounded;
use crate::matches::{ForfeitCount, MatchResult, RatingRow, ResultRow, SprtState};
use crate::stats::{Hypothesis, Sprt};

const GROUPS_NOTE: &str = "No games link the groups, so their ratings cannot be compared.";

pub(super) fn report(result: &MatchResult) -> String {
    let mut text = rows("Engine", &result.standings) + "\n\n";
    if result.standings.iter().any(|row| row.group.is_some()) {
        text += &format!("{GROUPS_NOTE}\n\n");
    }
    if result.pairings.len() > 1 {
        text += &format!("{}\n\n{}\n\n", crosstable(result), rows("Pairing", &result.pairings));
    }
    text + &totals(result)
}

/// An engine's games against each opponent, and then its rating.
pub(super) fn rating(result: &MatchResult) -> String {
    let opponents = result.standings.iter().filter(|row| row.name != result.first.name);
    let line = |row: &ResultRow| {
        let counts = [row.losses, row.draws, row.wins].map(|count| count.to_string());
        [&[cell(&row.name)], &counts[..]].concat()
    };
    let met =
        table(&["Against", "Wins", "Draws", "Losses"]).add_rows(opponents.map(line)).trim_fmt();
    format!("{met}\n\n{}\n\n{}", rows("Engine", slice::from_ref(&result.first)), totals(result))
}

/// A rating list.
pub(super) fn list(rows: &[RatingRow]) -> String {
    let has_no_upset = |row: &RatingRow| !row.anchor && row.games == row.wins.max(row.losses);
    let line = |row: &RatingRow| {
        let group = row.group.map(|group| format!(" (group {group})")).unwrap_or_default();
        let [elo, low, high] = [row.elo, row.elo_95[0], row.elo_95[1]].map(|it| rounded(it, 0));
        let interval = if row.anchor { "anchor".into() } else { format!("{low} to {high}") };
        let mark = if has_no_upset(row) { "*" } else { "" };
        let counts = [row.games, row.wins, row.draws, row.losses].map(|count| count.to_string());
        [&[cell(&row.name) + &group, format!("{mark}{elo}"), interval], &counts[..]].concat()
    };
    let header = ["Player", "Elo", "95% interval", "Games", "Wins", "Draws", "Losses"];
    let mut text = table(&header).add_rows(rows.iter().map(line)).trim_fmt();
    if rows.iter().any(has_no_upset) {
        text += "\n\n* Only wins or only losses: the true rating may lie any amount further out.";
    }
    if rows.iter().any(|row| row.group.is_some()) {
        text += &format!("\n\n{GROUPS_NOTE}");
    }
    text
}

/// Each engine's percentage of the points against each other one, in the order of the standings.
fn crosstable(result: &MatchResult) -> String {
    let mut shares = HashMap::new();
    for row in result.pairings.iter().filter(|row| row.games > 0) {
        let (name, opponent) = (&*row.name, row.opponent.as_deref().unwrap_or_default());
        let share = (100 * row.wins + 50 * row.draws) as f64 / row.games as f64;
        shares.extend([([name, opponent], share), ([opponent, name], 100.0 - share)]);
    }
    let line = |(rank, row): (usize, &ResultRow)| {
        let against = |other: &ResultRow| {
            let share = shares.get(&[&*row.name, &*other.name]);
            share.map_or("-".into(), |share| format!("{share:.1}"))
        };
        let name = format!("{rank} {}", cell(&row.name));
        Vec::from_iter([name].into_iter().chain(result.standings.iter().map(against)))
    };
    let ranks = Vec::from_iter((1..=result.standings.len()).map(|rank| rank.to_string()));
    let header = Vec::from_iter(["% against"].into_iter().chain(ranks.iter().map(String::as_str)));
    table(&header).add_rows((1..).zip(&result.standings).map(line)).trim_fmt()
}

fn totals(result: &MatchResult) -> String {
    let total = |count: fn(&ResultRow) -> u64| result.pairings.iter().map(count).sum::<u64>();
    let (games, duplicates) = (total(|row| row.games), total(|row| row.duplicates));
    let mut text =
        format!("{games} games, {duplicates} duplicates, {} forfeits", total(|r| r.forfeits));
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
