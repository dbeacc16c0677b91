//! People's text in formats that have no escapes. What would end it there is written as in a URL.

use std::borrow::Cow;
use std::fmt::Write;

/// The characters that have a code, such as `%5D`, in some place of some format.
///
/// A percent sign is written `%25` only where it would be read as the start of a code, so that all
/// other text, other programs' URLs included, is read and written as it is.
#[derive(Clone, Copy)]
pub(super) struct Escapes(pub &'static str);

impl Escapes {
    /// Adds `text` to `written`.
    pub(super) fn push(self, written: &mut String, text: &str) {
        self.push_where(written, text, |_, _| true);
    }

    /// Like [`push`](Self::push), but asks of each character, with its index, if it needs its code.
    pub(super) fn push_where(
        self,
        written: &mut String,
        text: &str,
        needs_code: impl Fn(usize, char) -> bool,
    ) {
        for (at, character) in text.char_indices() {
            let is_coded = match character {
                '%' => self.coded(text[at + 1..].trim_start_matches("25")).is_some(),
                _ => self.0.contains(character) && needs_code(at, character),
            };
            if is_coded {
                let _ = write!(written, "%{:02X}", u32::from(character));
            } else {
                written.push(character);
            }
        }
    }

    pub(super) fn read(self, written: &str) -> String {
        let mut pieces = written.split('%');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let is_percent = || self.coded(piece.trim_start_matches("25")).map(|_| '%');
            let character = self.coded(piece).or_else(is_percent);
            text.push(character.unwrap_or('%'));
            text.push_str(if character.is_some() { &piece[2..] } else { piece });
        }
        text
    }

    /// The character whose two digits start `text`.
    fn coded(self, text: &str) -> Option<char> {
        let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'A'..=b'F');
        let digits = text.get(..2).filter(|digits| digits.bytes().all(is_digit))?;
        Some(char::from(u8::from_str_radix(digits, 16).ok()?)).filter(|&it| self.0.contains(it))
    }
}

/// `text` with its tabs and line breaks, and a space for what a terminal would take for a command.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |character: char| character.is_control() && !"\n\t".contains(character);
    if !text.contains(is_command) {
        return text.into();
    }
    text.replace("\r\n", "\n").replace(is_command, " ").into()
}
