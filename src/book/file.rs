//! The book file. Its positions are also a book's form in memory.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 8 | `OUTFLNKB` |
//! | 4 | format version |
//! | 4 | number of positions |
//! | 4 | CRC-32 of the rest |
//! | 38 each | the [positions](super::stored), in the order of their keys |
//! | 4, then 16 each | the number of the roots that it was built from, and their discs, in that order |
//! | 2, then 1 each | the length of the build's other settings, and those as JSON |
//!
//! Version 1 ends after its positions, which lack their last three bytes.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, pod_read_unaligned};

use super::error::BookError;
use super::key::Key;
use super::node::BookNode;
use super::stored::{self, StoredPosition};
use super::value::BookLeaf;
use crate::board::{Board, SquareSet};

pub(super) const MAGIC: [u8; 8] = *b"OUTFLNKB";
const VERSION: u32 = 2;

/// Positions with the scores of their best moves.
#[derive(Clone, PartialEq, Eq)]
pub struct Book {
    records: Cow<'static, [StoredPosition]>,
    pub(super) build: BuildNote,
}

/// How a book was built, for a build that is resumed. It is empty in any other book.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct BuildNote {
    pub roots: Vec<Key>,
    pub settings: Vec<u8>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    positions: u32,
    checksum: u32,
}

impl Book {
    /// The book inside the program. All engines of a process share one copy.
    pub fn embedded() -> Arc<Self> {
        // A test checks the file, so that no start has to.
        static EMBEDDED: LazyLock<Arc<Book>> = LazyLock::new(|| {
            let (header, rest) = include_bytes!("book.bin").split_at(size_of::<Header>());
            let count = pod_read_unaligned::<Header>(header).positions as usize;
            let records = cast_slice(&rest[..count * size_of::<StoredPosition>()]);
            Arc::new(Book { records: Cow::Borrowed(records), build: BuildNote::default() })
        });
        Arc::clone(&EMBEDDED)
    }

    /// Reads a file that `outflank book` wrote.
    ///
    /// # Errors
    /// If it cannot be read, is no such book, or is damaged.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, BookError> {
        Self::decode(BufReader::new(File::open(path)?))
    }

    /// Like [`read`](Self::read), for the contents of a file.
    ///
    /// # Errors
    /// If they are no book, or a damaged one.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, BookError> {
        Self::decode(&bytes.into()[..])
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let BuildNote { roots, settings } = &self.build;
        let count = |length: usize| u32::try_from(length).expect("no memory holds more");
        let discs = |key: &Key| [key.board.mover.0, key.board.opponent.0];
        let (root_count, roots) = (count(roots.len()), Vec::from_iter(roots.iter().map(discs)));
        let length = u16::try_from(settings.len()).expect("settings are a few numbers");
        let records = cast_slice(&self.records);
        let rest =
            [records, bytes_of(&root_count), cast_slice(&roots), bytes_of(&length), settings];

        let mut hasher = crc32fast::Hasher::new();
        rest.iter().for_each(|part| hasher.update(part));
        let (positions, checksum) = (count(self.len()), hasher.finalize());
        let header = Header { magic: MAGIC, version: VERSION, positions, checksum };
        [&[bytes_of(&header)], &rest[..]].concat().concat()
    }

    /// How many positions it holds. Those that differ only by a symmetry count once.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether it holds no position.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub(super) fn records(&self) -> &[StoredPosition] {
        &self.records
    }

    /// Backs up the values of `positions`, which are in order. One of which nothing is known is
    /// left out.
    pub(super) fn back_up(positions: impl Iterator<Item = (Key, Option<BookLeaf>)>) -> Self {
        let mut records = Vec::with_capacity(positions.size_hint().0);
        for (key, leaf) in positions {
            let node = BookNode::new(key.board, leaf, |child| stored::value_in(&records, child));
            records.extend(node.value().map(|value| StoredPosition::new(key, leaf, value)));
        }
        Self { records: records.into(), build: BuildNote::default() }
    }

    /// Each part is checked as it comes, so no header can make a wrong file fill the memory.
    fn decode(mut input: impl BufRead) -> Result<Self, BookError> {
        let mut start = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
        if !MAGIC.starts_with(&start) {
            return Err(BookError::Foreign);
        }
        let Header { version, positions, checksum, .. } = take(&mut start.chain(&mut input))?;
        if !(1..=VERSION).contains(&version) {
            return Err(BookError::Version(version));
        }
        let mut body = Checksummed { input, hasher: crc32fast::Hasher::new() };

        let records = take_in_order(positions, StoredPosition::key, || {
            let record = match version {
                1 => StoredPosition::from_version_1(take(&mut body)?),
                _ => take(&mut body)?,
            };
            require(record.is_well_formed(), "a position is impossible").map(|()| record)
        })?;
        let book = match version {
            1 => Self::back_up(records.iter().map(|record| (record.key(), record.leaf()))),
            _ => Self { records: records.into(), build: BuildNote::decode(&mut body)? },
        };
        require(body.input.fill_buf()?.is_empty(), "it goes on after its last position")?;
        require(body.hasher.finalize() == checksum, "its checksum is wrong")?;
        Ok(book)
    }
}

impl BuildNote {
    fn decode(input: &mut impl Read) -> Result<Self, BookError> {
        let roots = take_in_order(
            take(input)?,
            |&key| key,
            || {
                let [mover, opponent] = take::<[u64; 2]>(input)?.map(SquareSet);
                require((mover & opponent).is_empty(), "a position is impossible")?;
                Ok(Key::of(Board { mover, opponent }))
            },
        )?;
        let settings =
            (0..take::<u16>(input)?).map(|_| take::<u8>(input)).collect::<Result<_, _>>()?;
        Ok(Self { roots, settings })
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("positions", &self.len()).finish_non_exhaustive()
    }
}

struct Checksummed<R> {
    input: R,
    hasher: crc32fast::Hasher,
}

impl<R: Read> Read for Checksummed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&length| self.hasher.update(&buffer[..length]))
    }
}

fn take_in_order<T>(
    count: u32,
    key: impl Fn(&T) -> Key,
    mut next: impl FnMut() -> Result<T, BookError>,
) -> Result<Vec<T>, BookError> {
    let mut items = Vec::new();
    for _ in 0..count {
        let item = next()?;
        require(items.last().map(&key) < Some(key(&item)), "its positions are out of order")?;
        items.push(item);
    }
    Ok(items)
}

pub(super) fn require(holds: bool, fault: &'static str) -> Result<(), BookError> {
    if holds { Ok(()) } else { Err(BookError::Damaged(fault)) }
}

/// Reads the next bytes as a `T`.
pub(super) fn take<T: Pod>(input: &mut impl Read) -> Result<T, BookError> {
    let mut item = T::zeroed();
    match input.read_exact(bytes_of_mut(&mut item)) {
        Ok(()) => Ok(item),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(BookError::CutOff),
        Err(error) => Err(error.into()),
    }
}
