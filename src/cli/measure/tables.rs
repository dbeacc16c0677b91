//! The rows and the advice of `outflank tune`, as text or JSON.

use std::io;

use serde_json::json;

use crate::Confidence;
use crate::cli::output::{print_json, print_line, table};
use crate::measure::{Advice, Choice, Figure, Figures, Phase, TuneRow};

/// A header, and the cell of a row.
type Column = (&'static str, fn(&Figures) -> Option<String>);

const AT_DEPTH: &[Column] = &[
    ("within margin", |it| Some(value(it.within_margin, 1)? + "%")),
    ("wrong cuts", |it| Some(value(it.wrong_cuts, 1)? + "%")),
    ("nodes", |it| Some(indicatif::HumanCount(it.nodes).to_string())),
    ("seconds", |it| Some(format!("{:.3}", it.seconds))),
    ("speed-up", |it| Some(format!("{:.1}", it.speedup?))),
    ("same move", |it| Some(value(it.same_move, 1)? + "%")),
    ("discs lost", |it| value(it.mean_loss, 3)),
    ("score error", |it| value(it.mean_error, 3)),
    ("within, 95%", |it| interval(it.within_margin, 1)),
    ("lost, 95%", |it| interval(it.mean_loss, 2)),
];
const AT_COST: &[Column] = &[
    ("positions", |it| Some(it.positions.to_string())),
    ("depth", |it| value(it.depth, 1)),
    ("discs lost", |it| value(it.mean_loss, 3)),
    ("95% interval", |it| interval(it.mean_loss, 3)),
    ("beyond the best", |it| value(it.extra_loss, 3)),
    ("95% interval", |it| interval(it.extra_loss, 3)),
];
const BY_GAMES: &[Column] = &[
    ("games", |it| Some(it.games.to_string())),
    ("Elo over the baseline", |it| Some(format!("{:+.0}", it.elo?.rounded(0).value))),
    ("95% interval", |it| interval(it.elo, 0)),
    ("lost on time", |it| Some(it.lost_on_time.to_string())),
];

fn value(figure: Option<Figure>, decimals: usize) -> Option<String> {
    Some(format!("{:.decimals$}", figure?.rounded(decimals as i32).value))
}

fn interval(figure: Option<Figure>, decimals: usize) -> Option<String> {
    let [low, high] = figure?.rounded(decimals as i32).interval;
    Some(format!("{low:.decimals$} to {high:.decimals$}"))
}

/// A table has every row by its confidence, and JSON just those that were `asked` for, in that order.
pub(super) fn print_rows(rows: &[TuneRow], asked: &[Confidence], as_json: bool) -> io::Result<()> {
    let place = |row: &TuneRow| asked.iter().position(|&it| it == row.confidence);
    let mut rows = rows.to_vec();
    for phase in rows.chunk_by_mut(|a, b| a.phase == b.phase) {
        phase.sort_by_key(|row| (place(row).filter(|_| as_json), row.confidence));
    }
    if as_json {
        return rows.iter().filter(|row| place(row).is_some()).try_for_each(print_json);
    }
    let columns = match rows[0].figures {
        Figures { speedup: Some(_), .. } => AT_DEPTH,
        Figures { elo: Some(_), .. } => BY_GAMES,
        _ => AT_COST,
    };
    let skipped = usize::from(rows[0].phase == Phase::WHOLE_GAME);
    let header = ["empties", "confidence"].into_iter().chain(columns.iter().map(|it| it.0));
    let mut table = table(&Vec::from_iter(header.skip(skipped)));
    for TuneRow { confidence, phase, figures } in rows {
        let cells = columns.iter().map(|(_, cell)| cell(&figures).unwrap_or("-".into()));
        table.add_row(
            [phase.to_string(), format!("{confidence}%")].into_iter().chain(cells).skip(skipped),
        );
    }
    print_line(table)
}

/// Flags to paste. The note is a comment to a shell, so the whole line can be pasted.
pub(super) fn print_advice(advice: &Advice, as_json: bool) -> io::Result<()> {
    let steps = advice.choices.iter().map(|it| format!("{}:{}", it.phase.0, it.confidence));
    let flags = match &advice.choices[..] {
        [whole] => format!("--confidence {}", whole.confidence),
        _ => format!("--confidence-schedule {}", Vec::from_iter(steps).join(",")),
    };
    let (decisive, note) = (advice.is_decisive(), advice.note());
    if as_json {
        return print_json(&json!({ "advice": flags, "decisive": decisive, "note": note }));
    }
    print_line(format_args!("\n{flags}   # {note}"))
}

/// The answer to `--max-loss` over the whole game.
pub(super) fn print_fastest(advice: &Advice, max_loss: f64, as_json: bool) -> io::Result<()> {
    let (Choice { confidence, caveat, .. }, decisive) = (&advice.choices[0], advice.is_decisive());
    if as_json {
        return print_json(
            &json!({ "max_loss": max_loss, "recommended": confidence, "decisive": decisive }),
        );
    }
    let caveat = caveat.as_ref().map(|caveat| format!(" But {caveat}.")).unwrap_or_default();
    print_line(format!(
        "The fastest confidence that loses at most {max_loss} discs a move is {confidence}%.{caveat}"
    ))
}
