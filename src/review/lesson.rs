//! What to say about a mistake, and how that goes into a record.

use super::Judgement;
use crate::board::{Color, Move};
use crate::formats::{Record, Variation};

/// How many of a player's mistakes are singled out.
pub(super) const WORST_SHOWN: usize = 3;

/// As much of a line as a person follows without a board.
const MOVES_SHOWN: usize = 6;

impl Judgement {
    /// For a move that has a [severity](Self::severity): its loss, the best line and the line that
    /// punishes it, in words.
    pub fn lesson(&self) -> Option<String> {
        self.severity()?;
        let shown = |moves: &[Move]| {
            moves.iter().take(MOVES_SHOWN).map(Move::to_string).collect::<Vec<_>>().join(" ")
        };
        let (played, loss, best) = (self.played, self.loss_text(), shown(&self.best_line));
        let punishment = match &self.played_line[1..] {
            [] => String::new(),
            replies => format!(" Punished by: {}.", shown(replies)),
        };
        let swing = self.swing.map(|swing| format!(" It turns {swing}.")).unwrap_or_default();
        Some(format!("{played} loses {loss}.{swing} Best: {best}.{punishment}"))
    }

    /// The loss with no more decimals than its scores have.
    pub(crate) fn loss_text(&self) -> String {
        let decimals = if self.is_exact() { 0 } else { 2 };
        format!("{:.decimals$}", self.loss())
    }
}

/// The three moves of `side` that lost most, worst first.
pub fn worst_mistakes(judgements: &[Judgement], side: Color) -> Vec<&Judgement> {
    let is_mistake = |judged: &&Judgement| judged.side() == side && judged.severity().is_some();
    let mut mistakes: Vec<_> = judgements.iter().filter(is_mistake).collect();
    mistakes.sort_by(|one, other| other.loss().total_cmp(&one.loss()));
    mistakes.truncate(WORST_SHOWN);
    mistakes
}

/// Adds `judgements` to the notes of `record`: each move's score, and for a mistake its mark and
/// its lesson, with the best line and the punishing line as variations.
///
/// Nothing is replaced, so a recorded score or mark stays. A lesson that an earlier review left is
/// followed by another only if that names another best move.
pub fn annotate(record: &mut Record, judgements: &[Judgement]) {
    for judged in judgements {
        let index = judged.ply.wrapping_sub(1);
        if record.game.plies().get(index) != Some(&(judged.position, judged.played)) {
            continue;
        }
        let note = record.note_mut(index);
        note.score.get_or_insert(judged.played_score.discs());
        let (Some(severity), Some(lesson)) = (judged.severity(), judged.lesson()) else { continue };
        note.mark.get_or_insert(severity.mark());
        let gist = [format!("{} loses ", judged.played), format!(" Best: {}", judged.best)];
        if !gist.iter().all(|words| note.comment.contains(words)) {
            note.add_comment(&lesson);
            note.add_variation(Variation::new(judged.position, &judged.best_line, ""));
            if judged.played_line.len() > 1 {
                note.add_variation(Variation::new(judged.position, &judged.played_line, ""));
            }
        }
    }
}
