//! The book file, which is also a book's form in memory.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 8 | `OUTFLNKB` |
//! | 4 | format version |
//! | 4 | number of positions |
//! | 4 | CRC-32 of the rest |
//! | 35 each | the [records](super::stored), in the order of their keys |

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_read_unaligned};

use super::error::BookError;
use super::stored::StoredPosition;

pub(super) const MAGIC: [u8; 8] = *b"OUTFLNKB";
const VERSION: u32 = 1;

/// Positions with the scores of their best moves.
#[derive(Clone, PartialEq, Eq)]
pub struct Book {
    bytes: Cow<'static, [u8]>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    positions: u32,
    checksum: u32,
}

impl Header {
    const SIZE: usize = size_of::<Self>();

    fn read(bytes: &[u8]) -> Result<Self, BookError> {
        if !bytes.starts_with(&MAGIC) {
            let is_cut = MAGIC.starts_with(bytes);
            return Err(if is_cut { BookError::CutOff } else { BookError::Foreign });
        }
        let header: Self = pod_read_unaligned(bytes.get(..Self::SIZE).ok_or(BookError::CutOff)?);
        if header.version == VERSION { Ok(header) } else { Err(BookError::Version(header.version)) }
    }

    fn body_size(self) -> u64 {
        u64::from(self.positions) * size_of::<StoredPosition>() as u64
    }
}

impl Book {
    /// The book inside the program. All engines of a process share one copy.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Book>> = LazyLock::new(|| {
            let bytes = Cow::Borrowed(&include_bytes!("book.bin")[..]);
            Arc::new(Book::checked(bytes).expect("the embedded book loads"))
        });
        Arc::clone(&EMBEDDED)
    }

    /// Reads a file that `outflank book` wrote.
    ///
    /// # Errors
    /// If it cannot be read, is no such book, or is damaged.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        // The header comes first, so that a wrong path cannot fill the memory.
        file.by_ref().take(Header::SIZE as u64).read_to_end(&mut bytes)?;
        file.take(Header::read(&bytes)?.body_size() + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(bytes)
    }

    /// Like [`read`](Self::read), for the contents of a file.
    ///
    /// # Errors
    /// If they are no book, or a damaged one.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, BookError> {
        Self::checked(Cow::Owned(bytes.into()))
    }

    /// How many positions it holds. Those that differ only by a symmetry count once.
    pub fn len(&self) -> usize {
        self.records().len()
    }

    /// Whether it holds no position.
    pub fn is_empty(&self) -> bool {
        self.records().is_empty()
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.to_vec()
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn records(&self) -> &[StoredPosition] {
        cast_slice(&self.bytes[Header::SIZE..])
    }

    pub(super) fn from_records(records: &[StoredPosition]) -> Self {
        let body = cast_slice(records);
        let positions = records.len().try_into().expect("no memory holds more");
        let checksum = crc32fast::hash(body);
        let header = Header { magic: MAGIC, version: VERSION, positions, checksum };
        Self { bytes: [bytes_of(&header), body].concat().into() }
    }

    fn checked(bytes: Cow<'static, [u8]>) -> Result<Self, BookError> {
        let (header, size) = (Header::read(&bytes)?, (bytes.len() - Header::SIZE) as u64);
        let require = |holds, fault| if holds { Ok(()) } else { Err(BookError::Damaged(fault)) };
        if size < header.body_size() {
            return Err(BookError::CutOff);
        }
        require(size == header.body_size(), "it goes on after its last position")?;
        let checksum = crc32fast::hash(&bytes[Header::SIZE..]);
        require(checksum == header.checksum, "its checksum is wrong")?;

        let book = Self { bytes };
        require(
            book.records().iter().all(StoredPosition::is_well_formed),
            "a position is impossible",
        )?;
        let keys = book.records().iter().map(StoredPosition::key);
        require(keys.is_sorted_by(|a, b| a < b), "its positions are out of order")?;
        Ok(book)
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("positions", &self.len()).finish_non_exhaustive()
    }
}
