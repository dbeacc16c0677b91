//! Rows of a spreadsheet: one record each, with the players and the like in other columns.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

use super::SIZE_LIMIT;
use super::board;
use super::error::{FormatError, Remarks, quote};
use super::fields::{Field, Fields};
use super::message::Facts;
use super::pgn;
use super::record::Record;
use super::source::{Source, is_comment, narrow};
use super::transcript;
use crate::board::Move;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// A quote that stays open for more lines than this is a mistake, and must not swallow the file.
const MOST_LINES_IN_A_ROW: usize = 50;

/// Each is looked at in every row, however short.
const MOST_OTHER_COLUMNS: usize = 100;

type Splitter = csv::Reader<Cursor<Vec<u8>>>;

#[derive(Default)]
pub(super) struct Sheet {
    /// One for each delimiter, made when it is first needed.
    splitters: [Option<Box<Splitter>>; DELIMITERS.len()],
    header: Option<Header>,
}

struct Header {
    /// An index into [`DELIMITERS`].
    delimiter: usize,
    columns: Vec<(Field, usize)>,
    /// The other columns that have a label. They become tags.
    others: Vec<(String, usize)>,
    width: usize,
}

/// Whether `line` is Excel's `sep=,`. The header shows the delimiter as well.
pub(super) fn names_delimiter(line: &str) -> bool {
    board::bare(line).trim_end_matches('|').eq_ignore_ascii_case("sep=")
}

/// Whether a cell of `line` is the label of a game or a position.
pub(super) fn may_be_header(line: &str) -> bool {
    let columns = Field::among(line.split(board::SEPARATORS));
    columns.iter().any(|&(field, _)| holds_record(field))
}

impl Sheet {
    pub(super) fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// Takes `line` as the header of the rows below, if it names a field and holds no record.
    pub(super) fn take_header(&mut self, line: &str, remarks: &mut Remarks) -> bool {
        if transcript::count_squares(line) > 1 || board::has_cells(line) {
            return false;
        }
        let candidates = delimiters_in(line).map(|delimiter| {
            let labels = self.split(line, delimiter);
            let (columns, width) = (Field::among(labels.iter()), labels.len());
            (Header { delimiter, columns, others: Vec::new(), width }, labels)
        });
        let Some((mut header, labels)) = candidates.max_by_key(|(header, _)| header.columns.len())
        else {
            return matches!(Field::named(line), Some((Field::Board | Field::Moves, _)));
        };
        // A row may have `black` in it too, but it has a number or a move as well.
        let is_data = |cell: &str| cell.trim().parse::<f64>().is_ok();
        let has_record = header.columns.iter().any(|&(field, _)| holds_record(field));
        if header.columns.is_empty() || !has_record && labels.iter().any(is_data) {
            return false;
        }
        let is_unused = |&(index, label): &(usize, &str)| {
            !label.trim().is_empty() && header.columns.iter().all(|&(_, used)| used != index)
        };
        let others = labels.iter().enumerate().filter(is_unused).take(MOST_OTHER_COLUMNS);
        header.others = others.map(|(index, label)| (label.into(), index)).collect();
        let others = Vec::from_iter(header.others.iter().map(|(label, _)| quote(label)));
        if !has_record {
            remarks.add(format_args!("no column has a name such as moves or position"));
        } else if !others.is_empty() {
            remarks.add(format_args!("columns that are only kept as tags: {others:?}"));
        }
        self.header = Some(header);
        true
    }

