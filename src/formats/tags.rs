//! The facts that a record has no field for.

/// A named fact about a game or a move: a tag of PGN or GGF, a property of SGF, a key of JSON.
///
/// One that several formats know has PGN's name, wherever it was read: `Site`, `Round`, `BlackElo`,
/// `Komi`. Any other has the name that it came with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tag {
    /// Several tags may have the same.
    pub name: String,
    /// Only SGF has tags with more than one.
    pub values: Vec<String>,
}

impl Tag {
    /// A tag with one value.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), values: vec![value.into()] }
    }
}
