//! A review for people: a row for each ply, and what they all come to.

use std::fmt;

use super::judgement::{Judgement, worst_mistakes};
use super::puzzle::Puzzle;
use super::summary::{MoveStats, Overview};
use super::trace::{name, spelt};
use crate::board::Color;
use crate::formats::{Ending, GameResult, PlayerFilter, Record};
use crate::json::rounded;

impl Judgement {
    /// It goes above the rows that judgements print as.
    pub const HEADING: &str = " ply  side   played   score   best   score    loss";
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ply, played, played_score, best, best_score, .. } = self;
        write!(f, "{ply:>4}  {:<5} {played:>7} {played_score:>7} ", self.side())?;
        if self.is_given {
            return write!(f, "{:>22}", "given");
        }
        write!(f, "{best:>6} {best_score:>7} {:>7}", self.loss_text())?;
        match (self.severity(), self.swing) {
            (Some(severity), Some(swing)) => write!(f, " {severity:<2} turns {swing}"),
            (Some(severity), None) => write!(f, " {severity}"),
            (None, _) => Ok(()),
        }
    }
}

/// The answer, and what the game had in its place.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solution, score, played, .. } = self;
        let (margin, loss) = (rounded(self.margin, 2), rounded(self.loss, 2));
        write!(f, "{} ({score}, {margin} ahead of the next best). ", spelt(solution))?;
        write!(f, "The game's {played} loses {loss}.")?;
        self.reason.iter().try_for_each(|reason| write!(f, " {}", reason.text))
    }
}

/// Each mistake of the sides that `filter` picks in words, then the result and each side's total.
pub fn conclusion(record: &Record, judgements: &[Judgement], filter: &PlayerFilter) -> String {
    let lesson = |judged: &Judgement| {
        let player = &record.player(judged.side()).name;
        let who = if player.is_empty() { name(judged.side()) } else { player };
        Some(format!("Ply {}, {who}: {}\n", judged.ply, judged.lesson()?))
    };
    let lessons: String =
        judgements.iter().filter(|it| filter.picks(record, it.side())).filter_map(lesson).collect();
    let end = match judgements.len() {
        all if all == record.game.plies().len() => {
            result(record) + &deciding_move(judgements).unwrap_or_default()
        }
        last => format!("The review was interrupted after ply {last}."),
    };
    let [black, white] = [Color::Black, Color::White].map(|side| totals(judgements, side));
    format!("{lessons}\n{end}\n{black}\n{white}").trim_start().into()
}

fn deciding_move(judgements: &[Judgement]) -> Option<String> {
    let ply = Overview::of(judgements).deciding_ply?;
    let judged = judgements.iter().find(|judged| judged.ply == ply)?;
    let (who, played, swing) = (name(judged.side()), judged.played, judged.swing?);
    Some(format!("\nThe deciding move is {who}'s {played} at ply {ply}, which turns {swing}."))
}

fn result(record: &Record) -> String {
    let end = record.game.position();
    if let Some(on_board) = end.margin().map(GameResult::by_margin) {
        let off_board = record.result.filter(|it| it.ending() != Ending::Played);
        return in_words(off_board.unwrap_or(on_board));
    }
    let recorded = record.result.map(|result| format!(" {}", in_words(result))).unwrap_or_default();
    format!("Unfinished, with {} empty squares.{recorded}", end.empties())
}

fn in_words(result: GameResult) -> String {
    let Some(winner) = result.winner().map(name) else { return "A draw.".to_owned() };
    match (result.ending(), result.margin()) {
        (Ending::Played, Some(margin)) => format!("{winner} wins by {}.", margin.abs()),
        (Ending::Played, None) => format!("{winner} wins."),
        (Ending::Resignation, _) => format!("{winner} wins by resignation."),
        (Ending::Time, _) => format!("{winner} wins on time."),
        (Ending::Forfeit, _) => format!("{winner} wins by forfeit."),
    }
}

fn totals(judgements: &[Judgement], side: Color) -> String {
    let (name, total) = (name(side), rounded(MoveStats::of(judgements, side).loss, 2));
    let describe = |worst: &Judgement| {
        format!("{} at ply {} ({})", worst.played, worst.ply, worst.loss_text())
    };
    let worst: Vec<_> = worst_mistakes(judgements, side).into_iter().map(describe).collect();
    if worst.is_empty() {
        return format!("{name} lost {total} discs in all.");
    }
    format!("{name} lost {total} discs in all. Worst: {}.", worst.join(", "))
}
