//! The lines of a proof, as words.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::error::ProofError;

/// In bytes. The moves of a whole game, with a pass before each, take 360.
const LONGEST_LINE: u64 = 1024;

/// Looks at one line at a time, and passes over blank ones.
pub(super) struct ProofText<R> {
    file: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Empty after the end of the file.
    line: String,
    number: u64,
}

impl<R: Read> ProofText<R> {
    /// Stands before the first line.
    pub(super) fn new(file: R) -> Self {
        Self { file: BufReader::new(DecodeReaderBytes::new(file)), line: String::new(), number: 0 }
    }

    pub(super) fn advance(&mut self) -> Result<(), ProofError> {
        loop {
            let mut bytes = Vec::new();
            let length = (&mut self.file).take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes)?;
            self.number += 1;
            if length as u64 > LONGEST_LINE {
                return Err(self.fault(format!("no line of a proof has over {LONGEST_LINE} bytes")));
            }
            self.line =
                String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().into();
            if length == 0 || !self.line.is_empty() {
                return Ok(());
            }
        }
    }

    pub(super) fn words(&self) -> Vec<&str> {
        self.line.split_whitespace().collect()
    }

    pub(super) fn number(&self) -> u64 {
        self.number
    }

    pub(super) fn fault(&self, cause: impl ToString) -> ProofError {
        ProofError::at(self.number, cause)
    }

    /// The fault of a line that is not the `wanted` one.
    pub(super) fn unexpected(&self, wanted: &str) -> ProofError {
        match self.line.as_str() {
            "" => self.fault(format!("the proof is cut off; expected {wanted}")),
            found => self.fault(format!("expected {wanted}, but found {found:?}")),
        }
    }
}
