//! Hands each record of a text to the format that recognises its first line.

use std::mem;

use serde_json::Value;

use super::error::{FormatError, RecordError};
use super::first_line::{is_array_punctuation, is_tag, object_start};
use super::message::Facts;
use super::record::{Record, one_line};
use super::sheet::{self, Sheet};
use super::source::{COMMENT_MARKS, Line, Source, is_comment, narrow};
use super::{board, ggf, grid, json, message, pgn, sgf, title, transcript, tree};
use crate::board::{Game, ParsePositionError};

/// A heading may have this many lines. More prose than that is not a file of games.
const MOST_TITLES: usize = 3;

type Outcome = Result<Record, FormatError>;

pub(super) struct TextRecords<'a> {
    pub source: Source<'a>,
    /// The line on which the current record starts.
    line: usize,
    /// How many more lines may be titles. A record ends the heading.
    titles_left: usize,
    /// What labelled lines have said about the game that follows them.
    heading: Facts,
    /// The current record is of a kind that has no tags, so labelled lines may follow it.
    is_plain: bool,
    sheet: Sheet,
    /// The games of the last JSON object that are still to be given.
    json_games: std::vec::IntoIter<Value>,
}

impl<'a> TextRecords<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self {
            source,
            line: 0,
            titles_left: MOST_TITLES,
            heading: Facts::default(),
            is_plain: false,
            sheet: Sheet::default(),
            json_games: Vec::new().into_iter(),
        }
    }

    pub(super) fn next(&mut self) -> Option<Result<Record, RecordError>> {
        let outcome = self.next_outcome()?;
        let mut facts = mem::take(&mut self.heading);
        if mem::take(&mut self.is_plain) {
            match Facts::below(&facts, &mut self.source) {
                (below, true) => facts.append(below),
                (heading, false) => self.heading = heading,
            }
        }
        let outcome = match outcome {
            Ok(record) if !facts.is_empty() => facts.describe(record, &mut self.source.remarks),
            _ => outcome,
        };
        let line = self.line;
        self.source.remarks.place(line);
        Some(match outcome {
            Ok(record) => Ok(Record { line, ..record }),
            Err(cause) => Err(RecordError { line, cause, unit: "line" }),
        })
    }

    fn next_outcome(&mut self) -> Option<Outcome> {
        loop {
            if let Some(game) = self.json_games.next() {
                return Some(json::read_game(game, &mut self.source.remarks));
            }
            let Some(line) = self.source.next() else {
                return (!self.heading.is_empty()).then_some(Err(FormatError::NoGame));
            };
            if let Ok(line) = &line
                && is_filler(line, &self.sheet)
            {
                self.source.skipped_comments |= line.contains(char::is_alphanumeric);
                continue;
            }
            self.line = self.source.number();
            let titles_left = mem::take(&mut self.titles_left);
            match line.map(|line| self.read(line, titles_left)) {
                Ok(None) => self.source.remarks.place(self.line),
                Ok(outcome) => return outcome,
                Err(error) => return Some(Err(error.into())),
            }
        }
    }

    /// None if `line` only prepares for a record.
    fn read(&mut self, line: Line, titles_left: usize) -> Option<Outcome> {
        let source = &mut self.source;
        if tree::start(&line).is_some() {
            let tree = tree::read(line, source);
            source.end_label();
            return Some(tree.and_then(|tree| {
                let read = if ggf::is_ggf(&tree) { ggf::read } else { sgf::read };
                read(&tree, &mut source.remarks)
            }));
        }
        if object_start(&line).is_some() {
            let games = json::read_object(line, source);
            return games.map(|games| self.json_games = games.into_iter()).err().map(Err);
        }
        if is_tag(&line) {
            return Some(pgn::read(&line, source));
        }
        if grid::starts(&line, source) {
            self.is_plain = true;
            return Some(grid::read(&line, source));
        }
        let line = match self.sheet.whole_row(&line, source) {
            Ok(line) => line,
            Err(error) => return Some(Err(error)),
        };
        let is_row = self.sheet.is_row(&line);
        let rest = if is_row { None } else { self.heading.take(&line, &Facts::default()) };
        if rest == Some("") {
            self.titles_left = titles_left;
            return None;
        }
        let line = rest.unwrap_or(&line);
        if self.take_heading(line, titles_left) {
            return None;
        }
        let outcome = self.sheet.read_row(line, &mut self.source.remarks);
        self.is_plain = outcome.is_none();
        Some(outcome.unwrap_or_else(|| self.read_plain(line)))
    }

    /// Whether `line` is a sheet's header or a title.
    fn take_heading(&mut self, line: &str, titles_left: usize) -> bool {
        if self.sheet.take_header(line, &mut self.source.remarks) {
            return true;
        }
        let text = narrow(line);
        let text = board::bare(&text);
        let is_first = titles_left == MOST_TITLES;
        let is_prose = title::is_prose(text);
        let heads = is_prose || title::is_count(text) || !is_first && title::is_underline(text);
        // Prose that comes by itself heads nothing: it is a bad line, and its writer wants an answer.
        let is_title = heads
            && self
                .source
                .peek()
                .is_some_and(|next| titles_left > 0 || is_prose && message::starts_fact(next));
        if is_title {
            self.source.remarks.add(format_args!("skipped as a title"));
            self.titles_left = titles_left.saturating_sub(1);
        }
        is_title
    }

    /// Reads a board or a transcript, with or without words around it.
    fn read_plain(&mut self, line: &str) -> Outcome {
        if line.trim_start_matches('"').starts_with("#NAME?") {
            return Err(FormatError::Formula);
        }
        let text = narrow(line);
        let uncommented = without_comment(&text);
        self.source.skipped_comments |= uncommented.len() < text.len();
        let text = board::bare(uncommented);
        let text = without_bullet(text);
        let is_game = |text: &str| board::has_cells(text) || transcript::starts(text);
        let labelled = message::split_label(text).filter(|&(_, value)| is_game(value));
        let labelled = labelled.filter(|_| !board::starts(text));
        let (name, text) = labelled.unwrap_or((None, text));

        let outcome = if board::starts(text) {
            self.read_board(text)
        } else if transcript::is_logistello(text) {
            transcript::read_logistello(text)
        } else if let Some((moves, name)) = transcript::split_name(text) {
            Ok(Record { event: one_line(name), ..moves.parse::<Game>()?.into() })
        } else {
            pgn::read(&transcript::tidied(text), &mut self.source)
        };
        let mut record = match outcome {
            Ok(record) => record,
            Err(error) => {
                self.sheet.read_bare_row(line, &mut self.source.remarks).unwrap_or(Err(error))?
            }
        };
        if let Some(name) = name {
            record.event = one_line(name);
        }
        if labelled.is_some() || !self.heading.is_empty() {
            self.source.take_at_hand(|line| message::read_players(line, &mut record));
        }
        Ok(record)
    }

    /// Zebra's files have the mover on the next line, and may have a caption under that.
    fn read_board(&mut self, text: &str) -> Outcome {
        let outcome = board::read(text);
        if matches!(outcome, Err(FormatError::Position(ParsePositionError::NoMover)))
            && board::read(&format!("{text} X")).is_ok()
            && let Some(mover) = self.source.take_at_hand(board::lone_mover)
        {
            let is_caption = |line: &str| title::is_prose(line) && !message::starts_fact(line);
            if self.source.take_at_hand(|line| is_caption(line).then_some(())).is_some() {
                self.source.remarks.add(format_args!("the line under the mover is skipped"));
            }
            return board::read(&format!("{text} {}", mover.letter()));
        }
        outcome
    }
}

