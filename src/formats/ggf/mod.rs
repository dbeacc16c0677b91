//! GGF, the format of the Generic Game Server and of NBoard.

mod write;

use std::time::Duration;

pub(super) use self::write::write;
use super::error::{FormatError, Remarks};
use super::escape::Escapes;
use super::fields::{Field, Fields};
use super::figures::{parse_number, parse_time};
use super::note::{Note, append_line};
use super::record::Record;
use super::result::{Ending, GameResult};
use super::tags::Tag;
use super::tree::{Property, Tree};
use crate::board::{Color, Game, Position};
use crate::clock::Clock;

/// NBoard refuses a tag that it does not know, so the place stands for the event.
const FIELDS: [(&str, Field); 5] = [
    ("PC", Field::Event),
    ("DT", Field::Date),
    ("PB", Field::Black),
    ("PW", Field::White),
    ("RE", Field::Result),
];

const CLOCKS: [&str; 5] = ["TI", "TB", "TW", "BT", "WT"];

/// For the same reason, the number of given plies is a comment, with these words after it.
const GIVEN: &str = " plies given";

/// The termination that is written `:s`.
const AGREED: &str = "mutual score";

/// The place of a game that has no event.
const OWN_PLACE: &str = "Outflank";

/// GGF has no way to give only the winner. No game on the usual board ends with this margin.
const UNKNOWN_MARGIN: i32 = 1;

/// What could end a value, a game or its line.
const ESCAPES: Escapes = Escapes("[]\\;\n");

pub(super) fn is_ggf(tree: &Tree) -> bool {
    match tree.get("GM") {
        Some(game) => game.contains(char::is_alphabetic),
        None => tree.get("BO").or(tree.get("TY")).is_some(),
    }
}

pub(super) fn read(tree: &Tree, remarks: &mut Remarks) -> Result<Record, FormatError> {
    check_rules(tree)?;
    let start = tree.get("BO").map_or(Ok(Position::START), parse_board)?;
    let (mut record, mut fields, mut given) =
        (Record::from(Game::new(start)), Fields::default(), None);
    for property @ Property { name, value, .. } in tree.main_line() {
        let last = record.game.plies().len().checked_sub(1);
        let field = || FIELDS.iter().find(|&&(known, field)| known == name && !fields.has(field));
        match (name, last) {
            ("B" | "W", _) => {
                let (choice, note) = split_move(value);
                let side = if name == "B" { Color::Black } else { Color::White };
                record.play_as(side, choice.parse(), note)?;
            }
            ("GM" | "CA" | "BO", _) => {}
            ("TY", _) if value.trim() == "8" => {}
            ("CO", Some(last)) => {
                append_line(&mut record.note_mut(last).comment, &ESCAPES.read(value))
            }
            ("CO", None) => match value.strip_suffix(GIVEN).and_then(|plies| plies.parse().ok()) {
                Some(plies) => given = Some(plies),
                None if value.trim().eq_ignore_ascii_case("xot") => {
                    fields.set(Field::Variant, "xot")
                }
                None => append_line(&mut record.comment, &ESCAPES.read(value)),
            },
            _ if let Some(&(_, field)) = field() => fields.set(field, ESCAPES.read(value)),
            (_, Some(last))
                if !CLOCKS.contains(&name) && !["KM", "RB", "RW", "TY"].contains(&name) =>
            {
                property.add_to(&mut record.note_mut(last).tags, ESCAPES.read(value));
            }
            _ => property.add_to(&mut record.tags, ESCAPES.read(value)),
        }
    }
    record.tags = record.tags.into_iter().map(|tag| tag.renamed(|shared| shared.ggf)).collect();
    take_clocks(&mut record);
    if fields.get(Field::Event) == Some(OWN_PLACE) {
        fields.set(Field::Event, "");
    }
    let (margin, mark) =
        fields.get(Field::Result).map_or(("", ""), |it| it.split_once(':').unwrap_or((it, "")));
    record.result = parse_result(margin, mark, &record);
    if record.result.is_some() {
        record.tags.extend((mark == "s").then(|| Tag::new("Termination", AGREED)));
        fields.set(Field::Result, "");
    }
    let record = fields.describe(record, remarks)?;
    Ok(Record { given: given.unwrap_or(record.given), ..record })
}

