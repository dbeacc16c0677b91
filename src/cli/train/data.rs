//! The file of self-play games. Numbers are little-endian.
//!
//! The header is `OUTFLNKG`, then a [`Recipe`] as 32-bit words, the format version first. A game is
//! its number (4 bytes), its count of moves (1), three bytes a move, and a CRC-32 of all that (4).
//! A move is its square, plus 64 if it is not the search's choice, and the score of the position
//! before it in hundredths of a disc. Passes are left out.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use bytemuck::{Pod, Zeroable};

use super::{Out, name};
use crate::board::{Board, Square};
use crate::cli::output::warn;
use crate::kernel::Portable;
use crate::score::Estimate;

const MAGIC: &[u8; 8] = b"OUTFLNKG";
pub(super) const VERSION: u32 = 1;
const HEADER_BYTES: usize = MAGIC.len() + size_of::<Recipe>();
const DEVIATES: u8 = 64;
const UNLABELLED: i16 = i16::MIN;

/// Everything that decides the games of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Recipe {
    pub version: u32,
    pub seed: u32,
    pub weights_checksum: u32,
    pub depth: u32,
    pub exact_from: u32,
    pub label_from: u32,
    /// Part I of N.
    pub shard: [u32; 2],
}

impl Recipe {
    fn header(&self) -> Vec<u8> {
        [MAGIC, bytemuck::bytes_of(self)].concat()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct GameRecord {
    pub number: u32,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    /// The position before the move, after any forced pass.
    pub board: Board,
    pub label: Option<Estimate>,
    pub square: Square,
    /// Whether the move is not the search's choice, so that later play says nothing about `label`.
    pub deviates: bool,
}

/// The board after a legal move and, if that is forced, a pass.
pub(super) fn next_board(board: Board, square: Square) -> Board {
    let next = board.play(Portable, square);
    if next.moves(Portable).is_empty() { next.pass() } else { next }
}

impl GameRecord {
    fn encode(&self) -> Vec<u8> {
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.push(self.turns.len() as u8);
        for turn in &self.turns {
            bytes.push(turn.square.index() as u8 | if turn.deviates { DEVIATES } else { 0 });
            bytes.extend(turn.label.map_or(UNLABELLED, |label| label.0 as i16).to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        let (number, rest) = body.split_first_chunk()?;
        (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(())?;
        let mut next = Board::START;
        let read_turn = |&[code, low, high]: &[u8; 3]| {
            let (board, square) = (next, Square::from_index(usize::from(code % DEVIATES)));
            board.moves(Portable).contains(square).then_some(())?;
            next = next_board(board, square);
            let label = Some(i16::from_le_bytes([low, high])).filter(|&label| label != UNLABELLED);
            Some(Turn {
                board,
                label: label.map(|label| Estimate(label.into())),
                square,
                deviates: code >= DEVIATES,
            })
        };
        let turns = rest[1..].as_chunks().0.iter().map(read_turn).collect::<Option<_>>()?;
        Some(Self { number: u32::from_le_bytes(*number), turns })
    }
}

/// Streams the games of a file. A last game that a kill or a full disk cut short is left out.
pub(super) struct Reader {
    pub recipe: Recipe,
    path: PathBuf,
    input: BufReader<File>,
    /// The length of the header and of the whole games so far.
    sound_bytes: u64,
}

impl Reader {
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        let mut input = BufReader::new(File::open(path).with_context(|| name(path))?);
        let mut header = [0; HEADER_BYTES];
        let whole = input.read_exact(&mut header).is_ok();
        let Some(recipe) = header.strip_prefix(MAGIC).filter(|_| whole) else {
            bail!("{}: not a file of Outflank self-play games", name(path));
        };
        let recipe: Recipe = bytemuck::pod_read_unaligned(recipe);
        let version = recipe.version;
        ensure!(
            version == VERSION,
            "{}: games of format version {version}, but this program reads version {VERSION}",
            name(path)
        );
        Ok(Self { recipe, path: path.into(), input, sound_bytes: HEADER_BYTES as u64 })
    }

    pub(super) fn next_game(&mut self) -> anyhow::Result<Option<GameRecord>> {
        let bytes = match self.next_bytes() {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            other => other.with_context(|| name(&self.path))?,
        };
        let game = GameRecord::decode(&bytes).with_context(|| {
            format!("{}: the game at byte {} is damaged", name(&self.path), self.sound_bytes)
        })?;
        self.sound_bytes += bytes.len() as u64;
        Ok(Some(game))
    }

    fn next_bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; 5];
        self.input.read_exact(&mut bytes)?;
        bytes.resize(5 + 3 * usize::from(bytes[4]) + 4, 0);
        self.input.read_exact(&mut bytes[5..])?;
        Ok(bytes)
    }
}

pub(super) struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub(super) fn start(mut output: W, recipe: Recipe) -> io::Result<Self> {
        output.write_all(&recipe.header())?;
        Ok(Self(output))
    }

    pub(super) fn append(&mut self, game: &GameRecord) -> io::Result<()> {
        self.0.write_all(&game.encode())
    }
}

impl Writer<File> {
    /// Goes on after the last whole game of `path`, and returns the number after that game's.
    pub(super) fn resume(path: &Path, recipe: Recipe) -> anyhow::Result<(Self, u32)> {
        let file =
            OpenOptions::new().create(true).append(true).open(path).with_context(|| name(path))?;
        if file.metadata()?.len() < HEADER_BYTES as u64
            && recipe.header().starts_with(&std::fs::read(path)?)
        {
            file.set_len(0)?;
            return Ok((Self::start(file, recipe)?, 0));
        }
        let mut reader = Reader::open(path)?;
        ensure!(
            reader.recipe == recipe,
            "{} was made with other settings: {:?}",
            name(path),
            reader.recipe
        );
        let mut next = 0;
        while let Some(game) = reader.next_game()? {
            next = game.number.saturating_add(1);
        }
        file.set_len(reader.sound_bytes)?;
        Ok((Self(file), next))
    }
}

/// Join the shards of one self-play run into the file that a single run gives
#[derive(Debug, clap::Args)]
pub(super) struct MergeArgs {
    /// Every shard of the run, in any order
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    out: Out,
}

pub(super) fn merge(args: &MergeArgs) -> anyhow::Result<()> {
    let mut readers =
        args.shards.iter().map(|path| Reader::open(path)).collect::<Result<Vec<_>, _>>()?;
    readers.sort_by_key(|reader| reader.recipe.shard);
    let (whole, parts) = (Recipe { shard: [1, 1], ..readers[0].recipe }, readers.len() as u32);
    for (part, reader) in (1..).zip(&readers) {
        let expected = Recipe { shard: [part, parts], ..whole };
        ensure!(
            reader.recipe == expected,
            "{}: not shard {part}/{parts} of the same run: {:?}",
            name(&reader.path),
            reader.recipe
        );
    }

    args.out.replace(|file| interleave(&mut readers, Writer::start(BufWriter::new(file), whole)?))
}

fn interleave(readers: &mut [Reader], mut writer: Writer<BufWriter<File>>) -> anyhow::Result<()> {
    let mut merged = 0;
    while let Some(game) = readers[merged % readers.len()].next_game()? {
        writer.append(&game)?;
        merged += 1;
    }
    for reader in readers {
        if reader.next_game()?.is_some() {
            warn(format!(
                "{} has games past {merged}, where another shard ends; they are left out",
                name(&reader.path)
            ));
        }
    }
    Ok(writer.0.flush()?)
}
