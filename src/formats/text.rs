//! Finds where each record of a text starts and ends, and hands it to its format.

use std::io::BufReader;
use std::mem;

use super::input::Bytes;
use super::lines::{LineError, Lines};
use super::pgn::{self, Pgn};
use super::tree::{self, TreeReader};
use super::{COMMENT_MARKS, FormatError, Record, RecordError, ggf, obf, sgf, title};

/// A heading may have this many lines. More prose than that is not a file of games.
const MOST_TITLES: usize = 3;

/// Whether the reader may wait for a line that the current record does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    Batch,
    /// The writer may be waiting for our answer to the last line.
    Service,
}

pub(super) struct TextRecords {
    lines: Lines<BufReader<Bytes>>,
    pace: Pace,
    lines_read: usize,
    /// A line, or the rest of one, that belongs to the next record.
    put_back: Option<Result<Line, LineError>>,
    /// How many more lines may be titles: none once a record has started.
    titles_left: usize,
    titles: Vec<usize>,
}

struct Line {
    text: String,
    /// Old records have names and comments in Latin-1, so other lines are read as that.
    is_utf8: bool,
}

impl TextRecords {
    pub(super) fn new(bytes: BufReader<Bytes>, pace: Pace) -> Self {
        let (lines, titles) = (Lines::new(bytes), Vec::new());
        Self { lines, pace, lines_read: 0, put_back: None, titles_left: MOST_TITLES, titles }
    }

    pub(super) fn take_titles(&mut self) -> Vec<usize> {
        mem::take(&mut self.titles)
    }

    fn next_line(&mut self) -> Option<Result<Line, LineError>> {
        self.put_back.take().or_else(|| {
            let bytes = self.lines.next_bytes()?;
            self.lines_read += 1;
            Some(bytes.map(Line::decode))
        })
    }

    fn may_read_on(&self) -> bool {
        self.pace == Pace::Batch || self.lines.has_more_at_hand()
    }

    /// The next line that is not blank, a comment or a title.
    fn first_line_of_record(&mut self) -> Option<Result<Line, LineError>> {
        loop {
            match self.next_line()? {
                Ok(line) if line.is_filler() => {}
                Ok(line) if self.is_title(&line) => {
                    self.titles.push(self.lines_read);
                    self.titles_left -= 1;
                }
                first => {
                    self.titles_left = 0;
                    return Some(first);
                }
            }
        }
    }

    /// Prose that comes by itself heads nothing: it is a bad line, and its writer wants an answer.
    fn is_title(&self, line: &Line) -> bool {
        let underlines = self.titles_left < MOST_TITLES && title::is_underline(&line.text);
        self.titles_left > 0
            && line.is_utf8
            && self.lines.has_more_at_hand()
            && (underlines || title::is_prose(&line.text))
    }

    fn read_record(&mut self, first: Line) -> Result<Record, FormatError> {
        if let Some(tree) = tree::start(&first.text) {
            return self.read_tree(tree);
        }
        if pgn::is_tag(&first.text) {
            return self.read_pgn(&first.text);
        }
        let text = obf::bare(without_comment(&first.text));
        if !first.is_utf8 && !text.is_ascii() {
            return Err(LineError::NotUtf8.into());
        }
        if obf::is_board(text) { obf::parse(text) } else { self.read_pgn(text) }
    }

    /// Reads a GGF or SGF record, which ends with its closing parenthesis.
    fn read_tree(&mut self, first: &str) -> Result<Record, FormatError> {
        let mut reader = TreeReader::default();
        let mut after = reader.feed(first).map(str::to_owned);
        while after.is_none() {
            match self.next_line() {
                Some(Ok(line)) if !reader.is_in_value() && is_comment(&line.text) => {}
                Some(Ok(line)) if reader.goes_on_with(&line.text) => {
                    after = reader.feed(&line.text).map(str::to_owned);
                }
                Some(Err(error)) => reader.fail(error.into()),
                next => {
                    self.put_back = next;
                    break;
                }
            }
        }
        if let Some(text) = after.filter(|text| !text.trim().is_empty()) {
            self.put_back = Some(Ok(Line { text, is_utf8: true }));
        }
        let tree = reader.finish()?;
        if ggf::is_ggf(&tree) { ggf::read(&tree).map(Record::from) } else { sgf::read(&tree) }
    }

    /// Reads a PGN game or a transcript, which is a PGN game without tags.
    fn read_pgn(&mut self, first: &str) -> Result<Record, FormatError> {
        let mut pgn = Pgn::default();
        pgn.feed(first);
        while pgn.needs_more() || pgn.may_have_more() && self.may_read_on() {
            match self.next_line() {
                Some(Ok(line)) if !pgn.is_in_comment() && is_comment(&line.text) => {}
                Some(Ok(line)) if pgn.goes_on_with(&line.text) => pgn.feed(&line.text),
                Some(Err(error)) if pgn.needs_more() => pgn.fail(error.into()),
                next => {
                    self.put_back = next;
                    break;
                }
            }
        }
        pgn.finish()
    }
}

impl Iterator for TextRecords {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let first = self.first_line_of_record()?;
        let line = self.lines_read;
        Some(match first.map_err(FormatError::from).and_then(|first| self.read_record(first)) {
            Ok(record) => Ok(Record { line, ..record }),
            Err(cause) => Err(RecordError { line, cause, unit: "line" }),
        })
    }
}

impl Line {
    fn decode(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self { text, is_utf8: true },
            Err(error) => {
                let text = error.as_bytes().iter().copied().map(char::from).collect();
                Self { text, is_utf8: false }
            }
        }
    }

    /// Whether this is nothing but what may stand between records.
    fn is_filler(&self) -> bool {
        const DOS_END_OF_FILE: &str = "\x1a";
        let text = self.text.trim();
        let is_pgn_comment = text.starts_with(';') || text.starts_with('{') && text.ends_with('}');
        let is_markdown_fence = text
            .strip_prefix("```")
            .is_some_and(|language| language.chars().all(char::is_alphabetic));
        obf::bare(text).is_empty()
            || text == DOS_END_OF_FILE
            || is_comment(text)
            || is_pgn_comment
            || is_markdown_fence
    }
}

fn is_comment(line: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| line.trim_start().starts_with(mark))
}

/// A mark inside a PGN comment, as in `{50% of games}`, starts no comment of its own.
fn without_comment(line: &str) -> &str {
    let is_outside_braces = |&at: &usize| line[..at].rfind('{') <= line[..at].rfind('}');
    let starts = COMMENT_MARKS.iter().filter_map(|mark| line.find(mark));
    &line[..starts.filter(is_outside_braces).min().unwrap_or(line.len())]
}
