//! A review for people, printed row by row.

use std::fmt::Display;
use std::io;

use crate::board::Color;
use crate::cli::output::{print_line, rounded};
use crate::formats::{Ending, GameResult, Record};
use crate::review::{Judgement, worst_mistakes};

pub(crate) fn print_heading(title: &str, is_first: bool) -> io::Result<()> {
    print_line(format_args!("{}{title}", if is_first { "" } else { "\n" }))?;
    print_cells([&"ply", &"side", &"played", &"score", &"best", &"score", &"loss"], "")
}

pub(crate) fn print_row(judged: &Judgement) -> io::Result<()> {
    let Judgement { ply, played, played_score, best, best_score, .. } = judged;
    let side = &judged.side();
    if judged.is_given {
        return print_cells([ply, side, played, played_score, &"", &"", &"given"], "");
    }
    let mark = match (judged.severity(), judged.swing) {
        (Some(severity), Some(swing)) => format!("{severity:<2} turns {swing}"),
        (Some(severity), None) => severity.to_string(),
        (None, _) => String::new(),
    };
    print_cells([ply, side, played, played_score, best, best_score, &judged.loss_text()], &mark)
}

/// Each mistake in words, then the result and each side's total.
pub(crate) fn print_lessons(record: &Record, judgements: &[Judgement]) -> io::Result<()> {
    let lesson = |judged: &Judgement| {
        let name = &record.player(judged.side()).name;
        let who = if name.is_empty() { capitalised(judged.side()) } else { name };
        Some(format!("\nPly {}, {who}: {}", judged.ply, judged.lesson()?))
    };
    let lessons: String = judgements.iter().filter_map(lesson).collect();
    if !lessons.is_empty() {
        print_line(lessons)?;
    }
    match judgements.len() {
        all if all == record.game.plies().len() => print_line(format!("\n{}", result(record)))?,
        last => print_line(format_args!("\nThe review was interrupted after ply {last}."))?,
    }
    [Color::Black, Color::White]
        .into_iter()
        .try_for_each(|side| print_line(totals(judgements, side)))
}

fn print_cells(cells: [&dyn Display; 7], mark: &str) -> io::Result<()> {
    let [ply, side, played, played_score, best, best_score, loss] = cells;
    let row = format!(
        "{ply:>4}  {side:<5} {played:>7} {played_score:>7} {best:>6} {best_score:>7} {loss:>7} {mark}"
    );
    print_line(row.trim_end())
}

fn capitalised(side: Color) -> &'static str {
    if side == Color::Black { "Black" } else { "White" }
}

fn result(record: &Record) -> String {
    let end = record.game.position();
    if end.is_over() {
        let on_board = GameResult::by_margin(end.final_score(Color::Black).0);
        return in_words(
            record.result.filter(|it| it.ending() != Ending::Played).unwrap_or(on_board),
        );
    }
    let recorded = record.result.map(|result| format!(" {}", in_words(result))).unwrap_or_default();
    format!("Unfinished, with {} empty squares.{recorded}", end.empties())
}

fn in_words(result: GameResult) -> String {
    let Some(winner) = result.winner().map(capitalised) else { return "A draw.".to_owned() };
    match (result.ending(), result.margin()) {
        (Ending::Played, Some(margin)) => format!("{winner} wins by {}.", margin.abs()),
        (Ending::Played, None) => format!("{winner} wins."),
        (Ending::Resignation, _) => format!("{winner} wins by resignation."),
        (Ending::Time, _) => format!("{winner} wins on time."),
        (Ending::Forfeit, _) => format!("{winner} wins by forfeit."),
    }
}

fn totals(judgements: &[Judgement], side: Color) -> String {
    let own = judgements.iter().filter(|judged| judged.side() == side);
    let (name, total) = (capitalised(side), rounded(own.map(Judgement::loss).sum(), 2));
    let describe = |worst: &Judgement| {
        format!("{} at ply {} ({})", worst.played, worst.ply, worst.loss_text())
    };
    let worst: Vec<_> = worst_mistakes(judgements, side).into_iter().map(describe).collect();
    if worst.is_empty() {
        return format!("{name} lost {total} discs in all.");
    }
    format!("{name} lost {total} discs in all. Worst: {}.", worst.join(", "))
}
