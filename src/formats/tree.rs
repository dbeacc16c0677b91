//! The syntax that GGF and SGF share: `(;NAME[value]NAME[value];...)`, with nested variations.

use std::mem;
use std::ops::Range;

use arrayvec::ArrayString;

use super::error::FormatError;
use super::fields::{Field, Fields};
use super::source::{Line, Source, is_comment};
use super::{NESTING_LIMIT, SIZE_LIMIT, pgn};

const LONGEST_NAME: usize = 16;

/// The properties along a record's main line. One with several values is listed once for each.
#[derive(Debug, Default)]
pub(super) struct Tree {
    /// Each name, and where its value lies. A string for each would take most of the reading time.
    properties: Vec<(ArrayString<LONGEST_NAME>, Range<usize>)>,
    values: String,
}

impl Tree {
    pub(super) fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties.iter().map(|(name, place)| (name.as_str(), &self.values[place.clone()]))
    }

    /// The first value of the property `name`.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, place) = self.properties.iter().find(|(given, _)| given == name)?;
        Some(&self.values[place.clone()])
    }

    fn push(&mut self, name: ArrayString<LONGEST_NAME>, value: &str) {
        let start = self.values.len();
        self.values.push_str(value.trim());
        self.properties.push((name, start..self.values.len()));
    }

    /// The properties `names` as the fields that they stand for, each as `decode` reads it.
    pub(super) fn fields(&self, names: &[(&str, Field)], decode: fn(&str) -> String) -> Fields {
        let mut fields = Fields::default();
        for &(name, field) in names {
            if let Some(value) = self.get(name) {
                fields.set(field, decode(value));
            }
        }
        fields
    }
}

/// `text` from its opening parenthesis on, if it starts a record. Archives put a count before it.
pub(super) fn start(text: &str) -> Option<&str> {
    let text = text
        .trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || c == '\u{feff}');
    let inside = text.strip_prefix('(')?.trim_start();
    (inside.is_empty() || inside.starts_with(';')).then_some(text)
}

/// Reads the record that starts in `line`, and ends with its closing parenthesis.
pub(super) fn read(mut line: Line, source: &mut Source<'_>) -> Result<Tree, FormatError> {
    let mut reader = TreeReader::default();
    let mut left = reader.feed(start(&line).unwrap_or_default()).map(str::len);
    while left.is_none() {
        match source.next() {
            Some(Ok(next)) if !reader.is_in_value && is_comment(&next) => {}
            Some(Ok(next)) if reader.goes_on_with(&next) => {
                line = next;
                left = reader.feed(&line).map(str::len);
            }
            Some(Err(error)) => reader.fail(error.into()),
            next => {
                source.put_back(next);
                return reader.finish();
            }
        }
    }
    source.put_back_end(line, left.unwrap_or_default());
    reader.finish()
}

/// Reads one record, line by line. After a fault it keeps nothing and only looks for the end.
#[derive(Default)]
struct TreeReader {
    tree: Tree,
    name: String,
    /// The next letter starts a new name, whereas another value would belong to this one.
    name_is_whole: bool,
    /// Between `[` and `]`.
    is_in_value: bool,
    value: String,
    after_backslash: bool,
    /// GGF has no escapes, and its names may be Windows paths that end in a backslash.
    is_ggf: bool,
    depth: usize,
    /// The main line takes the first variation at each fork, so it ends at the first `)`.
    main_line_ended: bool,
    size: usize,
    fault: Option<FormatError>,
}

impl TreeReader {
    /// Reads a line. If the record ends in it, this returns the rest.
    fn feed<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        for (at, character) in line.char_indices().chain([(line.len(), '\n')]) {
            self.size += character.len_utf8();
            if self.size > SIZE_LIMIT {
                self.fail(FormatError::TooLong);
            }
            if self.is_in_value {
                self.read_in_value(character);
            } else {
                self.read_structure(character);
            }
            if self.depth == 0 {
                return line.get(at + character.len_utf8()..);
            }
        }
        None
    }

    /// Whether `line` can be part of this record. If not, the record was cut short, and must not
    /// swallow those after it.
    fn goes_on_with(&self, line: &str) -> bool {
        let is_root = start(line).is_some_and(|text| text.contains("GM["));
        let is_structure =
            |c: char| c.is_ascii_uppercase() || c.is_whitespace() || "();".contains(c);
        let fits = line.contains('[') && !pgn::is_tag(line) || line.chars().all(is_structure);
        !is_root && (fits || self.is_in_value)
    }

    fn fail(&mut self, fault: FormatError) {
        self.fault.get_or_insert(fault);
    }

    fn finish(self) -> Result<Tree, FormatError> {
        match self.fault {
            Some(fault) => Err(fault),
            None if self.is_in_value => Err(FormatError::Unclosed("a \"[\"")),
            None if self.depth > 0 => Err(FormatError::Unclosed("the game's \"(\"")),
            None => Ok(self.tree),
        }
    }

    fn read_structure(&mut self, character: char) {
        match character {
            '(' if self.depth == NESTING_LIMIT => {
                self.depth += 1;
                self.fail(FormatError::TooDeep);
            }
            '(' => self.depth += 1,
            ')' => {
                self.depth -= 1;
                self.main_line_ended = true;
            }
            '[' => self.is_in_value = true,
            ';' => {}
            _ if character.is_whitespace() || self.fault.is_some() => return,
            'A'..='Z' | '0'..='9' => return self.extend_name(character),
            _ => self.fail(FormatError::unexpected(&character.to_string(), "a property name")),
        }
        self.end_name(character == '[');
    }

    fn extend_name(&mut self, character: char) {
        if mem::take(&mut self.name_is_whole) {
            self.name.clear();
        }
        self.name.push(character);
    }

    /// A name needs a value and a value a name, or a move could get lost unnoticed.
    fn end_name(&mut self, has_value: bool) {
        if has_value && !(1..=LONGEST_NAME).contains(&self.name.len()) {
            self.fail(FormatError::unexpected("[", "a property name before it"));
        } else if !has_value && !self.name_is_whole && !self.name.is_empty() {
            self.fail(FormatError::unexpected(&self.name, "a value after it"));
        }
        self.name_is_whole = true;
        if !has_value {
            self.name.clear();
        }
    }

    fn read_in_value(&mut self, character: char) {
        let is_escaped = mem::take(&mut self.after_backslash);
        match character {
            '\\' if !is_escaped && !self.is_ggf => self.after_backslash = true,
            ']' if !is_escaped => self.end_value(),
            _ if self.fault.is_some() => {}
            _ => self.value.push(character),
        }
    }

    fn end_value(&mut self) {
        // SGF names its game by a number, and GGF by a word.
        self.is_ggf |= self.name == "GM" && self.value.contains(char::is_alphabetic);
        if self.fault.is_none()
            && !self.main_line_ended
            && let Ok(name) = ArrayString::from(&self.name)
        {
            self.tree.push(name, &self.value);
        }
        self.is_in_value = false;
        self.value.clear();
    }
}
