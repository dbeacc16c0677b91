//! Builds a record's tree from what a reader meets, in any order of lines and without recursion.

use std::mem;

use super::error::{FormatError, Remarks};
use super::note::{Note, Variation, append_line, note_at};
use super::record::Record;
use crate::board::{Game, Move};

/// Names a line of a [`Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LineId(usize);

pub(super) const MAIN_LINE: LineId = LineId(0);

struct Branch {
    line: Variation,
    /// It replaces the ply with this index in this line.
    fork: (LineId, usize),
    /// It has met a move that cannot be played, and what follows is kept as words.
    is_broken: bool,
}

/// The lines in the order in which they were begun, so each comes after the one that it leaves.
pub(super) struct Builder {
    branches: Vec<Branch>,
    first_fault: Option<FormatError>,
}

impl Builder {
    pub(super) fn new(game: Game) -> Self {
        let main = Branch { line: game.into(), fork: (MAIN_LINE, 0), is_broken: false };
        Self { branches: vec![main], first_fault: None }
    }

    pub(super) fn line(&mut self, id: LineId) -> &mut Variation {
        &mut self.branches[id.0].line
    }

    pub(super) fn length(&self, id: LineId) -> usize {
        self.branches[id.0].line.game.plies().len()
    }

    /// Begins a line that leaves `parent` after `plies` plies.
    pub(super) fn branch(&mut self, parent: LineId, plies: usize) -> LineId {
        let Branch { line, fork, .. } = &self.branches[parent.0];
        let (index, repeated) = match line.game.plies().get(plies..).unwrap_or_default() {
            // A variation replaces a move, so one that goes on from the end repeats the last.
            [] if line.game.plies().is_empty() => return parent,
            [] => (line.game.plies().len() - 1, true),
            // A pass is forced, so the choice is in the move after it.
            [(_, Move::Pass), _, ..] => (plies + 1, false),
            _ => (plies, false),
        };
        let (start, choice) = line.game.plies()[index];
        let line = Variation::new(start, repeated.then_some(choice).as_slice(), "");
        let fork = if index == 0 && parent != MAIN_LINE { *fork } else { (parent, index) };
        self.branches.push(Branch { line, fork, is_broken: false });
        LineId(self.branches.len() - 1)
    }

    /// Whether `choice` is the pass that [`branch`](Self::branch) has already stepped over.
    pub(super) fn is_past(&self, id: LineId, choice: Move) -> bool {
        let Branch { line, fork: (parent, index), .. } = &self.branches[id.0];
        let before = self.branches[parent.0].line.game.plies()[..*index].last();
        let follows_pass = before.is_some_and(|&(_, before)| before == Move::Pass);
        choice == Move::Pass && line.game.plies().is_empty() && follows_pass
    }

    /// The note on the last move of a line, or on its first if that is still to come.
    pub(super) fn note(&mut self, id: LineId) -> &mut Note {
        let index = self.length(id).saturating_sub(1);
        note_at(&mut self.line(id).notes, index)
    }

    /// The comment on the last move of a line, or the one before its first.
    pub(super) fn comment(&mut self, id: LineId) -> &mut String {
        if self.length(id) == 0 { &mut self.line(id).comment } else { &mut self.note(id).comment }
    }

    pub(super) fn is_broken(&self, id: LineId) -> bool {
        self.branches[id.0].is_broken
    }

    /// A fault in a variation costs no game: the variation ends, and its rest becomes a comment.
    pub(super) fn break_off(&mut self, id: LineId, fault: FormatError) -> Result<(), FormatError> {
        if id == MAIN_LINE {
            return Err(fault);
        }
        self.branches[id.0].is_broken = true;
        self.first_fault.get_or_insert(fault);
        Ok(())
    }

    /// Adds `words` to the comment at the end of a line.
    pub(super) fn keep(&mut self, id: LineId, words: &str) {
        let comment = self.comment(id);
        comment.extend([if comment.is_empty() { "" } else { " " }, words]);
    }

    /// `record` with this tree.
    pub(super) fn finish(mut self, record: Record, remarks: &mut Remarks) -> Record {
        if let Some(fault) = &self.first_fault {
            remarks.add(format_args!("the rest of a variation is kept as a comment ({fault})"));
        }
        // A variation without moves only says something about the move that it would replace.
        for id in (1..self.branches.len()).map(LineId) {
            if self.length(id) == 0 {
                let tags = mem::take(&mut self.note(id).tags);
                let comment = mem::take(self.comment(id));
                let (parent, index) = self.branches[id.0].fork;
                let note = note_at(&mut self.line(parent).notes, index);
                append_line(&mut note.comment, &comment);
                note.tags.extend(tags);
            }
        }
        // From the last line to the first, so each is whole when it is hung in its place.
        while let Some(Branch { mut line, fork: (parent, index), .. }) = self.branches.pop() {
            line.notes.iter_mut().for_each(|note| note.variations.reverse());
            line.trim_notes();
            if self.branches.is_empty() {
                return record.with_line(line);
            } else if !line.game.plies().is_empty() {
                note_at(&mut self.line(parent).notes, index).variations.push(line);
            }
        }
        record
    }
}
