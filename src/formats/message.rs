//! A game as apps share it and people type it: labelled lines such as `Date: ...` above or below
//! the moves, and perhaps `One (B) 34:30 (W) Two`.

use super::error::{FormatError, Remarks};
use super::fields::{Field, Fields, key, known};
use super::record::{Record, one_line};
use super::source::{Source, narrow};
use super::tags::Tag;
use super::{board, transcript};

const COLONS: [char; 2] = [':', '：'];

/// Labels that are no [`Field`]'s, in lower case and without punctuation.
const COMMENT_LABELS: [&str; 5] = ["notes", "note", "comment", "comments", "備考"];
const DISC_LABELS: [[&str; 2]; 2] = [["blackdisks", "blackdiscs"], ["whitedisks", "whitediscs"]];
const TAG_LABELS: [&str; 6] = ["round", "site", "place", "blackrating", "whiterating", "場所"];

/// A game has no more facts than this, and a file of nothing but labels must not fill the memory.
const MOST_FACTS: usize = 100;

/// What labelled lines or a sheet's further columns say about one game.
#[derive(Default)]
pub(super) struct Facts(Vec<(String, String)>);

impl Facts {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, label: &str, value: &str) {
        self.0.push((label.trim().into(), value.trim().into()));
    }

    pub(super) fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    fn get(&self, labels: &[&str]) -> Option<&str> {
        let found = self.0.iter().find(|(label, _)| labels.contains(&key(label).as_str()));
        found.map(|(_, value)| value.as_str())
    }

    /// Takes the facts at the start of `line`, and returns the rest, which is empty or the game.
    /// None if there is none, or if this or the `earlier` facts have one of them, so that it must
    /// be another game's.
    pub(super) fn take<'a>(&mut self, mut line: &'a str, earlier: &Self) -> Option<&'a str> {
        let count = self.0.len();
        let is_open = !(self.is_empty() && earlier.is_empty());
        while let Some((label, value, rest)) = split_fact(line, is_open) {
            let mut labels = self.0.iter().chain(&earlier.0).map(|(label, _)| key(label));
            if self.0.len() == MOST_FACTS || labels.any(|known| known == key(label)) {
                self.0.truncate(count);
                return None;
            }
            self.add(label.trim_start_matches(|c: char| !c.is_alphabetic()), board::bare(value));
            line = rest;
        }
        (self.0.len() > count).then_some(line)
    }

    /// The labelled lines after a game that has the facts `above`, and whether they are about that
    /// game and not the next. They are if they cling to it alone, or if they are Othello Sensei's.
    pub(super) fn below(above: &Self, source: &mut Source<'_>) -> (Self, bool) {
        let (mut facts, mut last_line, mut clings) = (Self::default(), source.number(), false);
        while source.peek().is_some() && (facts.is_empty() || source.number() == last_line + 1) {
            let is_first = facts.is_empty();
            let take = |line: &str| {
                let count = facts.0.len();
                match facts.take(line, above) {
                    Some("") => Some(()),
                    // Facts on a game's own line are that game's.
                    Some(_) => facts.0.drain(count..).next().and(None),
                    None => facts.continue_notes(line),
                }
            };
            if source.take(take).is_none() {
                break;
            }
            clings |= is_first && source.number() == last_line + 1;
            last_line = source.number();
        }
        if facts.is_empty() || facts.get(&DISC_LABELS[0]).is_some() {
            return (facts, true);
        }
        let Some(next) = source.peek().map(narrow) else { return (facts, true) };
        let is_announced = matches!(split_label(&next), Some((None, it)) if transcript::starts(it));
        let is_labelled = starts_fact(&next);
        let is_apart = source.number() > last_line + 1;
        (facts, clings && !is_announced && (is_apart || is_labelled))
    }

    /// Sensei's notes come last, and may have several lines.
    fn continue_notes(&mut self, line: &str) -> Option<()> {
        const LONGEST_NOTES: usize = 1 << 16;
        self.get(&DISC_LABELS[0])?;
        let (_, notes) = self.0.last_mut().filter(|(label, _)| key(label) == COMMENT_LABELS[0])?;
        let is_record = transcript::starts(line)
            || board::has_cells(line)
            || ["[", "(;", "{"].iter().any(|start| line.trim_start().starts_with(start));
        (!is_record && notes.len() < LONGEST_NOTES).then(|| notes.extend(["\n", line.trim()]))
    }

    /// `record` with these facts. One that it has no field for becomes a tag.
    pub(super) fn describe(
        &self,
        record: Record,
        remarks: &mut Remarks,
    ) -> Result<Record, FormatError> {
        let mut fields = Fields::default();
        let named = Field::among(self.0.iter().map(|(label, _)| label.as_str()));
        named.iter().for_each(|&(field, index)| fields.set(field, &self.0[index].1));
        let discs = DISC_LABELS.map(|labels| self.get(&labels)?.parse::<u8>().ok());
        let result = discs[0].zip(discs[1]).filter(|_| !fields.has(Field::Result));
        if let Some((black, white)) = result {
            fields.set(Field::Result, format!("{black}-{white}"));
        }
        let is_used = |index: usize| {
            named.iter().any(|&(_, used)| used == index)
                || result.is_some() && DISC_LABELS.as_flattened().contains(&&*key(&self.0[index].0))
        };
        fields.describe(self.tag(record, is_used), remarks)
    }

    /// `record` with a tag or its comment from each fact, but for those whose index `is_used`.
    pub(super) fn tag(&self, mut record: Record, is_used: impl Fn(usize) -> bool) -> Record {
        for (index, (label, value)) in self.0.iter().enumerate() {
            let Some(value) = known(value).filter(|_| !is_used(index)) else { continue };
            if record.comment.is_empty() && COMMENT_LABELS.contains(&key(label).as_str()) {
                record.comment = value.into();
            } else {
                record.tags.push(Tag::new(one_line(label), one_line(value)));
            }
        }
        record
    }
}

