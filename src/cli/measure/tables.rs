//! The rows of `outflank tune` as a table.

use std::io;

use crate::cli::output::{print_line, table};
use crate::json::rounded;
use crate::measure::{Figure, Phase, TuneRow};

/// A header, the key of its figure, the decimals, and whether the interval is shown. A table has
/// the columns that its rows have figures for.
const COLUMNS: [(&str, &str, usize, bool); 15] = [
    ("games", "games", 0, false),
    ("Elo", "elo", 0, true),
    ("lost on time", "lost_on_time", 0, false),
    ("positions", "positions", 0, false),
    ("nodes", "nodes", 0, false),
    ("seconds", "seconds", 3, false),
    ("speed-up", "speedup", 1, false),
    ("depth", "depth", 1, false),
    ("same move", "same_move", 1, false),
    ("discs lost", "mean_loss", 3, true),
    ("beyond the best", "extra_loss", 3, true),
    ("score error", "mean_error", 3, false),
    ("within margin", "within_margin", 1, true),
    ("at depth 7+", "deep_within_margin", 1, true),
    ("wrong cuts", "wrong_cuts", 1, false),
];

pub(super) fn print_table(rows: &[TuneRow]) -> io::Result<()> {
    let columns = COLUMNS.iter().filter(|column| rows[0].figures.contains_key(column.1));
    let skipped = usize::from(rows[0].phase == Phase::WHOLE_GAME);
    let header = ["empties", "confidence"].into_iter().chain(columns.clone().map(|it| it.0));
    let mut table = table(&Vec::from_iter(header.skip(skipped)));
    for row in rows {
        let cell = |&(_, key, decimals, has_interval): &(&str, &str, usize, bool)| {
            if let Some(count) = row.figures[key].as_u64() {
                return Some(indicatif::HumanCount(count).to_string());
            }
            let value = rounded(row.figures[key].as_f64()?, decimals as i32);
            let radius = |Figure { value, interval: [low, high] }| (high - value).max(value - low);
            let radius = row.figure(key).map(radius).filter(|&it| has_interval && it > 0.0);
            let radius = radius.map(|it| format!(" \u{b1}{it:.decimals$}")).unwrap_or_default();
            Some(format!("{value:.decimals$}{radius}"))
        };
        let mark = if row.figures["dropped"] == true { " (dropped)" } else { "" };
        let cells = columns.clone().map(|column| cell(column).unwrap_or("-".into()));
        let names = [row.phase.to_string(), format!("{}%{mark}", row.confidence)];
        table.add_row(names.into_iter().chain(cells).skip(skipped));
    }
    print_line(table)
}
