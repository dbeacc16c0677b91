//! What cannot be read, and what is read past.

use std::{fmt, io};

use super::lines::LineError;
use super::{MOST_BAD_IN_A_ROW, NESTING_LIMIT};
use crate::board::{Color, IllegalMove, Move, ParsePositionError, TranscriptError};

/// Why an input gives no record at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It cannot be opened or read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is an archive, or a spreadsheet's own file.
    #[error("it is compressed; unpack it first, or save a spreadsheet as CSV")]
    Compressed,
    /// It is text in UTF-32.
    #[error("it is UTF-32; save it as UTF-8 or UTF-16")]
    Utf32,
    /// Its bytes are not those of a text, unless that is in UTF-16.
    #[error(
        "it is not text; UTF-16 without a byte-order mark needs --encoding utf-16le or utf-16be"
    )]
    Binary,
    /// It starts like WTHOR, and ends within the header.
    #[error("its WTHOR header is cut short")]
    ShortHeader,
    /// It is a WTHOR file of names or of puzzles.
    #[error("it is a WTHOR file of names or puzzles, not of games")]
    NotGames,
    /// It is a WTHOR file for a board of this size.
    #[error("its board has size {0}, not 8")]
    BoardSize(u8),
    /// One record was asked for, and the text has none.
    #[error("found no position or game")]
    Empty,
    /// One record was asked for, and it is damaged.
    #[error(transparent)]
    Record(#[from] FormatError),
}

/// A record that cannot be read. Those after it still can.
#[derive(Debug, thiserror::Error)]
#[error("{unit} {line}: {cause}")]
pub struct RecordError {
    /// As in [`Record::line`](super::Record::line).
    pub line: usize,
    /// What is wrong there.
    pub cause: FormatError,
    /// What `line` counts.
    pub(super) unit: &'static str,
}

/// What is wrong with a record.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// One of its lines cannot be read.
    #[error(transparent)]
    Line(#[from] LineError),
    /// Its board is damaged.
    #[error(transparent)]
    Position(#[from] ParsePositionError),
    /// One of its moves is unreadable or illegal.
    #[error(transparent)]
    Transcript(#[from] TranscriptError),
    /// It gives a move to the side whose turn it is not.
    #[error("ply {ply}: {choice} is given to {side}, but it is {}'s turn", !*side)]
    OutOfTurn {
        /// From 1, passes included.
        ply: usize,
        /// The move.
        choice: Move,
        /// The side that the record names.
        side: Color,
    },
    /// Its moves are numbered from here, and not from 1.
    #[error("the moves start at number {0}, not 1")]
    LateStart(usize),
    /// A diagram lacks a move's number, or has one twice.
    #[error("the diagram has move {found} where move {expected} is due")]
    Misnumbered {
        /// The number that comes next.
        expected: usize,
        /// The one that does.
        found: usize,
    },
    /// So many bad records in a row have come from a pipe or a device that no more is read.
    #[error("{MOST_BAD_IN_A_ROW} records in a row are bad, so no more is read")]
    Hopeless,
    /// It gives a score to a move that is illegal.
    #[error("listed move {0}")]
    ListedMove(IllegalMove),
    /// It gives two scores to this move.
    #[error("{0} is listed twice")]
    ListedTwice(Move),
    /// It has names or tags, but nothing that they are about.
    #[error("found no moves and no position")]
    NoGame,
    /// It is longer than 1 MiB.
    #[error("the record is longer than 1 MiB")]
    TooLong,
    /// Its variations nest more than 1,000 deep.
    #[error("variations nest more than {NESTING_LIMIT} deep")]
    TooDeep,
    /// This bracket or quote has no partner.
    #[error("{0} is never closed")]
    Unclosed(&'static str),
    /// A WTHOR file has fewer games than this, which its header counts.
    #[error("the file is cut short; its header counts {0} games")]
    CutShort(usize),
    /// A WTHOR file has something after the games, which its header counts, that is no game.
    #[error("what follows the {0} games that the header counts is no game")]
    Surplus(usize),
    /// One of several WTHOR files that were joined cannot be read, and so neither can the rest.
    #[error("a joined file starts here, and {0}")]
    JoinedFile(Box<ReadError>),
    /// A spreadsheet has replaced the board by an error.
    #[error("a spreadsheet took the board for a formula; format its column as text")]
    Formula,
    /// It is not well-formed JSON, for this reason.
    #[error("bad JSON: {0}")]
    Json(String),
    /// A part of it is not what its format has there.
    #[error("found {found:?}, expected {expected}")]
    Unexpected {
        /// The start of that part.
        found: String,
        /// What belongs there.
        expected: &'static str,
    },
}

impl FormatError {
    /// Whether this is damage to what is plainly a game or a board, and not just any text.
    pub(super) fn is_in_a_game(&self) -> bool {
        match self {
            Self::Transcript(TranscriptError::Unreadable { ply, .. }) => *ply > 1,
            Self::Position(ParsePositionError::CellCount(cells)) => cells.abs_diff(64) <= 8,
            Self::Position(cause) => *cause == ParsePositionError::NoMover,
            Self::Line(_) | Self::LateStart(_) | Self::NoGame => false,
            Self::Json(_) | Self::Unexpected { .. } => false,
            _ => true,
        }
    }

    pub(super) fn unexpected(found: &str, expected: &'static str) -> Self {
        Self::Unexpected { found: quote(found), expected }
    }
}

/// As much of `text` as a message shows.
pub(super) fn quote(text: &str) -> String {
    const LONGEST_QUOTE: usize = 24;
    text.trim().chars().take(LONGEST_QUOTE).collect()
}

/// Tells of something that was read past and cost no record, such as a title. It prints as a
/// message for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    line: Option<usize>,
    text: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        f.write_str(&self.text)
    }
}

/// The remarks on the way to one record.
#[derive(Debug, Default)]
pub(super) struct Remarks(pub Vec<Remark>);

impl Remarks {
    pub(super) fn add(&mut self, remark: fmt::Arguments<'_>) {
        // A file of nothing but headings must not fill the memory.
        const MOST: usize = 100;
        if self.0.len() < MOST {
            self.0.push(Remark { line: None, text: remark.to_string() });
        }
    }

    /// Adds a remark that is about `line`, wherever the record starts.
    pub(super) fn add_at(&mut self, line: usize, remark: fmt::Arguments<'_>) {
        self.0.push(Remark { line: Some(line), text: remark.to_string() });
    }

    /// Says of the newest remarks that they are about `line`.
    pub(super) fn place(&mut self, line: usize) {
        for remark in &mut self.0 {
            remark.line.get_or_insert(line);
        }
    }
}
