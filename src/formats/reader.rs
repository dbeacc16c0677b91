//! Turns bytes into records: finds their kind and their encoding.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::encoding::{Decoder, Encoding};
use super::error::{FormatError, ReadError, RecordError, Remark};
use super::record::Record;
use super::source::{Bytes, Source};
use super::text::{TextRecords, is_typed_record};
use super::wthor::{self, WthorRecords};
use super::{MOST_BAD_IN_A_ROW, MOST_BYTES_WITHOUT_RECORD};
use crate::board::Position;

/// The records of one input, read as they are asked for. A bad record costs no other.
///
/// ```
/// let mut reader = outflank::formats::Reader::from_text("f5f5\nf5d6");
/// assert_eq!(reader.next().unwrap().unwrap_err().line, 1);
/// assert_eq!(reader.next().unwrap()?.game.to_string(), "f5d6");
/// # Ok::<(), outflank::formats::RecordError>(())
/// ```
pub struct Reader<'a> {
    kind: Kind<'a>,
    /// A file or a text, which is read to its end however bad it is.
    is_finite: bool,
    bad_in_a_row: usize,
}

enum Kind<'a> {
    Text(Box<TextRecords<'a>>),
    Wthor(Box<WthorRecords<'a>>),
}

impl Reader<'static> {
    /// Reads the file at `path`. WTHOR's games get their names from the files beside it.
    ///
    /// # Errors
    /// If the file cannot be opened, or is neither text nor WTHOR's games.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::open_with_encoding(path, Encoding::default())
    }

    /// Like [`open`](Self::open), for text that is in `encoding` unless it says otherwise.
    ///
    /// # Errors
    /// Those of `open`.
    pub fn open_with_encoding(
        path: impl AsRef<Path>,
        encoding: Encoding,
    ) -> Result<Self, ReadError> {
        let file = File::open(&path)?;
        let is_finite = file.metadata()?.is_file();
        let mut reader = Self { is_finite, ..Self::with_encoding(file, encoding)? };
        if let Kind::Wthor(wthor) = &mut reader.kind {
            wthor.find_names(path.as_ref());
        }
        Ok(reader)
    }

    /// Reads a word of a command line, unless that looks more like a path or a flag than a record.
    pub fn typed(word: &str) -> Option<Self> {
        // A typed board may be broken into lines anywhere.
        let is_one_board = word.parse::<Position>().is_ok();
        let text = if is_one_board { word.replace(['\r', '\n'], " ") } else { word.into() };
        is_typed_record(word).then(|| Self::of_unicode(Cursor::new(text)))
    }
}

impl<'a> Reader<'a> {
    /// Reads `bytes`, which need no buffer.
    ///
    /// # Errors
    /// If the first read fails, or shows neither text nor WTHOR's games.
    pub fn new(bytes: impl Read + Send + 'a) -> Result<Self, ReadError> {
        Self::with_encoding(bytes, Encoding::default())
    }

