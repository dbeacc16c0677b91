//! WTHOR, the binary game files (`.wtb`) of the Fédération Française d'Othello.

use std::io::{BufReader, Read};

use anyhow::ensure;

use super::input::Bytes;
use super::lines::LineError;
use super::{FormatError, Record, RecordError};
use crate::board::{Game, Move, Square, TranscriptError};

const HEADER_SIZE: usize = 16;
const GAME_SIZE: usize = 68;
/// The moves follow the numbers of the tournament and the players, and two scores.
const FIRST_MOVE: usize = 8;

/// Whether `head` starts with a date whose century is a control character, as no text does.
pub(super) fn is_header(head: &[u8]) -> bool {
    matches!(head, [19..=21, _year, 0..=12, 0..=31, ..])
}

pub(super) struct WthorRecords {
    bytes: BufReader<Bytes>,
    games_promised: usize,
    games_read: usize,
    ended: bool,
}

impl WthorRecords {
    pub(super) fn new(mut bytes: BufReader<Bytes>) -> anyhow::Result<Self> {
        let mut header = [0; HEADER_SIZE];
        ensure!(bytes.read_exact(&mut header).is_ok(), "its WTHOR header is cut short");
        let games = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        let names = u16::from_le_bytes([header[8], header[9]]);
        let (board_size, kind) = (header[12], header[13]);

        ensure!(kind != 1, "it is a WTHOR file of puzzles, not of games");
        ensure!(games > 0 || names == 0, "it is a WTHOR file of names, not of games");
        // Old files leave the size at 0.
        ensure!(matches!(board_size, 0 | 8), "its board has size {board_size}, not 8");
        Ok(Self { bytes, games_promised: games as usize, games_read: 0, ended: false })
    }

    fn read_game(&mut self) -> Option<Result<Game, FormatError>> {
        let mut entry = Vec::with_capacity(GAME_SIZE);
        let read = self.bytes.by_ref().take(GAME_SIZE as u64).read_to_end(&mut entry);
        self.ended = entry.len() < GAME_SIZE;
        match read {
            Ok(GAME_SIZE) => Some(replay(&entry[FIRST_MOVE..])),
            Ok(0) if self.games_read >= self.games_promised => None,
            Ok(_) => Some(Err(FormatError::Other(format!(
                "the file is cut short; its header counts {} games",
                self.games_promised
            )))),
            Err(error) => Some(Err(LineError::Io(error).into())),
        }
    }
}

impl Iterator for WthorRecords {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let game = self.read_game()?;
        self.games_read += 1;
        let line = self.games_read;
        Some(match game {
            Ok(game) => Ok(Record { line, ..game.into() }),
            Err(cause) => Err(RecordError { line, cause, unit: "game" }),
        })
    }
}

/// Each move is ten times its row plus its column, both from 1. Zeros fill the end.
fn replay(codes: &[u8]) -> Result<Game, FormatError> {
    let length = codes.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
    let mut game = Game::default();
    for &code in &codes[..length] {
        let ply = game.plies().len() + 1;
        let square = Square::new((code % 10).wrapping_sub(1), (code / 10).wrapping_sub(1))
            .ok_or_else(|| FormatError::Other(format!("ply {ply}: {code} is no square's code")))?;
        game.play(Move::Place(square)).map_err(|cause| TranscriptError::Illegal { ply, cause })?;
    }
    Ok(game)
}
