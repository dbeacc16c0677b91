//! A review for people, printed row by row.

use std::fmt::Display;
use std::io;

use super::judge::{Judgement, worst_mistakes};
use crate::board::{Color, Position};
use crate::cli::output::print_line;
use crate::formats::Record;
use crate::score::Estimate;

/// The loss from which a move earns each mark, the worst first.
const MARKS: [(Estimate, &str); 2] = [(Estimate::discs(10), "??"), (Estimate::discs(4), "?")];

pub(super) fn print_heading(title: &str, is_first: bool) -> io::Result<()> {
    print_line(format_args!("{}{title}", if is_first { "" } else { "\n" }))?;
    print_cells([&"ply", &"side", &"played", &"score", &"best", &"score", &"loss"], "")
}

pub(super) fn print_row(judged: &Judgement) -> io::Result<()> {
    let Judgement { ply, side, played, played_score, best, best_score } = judged;
    let mark = MARKS.iter().find(|(loss, _)| judged.loss() >= *loss).map_or("", |(_, mark)| mark);
    print_cells([ply, side, played, played_score, best, best_score, &judged.loss_text()], mark)
}

pub(super) fn print_summary(record: &Record, judgements: &[Judgement]) -> io::Result<()> {
    print_line(format_args!("\n{}", result(record.game.position())))?;
    print_line(totals("Black", judgements, Color::Black))?;
    print_line(totals("White", judgements, Color::White))
}

fn print_cells(cells: [&dyn Display; 7], mark: &str) -> io::Result<()> {
    let [ply, side, played, played_score, best, best_score, loss] = cells;
    let row = format!(
        "{ply:>4}  {side:<5} {played:>7} {played_score:>7} {best:>6} {best_score:>7} {loss:>7} {mark}"
    );
    print_line(row.trim_end())
}

fn result(end: Position) -> String {
    match end.final_score(Color::Black).0 {
        _ if !end.is_over() => format!("Unfinished, with {} empty squares.", end.empties()),
        0 => "A draw.".to_owned(),
        margin @ 1.. => format!("Black wins by {margin}."),
        margin => format!("White wins by {}.", -margin),
    }
}

fn totals(name: &str, judgements: &[Judgement], side: Color) -> String {
    let own = judgements.iter().filter(|judged| judged.side == side);
    let total = own.fold(Estimate::ZERO, |sum, judged| sum + judged.loss()).as_discs();
    let describe = |worst: &Judgement| {
        format!("{} at ply {} ({})", worst.played, worst.ply, worst.loss_text())
    };
    let worst: Vec<_> = worst_mistakes(judgements, side).into_iter().map(describe).collect();
    if worst.is_empty() {
        return format!("{name} lost {total} discs in all.");
    }
    format!("{name} lost {total} discs in all. Worst: {}.", worst.join(", "))
}
