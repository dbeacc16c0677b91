//! PGN, and transcripts, which are PGN without tags and usually on one line.

use super::{COMMENT_MARKS, FormatError, NESTING_LIMIT, Record, SIZE_LIMIT, obf, tree};
use crate::board::{Game, Position, Square};

/// The word for a transcript with no moves yet.
const START: &str = "startpos";

/// The tags that matter here. Meeting one again also shows that a game without moves has ended.
const KEPT_TAGS: [&str; 4] = ["Black", "White", "FEN", "Event"];

/// Reads one game, line by line. After a fault it keeps nothing and only looks for the end.
#[derive(Default)]
pub(super) struct Pgn {
    is_tagged: bool,
    tags: [Option<String>; KEPT_TAGS.len()],
    /// The moves and their numbers, without comments, variations and the result.
    transcript: String,
    has_moves: bool,
    last_number: Option<usize>,
    in_comment: bool,
    variation_depth: usize,
    blank_line_after_moves: bool,
    has_result: bool,
    size: usize,
    fault: Option<FormatError>,
}

impl Pgn {
    pub(super) fn feed(&mut self, line: &str) {
        self.size += line.len() + 1;
        if self.size > SIZE_LIMIT + 1 {
            self.fail(FormatError::TooLong);
        }
        let mut rest = line.trim();
        self.blank_line_after_moves = self.has_moves && rest.is_empty() && !self.in_comment;
        while !self.has_moves && !self.in_comment && is_tag(rest) {
            rest = self.read_tag(rest);
        }
        let moves = self.strip_remarks(rest);
        self.read_moves(&moves);
    }

    /// Whether the game cannot end here. One with tags ends with its result or a blank line.
    pub(super) fn needs_more(&self) -> bool {
        self.is_tagged && (self.in_comment || !self.has_result && !self.blank_line_after_moves)
    }

    /// Whether a further line might take up the numbering of the moves.
    pub(super) fn may_have_more(&self) -> bool {
        !self.has_result && self.last_number.is_some()
    }

    pub(super) fn is_in_comment(&self) -> bool {
        self.in_comment
    }

    /// Whether `line` is part of this game and not the start of another record.
    pub(super) fn goes_on_with(&self, line: &str) -> bool {
        let line = line.trim();
        if is_tag(line) {
            let is_repeat = kept_tag(line).is_some_and(|index| self.tags[index].is_some());
            return self.is_tagged && !self.has_moves && !is_repeat;
        }
        if line.is_empty() || self.in_comment || is_result(line) {
            return true;
        }
        if self.needs_more() {
            let is_tree = tree::start(line).is_some_and(|text| text.contains('['));
            let is_whole_board = obf::is_board(line) && line.len() >= 64;
            return !is_tree && !is_whole_board;
        }
        // Numbers count either plies or pairs of them.
        let follows = |(last, next): (usize, usize)| matches!(next.checked_sub(last), Some(1 | 2));
        self.last_number.zip(move_numbers(line).first().copied()).is_some_and(follows)
    }

    pub(super) fn fail(&mut self, fault: FormatError) {
        self.fault.get_or_insert(fault);
    }

    pub(super) fn finish(self) -> Result<Record, FormatError> {
        match self.fault {
            Some(fault) => return Err(fault),
            None if self.in_comment => return Err(FormatError::Unclosed("a \"{\"")),
            None if self.variation_depth > 0 => return Err(FormatError::Unclosed("a \"(\"")),
            None => {}
        }
        let [black, white, fen, _] = self.tags;
        let start = fen.as_deref().map_or(Ok(Position::START), parse_fen)?;
        let game = match self.transcript.trim().strip_prefix(START) {
            Some(rest) => Game::new(start).followed_by(rest.trim().trim_start_matches("moves"))?,
            None => Game::new(start).followed_by(&self.transcript)?,
        };
        let may_be_empty = fen.is_some() || self.is_tagged && self.has_result;
        if game.plies().is_empty() && !may_be_empty && !self.transcript.contains(START) {
            return Err(FormatError::Other("found no moves and no position".into()));
        }
        Ok(Record { names: [black, white].map(Option::unwrap_or_default), ..game.into() })
    }

