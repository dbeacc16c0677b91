//! WTHOR, the binary files of the Fédération Française d'Othello: games in `.wtb`, the names of
//! players in `.JOU`, and those of tournaments in `.TRN`.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;

use super::error::{FormatError, ReadError, RecordError, Remarks};
use super::fields::{Field, Fields};
use super::lines::LineError;
use super::record::Record;
use super::result::GameResult;
use super::source::Bytes;
use crate::board::{Game, Move, Square, TranscriptError};

const HEADER_SIZE: usize = 16;
const GAME_SIZE: usize = 68;
/// The numbers of the tournament and the players come first, in two bytes each.
const BLACK_DISCS: usize = 6;
const FIRST_MOVE: usize = 8;

/// Whether `head` starts with a date whose century is a control character, as no text does.
pub(super) fn is_header(head: &[u8]) -> bool {
    matches!(head, [19..=21, _year, 0..=12, 0..=31, ..])
}

pub(super) struct WthorRecords<'a> {
    bytes: BufReader<Bytes<'a>>,
    pub remarks: Remarks,
    players: Names,
    tournaments: Names,
    year: u16,
    games_promised: usize,
    games_read: usize,
    ended: bool,
}

impl<'a> WthorRecords<'a> {
    pub(super) fn new(mut bytes: BufReader<Bytes<'a>>) -> Result<Self, ReadError> {
        let mut header = [0; HEADER_SIZE];
        bytes.read_exact(&mut header).map_err(|_| ReadError::ShortHeader)?;
        let games = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        let (names, year) = (number_at(&header, 8), number_at(&header, 10));
        let (board_size, is_puzzles) = (header[12], header[13] == 1);

        if is_puzzles || games == 0 && names > 0 {
            return Err(ReadError::NotGames);
        }
        // Old files leave the size at 0.
        if !matches!(board_size, 0 | 8) {
            return Err(ReadError::BoardSize(board_size));
        }
        Ok(Self {
            bytes,
            remarks: Remarks::default(),
            players: Names::default(),
            tournaments: Names::default(),
            year,
            games_promised: games as usize,
            games_read: 0,
            ended: false,
        })
    }

    /// Reads the name files that lie beside `games`.
    pub(super) fn find_names(&mut self, games: &Path) {
        self.players = Names::beside(games, "jou", 20, &mut self.remarks);
        self.tournaments = Names::beside(games, "trn", 26, &mut self.remarks);
    }

    pub(super) fn next(&mut self) -> Option<Result<Record, RecordError>> {
        if self.games_read > 0 {
            self.remarks.0.clear();
        }
        if self.ended {
            return None;
        }
        let mut entry = Vec::with_capacity(GAME_SIZE);
        let read = self.bytes.by_ref().take(GAME_SIZE as u64).read_to_end(&mut entry);
        self.ended = entry.len() < GAME_SIZE;
        let record = match read {
            Ok(GAME_SIZE) => self.read_game(&entry),
            Ok(0) if self.games_read >= self.games_promised => return None,
            Ok(_) => Err(FormatError::CutShort(self.games_promised)),
            Err(error) => Err(LineError::Io(error).into()),
        };
        self.games_read += 1;
        let line = self.games_read;
        Some(match record {
            Ok(record) => Ok(Record { line, ..record }),
            Err(cause) => Err(RecordError { line, cause, unit: "game" }),
        })
    }

    fn read_game(&mut self, entry: &[u8]) -> Result<Record, FormatError> {
        let mut fields = Fields::default();
        let remarks = &mut self.remarks;
        fields.set(Field::Event, self.tournaments.get(number_at(entry, 0), remarks));
        fields.set(Field::Black, self.players.get(number_at(entry, 2), remarks));
        fields.set(Field::White, self.players.get(number_at(entry, 4), remarks));
        if self.year > 0 {
            fields.set(Field::Date, self.year.to_string());
        }
        let discs = Some(i32::from(entry[BLACK_DISCS])).filter(|&discs| discs <= 64);
        let result = discs.map(|discs| GameResult::by_margin(2 * discs - 64));
        fields.describe(Record { result, ..replay(&entry[FIRST_MOVE..])?.into() }, remarks)
    }
}

fn number_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// Each move is ten times its row plus its column, both from 1. Zeros fill the end.
fn replay(codes: &[u8]) -> Result<Game, FormatError> {
    let length = codes.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
    let mut game = Game::default();
    for &code in &codes[..length] {
        let ply = game.plies().len() + 1;
        let square = Square::new((code % 10).wrapping_sub(1), (code / 10).wrapping_sub(1))
            .ok_or_else(|| FormatError::unexpected(&code.to_string(), "the code of a square"))?;
        game.play(Move::Place(square)).map_err(|cause| TranscriptError::Illegal { ply, cause })?;
    }
    Ok(game)
}

/// The names of one file, by their numbers.
#[derive(Default)]
struct Names {
    names: Vec<String>,
    /// The file, until a name has been missed in it.
    path: Option<PathBuf>,
}

impl Names {
    fn beside(games: &Path, extension: &str, width: usize, remarks: &mut Remarks) -> Self {
        let Some(path) = find_beside(games, extension) else { return Self::default() };
        match read_names(&path, width) {
            Ok(names) => Self { names, path: Some(path) },
            Err(error) => {
                remarks.add(format_args!("{} gives no names: {error}", path.display()));
                Self::default()
            }
        }
    }

    fn get(&mut self, number: u16, remarks: &mut Remarks) -> &str {
        let name = self.names.get(usize::from(number));
        if let Some(path) = self.path.take_if(|_| name.is_none()) {
            remarks.add(format_args!(
                "{} has no name {number}; is it older than the games?",
                path.display()
            ));
        }
        name.map_or("", String::as_str)
    }
}

/// Of several files with `extension`, the one named like the games comes first, then `WTHOR`.
fn find_beside(games: &Path, extension: &str) -> Option<PathBuf> {
    let folder = games.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let is =
        |part: Option<&OsStr>, word: &str| part.is_some_and(|it| it.eq_ignore_ascii_case(word));
    let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    paths.filter(|path| is(path.extension(), extension) && path.is_file()).min_by_key(|path| {
        (path.file_stem() != games.file_stem(), !is(path.file_stem(), "wthor"), path.clone())
    })
}

/// Each name takes `width` bytes of Latin-1, and ends at a zero.
fn read_names(path: &Path, width: usize) -> io::Result<Vec<String>> {
    let mut bytes = Vec::new();
    File::open(path)?.take((HEADER_SIZE + (width << u16::BITS)) as u64).read_to_end(&mut bytes)?;
    let entries = bytes.get(HEADER_SIZE..).filter(|_| is_header(&bytes));
    let name = |entry: &[u8]| {
        let name = entry.split(|&byte| byte == 0).next().unwrap_or_default();
        WINDOWS_1252.decode_without_bom_handling(name).0.into_owned()
    };
    let entries = entries.ok_or_else(|| io::Error::other("it is not a WTHOR file"))?;
    Ok(entries.chunks_exact(width).map(name).collect())
}