/// Refuses other games, other boards and anti-Reversi, whose moves would be legal but misjudged.
fn check_rules(tree: &Tree) -> Result<(), FormatError> {
    let game = tree.get("GM").unwrap_or("Othello");
    if !["othello", "reversi"].iter().any(|name| game.eq_ignore_ascii_case(name)) {
        return Err(FormatError::unexpected(game, "the game Othello"));
    }
    check_type(tree.get("TY").unwrap_or_default())
}

fn check_type(kind: &str) -> Result<(), FormatError> {
    let size = kind.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
    if size.is_some_and(|size| size != "8") || kind.contains('a') {
        return Err(FormatError::unexpected(kind, "the usual rules on a board of size 8"));
    }
    Ok(())
}

fn parse_board(value: &str) -> Result<Position, FormatError> {
    let cells = value.trim_start_matches(|c: char| c.is_ascii_digit());
    if value.strip_suffix(cells) != Some("8") {
        return Err(FormatError::unexpected(value, "a board of size 8"));
    }
    Ok(cells.parse()?)
}

/// The mark is `r` for a resignation or `t` for a loss on time. Otherwise the number is Black's
/// margin less the komi, unless a finished board shows that its writer left the komi in.
fn parse_result(margin: &str, mark: &str, record: &Record) -> Option<GameResult> {
    let margin = parse_number(margin)?;
    let (komi, ending) = match mark {
        "r" => (0.0, Ending::Resignation),
        "t" => (0.0, Ending::Time),
        _ if record.game.position().margin().map(f64::from) == Some(margin) => {
            (0.0, Ending::Played)
        }
        _ => (record.komi(), Ending::Played),
    };
    let margin = Some((margin + komi).round()).filter(|margin| margin.abs() <= 64.0)? as i32;
    let result = GameResult::by_margin(margin);
    let is_known = margin.abs() != UNKNOWN_MARGIN;
    Some(if is_known { result } else { GameResult::won_by(result.winner()?) }.ended_by(ending))
}

/// Splits `f5/1.50/0.25` into the move and its note. A note that makes no sense is left out.
pub(crate) fn split_move(text: &str) -> (&str, Note) {
    let Some((choice, figures)) = text.split_once('/') else {
        return (text.trim(), Note::default());
    };
    let (choice, mut fields) = (choice.trim(), figures.split('/').map(str::trim));
    let score = fields.next().and_then(parse_number);
    (choice, Note { score, time: fields.next().and_then(parse_time), ..Note::default() })
}

/// Gives the players their clocks. The tags stay if one says more, as with a count of moves.
fn take_clocks(record: &mut Record) {
    let is_clock = |tag: &Tag| CLOCKS.contains(&&*tag.name);
    let [black, white] =
        read_clocks(|name| Some(record.tags.iter().find(|it| it.name == name)?.value()));
    (record.black.clock, record.black.grace) = black;
    (record.white.clock, record.white.grace) = white;
    let is_plain = |text: &String| !text.contains(',') && parse_clock(text).is_some();
    if record.tags.iter().filter(|tag| is_clock(tag)).flat_map(|tag| &tag.values).all(is_plain) {
        record.tags.retain(|tag| !is_clock(tag));
    }
}

type ClockAndGrace = (Option<Clock>, Option<Duration>);

/// Black's and White's, from the tags that `get` finds.
fn read_clocks<'a>(get: impl Fn(&str) -> Option<&'a str>) -> [ClockAndGrace; 2] {
    [["TB", "TI", "BT"], ["TW", "TI", "WT"]]
        .map(|names| names.into_iter().find_map(&get).and_then(parse_clock).unwrap_or_default())
}

/// Reads `main/increment/grace`, where each time may be followed by a comma and a move count.
fn parse_clock(text: &str) -> Option<ClockAndGrace> {
    let mut times = text.split('/').map(|field| field.split(',').next().and_then(parse_time));
    let clock = Clock::new(times.next()??, times.next().flatten().unwrap_or_default());
    Some((Some(clock), times.next().flatten()))
}