fn is_game_field(field: Field) -> bool {
    matches!(field, Field::Start | Field::Board | Field::Mover | Field::Moves)
}

/// Whether `label` is that of a fact for which a record has no field.
fn is_extra(label: &str) -> bool {
    let mut labels = COMMENT_LABELS.iter().chain(DISC_LABELS.as_flattened()).chain(&TAG_LABELS);
    let key = key(label);
    labels.any(|known| *known == key)
}

pub(super) fn starts_fact(line: &str) -> bool {
    split_fact(line, false).is_some()
}

/// The label and the value at the start of `line`, and the rest from the next known label on.
/// Any few words are a label `among_others`. Elsewhere they may as well be a title or a bad line.
fn split_fact(line: &str, among_others: bool) -> Option<(&str, &str, &str)> {
    const LONGEST_LABEL: usize = 40;
    let (label, text) =
        line.split_once(COLONS).filter(|(label, _)| label.len() <= LONGEST_LABEL)?;
    // A row's cell or a quote is no label.
    if label.contains(board::SEPARATORS) || label.contains(['"', '{', '[', '#', '%']) {
        return None;
    } else if COMMENT_LABELS.contains(&key(label).as_str()) {
        return Some((label, text, ""));
    }
    let (value, rest) = text.split_at(next_label(text).unwrap_or(text.len()));
    let squares = transcript::count_squares(&narrow(value));
    let is_fact = match Field::named(label) {
        Some((field, _)) => !is_game_field(field) && squares < 4,
        None if is_extra(label) => squares < 2,
        None => {
            let is_words = label.trim().chars().all(|c| c.is_alphabetic() || c == ' ');
            let is_game = squares > 1 || transcript::starts(value) || board::has_cells(value);
            among_others && is_words && !label.trim().is_empty() && !is_game
        }
    };
    is_fact.then_some((label, value.trim_end().trim_end_matches('、'), rest))
}

/// Where the next field's label of one word starts, as in `One  White: Two`.
fn next_label(text: &str) -> Option<usize> {
    let mut start = 0;
    text.split_inclusive(|c: char| c.is_whitespace() || ",、".contains(c)).find_map(|word| {
        start += word.len();
        word.split_once(COLONS)
            .and_then(|(label, _)| Field::named(label))
            .map(|_| start - word.len())
    })
}

/// Splits off the words before a colon. Unless they only announce a game, they are its name.
pub(super) fn split_label(line: &str) -> Option<(Option<&str>, &str)> {
    let (label, value) = line.split_once([':', '='])?;
    let is_label = label.starts_with(char::is_alphabetic) && transcript::count_squares(label) == 0;
    let announces = Field::named(label).is_some();
    is_label.then_some(((!announces).then_some(label.trim()), value.trim()))
}

/// Takes the names from `One (B) 34:30 (W) Two`. The discs are only those on the board.
pub(super) fn read_players(line: &str, record: &mut Record) -> Option<()> {
    let (black, rest) = line.rsplit_once("(B)")?;
    let (discs, white) = rest.split_once("(W)")?;
    discs.split(':').all(|count| count.trim().parse::<u8>().is_ok()).then(|| {
        [record.black.name, record.white.name] =
            [black, white].map(|name| known(name).map(one_line).unwrap_or_default());
    })
}
