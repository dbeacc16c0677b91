//! The weights file: the network together with what was measured about its errors.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 8 | `OUTFLNKW` |
//! | 4 | format version |
//! | 4 | CRC-32 of the rest |
//! | rest | the heads, the calibration, then one row of each kind that folding leaves |

use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bytemuck::{bytes_of, cast_ref, cast_slice, pod_read_unaligned};

use super::calibration::Calibration;
use super::features::Extractor;
use super::folding::Folding;
use super::former;
use super::network::{Evaluator, HEADS};
use super::sums::{Addition, ROW_SPACE, Rows};
use crate::kernel::layers::{HalfRow, Head, PackedRow, Row};
use crate::platform::memory::{Block, HUGE_PAGE};
use crate::platform::threads;

#[cfg(target_endian = "big")]
compile_error!("the weights are read in place, which needs a little-endian CPU");

const MAGIC: &[u8; 8] = b"OUTFLNKW";
const VERSION: u32 = 5;
/// The last one with the [`former`] patterns. The older ones differ from it in their calibration.
const FORMER_VERSION: u32 = 4;
const OLDEST_VERSION: u32 = 2;
/// Far above any real file; it keeps a wrong path from filling the memory.
const LARGEST_FILE: u64 = 64 << 20;
/// Of a huge page, which the system clears for the thread that first touches it.
const ROWS_PER_PAGE: usize = HUGE_PAGE / size_of::<PackedRow>();

/// The version and the checksum.
type Header = [u32; 2];

/// What the evaluation has learned. Engines can share one copy: see
/// [`Engine::with_weights`](crate::Engine::with_weights).
pub struct Weights {
    rows: Block<PackedRow>,
    pub(super) addition: Addition,
    heads: Box<[Head; HEADS]>,
    pub(crate) calibration: Box<Calibration>,
    /// Of the file that they were read from, which may be of an older version.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools name weights"))]
    file_checksum: Option<u32>,
}

/// Why weights cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not an Outflank weights file")]
    Foreign,
    /// It has this format version, which this release does not know.
    #[error(
        "weights of format version {0}, but this program reads versions {OLDEST_VERSION} to {VERSION}"
    )]
    Version(u32),
    /// It is cut short or changed.
    #[error("the weights are damaged: {0}")]
    Damaged(&'static str),
}