    /// The record of `line`, if that is a row under a header.
    pub(super) fn read_row(
        &mut self,
        line: &str,
        remarks: &mut Remarks,
    ) -> Option<Result<Record, FormatError>> {
        let delimiter = self.header.as_ref()?.delimiter;
        delimiters_in(line).find(|&found| found == delimiter)?;
        let cells = self.split(line, delimiter);
        let header = self.header.as_ref()?;
        let mut fields = Fields::default();
        for &(field, index) in &header.columns {
            fields.set(field, cells.get(index).unwrap_or_default());
        }
        // A column called `moves` may only count them.
        if fields.get(Field::Moves).is_some_and(|moves| moves.parse::<u8>().is_ok()) {
            fields.set(Field::Moves, "");
        }
        let is_named = [Field::Start, Field::Board, Field::Moves].map(|field| fields.get(field));
        if is_named.iter().all(Option::is_none) {
            match record_cell(&cells) {
                Some((field, index)) => fields.set(field, &cells[index]),
                None if !fields.has(Field::Moves) && !fields.has(Field::Board) => return None,
                None => {}
            }
        }
        // A delimiter without quotes would else cut the moves short, or shift the names.
        let is_stray =
            |cell: &&str| !(cell.trim().is_empty() || is_score(cell) || is_comment(cell));
        if let Some(stray) = cells.iter().skip(header.width).find(is_stray) {
            return Some(Err(FormatError::unexpected(stray, "no more cells than the header has")));
        }
        let is_record =
            |cell| [Field::Board, Field::Moves].iter().any(|&it| fields.get(it) == Some(cell));
        let mut others = Facts::default();
        for (label, index) in &header.others {
            let cell = cells.get(*index).filter(|cell| !is_score(cell) && !is_record(cell.trim()));
            others.add(label, cell.unwrap_or_default());
        }
        Some(read_cells(&fields, &cells, remarks).map(|record| others.tag(record, |_| false)))
    }

    /// The record of `line`, if that is a row with no header and starts with something else.
    pub(super) fn read_bare_row(
        &mut self,
        line: &str,
        remarks: &mut Remarks,
    ) -> Option<Result<Record, FormatError>> {
        delimiters_in(line).find_map(|delimiter| {
            let cells = self.split(line, delimiter);
            let (field, index) = record_cell(&cells).filter(|&(_, index)| index > 0)?;
            let mut fields = Fields::default();
            fields.set(field, &cells[index]);
            if self.header.is_none() {
                remarks
                    .add(format_args!("there is no header, so only column {} is used", index + 1));
                self.header = Some(Header {
                    delimiter,
                    columns: Vec::new(),
                    others: Vec::new(),
                    width: usize::MAX,
                });
            }
            Some(read_cells(&fields, &cells, remarks))
        })
    }

    /// Whether `line` has as many cells as the header, whatever else its first cell looks like.
    pub(super) fn is_row(&mut self, line: &str) -> bool {
        let Some(&Header { delimiter, width, .. }) = self.header.as_ref() else { return false };
        line.contains([':', '：']) && width > 1 && self.split(line, delimiter).len() == width
    }

    /// `first` with the further lines of its row, which goes on while a quote is open. Without a
    /// header, the next line must look like the end of the cell.
    pub(super) fn whole_row<'l>(
        &mut self,
        first: &'l str,
        source: &mut Source<'_>,
    ) -> Result<Cow<'l, str>, FormatError> {
        let is_odd = |line: &str| line.matches('"').count() % 2 == 1;
        let delimiter = match &self.header {
            _ if !first.contains('"') => None,
            Some(header) => Some(header.delimiter),
            None if is_odd(first) => source
                .peek()
                .filter(|next| is_odd(next))
                .and_then(|next| delimiters_in(first).chain(delimiters_in(next)).next()),
            None => None,
        };
        let Some(delimiter) = delimiter else { return Ok(first.into()) };
        let mut text = first.to_owned();
        for _ in 0..MOST_LINES_IN_A_ROW {
            let cells = self.split(&text, delimiter);
            if !cells.iter().next_back().is_some_and(|last| last.ends_with('\n')) {
                return Ok(text.into());
            }
            let Some(line) = source.take(|line| Some(line.to_owned())) else { break };
            text.extend([" ", &line]);
            if text.len() > SIZE_LIMIT {
                return Err(FormatError::TooLong);
            }
        }
        Err(FormatError::Unclosed("a quote"))
    }

    /// If a quote is still open, the last cell ends with a line break.
    fn split(&mut self, row: &str, delimiter: usize) -> StringRecord {
        // Making a reader takes far longer than reading a row.
        let reader = self.splitters[delimiter].get_or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(DELIMITERS[delimiter]).has_headers(false).flexible(true);
            Box::new(builder.from_reader(Cursor::default()))
        });
        *reader.get_mut().get_mut() = [row.as_bytes(), b"\n"].concat();
        let mut cells = StringRecord::new();
        let rewound = reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        rewound.and_then(|()| reader.read_record(&mut cells)).expect("text in memory is readable");
        cells
    }
}

