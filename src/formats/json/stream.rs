//! Takes JSON objects out of a text. An array is never held whole: its punctuation is skipped, and
//! its objects are read one by one.

use std::io::{self, Read};

use serde_json::{Deserializer, Value};

use crate::formats::SIZE_LIMIT;
use crate::formats::error::FormatError;
use crate::formats::first_line::{is_array_punctuation, object_start};
use crate::formats::source::{Line, Source};

/// The games of the object that starts in `line`.
pub(in crate::formats) fn read_object(
    line: Line,
    source: &mut Source<'_>,
) -> Result<Vec<Value>, FormatError> {
    let text = object_start(&line).unwrap_or_default();
    let mut stream = Deserializer::from_str(text).into_iter::<Value>();
    let (object, left) = match stream.next().ok_or(FormatError::NoGame)? {
        Ok(object) => (Ok(object), text.len() - stream.byte_offset()),
        Err(error) if error.is_eof() => return read_lines(line, source).map(games_of),
        Err(error) => {
            // The next object on this line, if there is one, most likely has the same first key.
            let opening = text.split_inclusive(':').next().unwrap_or(text);
            let rest = &text[text.ceil_char_boundary(error.column().saturating_sub(1).max(1))..];
            (
                Err(FormatError::Json(error.to_string())),
                rest.find(opening).map_or(0, |at| rest.len() - at),
            )
        }
    };
    source.put_back_end(line, left);
    object.map(games_of)
}

fn games_of(mut object: Value) -> Vec<Value> {
    match object.get_mut("games") {
        Some(Value::Array(games)) if !games.is_empty() => std::mem::take(games),
        _ => vec![object],
    }
}

/// Reads an object that goes on past its first line.
fn read_lines(line: Line, source: &mut Source<'_>) -> Result<Value, FormatError> {
    let left = object_start(&line).unwrap_or_default().len();
    let indent = line.len() - left;
    let mut lines = ObjectLines { source, line, left, size: left };
    let outcome = Deserializer::from_reader(&mut lines).into_iter().next();
    let fault = match outcome.ok_or(FormatError::NoGame)? {
        Ok(object) => {
            lines.source.put_back_end(lines.line, lines.left);
            return Ok(object);
        }
        Err(_) if lines.size > SIZE_LIMIT => FormatError::TooLong,
        Err(error) if error.is_eof() => return Err(FormatError::Unclosed("a \"{\"")),
        Err(error) => FormatError::Json(error.to_string()),
    };
    // What is left of it ends at a brace that is indented no further than its first.
    let inside = |line: &str| {
        let text = line.trim_start();
        line.len() - text.len() > indent || !text.starts_with(['{', '}', ']'])
    };
    while inside(&lines.line) && lines.advance() {}
    if !inside(&lines.line) {
        let left = lines.line.trim_start_matches(|c| c == '}' || is_array_punctuation(c)).len();
        lines.source.put_back_end(lines.line, left);
    }
    Err(fault)
}

/// The bytes of an object's lines. The parser takes them one by one, and none after the object.
struct ObjectLines<'a, 'b> {
    source: &'a mut Source<'b>,
    line: Line,
    /// How much of `line` is still to be given.
    left: usize,
    size: usize,
}

impl ObjectLines<'_, '_> {
    /// Takes the next line, if it can be part of an open object. One that was cut short must not
    /// swallow the next record.
    fn advance(&mut self) -> bool {
        let expects_value = self.line.trim_end().ends_with(['[', ',', ':']);
        let is_json = |c: char| "{}[],:\"".contains(c) || c.is_whitespace();
        let goes_on = |line: &str| {
            line.is_empty()
                || line.starts_with(is_json) && (expects_value || !line.starts_with('{'))
        };
        match self.source.next() {
            Some(Ok(next)) if goes_on(&next) => {
                (self.left, self.size, self.line) = (next.len(), self.size + next.len() + 1, next);
                true
            }
            next => {
                self.source.put_back(next);
                false
            }
        }
    }
}

impl Read for ObjectLines<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left == 0 {
            let goes_on = self.advance() && self.size <= SIZE_LIMIT;
            return (if goes_on { &b"\n"[..] } else { &[] }).read(buffer);
        }
        let count = (&self.line.as_bytes()[self.line.len() - self.left..]).read(buffer)?;
        self.left -= count;
        Ok(count)
    }
}
