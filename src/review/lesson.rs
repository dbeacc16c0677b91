//! Which moves were mistakes, and what to say about them.

use std::fmt;

use super::Judgement;
use crate::board::{Color, Move};
use crate::formats::{Note, Record, Variation};

/// How many of a player's mistakes are singled out.
pub(super) const WORST_SHOWN: usize = 3;

/// As much of a line as a person follows without a board.
const MOVES_SHOWN: usize = 6;

/// How bad a move is. It prints as its mark: nothing, `?` or `??`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It loses a disc or more. Less than that is within the error of an estimate.
    Inaccuracy,
    /// It loses 4 discs or more.
    Mistake,
    /// It loses 10 discs or more.
    Blunder,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Inaccuracy => "",
            Self::Mistake => "?",
            Self::Blunder => "??",
        })
    }
}

impl Judgement {
    /// None for a move that is good enough.
    pub fn severity(&self) -> Option<Severity> {
        match self.loss() {
            10.0.. => Some(Severity::Blunder),
            4.0.. => Some(Severity::Mistake),
            1.0.. => Some(Severity::Inaccuracy),
            _ => None,
        }
    }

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
        Some(format!("{played} loses {loss}. Best: {best}.{punishment}"))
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

/// Writes `judgements` into the notes of `record`: each move's score, and for a mistake its lesson,
/// with the best line and the punishing line as variations.
pub fn annotate(record: &mut Record, judgements: &[Judgement]) {
    record.notes.resize_with(record.game.plies().len(), Note::default);
    for judged in judgements {
        let Some(note) = record.notes.get_mut(judged.ply.wrapping_sub(1)) else { continue };
        note.score = Some(judged.played_score.discs());
        if let Some(lesson) = judged.lesson() {
            let line = |moves| Variation::new(record.game.plies()[judged.ply - 1].0, moves, "");
            note.comment = lesson;
            note.variations = vec![line(&judged.best_line)];
            note.variations
                .extend((judged.played_line.len() > 1).then(|| line(&judged.played_line)));
        }
    }
}
