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

const PLAYER_SIZE: usize = 20;
const TOURNAMENT_SIZE: usize = 26;

/// Whether `head` starts with a date whose century is a control character, as no text does.
pub(super) fn is_header(head: &[u8]) -> bool {
    matches!(head, [19..=21, _year, 0..=12, 0..=31, ..])
}

/// Whether `head` is the header of games even where a game is due: that would have a first move.
fn is_header_of_games(head: &[u8]) -> bool {
    is_header(head) && matches!(head.get(8..12), Some([0, 0, _, 1..=255]))
}

/// Whether `head` has discs and a first move, where a header has a count of games or one of names.
fn is_game(head: &[u8]) -> bool {
    head.get(4..=FIRST_MOVE).is_some_and(|it| it[..4] != [0; 4] && it[4] != 0)
}

/// The games of one file, or of several that were joined end to end, with or without their names.
pub(super) struct WthorRecords<'a> {
    bytes: BufReader<Bytes<'a>>,
    pub remarks: Remarks,
    /// Whether a player without a name is called by its number.
    pub numbers_players: bool,
    players: Names,
    tournaments: Names,
    year: u16,
    /// What the last header counts, and how many of those are still to come.
    games_promised: usize,
    games_left: usize,
    games_read: usize,
    /// The start of the next game or header.
    head: Vec<u8>,
    ended: bool,
}

impl<'a> WthorRecords<'a> {
    pub(super) fn new(bytes: BufReader<Bytes<'a>>) -> Result<Self, ReadError> {
        let mut records = Self {
            bytes,
            remarks: Remarks::default(),
            numbers_players: false,
            players: Names::default(),
            tournaments: Names::default(),
            year: 0,
            games_promised: 0,
            games_left: 0,
            games_read: 0,
            head: Vec::new(),
            ended: false,
        };
        while !records.read_header()? {
            if !is_header(records.peek(HEADER_SIZE)?) {
                return Err(ReadError::NotGames);
            }
        }
        Ok(records)
    }

    /// Reads the name files that lie beside `games`, unless the names came first.
    pub(super) fn find_names(&mut self, games: &Path) {
        let kinds = [
            (&mut self.players, "jou", PLAYER_SIZE),
            (&mut self.tournaments, "trn", TOURNAMENT_SIZE),
        ];
        for (names, extension, width) in kinds.into_iter().filter(|(it, ..)| it.names.is_empty()) {
            *names = Names::beside(games, extension, width, &mut self.remarks);
        }
    }

    /// The next `count` bytes or more, or all that there are.
    fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        let missing = count.saturating_sub(self.head.len());
        self.bytes.by_ref().take(missing as u64).read_to_end(&mut self.head)?;
        Ok(&self.head)
    }

    fn take(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let count = count.min(self.peek(count)?.len());
        Ok(self.head.drain(..count).collect())
    }

    /// Reads a header, and says if it is of games. If it is of names, they are read too.
    fn read_header(&mut self) -> Result<bool, ReadError> {
        let header: [u8; HEADER_SIZE] =
            self.take(HEADER_SIZE)?.try_into().map_err(|_| ReadError::ShortHeader)?;
        let games = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
        let names = usize::from(number_at(&header, 8));
        let (board_size, is_puzzles) = (header[12], header[13] == 1);
        if is_puzzles {
            return Err(ReadError::NotGames);
        } else if games == 0 && names > 0 {
            // Only their length tells the players from the tournaments.
            let length = names * PLAYER_SIZE;
            let after = self.peek(length + HEADER_SIZE)?.get(length..).unwrap_or_default();
            if after.is_empty() || is_header(after) {
                self.players = Names::of(&self.take(length)?, PLAYER_SIZE);
            } else {
                self.tournaments = Names::of(&self.take(names * TOURNAMENT_SIZE)?, TOURNAMENT_SIZE);
            }
            return Ok(false);
        }
        // Old files leave the size at 0.
        if !matches!(board_size, 0 | 8) {
            return Err(ReadError::BoardSize(board_size));
        }
        (self.year, self.games_promised, self.games_left) = (number_at(&header, 10), games, games);
        Ok(true)
    }

    pub(super) fn next(&mut self) -> Option<Result<Record, RecordError>> {
        if self.games_read > 0 {
            self.remarks.0.clear();
        }
        if self.ended {
            return None;
        }
        let record = self.next_game().transpose()?;
        self.games_read += 1;
        let line = self.games_read;
        Some(match record {
            Ok(record) => Ok(Record { line, ..record }),
            Err(cause) => Err(RecordError { line, cause, unit: "game" }),
        })
    }

    fn next_game(&mut self) -> Result<Option<Record>, FormatError> {
        // Whatever fails before a whole game is at hand leaves no way to find the next.
        self.ended = true;
        loop {
            let is_due = self.games_left > 0;
            let head = self.peek(HEADER_SIZE).map_err(LineError::Io)?;
            if head.is_empty() && !is_due {
                return Ok(None);
            } else if is_due && is_header_of_games(head) {
                (self.games_left, self.ended) = (0, false);
                return Err(FormatError::CutShort(self.games_promised));
            } else if is_due || !is_header(head) || is_game(head) {
                break;
            }
            self.read_header().map_err(|cause| FormatError::JoinedFile(Box::new(cause)))?;
        }
        let entry = self.take(GAME_SIZE).map_err(LineError::Io)?;
        if entry.len() < GAME_SIZE {
            return Err(FormatError::CutShort(self.games_promised));
        }
        // Some headers count too few, but what follows the games may as well be endless padding.
        let is_counted = self.games_left > 0;
        self.games_left = self.games_left.saturating_sub(1);
        let record = self.read_game(&entry);
        self.ended = !is_counted && !record.as_ref().is_ok_and(|it| !it.game.plies().is_empty());
        if self.ended { Err(FormatError::Surplus(self.games_promised)) } else { record.map(Some) }
    }

    fn read_game(&mut self, entry: &[u8]) -> Result<Record, FormatError> {
        let mut fields = Fields::default();
        let remarks = &mut self.remarks;
        fields.set(Field::Event, self.tournaments.get(number_at(entry, 0), remarks));
        for (field, at) in [(Field::Black, 2), (Field::White, 4)] {
            let number = number_at(entry, at);
            match self.players.get(number, remarks) {
                "" if self.numbers_players => fields.set(field, format!("#{number}")),
                name => fields.set(field, name),
            }
        }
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
    /// Each name takes `width` bytes of Latin-1, and ends at a zero.
    fn of(entries: &[u8], width: usize) -> Self {
        let name = |entry: &[u8]| {
            let name = entry.split(|&byte| byte == 0).next().unwrap_or_default();
            WINDOWS_1252.decode_without_bom_handling(name).0.into_owned()
        };
        Self { names: entries.chunks_exact(width).map(name).collect(), path: None }
    }

    fn beside(games: &Path, extension: &str, width: usize, remarks: &mut Remarks) -> Self {
        let Some(path) = find_beside(games, extension) else { return Self::default() };
        match read_names(&path, width) {
            Ok(names) => Self { path: Some(path), ..names },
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

fn read_names(path: &Path, width: usize) -> io::Result<Names> {
    let mut bytes = Vec::new();
    File::open(path)?.take((HEADER_SIZE + (width << u16::BITS)) as u64).read_to_end(&mut bytes)?;
    let entries = bytes.get(HEADER_SIZE..).filter(|_| is_header(&bytes));
    let entries = entries.ok_or_else(|| io::Error::other("it is not a WTHOR file"))?;
    Ok(Names::of(entries, width))
}
