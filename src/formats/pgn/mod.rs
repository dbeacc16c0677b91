//! PGN, and transcripts, which are PGN without tags and usually on one line.

mod comment;
mod moves;
mod write;

use std::mem;

use self::moves::Annotation;
pub(super) use self::write::write;
use super::date::Date;
use super::error::{FormatError, Remarks};
use super::escape::Escapes;
use super::fields::{Field, Fields};
use super::figures::{parse_time_control, time_control_text};
use super::first_line::{is_tag, object_start, tag_name};
use super::record::Record;
use super::result::GameResult;
use super::source::{COMMENT_MARKS, Source, is_comment, narrow};
use super::tags::Tag;
use super::transcript::{self, START, count_squares};
use super::{NESTING_LIMIT, SIZE_LIMIT, board, tree};
use crate::board::Game;

/// Our own tag, for the number of given plies.
const GIVEN: &str = "Given";

/// For both players, for Black and for White.
const CLOCKS: [&str; 3] = ["TimeControl", "BlackTimeControl", "WhiteTimeControl"];

/// A tag has one line.
const IN_TAG: Escapes = Escapes("\n");

/// The tags that a record has fields for.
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
            Some(Ok(line)) if pgn.comment.is_none() && is_comment(&line) => {
                source.skipped_comments = true
            }
            Some(Ok(line)) if pgn.goes_on_with(&line) => pgn.feed(&line),
            Some(Err(error)) if pgn.needs_more() => pgn.fail(error.into()),
            next => {
                source.put_back(next);
                break;
            }
        }
    }
    // A last word may stand under the result.
    let is_remark =
        |it: &str| it.starts_with('{') && it.ends_with('}') && object_start(it).is_none();
    if pgn.is_tagged && pgn.has_result && source.peek().is_some_and(|line| is_remark(line.trim())) {
        source.next().into_iter().flatten().for_each(|line| pgn.feed(&line));
    }
    let start = pgn.fields.get(Field::Start).map_or_else(|| Ok(Game::default()), read_fen);
    let record = pgn.finish(start, &mut source.remarks)?;
    let mut record = pgn.fields.describe(record, &mut source.remarks)?;
    // This is PGN's only way to give a year alone, as WTHOR's games have it.
    if let Some(year) =
        record.date.strip_suffix(".??.??").filter(|it| Date::parse(it).is_some() && it.len() == 4)
    {
        record.date = year.to_owned();
    }
    read_figures(&mut record);
    Ok(record)
}

/// Takes the clocks and the given plies out of the tags. A clock in another spelling stays there too.
fn read_figures(record: &mut Record) {
    let (mut clocks, mut given) = ([None; 3], None);
    record.tags.retain(|tag| match CLOCKS.iter().position(|name| *name == tag.name) {
        Some(index) if clocks[index].is_none() => {
            clocks[index] = parse_time_control(tag.value());
            clocks[index].is_none_or(|clock| index == 0 && time_control_text(clock) != tag.value())
        }
        None if tag.name == GIVEN && given.is_none() => {
            given = tag.value().trim().parse().ok();
            given.is_none()
        }
        _ => true,
    });
    let [both, black, white] = clocks;
    (record.black.clock, record.white.clock) = (black.or(both), white.or(both));
    record.given = given.unwrap_or(record.given);
}

/// `game` continued by the moves of `text`, which may have numbers, comments and a result.
pub(super) fn read_moves(game: Game, text: &str) -> Result<Record, FormatError> {
    let mut pgn = Pgn::default();
    pgn.feed(text);
    pgn.finish(Ok(game), &mut Remarks::default())
}

