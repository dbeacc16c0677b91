//! The labelled facts about a game: a sheet's columns, a JSON object's keys, a message's lines and
//! the tags of PGN, GGF and SGF.

use super::error::{FormatError, Remarks, quote};
use super::record::{Record, names_xot, one_line};
use super::result::{Ending, GameResult};
use super::source::narrow;
use super::tags::Tag;
use crate::board::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Black,
    White,
    Event,
    Date,
    Result,
    Winner,
    Termination,
    Variant,
    /// The position from which the moves are played.
    Start,
    /// A position, which may come before the moves or after them.
    Board,
    Mover,
    Moves,
}

/// The labels of each field, the least ambiguous first, in lower case and without punctuation.
#[rustfmt::skip]
const LABELS: [(Field, &[&str]); 12] = [
    (Field::Black, &["blackplayername", "blackname", "blackplayer", "playerblack", "black",
        "黒", "黒番", "先手", "黑", "黑方", "흑", "noir", "schwarz", "zwart"]),
    (Field::White, &["whiteplayername", "whitename", "whiteplayer", "playerwhite", "white",
        "白", "白番", "後手", "白方", "백", "blanc", "weiß", "weiss", "wit"]),
    (Field::Event, &["event", "tournamentname", "tournament", "opening", "name",
        "大会", "大会名", "比赛", "tournoi", "turnier"]),
    (Field::Date, &["date", "datum", "created", "year", "日付", "対局日", "日時", "日期"]),
    (Field::Result, &["result", "結果", "结果", "résultat", "ergebnis"]),
    (Field::Winner, &["winner", "勝者"]),
    (Field::Termination, &["termination"]),
    (Field::Variant, &["variant"]),
    (Field::Start, &["start", "fen"]),
    (Field::Board, &["obf", "board", "position", "盤面", "局面"]),
    (Field::Mover, &["sidetomove", "tomove", "mover", "side", "turn", "color", "colour", "player",
        "手番"]),
    (Field::Moves, &["transcript", "gamemoves", "movesequence", "movelist", "kifu", "moves",
        "棋譜", "棋谱", "기보", "coups", "züge", "zetten"]),
];

impl Field {
    /// The field that `label` names, and its rank among that field's labels.
    pub(super) fn named(label: &str) -> Option<(Self, usize)> {
        let label = key(label);
        LABELS.iter().find_map(|(field, labels)| {
            Some((*field, labels.iter().position(|known| *known == label)?))
        })
    }

    /// For each field that `labels` name, the index of its best label.
    pub(super) fn among<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<(Self, usize)> {
        let named = |(index, label)| Self::named(label).map(|(field, rank)| (field, rank, index));
        let mut found: Vec<_> = labels.enumerate().filter_map(named).collect();
        found.sort_by_key(|&(field, rank, _)| (field as usize, rank));
        found.dedup_by_key(|&mut (field, ..)| field);
        found.into_iter().map(|(field, _, index)| (field, index)).collect()
    }
}

#[derive(Debug, Default)]
pub(super) struct Fields([Option<String>; LABELS.len()]);

impl Fields {
    pub(super) fn set(&mut self, field: Field, value: impl Into<String>) {
        self.0[field as usize] = Some(value.into());
    }

    /// Whether `field` was met, even with nothing in it.
    pub(super) fn has(&self, field: Field) -> bool {
        self.0[field as usize].is_some()
    }

    pub(super) fn get(&self, field: Field) -> Option<&str> {
        known(self.0[field as usize].as_deref()?)
    }

    /// `record` with the players, event, date and result that are given here.
    pub(super) fn describe(
        &self,
        mut record: Record,
        remarks: &mut Remarks,
    ) -> Result<Record, FormatError> {
        let variant = self.get(Field::Variant).unwrap_or_default();
        if variant.to_ascii_lowercase().contains("anti") {
            return Err(FormatError::unexpected(variant, "the usual rules"));
        }
        for (field, text) in [
            (Field::Black, &mut record.black.name),
            (Field::White, &mut record.white.name),
            (Field::Event, &mut record.event),
            (Field::Date, &mut record.date),
        ] {
            if let Some(value) = self.get(field) {
                *text = one_line(value);
            }
        }
        if record.given == 0 {
            record.given = record.implied_given(names_xot(variant));
        }
        let termination = self.get(Field::Termination);
        let result = self.result(&mut record, remarks).or(record.result);
        let ended = |it: GameResult| it.ended_by(termination.map_or(it.ending(), Ending::in_words));
        record.result = result.map(ended);

        let said = record.result.map_or("", |result| result.ending().words());
        let termination = termination.filter(|words| *words != said).unwrap_or_default();
        for (name, value) in [("Termination", termination), ("Variant", variant)] {
            if !value.is_empty() && record.tag(name).is_none() {
                record.tags.push(Tag::new(name, one_line(value)));
            }
        }
        Ok(record)
    }

    /// A result that is not understood is kept as a tag. A finished game has a result whatever is
    /// written here, so only another is remarked on.
    fn result(&self, record: &mut Record, remarks: &mut Remarks) -> Option<GameResult> {
        let is_over = record.game.position().is_over();
        let (text, result) = match self.get(Field::Result) {
            Some(text) => (text, GameResult::parse(text)),
            None if is_over => return None,
            None => self.get(Field::Winner).map(|text| (text, parse_winner(text, record)))?,
        };
        if result.is_none() && text != "*" {
            record.tags.push(Tag::new("Result", one_line(text)));
            if !is_over && !["void", "unknown"].contains(&&*text.to_ascii_lowercase()) {
                remarks.add(format_args!("the result {:?} is not understood", quote(text)));
            }
        }
        result
    }
}

/// Reads a name, a colour, or eOthello's 1 for Black, -1 for White and 0 for a draw.
fn parse_winner(text: &str, record: &Record) -> Option<GameResult> {
    let sides = [Color::Black, Color::White];
    let named = sides.into_iter().find(|&side| record.player(side).name == text);
    // A spreadsheet may have made `1.0` of a number.
    let number = narrow(text).parse::<f64>().map(|number| number.to_string());
    match number.unwrap_or_else(|_| text.to_ascii_lowercase()).as_str() {
        _ if named.is_some() => named.map(GameResult::won_by),
        "1" | "black" => Some(GameResult::won_by(Color::Black)),
        "-1" | "white" => Some(GameResult::won_by(Color::White)),
        "0" | "draw" => Some(GameResult::by_margin(0)),
        _ => None,
    }
}

/// `label` in lower case and without punctuation.
pub(super) fn key(label: &str) -> String {
    label.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase()
}

/// `value` without the blanks around it, unless it only holds a place, as `?` and `????.??.??` do.
pub(super) fn known(value: &str) -> Option<&str> {
    let value = value.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    let is_unknown = value.starts_with('?') && value.chars().all(|c| "?.".contains(c));
    (!value.is_empty() && !is_unknown).then_some(value)
}