    /// Like [`new`](Self::new), for text that is in `encoding` unless it says otherwise: by a
    /// byte-order mark, or by SGF's `CA`. Invalid text draws a [remark](Self::remarks).
    ///
    /// # Errors
    /// Those of `new`.
    pub fn with_encoding(
        bytes: impl Read + Send + 'a,
        encoding: Encoding,
    ) -> Result<Self, ReadError> {
        let mut bytes = buffered(bytes);
        // Only one read is looked at, since on a pipe a second might wait for ever.
        let head = bytes.fill_buf()?;
        let marked = encoding_rs::Encoding::for_bom(head).map(|(marked, _)| Encoding(marked));
        let encoding = marked.unwrap_or(encoding);
        match head {
            _ if wthor::is_header(head) => {
                Ok(Self::of(Kind::Wthor(Box::new(WthorRecords::new(bytes)?))))
            }
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] | [b'B', b'Z', b'h', _, b'1', ..] => {
                Err(ReadError::Compressed)
            }
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(ReadError::Utf32),
            // Such text cannot be split into lines before it is decoded.
            _ if !encoding.0.is_ascii_compatible() => {
                let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding.0)).build(bytes);
                Ok(Self::of_unicode(text))
            }
            _ if is_binary(head) => Err(ReadError::Binary),
            _ => Ok(Self::of_text(bytes, Decoder::new(encoding, marked.is_none()))),
        }
    }

    /// Reads `text`.
    pub fn from_text(text: &'a str) -> Self {
        Self { is_finite: true, ..Self::of_unicode(text.as_bytes()) }
    }

    /// For text that is decoded already, so that a label in it no longer holds.
    fn of_unicode(utf8: impl Read + Send + 'a) -> Self {
        Self::of_text(buffered(utf8), Decoder::new(Encoding::default(), false))
    }

    fn of_text(bytes: BufReader<Bytes<'a>>, decoder: Decoder) -> Self {
        Self::of(Kind::Text(Box::new(TextRecords::new(Source::new(bytes, decoder)))))
    }

    fn of(kind: Kind<'a>) -> Self {
        Self { kind, is_finite: false, bad_in_a_row: 0 }
    }

    /// What the records' lines count.
    pub(super) fn unit(&self) -> &'static str {
        if matches!(self.kind, Kind::Wthor(_)) { "game" } else { "line" }
    }

    pub(super) fn number_players(&mut self) {
        if let Kind::Wthor(wthor) = &mut self.kind {
            wthor.numbers_players = true;
        }
    }

    /// This reader for a writer who waits for answers: a line that is a record by itself is given
    /// at once, without waiting to see whether the next line continues it.
    #[must_use]
    pub fn live(mut self) -> Self {
        if let Kind::Text(text) = &mut self.kind {
            text.source.is_live = true;
        }
        self
    }

    /// Whether the text so far has comments that are in no record, such as lines that start with `%`.
    pub fn skipped_comments(&self) -> bool {
        matches!(&self.kind, Kind::Text(text) if text.source.skipped_comments)
    }

    /// What was read past on the way to the last record, or to the end.
    pub fn remarks(&self) -> &[Remark] {
        match &self.kind {
            Kind::Text(text) => &text.source.remarks.0,
            Kind::Wthor(wthor) => &wthor.remarks.0,
        }
    }
}

/// Whether `head` has a zero byte in its first line, or starts with more control characters than a
/// text has by accident. Random bytes have twice that many.
fn is_binary(head: &[u8]) -> bool {
    const SAMPLE: usize = 1024;
    const MOST_CONTROLS: usize = SAMPLE / 25;
    let mut first_line = head.iter().take_while(|byte| !b"\r\n".contains(byte));
    let controls =
        head.iter().take(SAMPLE).filter(|byte| matches!(byte, 1..=8 | 14..=25 | 28..=31));
    first_line.any(|&byte| byte == 0) || controls.count() > MOST_CONTROLS
}

fn buffered<'a>(bytes: impl Read + Send + 'a) -> BufReader<Bytes<'a>> {
    /// What a pipe holds, so that a live reader sees all that has been sent.
    const CAPACITY: usize = 1 << 16;
    BufReader::with_capacity(CAPACITY, Box::new(bytes))
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.bad_in_a_row == MOST_BAD_IN_A_ROW {
            return None;
        }
        let record = match &mut self.kind {
            Kind::Text(text) => {
                if !self.is_finite && self.bad_in_a_row == 0 {
                    text.source.allow(MOST_BYTES_WITHOUT_RECORD);
                }
                text.source.remarks.0.clear();
                text.next()?
            }
            Kind::Wthor(wthor) => wthor.next()?,
        };
        let is_bad = record.is_err() && !self.is_finite;
        self.bad_in_a_row = if is_bad { self.bad_in_a_row + 1 } else { 0 };
        Some(match record {
            Ok(record) => Ok(record.settled()),
            Err(error) if self.bad_in_a_row < MOST_BAD_IN_A_ROW => Err(error),
            Err(error) => Err(RecordError { cause: FormatError::Hopeless, ..error }),
        })
    }
}

impl FromStr for Record {
    type Err = ReadError;

    /// Reads the first record of `text`, in any format.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        let first = Reader::from_text(text).next().ok_or(ReadError::Empty)?;
        first.map_err(|error| error.cause.into())
    }
}
