//! Turns bytes into records: finds their kind and their encoding.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::str::FromStr;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{ReadError, RecordError, Remark};
use super::record::Record;
use super::source::{Bytes, Source};
use super::text::TextRecords;
use super::wthor::{self, WthorRecords};

/// The records of one input, read as they are asked for. A bad record costs no other.
///
/// ```
/// let mut reader = outflank::formats::Reader::from_text("f5f5\nf5d6");
/// assert_eq!(reader.next().unwrap().unwrap_err().line, 1);
/// assert_eq!(reader.next().unwrap()?.game.to_string(), "f5d6");
/// # Ok::<(), outflank::formats::RecordError>(())
/// ```
pub struct Reader<'a>(Kind<'a>);

enum Kind<'a> {
    Text(Box<TextRecords<'a>>),
    Wthor(WthorRecords<'a>),
}

impl Reader<'static> {
    /// Reads the file at `path`. WTHOR's games get their names from the files beside it.
    ///
    /// # Errors
    /// If the file cannot be opened, or is neither text nor WTHOR's games.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let mut reader = Self::new(File::open(&path)?)?;
        if let Kind::Wthor(wthor) = &mut reader.0 {
            wthor.find_names(path.as_ref());
        }
        Ok(reader)
    }
}

impl<'a> Reader<'a> {
    /// Reads `bytes`, which need no buffer.
    ///
    /// # Errors
    /// If the first read fails, or shows neither text nor WTHOR's games.
    pub fn new(bytes: impl Read + Send + 'a) -> Result<Self, ReadError> {
        let mut bytes = buffered(bytes);
        // Only one read is looked at, since on a pipe a second might wait for ever.
        let utf16 = match bytes.fill_buf()? {
            head if wthor::is_header(head) => {
                return Ok(Self(Kind::Wthor(WthorRecords::new(bytes)?)));
            }
            [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] | [b'B', b'Z', b'h', _, b'1', ..] => {
                return Err(ReadError::Compressed);
            }
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(ReadError::Utf32),
            [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => UTF_16LE,
            [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => UTF_16BE,
            _ => return Ok(Self::of_text(bytes)),
        };
        let decoded = DecodeReaderBytesBuilder::new().encoding(Some(utf16)).build(bytes);
        Ok(Self::of_text(buffered(decoded)))
    }

    /// Reads `text`.
    pub fn from_text(text: &'a str) -> Self {
        Self::of_text(buffered(text.as_bytes()))
    }

    fn of_text(bytes: BufReader<Bytes<'a>>) -> Self {
        Self(Kind::Text(Box::new(TextRecords::new(Source::new(bytes)))))
    }

    /// This reader for a writer who waits for answers: a line that is a record by itself is given
    /// at once, without waiting to see whether the next line continues it.
    #[must_use]
    pub fn live(mut self) -> Self {
        if let Kind::Text(text) = &mut self.0 {
            text.source.is_live = true;
        }
        self
    }

    /// What was read past on the way to the last record, or to the end.
    pub fn remarks(&self) -> &[Remark] {
        match &self.0 {
            Kind::Text(text) => &text.source.remarks.0,
            Kind::Wthor(wthor) => &wthor.remarks.0,
        }
    }
}

fn buffered<'a>(bytes: impl Read + Send + 'a) -> BufReader<Bytes<'a>> {
    /// What a pipe holds, so that a live reader sees all that has been sent.
    const CAPACITY: usize = 1 << 16;
    BufReader::with_capacity(CAPACITY, Box::new(bytes))
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = match &mut self.0 {
            Kind::Text(text) => {
                text.source.remarks.0.clear();
                text.next()
            }
            Kind::Wthor(wthor) => wthor.next(),
        };
        Some(record?.map(|record| Record { result: record.settled_result(), ..record }))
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
