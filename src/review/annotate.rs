//! How a review goes into a record.

use super::judgement::Judgement;
use crate::formats::{Dropped, Format, Record, Variation};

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

/// `record` with its [annotations](annotate), as it stands in a file. `dropped` hears of what
/// `format` cannot hold of the record's own.
pub fn annotated_text(
    record: &Record,
    judgements: &[Judgement],
    format: Format,
    dropped: &mut Dropped,
) -> String {
    record.write(format, dropped);
    let mut record = record.clone();
    annotate(&mut record, judgements);
    record.to_text(format) + format.terminator()
}