/// Reads one game, line by line. After a fault it keeps nothing and only looks for the end.
#[derive(Default)]
struct Pgn {
    is_tagged: bool,
    fields: Fields,
    tags: Vec<Tag>,
    /// The moves and their numbers, without annotations and the result.
    transcript: String,
    /// Each with the length that `transcript` had when it was met.
    annotations: Vec<(usize, Annotation)>,
    has_moves: bool,
    last_number: Option<usize>,
    /// What has been read since a `{`.
    comment: Option<String>,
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
        let mut rest = if self.comment.is_some() { line } else { line.trim_start() };
        self.blank_line_after_moves = self.has_moves && rest.is_empty() && self.comment.is_none();
        while !self.has_moves && self.comment.is_none() && is_tag(rest) {
            rest = self.read_tag(rest);
        }
        let length = self.transcript.len();
        if self.comment.is_none() && self.variation_depth == 0 && is_plain(rest) {
            self.read_words(rest);
        } else {
            self.read_annotated(rest);
        }
        let numbers = move_numbers(&self.transcript[length..]);
        // The middle of a game may be legal from the start by chance, and must not be read so.
        if let Some((number @ 2.., _)) = numbers.filter(|_| !self.has_moves && !self.is_tagged) {
            self.fail(FormatError::LateStart(number));
        }
        self.last_number = numbers.map(|(_, last)| last).or(self.last_number);
        self.has_moves |= !self.transcript.is_empty();
        if self.fault.is_some() {
            (self.transcript, self.annotations, self.tags) = Default::default();
            self.comment.iter_mut().for_each(String::clear);
        }
    }

    /// Whether the game cannot end here. One with tags ends with its result or a blank line.
    fn needs_more(&self) -> bool {
        self.is_tagged
            && (self.comment.is_some() || !self.has_result && !self.blank_line_after_moves)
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
            let is_repeat = tag_name(line)
                .and_then(field_of)
                .is_some_and(|it| once.contains(&it) && self.fields.has(it));
            return self.is_tagged && !self.has_moves && !is_repeat;
        }
        if line.is_empty() || self.comment.is_some() || is_result(line) {
            return true;
        }
        if self.needs_more() {
            let is_tree = tree::start(line).is_some_and(|text| text.contains('['));
            let before_comment = line.split(['{', ';']).next().unwrap_or_default();
            let is_whole_board = before_comment.len() >= 64 && board::starts(before_comment);
            return !is_tree && !is_whole_board;
        }
        // Numbers count either plies or pairs of them.
        let follows = |(last, next): (usize, usize)| matches!(next.checked_sub(last), Some(1 | 2));
        self.last_number.zip(move_numbers(line).map(|(first, _)| first)).is_some_and(follows)
    }

    fn fail(&mut self, fault: FormatError) {
        self.fault.get_or_insert(fault);
    }

    fn finish(
        &mut self,
        start: Result<Game, FormatError>,
        remarks: &mut Remarks,
    ) -> Result<Record, FormatError> {
        match self.fault.take() {
            Some(fault) => return Err(fault),
            None if self.comment.is_some() => return Err(FormatError::Unclosed("a \"{\"")),
            None if self.variation_depth > 0 => return Err(FormatError::Unclosed("a \"(\"")),
            None => {}
        }
        let builder = moves::play(start?, &self.transcript, mem::take(&mut self.annotations))?;
        let (result, tags) = (self.result, mem::take(&mut self.tags));
        let record = builder.finish(Record { result, tags, ..Record::default() }, remarks);
        let may_be_empty = self.fields.has(Field::Start) || self.is_tagged && self.has_result;
        if record.game.plies().is_empty() && !may_be_empty && !self.transcript.contains(START) {
            return Err(FormatError::NoGame);
        }
        Ok(record)
    }

    /// Reads the `[Name "value"]` at the start of `text`, and returns the rest.
    fn read_tag<'a>(&mut self, text: &'a str) -> &'a str {
        self.is_tagged = true;
        let Some((name, (value, rest))) = tag_name(text).zip(split_tag(text)) else {
            self.fail(FormatError::unexpected(text, "a tag such as [Black \"name\"]"));
            return "";
        };
        let value = if value.contains('%') { IN_TAG.read(&value) } else { value };
        match TAGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            // The last of several counts, and the others are kept as tags.
            Some(&(name, field)) => {
                self.tags.extend(self.fields.get(field).map(|earlier| Tag::new(name, earlier)));
                self.fields.set(field, value);
            }
            None => self.tags.push(Tag::new(name, value)),
        }
        rest.trim_start()
    }

    fn annotate(&mut self, annotation: Annotation) {
        self.annotations.push((self.transcript.len(), annotation));
    }

    /// Reads a line that may have comments, variations and marks between its words.
    fn read_annotated(&mut self, mut rest: &str) {
        loop {
            if let Some(mut comment) = self.comment.take() {
                let Some((words, after)) = rest.split_once('}') else {
                    self.comment = Some(comment + rest + "\n");
                    return;
                };
                comment.push_str(words);
                self.annotate(Annotation::Comment(comment));
                rest = after;
            }
            let Some((words, sign, after)) = self.split_at_sign(rest) else {
                return self.read_words(rest.trim_end().trim_end_matches(';'));
            };
            self.read_words(words);
            rest = after;
            match sign {
                '{' => self.comment = Some(String::new()),
                ';' => return self.annotate(Annotation::Comment(after.trim().to_owned())),
                '(' => {
                    self.variation_depth += 1;
                    self.annotate(Annotation::Open);
                }
                ')' => {
                    self.variation_depth -= 1;
                    self.annotate(Annotation::Close);
                }
                '!' | '?' => {
                    rest = after.trim_start_matches(['!', '?', '！', '？']);
                    let more = narrow(&after[..after.len() - rest.len()]);
                    self.annotate(Annotation::Symbol(format!("{sign}{more}")));
                }
                _ => return,
            }
            if self.variation_depth > NESTING_LIMIT {
                self.fail(FormatError::TooDeep);
            }
        }
    }

    /// What stands before and after the first sign that is no part of a word, and that sign in ASCII.
    fn split_at_sign<'a>(&self, text: &'a str) -> Option<(&'a str, char, &'a str)> {
        text.char_indices().filter(|(_, it)| !it.is_alphanumeric()).find_map(|(at, character)| {
            let (sign, after) = text[at..].split_at(character.len_utf8());
            let sign = narrow(sign).chars().next()?;
            let is_sign = match sign {
                '{' | '(' | '!' | '?' => true,
                ')' => self.variation_depth > 0,
                // Without tags, what follows a semicolon may well be more moves.
                ';' => self.is_tagged,
                _ => COMMENT_MARKS.iter().any(|mark| text[at..].starts_with(mark)),
            };
            is_sign.then_some((&text[..at], sign, after))
        })
    }

    fn read_words(&mut self, text: &str) {
        for word in narrow(text).split_whitespace() {
            if let Some(glyph) = word.strip_prefix('$').and_then(|code| code.parse().ok()) {
                self.annotate(Annotation::Glyph(glyph));
            } else if word == "..." {
                // As in `1. ... d6`, where it stands for Black's move.
            } else if self.variation_depth > 0 {
                self.annotate(Annotation::Word(word.to_owned()));
            } else if is_result(word) {
                (self.has_result, self.result) = (true, GameResult::parse(word));
            } else if self.has_result {
                self.fail(FormatError::unexpected(word, "nothing after the result"));
            } else {
                self.transcript.extend([word, " "]);
            }
        }
    }
}

/// Whether `text` has nothing but what moves, their numbers and a result are made of.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b'-'))
}

fn field_of(name: &str) -> Option<Field> {
    TAGS.iter().find_map(|(known, field)| known.eq_ignore_ascii_case(name).then_some(*field))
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
