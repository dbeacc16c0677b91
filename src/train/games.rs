//! The file of self-play games. Numbers are little-endian.
//!
//! It starts with `OUTFLNKG`, then the [`Header`] as 32-bit words, the format version first. A game is
//! its number (4 bytes), its count of moves (1), three bytes a move, and a CRC-32 of all that (4).
//! A move is its square, plus 64 if it is not the search's choice, and the score of the position
//! before it in hundredths of a disc. Passes are left out.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::error::{Error, GamesError};
use crate::board::{Board, Square};
use crate::kernel::Portable;
use crate::progress::Observer;
use crate::score::Estimate;

const MAGIC: &[u8; 8] = b"OUTFLNKG";
pub(super) const VERSION: u32 = 1;
pub(super) const HEADER_BYTES: usize = MAGIC.len() + size_of::<Header>();
/// Where in a game its count of moves stands.
const COUNT_AT: usize = size_of::<u32>();
pub(super) const PLY_BYTES: usize = 3;
const MOST_MOVES: u8 = 60;
const EXPLORES: u8 = 64;
const UNLABELLED: i16 = i16::MIN;

/// Everything that decides the games of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(C)]
pub(super) struct Header {
    pub version: u32,
    pub seed: u32,
    pub weights_checksum: u32,
    pub depth: u32,
    pub exact: u32,
    pub label_from: u32,
    /// Part I of N.
    pub shard: [u32; 2],
}

impl Header {
    pub(super) fn encode(&self) -> Vec<u8> {
        [MAGIC, bytemuck::bytes_of(self)].concat()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LabelledGame {
    pub number: u32,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ply {
    /// The position before the move, after any forced pass.
    pub board: Board,
    pub label: Option<Estimate>,
    pub square: Square,
    /// Whether the move is not the search's choice, so that later play says nothing about `label`.
    pub explores: bool,
}

/// The board after a legal move and, if that is forced, a pass.
pub(super) fn next_board(board: Board, square: Square) -> Board {
    after_forced_pass(board.play(Portable, square))
}

fn after_forced_pass(board: Board) -> Board {
    if board.moves(Portable).is_empty() { board.pass() } else { board }
}

impl LabelledGame {
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.push(self.plies.len() as u8);
        for ply in &self.plies {
            bytes.push(ply.square.index() as u8 | if ply.explores { EXPLORES } else { 0 });
            bytes.extend(ply.label.map_or(UNLABELLED, |label| label.0 as i16).to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        let (number, rest) = body.split_first_chunk()?;
        (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(())?;
        let mut next = Board::START;
        let read_ply = |&[code, low, high]: &[u8; PLY_BYTES]| {
            let (board, square) = (next, Square::from_index(usize::from(code % EXPLORES)));
            next = after_forced_pass(board.try_play(Portable, square)?);
            let label = Some(i16::from_le_bytes([low, high])).filter(|&label| label != UNLABELLED);
            Some(Ply {
                board,
                label: label.map(|label| Estimate(label.into())),
                square,
                explores: code >= EXPLORES,
            })
        };
        let plies = rest[1..].as_chunks().0.iter().map(read_ply).collect::<Option<_>>()?;
        Some(Self { number: u32::from_le_bytes(*number), plies })
    }
}

/// How a file ends, as far as it was read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Whole,
    /// By a kill or a full disk.
    CutShort,
    Damaged,
}

/// Streams the games of a file. An end that is no whole game is left out, with a warning.
pub(super) struct GameReader<'a> {
    pub header: Header,
    pub path: PathBuf,
    pub end: End,
    /// The length of the header and of the whole games so far.
    pub sound_bytes: u64,
    input: BufReader<File>,
    games: u64,
    observer: &'a Observer<'a>,
}

impl Iterator for GameReader<'_> {
    type Item = Result<LabelledGame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.read_game().transpose()?;
        let game = game.map_err(|cause| Error::Games(self.path.clone(), cause));
        Some(self.observer.check().map_err(Error::from).and(game))
    }
}

impl<'a> GameReader<'a> {
    /// Each of `paths` in turn. A folder stands for the files of games in it.
    pub(super) fn open_all(
        paths: &[PathBuf],
        observer: &'a Observer,
    ) -> Result<impl Iterator<Item = Result<Self, Error>> + use<'a>, Error> {
        let open = |path: PathBuf| Self::open(&path, observer).map_err(|it| Error::Games(path, it));
        Ok(files(paths)?.into_iter().map(open))
    }

    pub(super) fn open(path: &Path, observer: &'a Observer) -> Result<Self, GamesError> {
        let (mut input, mut start) = (BufReader::new(File::open(path)?), [0; HEADER_BYTES]);
        let is_whole = input.read_exact(&mut start).is_ok();
        let header = start.strip_prefix(MAGIC).filter(|_| is_whole).ok_or(GamesError::Foreign)?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        if header.version != VERSION {
            return Err(GamesError::Version(header.version));
        }
        let (path, sound_bytes) = (path.into(), HEADER_BYTES as u64);
        Ok(Self { header, path, end: End::Whole, sound_bytes, input, games: 0, observer })
    }

    pub(super) fn read_game(&mut self) -> Result<Option<LabelledGame>, GamesError> {
        let (bytes, is_whole) = self.next_bytes()?;
        if !is_whole {
            self.drop_end(&bytes);
            return Ok(None);
        }
        let game = LabelledGame::decode(&bytes).ok_or(GamesError::Damaged(self.sound_bytes))?;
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
            |bytes: &[u8]| LabelledGame::decode(bytes.get(..game_bytes(*bytes.get(COUNT_AT)?))?);
        let hidden = (1..end.len()).filter_map(|start| is_game(&end[start..])).count();
        let is_damaged = hidden > 0 || end.get(COUNT_AT) > Some(&MOST_MOVES);
        self.end = if is_damaged { End::Damaged } else { End::CutShort };
        let dropped = match (is_damaged, hidden) {
            (false, _) => "a game that is cut short".to_owned(),
            (true, 0) => "a damaged game".to_owned(),
            (true, _) => format!("a damaged game and the {hidden} behind it"),
        };
        let (path, kept, bytes) = (self.path.display(), self.games, end.len());
        self.observer
            .warn(format!("{path}: after {kept} games, dropped {dropped} ({bytes} bytes)"));
    }
}

/// `paths`, with each folder replaced by its files of games in the order of their names.
pub(super) fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let may_hold_games = |path: &PathBuf| {
        let mut start = [0; MAGIC.len()];
        match path.is_file().then(|| File::open(path)) {
            Some(Ok(mut file)) => file.read_exact(&mut start).is_ok() && start == *MAGIC,
            // One that cannot be opened must not be passed over in silence.
            refused => refused.is_some(),
        }
    };
    let list = |path: &PathBuf| {
        if !fs::metadata(path)?.is_dir() {
            return Ok(vec![path.clone()]);
        }
        let inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut inside: Vec<_> = inside.collect::<io::Result<_>>()?;
        inside.retain(may_hold_games);
        inside.sort();
        if inside.is_empty() { Err(GamesError::EmptyFolder) } else { Ok(inside) }
    };
    let lists = paths.iter().map(|path| list(path).map_err(|it| Error::Games(path.clone(), it)));
    Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
}

const fn game_bytes(moves: u8) -> usize {
    COUNT_AT + 1 + PLY_BYTES * moves as usize + size_of::<u32>()
}