/// `text` without a bullet, if a record follows that. A board's cells look like bullets themselves.
fn without_bullet(text: &str) -> &str {
    if let Some((bullet, rest)) = text.split_once(' ')
        && bullet.chars().count() == 1
        && rest.chars().take(64).filter(|&c| board::is_cell(c)).count() == 64
    {
        return rest;
    }
    let rest = board::bare(transcript::without_bullet(text));
    let moves = message::split_label(rest).map_or(rest, |(_, moves)| moves);
    let is_bulleted = transcript::starts(moves) && !board::starts(text);
    if is_bulleted && !transcript::is_logistello(text) { rest } else { text }
}

/// Whether `line` is nothing but what may stand between records.
fn is_filler(line: &str, sheet: &Sheet) -> bool {
    const DOS_END_OF_FILE: &str = "\x1a";
    // What follows a record on its line may be long, and is not searched again for each record.
    if tree::start(line).is_some() || object_start(line).is_some() {
        return false;
    }
    let text = line.trim();
    let is_pgn_comment = text.starts_with('{') && text.ends_with('}');
    let is_markdown_fence =
        text.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphabetic));
    // A row may start with a column called `#`, with a spoilt board, or with an empty cell.
    let is_row = ["#,", "#;", "#NAME?"].iter().any(|start| text.starts_with(start));
    let is_remark = text.starts_with(';') && !sheet.has_header() && !sheet::may_be_header(text);

    // A quote alone opens a cell that starts with a line break.
    let opens_cell = text == "\"" && sheet.has_header();

    board::bare(text).chars().all(is_array_punctuation) && !opens_cell
        || text == DOS_END_OF_FILE
        || is_comment(text) && !is_row
        || is_remark
        || is_pgn_comment
        || is_markdown_fence
        || sheet::names_delimiter(text)
}

/// A mark inside a PGN comment, as in `{50% of games}`, starts no comment of its own.
fn without_comment(line: &str) -> &str {
    let is_outside_braces = |&at: &usize| line[..at].rfind('{') <= line[..at].rfind('}');
    let starts = COMMENT_MARKS.iter().filter_map(|mark| line.find(mark));
    &line[..starts.filter(is_outside_braces).min().unwrap_or(line.len())]
}

/// Whether `text`, which names no file, was meant as a record and not as a path.
pub(super) fn is_typed_record(text: &str) -> bool {
    let text = narrow(text.trim());
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() > 1 && extension.chars().all(|letter| letter.is_ascii_alphabetic())
    });
    let is_path = !text.contains(char::is_whitespace) && text.contains(['/', '\\']);
    let moves = message::split_label(&text).map_or(&*text, |(_, value)| value);
    text.contains('\n')
        || tree::start(&text).is_some()
        || object_start(&text).is_some()
        || is_tag(&text)
        || is_typed_board(&text)
        || transcript::starts(moves) && !has_extension && !is_path
}

/// Whether an argument is meant as a board, even a damaged one, and not as a flag or a name.
fn is_typed_board(text: &str) -> bool {
    const FEWEST_CELLS: usize = 8;
    text.len() >= FEWEST_CELLS && board::starts(text)
}
