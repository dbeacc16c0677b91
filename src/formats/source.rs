//! The numbered lines of a text, with one line of look-ahead.

use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::ops::Deref;

use super::encoding::{Decoder, Encoding};
use super::error::Remarks;
use super::lines::{LineError, Lines};

/// Each starts a comment that runs to the end of its line.
pub(super) const COMMENT_MARKS: [&str; 3] = ["%", "#", "//"];

pub(super) type Bytes<'a> = Box<dyn Read + Send + 'a>;

pub(super) struct Source<'a> {
    lines: Lines<BufReader<Bytes<'a>>>,
    decoder: Decoder,
    /// Invalid text is remarked on once.
    was_invalid: bool,
    /// The writer may be waiting for our answer to the last line.
    pub is_live: bool,
    pub remarks: Remarks,
    /// A comment was read past that no record holds. That is too usual for a remark.
    pub skipped_comments: bool,
    lines_read: usize,
    /// A line, or the rest of one, that is still to be taken.
    put_back: Option<Result<Line, LineError>>,
}

impl<'a> Source<'a> {
    pub(super) fn new(bytes: BufReader<Bytes<'a>>, decoder: Decoder) -> Self {
        Self {
            lines: Lines::new(bytes),
            decoder,
            was_invalid: false,
            is_live: false,
            remarks: Remarks::default(),
            skipped_comments: false,
            lines_read: 0,
            put_back: None,
        }
    }

    pub(super) fn next(&mut self) -> Option<Result<Line, LineError>> {
        self.put_back.take().or_else(|| {
            let bytes = self.lines.next_bytes()?;
            self.lines_read += 1;
            Some(bytes.map(|bytes| self.decode(&bytes)))
        })
    }

    fn decode(&mut self, bytes: &[u8]) -> Line {
        let (text, invalid) = self.decoder.decode(bytes, self.lines.at_hand());
        if let Some(encoding) = invalid
            && !std::mem::replace(&mut self.was_invalid, true)
        {
            self.remark_on_invalid_text(encoding);
        }
        Line { text, start: 0 }
    }

    fn remark_on_invalid_text(&mut self, encoding: Encoding) {
        let advice = match self.decoder.label {
            Some(_) => "which its CA names; without that label, --encoding gives the right one",
            None => "so names may be garbled; give its encoding, as in --encoding shift_jis",
        };
        self.remarks.add_at(self.lines_read, format_args!("the text is not {encoding}, {advice}"));
    }

    /// An SGF game has ended, and its label with it, unless the next game is decoded already.
    pub(super) fn end_label(&mut self) {
        if !matches!(&self.put_back, Some(Ok(rest)) if !rest.trim_start().is_empty()) {
            self.decoder.label = None;
        }
    }

    /// Gives up unless this is called again within so many `bytes`.
    pub(super) fn allow(&mut self, bytes: usize) {
        self.lines.budget = bytes;
    }

    /// The number of the last line that was taken or looked at.
    pub(super) fn number(&self) -> usize {
        self.lines_read
    }

    pub(super) fn put_back(&mut self, line: Option<Result<Line, LineError>>) {
        self.put_back = line;
    }

    /// Leaves the last `length` bytes of `line` to the next record.
    pub(super) fn put_back_end(&mut self, line: Line, length: usize) {
        if length > 0 {
            self.put_back = Some(Ok(Line { start: line.text.len() - length, ..line }));
        }
    }

    /// Whether a line may be asked for that the current record can do without.
    pub(super) fn may_read_on(&self) -> bool {
        !self.is_live || self.put_back.is_some() || !self.lines.at_hand().is_empty()
    }

    /// Takes the next line that is not blank, if `read` makes something of it.
    pub(super) fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.put_back = std::iter::from_fn(|| self.next()).find(|line| !is_blank(line));
        let value = read(self.put_back.as_ref()?.as_ref().ok()?)?;
        self.put_back = None;
        Some(value)
    }

    /// Like [`take`](Self::take), but it never waits for the line.
    pub(super) fn take_at_hand<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.peek()?;
        self.take(read)
    }

    /// The next line that is not blank, if it needs no waiting for.
    pub(super) fn peek(&mut self) -> Option<&str> {
        while self.may_read_on() {
            let line = self.next()?;
            if !is_blank(&line) {
                return self.put_back.insert(line).as_deref().ok();
            }
        }
        None
    }
}

fn is_blank(line: &Result<Line, LineError>) -> bool {
    line.as_ref().is_ok_and(|line| line.trim_start().is_empty())
}

/// A line, or what is left of one.
pub(super) struct Line {
    text: String,
    /// A line may hold thousands of records, so its rest is not copied.
    start: usize,
}

impl Deref for Line {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text[self.start..]
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| line.trim_start().starts_with(mark))
}

/// `text` with ASCII for the full-width letters of a Japanese keyboard and for a typeset minus,
/// and without the invisible spaces of web pages.
pub(super) fn narrow(text: &str) -> Cow<'_, str> {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let plain = |character| match character {
        '！'..='～' => char::from_u32(character as u32 - FULL_WIDTH_OFFSET),
        '\u{2212}' => Some('-'),
        '\u{200b}' | '\u{feff}' => None,
        _ => Some(character),
    };
    if text.is_ascii() { text.into() } else { text.chars().filter_map(plain).collect() }
}