fn delimiters_in(line: &str) -> impl Iterator<Item = usize> {
    (0..DELIMITERS.len()).filter(|&index| line.as_bytes().contains(&DELIMITERS[index]))
}

fn holds_record(field: Field) -> bool {
    matches!(field, Field::Start | Field::Board | Field::Moves)
}

/// The one cell that holds a board or moves. Moves in several cells may be one transcript.
fn record_cell(cells: &StringRecord) -> Option<(Field, usize)> {
    let is_candidate = |(_, cell): &(usize, &str)| {
        board::has_cells(cell) || transcript::starts(cell) && !cell.contains(':')
    };
    let mut candidates = cells.iter().enumerate().filter(is_candidate);
    let (index, cell) = candidates.next().filter(|_| candidates.next().is_none())?;
    if board::has_cells(cell) {
        return Some((Field::Board, index));
    }
    (transcript::count_squares(cell) > 1).then_some((Field::Moves, index))
}

/// Whether `cell` starts like `g8:+18`.
fn is_score(cell: &str) -> bool {
    board::bare(cell)
        .split_once(':')
        .is_some_and(|(choice, _)| choice.trim().parse::<Move>().is_ok())
}

fn read_cells(
    fields: &Fields,
    cells: &StringRecord,
    remarks: &mut Remarks,
) -> Result<Record, FormatError> {
    let mut record = read_fields(fields, remarks)?;
    if record.game.plies().is_empty() && record.known.is_empty() {
        let scores =
            narrow(&cells.iter().filter(|cell| is_score(cell)).collect::<Vec<_>>().join(";"))
                .into_owned();
        record.known = board::read_scores(scores.split(board::SEPARATORS), record.game.position())?;
    }
    Ok(record)
}

/// The record of a row or an object whose fields hold the game too.
pub(super) fn read_fields(fields: &Fields, remarks: &mut Remarks) -> Result<Record, FormatError> {
    let text = |field| fields.get(field).map(narrow);
    let (start, end) = (text(Field::Start), text(Field::Board));
    // A list of scores is not a list of moves.
    let moves = text(Field::Moves).filter(|moves| end.is_none() || !moves.contains(':'));
    let read_board = |cells: &str| read_board(cells, fields.get(Field::Mover));
    let play = |from: Record, moves: &str| pgn::read_moves(from.game, moves);

    let record = match (start, end, moves) {
        (None, None, None) => return Err(FormatError::NoGame),
        (_, Some(board), None) | (Some(board), None, None) => read_board(&board)?,
        (Some(start), _, Some(moves)) => play(pgn::read_fen(&start)?.into(), &moves)?,
        (None, None, Some(moves)) => play(Record::default(), &moves)?,
        // The moves either lead to the board, or go on from it.
        (None, Some(board), Some(moves)) => {
            let board = read_board(&board)?;
            match play(Record::default(), &moves) {
                Ok(record) if record.game.position() == board.game.position() => record,
                _ => play(board, &moves)?,
            }
        }
    };
    fields.describe(record, remarks)
}

/// Reads a board whose mover may stand in a column of its own.
fn read_board(cells: &str, mover: Option<&str>) -> Result<Record, FormatError> {
    if cells.starts_with("#NAME?") {
        return Err(FormatError::Formula);
    }
    let cells = board::bare(cells.trim_start_matches('='));
    if cells.contains('/') || transcript::starts(cells) && !board::starts(cells) {
        return Ok(pgn::read_fen(cells)?.into());
    }
    board::read(cells).or_else(|error| match mover.and_then(board::lone_mover) {
        Some(mover) => board::read(&format!("{cells} {}", mover.letter())),
        None => Err(error),
    })
}
