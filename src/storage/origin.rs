//! Which file an unfinished replacement was made to replace.
//!
//! That is noted beside it, in `NAME.unfinished.origin`, so that the replacement itself stays a
//! file of its own format, which every command can read.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use super::destination::holds_data;

const VERSION: u32 = 1;

/// The contents of a file, in brief. Its time or inode would not outlast a copy of the folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Origin {
    version: u32,
    bytes: u64,
    crc32: u32,
}

impl Origin {
    /// A missing file counts as an empty one.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let (mut bytes, mut hasher) = (0, crc32fast::Hasher::new());
        if holds_data(path) {
            let mut file = BufReader::new(File::open(path)?);
            while let chunk @ [_, ..] = file.fill_buf()? {
                let length = chunk.len();
                hasher.update(chunk);
                file.consume(length);
                bytes += length as u64;
            }
        }
        Ok(Self { version: VERSION, bytes, crc32: hasher.finalize() })
    }

    /// None if the note is missing or damaged.
    pub(super) fn noted_for(unfinished: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(File::open(note(unfinished)).ok()?)).ok()
    }

    pub(super) fn note_for(self, unfinished: &Path) -> io::Result<()> {
        write_whole(&note(unfinished), &serde_json::to_vec(&self)?)
    }

    /// A note that stays is harmless: the next replacement writes its own.
    pub(super) fn forget(unfinished: &Path) {
        let _ = fs::remove_file(note(unfinished));
    }
}

fn note(unfinished: &Path) -> PathBuf {
    unfinished.with_added_extension("origin")
}

/// For the files that the lock of `NAME` covers.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}
