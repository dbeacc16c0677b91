//! Turns a command's INPUT into records: finds the bytes, their encoding and their kind.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, bail};
use encoding_rs_io::DecodeReaderBytes;

use super::text::{Pace, TextRecords};
use super::wthor::{self, WthorRecords};
use super::{Record, RecordError, obf, pgn, tree};
use crate::board::Position;

pub(super) type Bytes = Box<dyn Read + Send>;

/// The records of one input, read as they are asked for.
pub(crate) struct Records {
    name: String,
    reader: Reader,
}

enum Reader {
    Text(TextRecords),
    Wthor(WthorRecords),
}

/// Opens `input`: a path, `-` for standard input, or else a record typed in place.
pub(crate) fn open(input: &str) -> anyhow::Result<Records> {
    open_at(input, Pace::Batch)
}

/// Like [`open`], but on a pipe or a terminal a line that is a record by itself is given at once,
/// without waiting to see whether the next line continues it.
pub(crate) fn serve(input: &str) -> anyhow::Result<Records> {
    let is_stream = input == "-" || Path::new(input).metadata().is_ok_and(|file| !file.is_file());
    open_at(input, if is_stream { Pace::Service } else { Pace::Batch })
}

fn open_at(input: &str, pace: Pace) -> anyhow::Result<Records> {
    if input == "-" {
        return Records::new("standard input", Box::new(io::stdin()), pace);
    }
    if input.trim().is_empty() {
        bail!("the input is empty; the starting position is called startpos");
    }
    if !Path::new(input).exists() && is_typed_record(input) {
        // A typed board may be laid out in rows.
        let is_one_board = input.parse::<Position>().is_ok();
        let text = if is_one_board { input.replace(['\r', '\n'], " ") } else { input.to_owned() };
        return Records::new("the argument", Box::new(Cursor::new(text)), pace);
    }
    let file = File::open(input).with_context(|| format!("cannot open {input}"))?;
    Records::new(input, Box::new(file), pace)
}

/// Whether `text`, which names no file, was meant as a record and not as a path.
fn is_typed_record(text: &str) -> bool {
    let text = text.trim();
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() > 1 && extension.chars().all(|letter| letter.is_ascii_alphabetic())
    });
    let is_path = !text.contains(char::is_whitespace) && text.contains(['/', '\\']);
    text.contains('\n')
        || tree::start(text).is_some()
        || pgn::is_tag(text)
        || is_typed_board(text)
        || pgn::starts_with_move(text) && !has_extension && !is_path
}

/// Whether an argument is meant as a board, even a damaged one, and not as a flag or a name.
pub(crate) fn is_typed_board(text: &str) -> bool {
    const FEWEST_CELLS: usize = 8;
    text.len() >= FEWEST_CELLS && obf::is_board(text)
}

impl Records {
    pub(super) fn new(name: &str, bytes: Bytes, pace: Pace) -> anyhow::Result<Self> {
        let reader = Reader::new(bytes, pace).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name: name.to_owned(), reader })
    }

    /// What to call the input in a message: its path, if it has one.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The numbers of the lines that were skipped as titles since this was last asked.
    pub(crate) fn take_titles(&mut self) -> Vec<usize> {
        match &mut self.reader {
            Reader::Text(text) => text.take_titles(),
            Reader::Wthor(_) => Vec::new(),
        }
    }
}

impl Iterator for Records {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.reader {
            Reader::Text(text) => text.next(),
            Reader::Wthor(wthor) => wthor.next(),
        }
    }
}

impl Reader {
    /// Looks only at what the first read gives, since a second one might wait for ever.
    fn new(bytes: Bytes, pace: Pace) -> anyhow::Result<Self> {
        let mut bytes = BufReader::new(bytes);
        let head = bytes.fill_buf()?;
        if wthor::is_header(head) {
            return Ok(Self::Wthor(WthorRecords::new(bytes)?));
        }
        // The decoder knows UTF-16 by its byte-order mark, so one that is missing is put back.
        let missing_mark: &[u8] = match head {
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] | [b'B', b'Z', b'h', _, b'1', ..] => {
                bail!("it is compressed; unpack it first")
            }
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                bail!("it is UTF-32; save it as UTF-8 or UTF-16")
            }
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => &[],
            [1..=127, 0, 1..=127, 0, ..] => &[0xff, 0xfe],
            [0, 1..=127, 0, 1..=127, ..] => &[0xfe, 0xff],
            _ => return Ok(Self::Text(TextRecords::new(bytes, pace))),
        };
        let decoded: Bytes = Box::new(DecodeReaderBytes::new(missing_mark.chain(bytes)));
        Ok(Self::Text(TextRecords::new(BufReader::new(decoded), pace)))
    }
}
