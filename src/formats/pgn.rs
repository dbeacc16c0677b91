//! PGN, and transcripts, which are PGN without tags and usually on one line.

use std::borrow::Cow;
use std::fmt::Write;

use super::error::FormatError;
use super::fields::{Field, Fields};
use super::note::Note;
use super::record::{Record, XOT_PLIES, one_line, push_move};
use super::result::{Ending, GameResult};
use super::source::{COMMENT_MARKS, Source, is_comment, narrow};
use super::transcript::{self, START, count_squares};
use super::{NESTING_LIMIT, SIZE_LIMIT, board, tree};
use crate::board::{Color, Game, Move, Position};

/// The tags that matter here.
const TAGS: [(&str, Field); 8] = [
    ("Event", Field::Event),
    ("Date", Field::Date),
    ("Black", Field::Black),
    ("White", Field::White),
    ("Result", Field::Result),
    ("Termination", Field::Termination),
    ("Variant", Field::Variant),
    ("FEN", Field::Start),
];

/// Reads the game that starts in `first`.
pub(super) fn read(first: &str, source: &mut Source<'_>) -> Result<Record, FormatError> {
    let mut pgn = Pgn::default();
    pgn.feed(first);
    while pgn.needs_more() || pgn.may_have_more() && source.may_read_on() {
        match source.next() {
            Some(Ok(line)) if !pgn.in_comment && is_comment(&line) => {}
            Some(Ok(line)) if pgn.goes_on_with(&line) => pgn.feed(&line),
            Some(Err(error)) if pgn.needs_more() => pgn.fail(error.into()),
            next => {
                source.put_back(next);
                break;
            }
        }
    }
    let start = pgn.tags.get(Field::Start).map_or_else(|| Ok(Game::default()), read_fen);
    let record = pgn.finish(start)?;
    pgn.tags.describe(record, &mut source.remarks)
}

/// `game` continued by the moves of `text`, which may have numbers, comments and a result.
pub(super) fn read_moves(game: Game, text: &str) -> Result<Record, FormatError> {
    let mut pgn = Pgn::default();
    pgn.feed(text);
    pgn.finish(Ok(game))
}

/// Reads one game, line by line. After a fault it keeps nothing and only looks for the end.
#[derive(Default)]
struct Pgn {
    is_tagged: bool,
    tags: Fields,
    /// The moves and their numbers, without comments, variations and the result.
    transcript: String,
    has_moves: bool,
    last_number: Option<usize>,
    in_comment: bool,
    variation_depth: usize,
    blank_line_after_moves: bool,
    has_result: bool,
    result: Option<GameResult>,
    size: usize,
    fault: Option<FormatError>,
}

impl Pgn {
    fn feed(&mut self, line: &str) {
        self.size += line.len() + 1;
        if self.size > SIZE_LIMIT + 1 {
            self.fail(FormatError::TooLong);
        }
        let mut rest = line.trim();
        self.blank_line_after_moves = self.has_moves && rest.is_empty() && !self.in_comment;
        while !self.has_moves && !self.in_comment && is_tag(rest) {
            rest = self.read_tag(rest);
        }
        let rest = narrow(rest);
        let moves = self.strip_remarks(&rest);
        self.read_moves(&moves);
    }

    /// Whether the game cannot end here. One with tags ends with its result or a blank line.
    fn needs_more(&self) -> bool {
        self.is_tagged && (self.in_comment || !self.has_result && !self.blank_line_after_moves)
    }

    /// Whether a further line might take up the numbering of the moves.
    fn may_have_more(&self) -> bool {
        !self.has_result && self.last_number.is_some()
    }

    /// Whether `line` is part of this game and not the start of another record.
    fn goes_on_with(&self, line: &str) -> bool {
        let line = line.trim();
        if is_tag(line) {
            // Meeting one of these again shows that a game without moves has ended.
            let once = [Field::Event, Field::Black, Field::White, Field::Start];
            let is_repeat =
                kept_tag(line).is_some_and(|it| once.contains(&it) && self.tags.has(it));
            return self.is_tagged && !self.has_moves && !is_repeat;
        }
        if line.is_empty() || self.in_comment || is_result(line) {
            return true;
        }
        if self.needs_more() {
            let is_tree = tree::start(line).is_some_and(|text| text.contains('['));
            let is_whole_board = line.len() >= 64 && board::starts(line);
            return !is_tree && !is_whole_board;
        }
        // Numbers count either plies or pairs of them.
        let follows = |(last, next): (usize, usize)| matches!(next.checked_sub(last), Some(1 | 2));
        self.last_number.zip(move_numbers(line).map(|(first, _)| first)).is_some_and(follows)
    }

    fn fail(&mut self, fault: FormatError) {
        self.fault.get_or_insert(fault);
    }

