//! Splits input into lines of bounded length, without ever waiting for more than the line.

use std::io::{self, BufRead, ErrorKind};
use std::mem;

use super::SIZE_LIMIT;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line that goes on for this long is taken to be endless.
const LONGEST_SKIPPED_LINE: usize = 256 << 20;
/// Blank lines take time too, so each line uses up at least this much of the budget.
const LEAST_LINE_COST: usize = 16;

/// The lines of a reader, without their endings (LF, CRLF or CR) and byte-order marks.
///
/// Each line gives one item, so a bad line does not disturb the numbering of those after it.
#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    /// The last line ended in a CR, whose LF may be still to come.
    after_return: bool,
    /// The last line was refused for its length, and the rest of it is still to come.
    in_long_line: bool,
    ended: bool,
    /// How many more bytes may be read before the input is taken to be endless.
    pub(super) budget: usize,
}

/// Why a line cannot be read. Only `Endless` and `Io` end the input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// It is longer than 1 MiB.
    #[error("the line is longer than 1 MiB")]
    TooLong,
    /// Its bytes are not text.
    #[error("the line is not UTF-8")]
    NotUtf8,
    /// So much has come without anything of use that no more is read.
    #[error("the input goes on and on with nothing that can be read")]
    Endless,
    /// The input itself has failed.
    #[error("cannot read the input: {0}")]
    Io(io::Error),
}

impl<R: BufRead> Lines<R> {
    /// Nothing is read yet.
    pub fn new(reader: R) -> Self {
        Self { reader, after_return: false, in_long_line: false, ended: false, budget: usize::MAX }
    }

    /// The next line, in whatever encoding it has.
    pub(super) fn next_bytes(&mut self) -> Option<Result<Vec<u8>, LineError>> {
        let mut line = Vec::new();
        while !self.ended {
            match self.read_piece(&mut line) {
                Ok(false) => {}
                Ok(true) => {
                    if line.starts_with(BYTE_ORDER_MARK) {
                        line.drain(..BYTE_ORDER_MARK.len());
                    }
                    return Some(Ok(line));
                }
                Err(LineError::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    self.ended = matches!(error, LineError::Io(_) | LineError::Endless);
                    return Some(Err(error));
                }
            }
        }
        None
    }

    /// Moves what one read gives of the current line to `line`, and says if that is now whole.
    fn read_piece(&mut self, line: &mut Vec<u8>) -> Result<bool, LineError> {
        let chunk = self.reader.fill_buf().map_err(LineError::Io)?;
        if chunk.is_empty() {
            self.ended = true;
            return Ok(!line.is_empty());
        }
        if mem::take(&mut self.after_return) && chunk[0] == b'\n' {
            self.reader.consume(1);
            return Ok(false);
        }

        let length = chunk.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(chunk.len());
        let (piece, rest) = chunk.split_at(length);
        let ending = if rest.starts_with(b"\r\n") { 2 } else { rest.len().min(1) };
        let cost = length.max(LEAST_LINE_COST * ending);
        self.budget = self.budget.checked_sub(cost).ok_or(LineError::Endless)?;
        self.after_return = rest == b"\r";

        let outcome = if self.in_long_line {
            Ok(false)
        } else if line.len() + length > SIZE_LIMIT {
            Err(LineError::TooLong)
        } else {
            line.extend_from_slice(piece);
            Ok(ending > 0)
        };
        self.in_long_line = ending == 0 && (self.in_long_line || outcome.is_err());
        self.reader.consume(length + ending);
        outcome
    }
}

impl<R> Lines<io::BufReader<R>> {
    /// What has been received already of the next lines.
    pub(super) fn at_hand(&self) -> &[u8] {
        self.reader.buffer()
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<String, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.budget = LONGEST_SKIPPED_LINE;
        let decode = |bytes| String::from_utf8(bytes).map_err(|_| LineError::NotUtf8);
        Some(self.next_bytes()?.and_then(decode))
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use super::*;

    fn read(bytes: &[u8], chunk_size: usize) -> Vec<String> {
        Lines::new(BufReader::with_capacity(chunk_size, bytes))
            .map(|line| line.unwrap_or_else(|error| error.to_string()))
            .collect()
    }

    #[test]
    fn every_line_ending_counts_once_wherever_a_read_stops() {
        for chunk_size in 1..20 {
            let lines = read("\u{feff}a\r\n\r\nb\rc\n\nd".as_bytes(), chunk_size);
            assert_eq!(lines, ["a", "", "b", "c", "", "d"]);
        }
    }

    #[test]
    fn a_bad_line_is_one_error_and_the_next_line_is_read() {
        let longest = "x".repeat(SIZE_LIMIT);
        let bytes = [longest.as_bytes(), b"\r\n", longest.as_bytes(), b"yz\r\n\xff\nok"].concat();
        for chunk_size in [1, 4096, 4 * SIZE_LIMIT] {
            let expected =
                [&longest, "the line is longer than 1 MiB", "the line is not UTF-8", "ok"];
            assert!(read(&bytes, chunk_size) == expected);
        }
    }

    #[test]
    fn an_endless_line_is_refused_without_waiting_for_its_end() {
        let mut lines = Lines::new(BufReader::new(io::repeat(b'x')));
        assert!(matches!(lines.next(), Some(Err(LineError::TooLong))));
        assert!(matches!(lines.next(), Some(Err(LineError::Endless))) && lines.next().is_none());
    }

    #[test]
    fn a_failed_read_ends_the_input() {
        struct Broken;
        impl Read for Broken {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(ErrorKind::Other.into())
            }
        }
        assert_eq!(Lines::new(BufReader::new(Broken)).count(), 1);
    }
}
