//! Turns bytes into text: by the byte-order mark, else by SGF's label, else by the encoding that the
//! caller gives, which is UTF-8 by default. Nothing is guessed.

use std::fmt;
use std::str::FromStr;

use encoding_rs::UTF_8;

/// How text that does not say so itself is encoded. It parses from a
/// [WHATWG label](https://encoding.spec.whatwg.org/#names-and-labels), and is UTF-8 by default.
///
/// ```
/// use outflank::formats::Reader;
///
/// let bytes = b"Black: Andr\xe9\nMoves: f5d6";
/// let record = Reader::with_encoding(&bytes[..], "latin1".parse()?)?.next().unwrap()?;
/// assert_eq!(record.black.name, "André");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

/// A label that names no [`Encoding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a WHATWG label, such as shift_jis, gbk, windows-1252 or utf-16le")]
#[non_exhaustive]
pub struct EncodingError;

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = EncodingError;

    fn from_str(label: &str) -> Result<Self, EncodingError> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or(EncodingError)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

/// Decodes a text line by line, since each game in it may have a label of its own.
pub(super) struct Decoder {
    usual: Encoding,
    /// False after a byte-order mark, and for text that was never bytes.
    heeds_labels: bool,
    /// That of the current SGF game.
    pub label: Option<Encoding>,
}

impl Decoder {
    pub(super) fn new(usual: Encoding, heeds_labels: bool) -> Self {
        Self { usual, heeds_labels, label: None }
    }

    /// The text of `line`, and the encoding in which it was invalid, if it was. A label holds from
    /// its game's first byte, so it is also looked for in the bytes that come `next`.
    pub(super) fn decode(&mut self, line: &[u8], next: &[u8]) -> (String, Option<Encoding>) {
        let (mut text, mut invalid) = (String::with_capacity(line.len()), None);
        let mut rest = line;
        while !rest.is_empty() {
            let piece = &rest[..1 + subtree_length(&rest[1..])];
            rest = &rest[piece.len()..];
            // Further into a line, a tree is only quoted in another format's text.
            let begins_game = text.trim_end().chars().next_back().is_none_or(|last| last == ')');
            if self.heeds_labels && piece[0] == b'(' && begins_game {
                let more = if rest.is_empty() { next } else { &[] };
                self.find_label(&[piece, &more[..root_length(more)]].concat());
            }
            let encoding = self.label.unwrap_or(self.usual);
            let (decoded, is_invalid) = encoding.0.decode_without_bom_handling(piece);
            if is_invalid {
                invalid = Some(encoding);
                text += &without_trail_bytes(&decoded);
            } else {
                text += &decoded;
            }
        }
        (text, invalid)
    }

    /// `tree` starts a game, or a variation, which has neither `CA` nor `GM`.
    fn find_label(&mut self, tree: &[u8]) {
        let label = property(tree, b"CA[");
        if label.is_some() || property(tree, b"GM[").is_some() {
            // A label that could be read as ASCII is not in UTF-16, whatever it says.
            let named = label.and_then(encoding_rs::Encoding::for_label_no_replacement);
            self.label = named.map(|encoding| Encoding(encoding.output_encoding()));
        }
    }
}

/// The number of bytes before the next `(;`. No encoding has either sign as part of another.
fn subtree_length(bytes: &[u8]) -> usize {
    let opens = |at: &usize| {
        bytes[*at] == b'(' && bytes[at + 1..].trim_ascii_start().first().is_none_or(|&b| b == b';')
    };
    (0..bytes.len()).find(opens).unwrap_or(bytes.len())
}

/// How many of the `bytes` after a line may still belong to a root node that began in it.
fn root_length(bytes: &[u8]) -> usize {
    const LONGEST_ROOT: usize = 4096;
    subtree_length(&bytes[..bytes.len().min(LONGEST_ROOT)])
}

/// The value after the first `opening`, such as `CA[`, that is not the end of a longer name.
fn property<'a>(tree: &'a [u8], opening: &[u8; 3]) -> Option<&'a [u8]> {
    let is_start = |bytes: &[u8]| bytes[1..] == *opening && !bytes[0].is_ascii_alphanumeric();
    tree[tree.windows(4).position(is_start)? + 4..].split(|&byte| byte == b']').next()
}

/// In Shift_JIS, GBK and Big5, `\` and `]` are also second bytes of characters. Read in the wrong
/// encoding they would escape or end a value, and so cost the game and not only a name.
fn without_trail_bytes(text: &str) -> String {
    text.replace("\u{fffd}\\", "\u{fffd}")
        .replace("\u{fffd}]]", "\u{fffd}]")
        .replace("\u{fffd}]\u{fffd}", "\u{fffd}\u{fffd}")
}