    /// Reads the `[Name "value"]` at the start of `text`, and returns the rest.
    fn read_tag<'a>(&mut self, text: &'a str) -> &'a str {
        self.is_tagged = true;
        let Some((value, rest)) = split_tag(text) else {
            self.fail(FormatError::unexpected(text, "a tag such as [Black \"name\"]"));
            return "";
        };
        if let Some(index) = kept_tag(text) {
            self.tags[index] = Some(value);
        }
        rest.trim_start()
    }

    /// `text` without its comments, variations and marks of praise.
    fn strip_remarks(&mut self, text: &str) -> String {
        let mut kept = String::new();
        for (at, character) in text.trim_end_matches(';').char_indices() {
            match character {
                _ if self.in_comment => self.in_comment = character != '}',
                '{' => self.in_comment = true,
                _ if COMMENT_MARKS.iter().any(|mark| text[at..].starts_with(mark)) => break,
                // Without tags, what follows a semicolon may well be more moves.
                ';' if self.is_tagged => break,
                '(' => self.variation_depth += 1,
                ')' if self.variation_depth > 0 => self.variation_depth -= 1,
                '!' | '?' => {}
                _ if self.variation_depth == 0 => kept.push(character),
                _ => {}
            }
            if self.variation_depth > NESTING_LIMIT {
                self.fail(FormatError::TooDeep);
            }
        }
        kept
    }

    fn read_moves(&mut self, text: &str) {
        let numbers = move_numbers(text);
        if !self.has_moves && !self.is_tagged {
            self.check_first_number(numbers.first().copied());
        }
        self.last_number = numbers.last().copied().or(self.last_number);
        for word in text.split_whitespace().filter(|word| !is_glyph(word)) {
            if is_result(word) {
                self.has_result = true;
            } else if self.has_result {
                self.fail(FormatError::unexpected(word, "nothing after the result"));
            } else if self.fault.is_none() {
                self.transcript.extend([word, " "]);
            }
        }
        self.has_moves = !self.transcript.is_empty() || self.fault.is_some() && !numbers.is_empty();
    }

    /// The middle of a game may be legal from the start by chance, and must not be read so.
    fn check_first_number(&mut self, number: Option<usize>) {
        if let Some(number @ 2..) = number {
            self.fail(FormatError::Other(format!("the moves start at number {number}, not 1")));
        }
    }
}

/// Whether `line` starts like `[Name "`.
pub(super) fn is_tag(line: &str) -> bool {
    tag_name(line).is_some()
}

fn tag_name(line: &str) -> Option<&str> {
    let inside = line.trim_start().strip_prefix('[')?.trim_start();
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    inside.strip_suffix(rest).filter(|name| !name.is_empty() && rest.trim_start().starts_with('"'))
}

fn kept_tag(line: &str) -> Option<usize> {
    let name = tag_name(line)?;
    KEPT_TAGS.iter().position(|kept| kept.eq_ignore_ascii_case(name))
}

/// The value of the tag that starts `text`, and what follows the tag. Many writers leave the
/// quotes in a name unescaped, so only one before the bracket ends the value.
fn split_tag(text: &str) -> Option<(String, &str)> {
    let mut characters = text.split_once('"')?.1.chars();
    let mut value = String::new();
    loop {
        match (characters.next()?, characters.as_str()) {
            ('\\', rest) if rest.starts_with(['"', '\\']) => value.extend(characters.next()),
            ('"', rest) if rest.trim_start().starts_with(']') => {
                return Some((value, &rest.trim_start()[1..]));
            }
            (character, _) => value.push(character),
        }
    }
}

/// Whether `text` starts as a transcript does.
pub(super) fn starts_with_move(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    text.starts_with(START) || text.as_bytes().get(..2).and_then(Square::from_name).is_some()
}

pub(super) fn count_squares(text: &str) -> usize {
    text.as_bytes().windows(2).filter_map(Square::from_name).count()
}

/// The numbers of the moves in `text`. One that stands alone before a longer run of moves is not
/// among them: it numbers a game in a list.
fn move_numbers(text: &str) -> Vec<usize> {
    let number = |word: &str| word[..word.find(['.', ')'])?].parse().ok();
    let numbers: Vec<usize> = text.split_whitespace().filter_map(number).collect();
    if numbers.len() == 1 && count_squares(text) > 3 { Vec::new() } else { numbers }
}

/// Whether `word` is `*`, `1/2-1/2`, or two numbers as in `1-0` and `34-30`.
fn is_result(word: &str) -> bool {
    let is_count = |text: &str| text.parse::<u8>().is_ok();
    ["*", "1/2-1/2"].contains(&word)
        || word.split_once('-').is_some_and(|(black, white)| is_count(black) && is_count(white))
}

/// Whether `word` is an annotation such as `$4`.
fn is_glyph(word: &str) -> bool {
    word.strip_prefix('$').is_some_and(|code| code.parse::<u8>().is_ok())
}

/// Reads a board string, or a FEN as Edax writes it: row 8 first, with `p` for black.
fn parse_fen(fen: &str) -> Result<Position, FormatError> {
    if !fen.contains('/') {
        return Ok(fen.parse()?);
    }
    let malformed = || FormatError::unexpected(fen, "a FEN of 8 rows of 8 cells, then b or w");
    let mut fields = fen.split_whitespace();
    let rows = fields.next().unwrap_or_default().rsplit('/').map(expand_fen_row);
    let cells = rows.collect::<Option<String>>().ok_or_else(malformed)?;
    Ok(format!("{cells} {}", fields.next().ok_or_else(malformed)?).parse()?)
}

fn expand_fen_row(row: &str) -> Option<String> {
    let expand = |character: char| match character {
        'p' => Some("X"),
        'P' => Some("O"),
        _ => "--------".get(..character.to_digit(10)? as usize),
    };
    row.chars().map(expand).collect::<Option<String>>().filter(|cells| cells.len() == 8)
}
