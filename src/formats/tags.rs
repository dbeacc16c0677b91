//! The facts that a record has no field for, and their names in each format.

use serde_json::Value;

/// A named fact about a game or a move: a tag of PGN or GGF, a property of SGF, a key of JSON.
///
/// It has the name that it came with, but a property of SGF or GGF that PGN knows too has PGN's:
/// `Site`, `Round`, `BlackElo`, `Komi`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    /// Several tags may have the same.
    pub name: String,
    /// Usually one. SGF's markup has a value for each square.
    pub values: Vec<String>,
    /// What it was as a key of a JSON object, which it is again in JSON.
    pub(super) json: Option<Box<Value>>,
}

/// A tag that several formats know. A format that has no name for it has an empty one.
pub(super) struct Shared {
    pub pgn: &'static str,
    pub sgf: &'static str,
    pub ggf: &'static str,
    /// Its other labels in sheets and JSON.
    labels: &'static [&'static str],
}

const fn shared([pgn, sgf, ggf]: [&'static str; 3], labels: &'static [&'static str]) -> Shared {
    Shared { pgn, sgf, ggf, labels }
}

const SHARED: [Shared; 19] = [
    shared(["Site", "PC", ""], &["place"]),
    shared(["Round", "RO", ""], &[]),
    shared(["BlackElo", "BR", "RB"], &["blackrating", "blackoldr"]),
    shared(["WhiteElo", "WR", "RW"], &["whiterating", "whiteoldr"]),
    shared(["Komi", "KM", "KM"], &[]),
    shared(["BlackTeam", "BT", ""], &[]),
    shared(["WhiteTeam", "WT", ""], &[]),
    shared(["Annotator", "AN", ""], &[]),
    shared(["Source", "SO", ""], &[]),
    shared(["Opening", "ON", ""], &[]),
    shared(["Application", "AP", ""], &[]),
    shared(["GameName", "GN", ""], &[]),
    shared(["GameComment", "GC", ""], &[]),
    shared(["Copyright", "CP", ""], &[]),
    shared(["Transcriber", "US", ""], &[]),
    shared(["Rules", "RU", ""], &[]),
    shared(["Handicap", "HA", ""], &[]),
    shared(["Overtime", "OT", ""], &[]),
    shared(["GameType", "", "TY"], &[]),
];

impl Tag {
    /// A tag with one value.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self::with_values(name, vec![value.into()])
    }

    pub(super) fn with_values(name: impl Into<String>, values: Vec<String>) -> Self {
        Self { name: name.into(), values, json: None }
    }

    /// The first value, or an empty text.
    pub fn value(&self) -> &str {
        self.values.first().map_or("", String::as_str)
    }

    /// This property under PGN's name, if it is shared. `spelling` picks the format that it is from.
    pub(super) fn renamed(mut self, spelling: fn(&Shared) -> &str) -> Self {
        if let Some(shared) = SHARED.iter().find(|shared| spelling(shared) == self.name) {
            self.name = shared.pgn.to_owned();
        }
        self
    }

    /// Whether it is called `label`, whatever the case and the punctuation.
    pub(super) fn is(&self, label: &str) -> bool {
        let letters = self.name.bytes().filter(|byte| !b" _-.".contains(byte));
        letters.map(|byte| byte.to_ascii_lowercase()).eq(label.bytes().map(|it| it | 0x20))
    }

    pub(super) fn shared(&self) -> Option<&'static Shared> {
        SHARED.iter().find(|it| self.is(it.pgn) || it.labels.iter().any(|label| self.is(label)))
    }

    /// Its own name, if SGF and GGF allow it: they have only capitals and digits.
    pub(super) fn property_name(&self) -> Option<&str> {
        let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
        (!self.name.is_empty() && self.name.bytes().all(is_allowed)).then_some(&self.name)
    }
}
