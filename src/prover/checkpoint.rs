//! The file of a solve: a line of JSON with its position, and then one for each finished job.
//!
//! A result is a fact about a position, whatever was asked of the root, and by whichever program and
//! weights it was found. So the position is the only setting that a later run must share.

use std::cell::RefCell;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::error::ProverError;
use super::job::JobResult;
use crate::board::Position;
use crate::storage::{self, Journal};

const VERSION: u32 = 1;
/// In bytes. The longest result, a split with 33 moves, has under 1,000.
const LONGEST_LINE: u64 = 4096;
const NO_CHECKPOINT: &str = "it is not the checkpoint of a solve";

type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct CheckpointHead {
    checkpoint: u32,
    position: Position,
}

#[derive(Debug)]
pub(super) struct Checkpoint {
    journal: Journal,
    head: CheckpointHead,
}

impl Checkpoint {
    /// Locks the file, and gives `replay` the results that it holds. It is not changed.
    pub(super) fn open(
        path: &Path,
        position: Position,
        replay: impl FnMut(JobResult) -> Result<(), ProverError>,
    ) -> Result<Self, storage::Error> {
        let (head, replay) =
            (CheckpointHead { checkpoint: VERSION, position }, RefCell::new(replay));
        let examine = |path: &Path| -> Result<_, Cause> {
            let mut lines = WholeLines::open(path)?;
            match lines.head()? {
                Some(stored) if stored == position => lines.replay(&mut *replay.borrow_mut())?,
                Some(stored) => return Err(format!("it is of another position, {stored}").into()),
                // A full disk or a kill has cut off the first line.
                None if json!(head).to_string().as_bytes().starts_with(&lines.line) => {}
                None => return Err(NO_CHECKPOINT.into()),
            }
            Ok(((), lines.length))
        };
        Journal::resume(path, examine).map(|(journal, ())| Self { journal, head })
    }

    /// The position and the results of a checkpoint, which may be in use.
    pub(super) fn read(path: &Path) -> Result<(Position, Vec<JobResult>), ProverError> {
        let read = || -> Result<_, Cause> {
            let (mut lines, mut results) = (WholeLines::open(path)?, Vec::new());
            let position = lines.head()?.ok_or(NO_CHECKPOINT)?;
            lines.replay(|result| {
                results.push(result);
                Ok(())
            })?;
            Ok((position, results))
        };
        read().map_err(|source| ProverError::Unreadable { path: path.into(), source })
    }

    pub(super) fn add(&mut self, result: &JobResult) -> Result<(), storage::Error> {
        let head =
            if self.journal.is_empty() { format!("{}\n", json!(self.head)) } else { String::new() };
        self.journal.append(format!("{head}{}\n", json!(result)).as_bytes())
    }

    pub(super) fn finish(self) -> Result<(), storage::Error> {
        self.journal.finish()
    }
}

/// The lines of a file, without blank ones and the half line that a kill may leave.
struct WholeLines {
    file: BufReader<File>,
    line: Vec<u8>,
    number: u64,
    /// Up to the end of the last line that was given.
    length: u64,
}

impl WholeLines {
    fn open(path: &Path) -> Result<Self, Cause> {
        Ok(Self { file: BufReader::new(File::open(path)?), line: Vec::new(), number: 0, length: 0 })
    }

    fn next(&mut self) -> Result<Option<&[u8]>, Cause> {
        let mut length = self.length;
        loop {
            self.line.clear();
            length += (&mut self.file).take(LONGEST_LINE).read_until(b'\n', &mut self.line)? as u64;
            self.number += 1;
            match self.line.last().copied() {
                Some(b'\n') if self.line.trim_ascii().is_empty() => {}
                Some(b'\n') => break,
                // A loss of power can leave zeros in place of the last lines.
                _ if self.rest_is_zeros()? => return Ok(None),
                _ if self.length == 0 => return Err(NO_CHECKPOINT.into()),
                _ => return Err(self.damage()),
            }
        }
        self.length = length;
        Ok(Some(self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line)))
    }

    fn damage(&self) -> Cause {
        format!("line {} is damaged", self.number).into()
    }

    fn rest_is_zeros(&mut self) -> Result<bool, Cause> {
        Ok((&mut self.file).bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none())
    }

    fn head(&mut self) -> Result<Option<Position>, Cause> {
        let Some(line) = self.next()? else { return Ok(None) };
        let head: serde_json::Value = serde_json::from_slice(line).map_err(|_| NO_CHECKPOINT)?;
        let version = head["checkpoint"].as_u64().ok_or(NO_CHECKPOINT)?;
        if version != u64::from(VERSION) {
            return Err(format!("this program reads version {VERSION}, not {version}").into());
        }
        Ok(Some(CheckpointHead::deserialize(head).map_err(|_| self.damage())?.position))
    }

    fn replay(
        &mut self,
        mut replay: impl FnMut(JobResult) -> Result<(), ProverError>,
    ) -> Result<(), Cause> {
        while let Some(line) = self.next()? {
            let result = serde_json::from_slice(line);
            let result = result.map_err(|_| self.damage())?;
            replay(result).map_err(|cause| format!("line {}: {cause}", self.number))?;
        }
        Ok(())
    }
}
