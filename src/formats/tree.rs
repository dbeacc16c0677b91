//! The syntax that GGF and SGF share: `(;NAME[value]NAME[value];...)`, with nested variations.

use std::mem;
use std::ops::Range;

use super::error::FormatError;
use super::first_line::is_tag;
use super::source::{Line, Source, is_comment};
use super::tags::Tag;
use super::{NESTING_LIMIT, SIZE_LIMIT};

/// A record as a flat list, so that no depth of nesting costs any stack.
#[derive(Debug, Default)]
pub(super) struct Tree {
    pub tokens: Vec<Token>,
    /// All names and values. A string for each would take most of the reading time.
    text: String,
}

#[derive(Debug)]
pub(super) enum Token {
    Open,
    Close,
    Node,
    Value(Span),
}

/// Where a value and its property's name lie in the text of a [`Tree`].
#[derive(Debug)]
pub(super) struct Span {
    name: Range<usize>,
    value: Range<usize>,
}

/// A name with one of its values.
#[derive(Clone, Copy)]
pub(super) struct Property<'a> {
    pub name: &'a str,
    pub value: &'a str,
    /// It is not the first value after its name.
    pub is_further: bool,
}

impl Tree {
    pub(super) fn property(&self, token: &Token) -> Option<Property<'_>> {
        let Token::Value(Span { name, value }) = token else { return None };
        let is_further = name.end != value.start;
        Some(Property {
            name: &self.text[name.clone()],
            value: &self.text[value.clone()],
            is_further,
        })
    }

    /// The main line takes the first variation at each fork, so it ends at the first `)`.
    pub(super) fn main_line(&self) -> impl Iterator<Item = Property<'_>> {
        let tokens = self.tokens.iter().take_while(|token| !matches!(token, Token::Close));
        tokens.filter_map(|token| self.property(token))
    }

    /// The first value of the property `name` on the main line, without the blanks around it.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        Some(self.main_line().find(|property| property.name == name)?.value.trim())
    }
}

impl Property<'_> {
    /// Adds this to `tags` with `value`: to the last of them if it is a further value of that.
    pub(super) fn add_to(self, tags: &mut Vec<Tag>, value: String) {
        match tags.last_mut().filter(|last| self.is_further && last.name == self.name) {
            Some(last) => last.values.push(value),
            None => tags.push(Tag::new(self.name, value)),
        }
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
            Some(Ok(next)) if reader.value_start.is_none() && is_comment(&next) => {
                source.skipped_comments = true
            }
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
    name: Range<usize>,
    /// The next letter starts a new name, whereas another value would belong to this one.
    name_is_whole: bool,
    /// Between `[` and `]`, where the value starts in the tree's text.
    value_start: Option<usize>,
    after_backslash: bool,
    /// GGF has no escapes, and its names may be Windows paths that end in a backslash.
    is_ggf: Option<bool>,
    depth: usize,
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
            match self.value_start {
                Some(start) => self.read_in_value(character, start),
                None => self.read_structure(character),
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
        // A record that is quoted in a comment has its brackets escaped.
        let game = start(line).and_then(|text| text.split_once("GM[")).map(|(_, rest)| rest);
        let is_root =
            game.is_some_and(|it| !it.split_once(']').unwrap_or_default().0.ends_with('\\'));
        let is_structure =
            |c: char| c.is_ascii_uppercase() || c.is_whitespace() || "();".contains(c);
        let fits = line.contains('[') && !is_tag(line) || line.chars().all(is_structure);
        !is_root && (fits || self.value_start.is_some())
    }

    fn fail(&mut self, fault: FormatError) {
        self.fault.get_or_insert(fault);
    }

    fn finish(self) -> Result<Tree, FormatError> {
        match self.fault {
            Some(fault) => Err(fault),
            None if self.value_start.is_some() => Err(FormatError::Unclosed("a \"[\"")),
            None if self.depth > 0 => Err(FormatError::Unclosed("the game's \"(\"")),
            None => Ok(self.tree),
        }
    }

    fn add(&mut self, token: Token) {
        if self.fault.is_none() {
            self.tree.tokens.push(token);
        }
    }

    fn read_structure(&mut self, character: char) {
        match character {
            '(' => {
                self.depth += 1;
                if self.depth > NESTING_LIMIT {
                    self.fail(FormatError::TooDeep);
                }
                self.add(Token::Open);
            }
            ')' => {
                self.depth -= 1;
                self.add(Token::Close);
            }
            '[' => self.value_start = Some(self.tree.text.len()),
            ';' => self.add(Token::Node),
            _ if character.is_whitespace() || self.fault.is_some() => return,
            'A'..='Z' | '0'..='9' => return self.extend_name(character),
            _ => self.fail(FormatError::unexpected(&character.to_string(), "a property name")),
        }
        self.end_name(character == '[');
    }

    fn name(&self) -> &str {
        &self.tree.text[self.name.clone()]
    }

    fn extend_name(&mut self, character: char) {
        if mem::take(&mut self.name_is_whole) {
            self.name.start = self.tree.text.len();
        }
        self.tree.text.push(character);
        self.name.end = self.tree.text.len();
    }

    /// A name needs a value and a value a name, or a move could get lost unnoticed.
    fn end_name(&mut self, has_value: bool) {
        if has_value && self.name.is_empty() {
            self.fail(FormatError::unexpected("[", "a property name before it"));
        } else if !has_value && !self.name_is_whole && !self.name.is_empty() {
            self.fail(FormatError::unexpected(self.name(), "a value after it"));
        }
        self.name_is_whole = true;
        if !has_value {
            self.name = 0..0;
        }
    }

    fn read_in_value(&mut self, character: char, start: usize) {
        let is_escaped = mem::take(&mut self.after_backslash);
        match character {
            '\\' if !is_escaped && self.is_ggf != Some(true) => self.after_backslash = true,
            ']' if !is_escaped => self.end_value(start..self.tree.text.len()),
            // SGF's soft line break.
            '\n' if is_escaped => {}
            _ if self.fault.is_some() => {}
            _ => self.tree.text.push(character),
        }
    }

    fn end_value(&mut self, value: Range<usize>) {
        // SGF names its game by a number, and GGF by a word.
        if self.name() == "GM" && self.is_ggf.is_none() {
            self.is_ggf = Some(self.tree.text[value.clone()].contains(char::is_alphabetic));
        }
        self.add(Token::Value(Span { name: self.name.clone(), value }));
        // This parts even an empty value from the next, which shows that one to be a further value.
        if self.fault.is_none() {
            self.tree.text.push(' ');
        }
        self.value_start = None;
    }
}