    fn finish(&mut self, start: Result<Game, FormatError>) -> Result<Record, FormatError> {
        match self.fault.take() {
            Some(fault) => return Err(fault),
            None if self.in_comment => return Err(FormatError::Unclosed("a \"{\"")),
            None if self.variation_depth > 0 => return Err(FormatError::Unclosed("a \"(\"")),
            None => {}
        }
        let game = start?.followed_by(without_start(&self.transcript))?;
        let may_be_empty = self.tags.has(Field::Start) || self.is_tagged && self.has_result;
        if game.plies().is_empty() && !may_be_empty && !self.transcript.contains(START) {
            return Err(FormatError::NoGame);
        }
        Ok(Record { result: self.result, ..game.into() })
    }

    /// Reads the `[Name "value"]` at the start of `text`, and returns the rest.
    fn read_tag<'a>(&mut self, text: &'a str) -> &'a str {
        self.is_tagged = true;
        let Some((value, rest)) = split_tag(text) else {
            self.fail(FormatError::unexpected(text, "a tag such as [Black \"name\"]"));
            return "";
        };
        if let Some(field) = kept_tag(text) {
            self.tags.set(field, value);
        }
        rest.trim_start()
    }

    /// `text` without its comments, variations and marks of praise.
    fn strip_remarks<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        if !self.in_comment && self.variation_depth == 0 && is_plain(text) {
            return text.into();
        }
        let mut kept = String::new();
        for (at, character) in text.trim_end_matches(';').char_indices() {
            match character {
                _ if self.in_comment => self.in_comment = character != '}',
                '{' => self.in_comment = true,
                _ if character.is_ascii_punctuation()
                    && COMMENT_MARKS.iter().any(|mark| text[at..].starts_with(mark)) =>
                {
                    break;
                }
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
        kept.into()
    }

    fn read_moves(&mut self, text: &str) {
        let numbers = move_numbers(text);
        if !self.has_moves && !self.is_tagged {
            self.check_first_number(numbers.map(|(first, _)| first));
        }
        self.last_number = numbers.map(|(_, last)| last).or(self.last_number);
        for word in text.split_whitespace().filter(|word| !is_glyph(word)) {
            if is_result(word) {
                (self.has_result, self.result) = (true, GameResult::parse(word));
            } else if self.has_result {
                self.fail(FormatError::unexpected(word, "nothing after the result"));
            } else if self.fault.is_none() {
                self.transcript.push_str(word);
                self.transcript.push(' ');
            }
        }
        self.has_moves = !self.transcript.is_empty() || self.fault.is_some() && numbers.is_some();
    }

    /// The middle of a game may be legal from the start by chance, and must not be read so.
    fn check_first_number(&mut self, number: Option<usize>) {
        if let Some(number @ 2..) = number {
            self.fail(FormatError::LateStart(number));
        }
    }
}

/// Whether `text` has nothing but what moves, their numbers and a result are made of.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b'-'))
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

fn kept_tag(line: &str) -> Option<Field> {
    let name = tag_name(line)?;
    TAGS.iter().find_map(|(kept, field)| kept.eq_ignore_ascii_case(name).then_some(*field))
}