impl Weights {
    /// The weights inside the program. All engines of a process share one copy.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            // A test compares their checksum, which would slow every start.
            let weights = Weights::decode(include_bytes!("weights.bin"), |_, _| true);
            Arc::new(weights.expect("the embedded weights load"))
        });
        Arc::clone(&EMBEDDED)
    }

    pub(crate) fn read(path: &Path) -> Result<Self, WeightsError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// `folded` has one row of each kind of `folding`.
    pub(crate) fn new(
        folding: &Folding,
        folded: &[Row],
        heads: Box<[Head; HEADS]>,
        calibration: Box<Calibration>,
    ) -> io::Result<Self> {
        let mut rows = Block::zeroed(ROW_SPACE)?;
        let pages = rows.chunks_mut(ROWS_PER_PAGE).zip(folding.sources().chunks(ROWS_PER_PAGE));
        // This is most of the program's start-up, and it mostly waits for memory.
        threads::share_with_one(pages, |(rows, sources)| {
            for (row, source) in rows.iter_mut().zip(sources) {
                let halves: &[HalfRow; 2] = cast_ref(folded.get(source.kind()).unwrap_or(&[0; _]));
                let [first, second] = source.halves();
                *row = PackedRow::of_halves(&halves[first], &halves[second]);
            }
        });
        Ok(Self { rows, addition: Addition::InBytes, heads, calibration, file_checksum: None })
    }

    /// The same rows with other heads and another calibration.
    #[cfg(feature = "tools")]
    pub(crate) fn with(
        &self,
        heads: Box<[Head; HEADS]>,
        calibration: Box<Calibration>,
    ) -> io::Result<Self> {
        let mut rows = Block::zeroed(ROW_SPACE)?;
        let used = ..super::features::ROWS;
        rows[used].copy_from_slice(&self.rows[used]);
        Ok(Self { rows, addition: self.addition, heads, calibration, file_checksum: None })
    }

    pub(crate) fn evaluator(&self) -> Evaluator<'_> {
        let table = self.rows.first_chunk().expect("the block has room for every row");
        let rows = Rows { table, addition: self.addition };
        let uncertainty_heads = &self.calibration.uncertainty_heads;
        Evaluator { rows, heads: &self.heads, uncertainty_heads, extractor: Extractor::get() }
    }

    /// The bytes of their file, in the newest format that holds them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (header, body) = self.encode();
        [&MAGIC[..], bytes_of(&header), &body].concat()
    }

    /// The checksum of the file, which names these weights.
    #[cfg(feature = "tools")]
    pub(crate) fn checksum(&self) -> u32 {
        self.file_checksum.unwrap_or_else(|| self.encode().0[1])
    }

    #[cfg(feature = "tools")]
    pub(crate) fn heads(&self) -> &[Head; HEADS] {
        &self.heads
    }

    /// One row of each kind of `folding`.
    pub(crate) fn folded_rows(&self, folding: &Folding) -> Vec<Row> {
        let mut folded: Vec<Row> = bytemuck::zeroed_vec(folding.count);
        for (row, source) in self.rows.iter().zip(folding.sources()) {
            if let Some(kind) = folded.get_mut(source.kind()) {
                *kind = source.arrange(row.row());
            }
        }
        folded
    }

    fn encode(&self) -> (Header, Vec<u8>) {
        let (version, folding) = match self.addition {
            Addition::InBytes => (VERSION, Folding::new()),
            Addition::InWords => (FORMER_VERSION, former::folding()),
        };
        let rows = self.folded_rows(&folding);
        let body = [bytes_of(&*self.heads), &self.calibration.encode(), cast_slice(&rows)].concat();
        ([version, crc32fast::hash(&body)], body)
    }

    /// The weights in the `bytes` of a file that `outflank train` wrote.
    ///
    /// # Errors
    /// If they are foreign, damaged or of an unknown version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        Self::decode(bytes, |body, checksum| crc32fast::hash(body) == checksum)
    }

    fn decode(bytes: &[u8], is_intact: fn(&[u8], u32) -> bool) -> Result<Self, WeightsError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(WeightsError::Foreign)?;
        let (header, body) =
            rest.split_at_checked(size_of::<Header>()).ok_or(WeightsError::Damaged("cut short"))?;
        let [version, checksum]: Header = pod_read_unaligned(header);
        let (calibration_bytes, decode): (_, fn(&[u8]) -> _) = match version {
            VERSION | FORMER_VERSION => (Calibration::BYTES, Calibration::decode),
            3 => (Calibration::VERSION_3_BYTES, Calibration::decode_version_3),
            2 => (Calibration::VERSION_2_BYTES, Calibration::decode_version_2),
            _ => return Err(WeightsError::Version(version)),
        };
        let (addition, folding) = match version {
            VERSION => (Addition::InBytes, Folding::new()),
            _ => (Addition::InWords, former::folding()),
        };
        let sizes =
            [size_of::<[Head; HEADS]>(), calibration_bytes, folding.count * size_of::<Row>()];
        if body.len() != sizes.iter().sum::<usize>() {
            return Err(WeightsError::Damaged("the file has the wrong length"));
        }
        if !is_intact(body, checksum) {
            return Err(WeightsError::Damaged("the checksum does not match"));
        }
        let (heads, rest) = body.split_at(sizes[0]);
        let (calibration, rows) = rest.split_at(sizes[1]);
        let heads = Box::new(pod_read_unaligned(heads));
        let weights = Self::new(&folding, cast_slice(rows), heads, decode(calibration))?;
        Ok(Self { addition, file_checksum: Some(checksum), ..weights })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &[u8] = include_bytes!("weights.bin");

    #[test]
    fn the_embedded_file_is_small_and_is_written_back_unchanged() {
        assert!(FILE.len() < 8_000_000);
        assert!(Weights::embedded().to_bytes() == FILE);
    }

    #[test]
    fn a_bad_file_is_refused_with_the_cause() {
        let flipped =
            |index: usize| [&FILE[..index], &[FILE[index] ^ 2], &FILE[index + 1..]].concat();
        for (bytes, cause) in [
            (Vec::new(), "not an Outflank weights file"),
            (flipped(0), "not an Outflank weights file"),
            (flipped(8), "format version 7"),
            (flipped(FILE.len() / 2), "checksum"),
            (FILE[..10].to_vec(), "cut short"),
            (FILE[..FILE.len() - 1].to_vec(), "wrong length"),
        ] {
            let error = Weights::from_bytes(&bytes).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
