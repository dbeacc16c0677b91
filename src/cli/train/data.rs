//! The file of self-play games. Numbers are little-endian.
//!
//! The header is `OUTFLNKG`, then a [`Recipe`] as 32-bit words, the format version first. A game is
//! its number (4 bytes), its count of moves (1), three bytes a move, and a CRC-32 of all that (4).
//! A move is its square, plus 64 if it is not the search's choice, and the score of the position
//! before it in hundredths of a disc. Passes are left out.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use bytemuck::{Pod, Zeroable};

use super::{Out, name};
use crate::board::{Board, Square};
use crate::cli::output::warn;
use crate::kernel::Portable;
use crate::score::Estimate;
use crate::storage::Journal;

const MAGIC: &[u8; 8] = b"OUTFLNKG";
pub(super) const VERSION: u32 = 1;
const HEADER_BYTES: usize = MAGIC.len() + size_of::<Recipe>();
/// Where in a game its count of moves stands.
const COUNT_AT: usize = size_of::<u32>();
const MOST_MOVES: u8 = 60;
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
    pub(super) fn header(&self) -> Vec<u8> {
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
    pub(super) fn encode(&self) -> Vec<u8> {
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

/// Streams the games of a file. An end that is no whole game is left out, with a warning.
pub(super) struct Reader {
    pub recipe: Recipe,
    pub path: PathBuf,
    /// Whether the end was lost to damage, and not merely to a kill or a full disk.
    pub has_damaged_end: bool,
    input: BufReader<File>,
    games: u64,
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
        Ok(Self {
            recipe,
            path: path.into(),
            has_damaged_end: false,
            input,
            games: 0,
            sound_bytes: HEADER_BYTES as u64,
        })
    }

    pub(super) fn games(mut self) -> impl Iterator<Item = anyhow::Result<GameRecord>> {
        std::iter::from_fn(move || self.next_game().transpose())
    }

    pub(super) fn next_game(&mut self) -> anyhow::Result<Option<GameRecord>> {
        let (bytes, is_whole) = self.next_bytes().with_context(|| name(&self.path))?;
        if !is_whole {
            self.drop_end(&bytes);
            return Ok(None);
        }
        let game = GameRecord::decode(&bytes).with_context(|| {
            format!("{}: the game at byte {} is damaged", name(&self.path), self.sound_bytes)
        })?;
        self.sound_bytes += bytes.len() as u64;
        self.games += 1;
        Ok(Some(game))
    }

    /// The bytes of the next game, and whether the file has as many as it claims.
    fn next_bytes(&mut self) -> io::Result<(Vec<u8>, bool)> {
        let mut bytes = Vec::with_capacity(game_bytes(MOST_MOVES));
        self.input.by_ref().take(COUNT_AT as u64 + 1).read_to_end(&mut bytes)?;
        let length = game_bytes(bytes.get(COUNT_AT).copied().unwrap_or_default());
        self.input.by_ref().take((length - bytes.len()) as u64).read_to_end(&mut bytes)?;
        let is_whole = bytes.len() == length;
        Ok((bytes, is_whole))
    }

    /// Says what is lost with the `end` of the file, which is shorter than its first game claims.
    fn drop_end(&mut self, end: &[u8]) {
        if end.is_empty() {
            return;
        }
        // A damaged count of moves makes the games behind it look like the rest of its own.
        let is_game =
            |bytes: &[u8]| GameRecord::decode(bytes.get(..game_bytes(*bytes.get(COUNT_AT)?))?);
        let hidden = (1..end.len()).filter_map(|start| is_game(&end[start..])).count();
        self.has_damaged_end = hidden > 0 || end.get(COUNT_AT) > Some(&MOST_MOVES);
        let dropped = match (self.has_damaged_end, hidden) {
            (false, _) => "a game that is cut short".to_owned(),
            (true, 0) => "a damaged game".to_owned(),
            (true, _) => format!("a damaged game and the {hidden} behind it"),
        };
        let (path, kept) = (name(&self.path), self.games);
        warn(format_args!("{path}: after {kept} games, dropped {dropped} ({} bytes)", end.len()));
    }
}

const fn game_bytes(moves: u8) -> usize {
    COUNT_AT + 1 + 3 * moves as usize + size_of::<u32>()
}

/// Adds each game to a file as it ends.
pub(super) struct Writer(Journal);

impl Writer {
    /// The writer, and the number after that of the last game which the file already holds.
    pub(super) fn open(out: &Out, resume: bool, recipe: Recipe) -> anyhow::Result<(Self, u32)> {
        let (mut journal, next) = if resume {
            Journal::resume(&out.path, |path| examine(path, recipe))?
        } else {
            (Journal::start(&out.path, out.overwrite)?, 0)
        };
        journal.notice().into_iter().for_each(warn);
        if journal.is_empty() {
            journal.append(&recipe.header())?;
        }
        Ok((Self(journal), next))
    }

    pub(super) fn append(&mut self, game: &GameRecord) -> anyhow::Result<()> {
        self.0.append(&game.encode()).with_context(|| {
            self.0.whereabouts().into_iter().for_each(warn);
            format!("game {} is dropped; --resume goes on from there", game.number)
        })
    }

    pub(super) fn finish(self) -> anyhow::Result<()> {
        Ok(self.0.finish()?)
    }
}

/// The number after that of the last whole game of `path`, and the length up to that game's end.
fn examine(path: &Path, recipe: Recipe) -> anyhow::Result<(u32, u64)> {
    if fs::metadata(path)?.len() < HEADER_BYTES as u64
        && recipe.header().starts_with(&fs::read(path)?)
    {
        return Ok((0, 0));
    }
    let mut reader = Reader::open(path)?;
    ensure!(reader.recipe == recipe, "it was made with other settings: {:?}", reader.recipe);
    let mut next = 0;
    while let Some(game) = reader.next_game()? {
        next = game.number.saturating_add(1);
    }
    Ok((next, reader.sound_bytes))
}