/// The value of the tag that starts `text`, and what follows the tag. Many writers leave the
/// quotes in a name unescaped, so only one before the bracket ends the value.
fn split_tag(text: &str) -> Option<(String, &str)> {
    let mut characters = text.split_once('"')?.1.chars();
    let mut value = String::with_capacity(characters.as_str().find(']')?);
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

/// `text` without UCI's `startpos moves`.
fn without_start(text: &str) -> &str {
    text.trim().strip_prefix(START).map_or(text, |rest| rest.trim().trim_start_matches("moves"))
}

/// The first and the last number of a move in `text`. One that stands alone before a longer run of
/// moves does not count: it numbers a game in a list.
fn move_numbers(text: &str) -> Option<(usize, usize)> {
    let number = |word: &str| word[..word.find(['.', ')'])?].parse().ok();
    let mut numbers = text.split_whitespace().filter_map(number);
    let first = numbers.next()?;
    let last = numbers.next_back().or_else(|| (count_squares(text) <= 3).then_some(first))?;
    Some((first, last))
}

/// Whether `word` is `*`, `1/2-1/2`, or two numbers as in `1-0` and `34-30`.
fn is_result(word: &str) -> bool {
    let is_count = |text: &str| text.parse::<u8>().is_ok();
    let are_counts = |(black, white)| is_count(black) && is_count(white);
    matches!(word, "*" | "1/2-1/2" | "½-½")
        || word.len() >= "1-0".len() && word.split_once(['-', ':']).is_some_and(are_counts)
}

/// Whether `word` is an annotation such as `$4`.
fn is_glyph(word: &str) -> bool {
    word.strip_prefix('$').is_some_and(|code| code.parse::<u8>().is_ok())
}

/// Reads where a game starts: a board string, `startpos`, either with moves, or a FEN as Edax writes
/// it, with row 8 first and `p` for black.
pub(super) fn read_fen(fen: &str) -> Result<Game, FormatError> {
    if transcript::starts(fen) && !board::starts(fen) && !fen.contains('/') {
        return Ok(without_start(fen).parse()?);
    } else if !fen.contains('/') {
        return Ok(board::read(fen)?.game);
    }
    let malformed = || FormatError::unexpected(fen, "a FEN of 8 rows of 8 cells, then b or w");
    let mut fields = fen.split_whitespace();
    let rows = fields.next().unwrap_or_default().rsplit('/').map(expand_fen_row);
    let cells = rows.collect::<Option<String>>().ok_or_else(malformed)?;
    Ok(Game::new(format!("{cells} {}", fields.next().ok_or_else(malformed)?).parse()?))
}

fn expand_fen_row(row: &str) -> Option<String> {
    let expand = |character: char| match character {
        'p' | 'x' => Some("X"),
        'P' | 'o' => Some("O"),
        _ => "--------".get(..character.to_digit(10)? as usize),
    };
    row.chars().map(expand).collect::<Option<String>>().filter(|cells| cells.len() == 8)
}

pub(super) fn write(record: &Record) -> String {
    const WIDTH: usize = 79;
    let result = record.settled_result();
    let (mut text, score) = (String::new(), result.map_or_else(|| "*".to_owned(), result_text));
    let mut tag = |name: &str, value: &str, unknown: &str| {
        let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
        let value = if value.is_empty() { unknown } else { &value };
        if !value.is_empty() {
            text.extend(["[", name, " \"", value, "\"]\n"]);
        }
    };
    tag("Event", &record.event, "?");
    tag("Date", &record.date, "????.??.??");
    tag("Black", &record.black.name, "?");
    tag("White", &record.white.name, "?");
    tag("Result", &score, "");
    tag("Termination", result.map_or("", |result| termination(result.ending())), "");
    tag("Variant", if record.given == XOT_PLIES { "xot" } else { "" }, "");
    if record.game.start() != Position::START {
        tag("FEN", &record.game.start().to_string(), "");
    }

    // A line breaks only before a numbered move, so none starts as a comment or a tag does.
    let (mut line_start, mut turn) = (text.len(), String::new());
    text.push('\n');
    let mut add = |turn: &mut String| {
        if text.len() - line_start + turn.len() > WIDTH && text.len() > line_start + 1 {
            line_start = text.len();
            text.push('\n');
        }
        text.push_str(if text.ends_with('\n') { turn.trim_start() } else { turn });
        turn.clear();
    };
    let first = usize::from(record.game.start().side_to_move() == Color::White);
    for (index, (position, choice, note)) in (first..).zip(record.noted_plies()) {
        if index % 2 == 0 && index > 0 {
            add(&mut turn);
        }
        push_numbered(&mut turn, index, index == first, choice);
        if let Some(note) = note {
            push_note(&mut turn, index, position, note);
        }
    }
    turn.extend([" ", &score]);
    add(&mut turn);
    text
}

/// Black's discs and White's, or only who won.
fn result_text(result: GameResult) -> String {
    match (result.margin(), result.winner()) {
        (Some(margin), _) => format!("{}-{}", (64 + margin) / 2, (64 + margin) / 2 - margin),
        (None, Some(Color::Black)) => "1-0".to_owned(),
        (None, _) => "0-1".to_owned(),
    }
}

fn termination(ending: Ending) -> &'static str {
    match ending {
        Ending::Played => "",
        Ending::Resignation => "resignation",
        Ending::Time => "time forfeit",
        Ending::Forfeit => "abandoned",
    }
}

/// `index` counts plies from 0, and is even for Black.
fn push_numbered(text: &mut String, index: usize, is_first: bool, choice: Move) {
    if index.is_multiple_of(2) || is_first {
        let dots = if index.is_multiple_of(2) { "." } else { "..." };
        let _ = write!(text, " {}{dots}", index / 2 + 1);
    }
    text.push(' ');
    push_move(text, choice, "pass");
}

fn push_note(text: &mut String, index: usize, position: Position, note: &Note) {
    if !note.comment.is_empty() {
        let _ = write!(text, " {{{}}}", one_line(&note.comment).replace('}', ")"));
    }
    for variation in note.variations.iter().filter(|it| it.game().start() == position) {
        let mut line = String::new();
        for (at, &(_, choice)) in (index..).zip(variation.game().plies()) {
            push_numbered(&mut line, at, at == index, choice);
        }
        if !line.is_empty() {
            text.extend([" (", line.trim_start(), ")"]);
        }
    }
}
