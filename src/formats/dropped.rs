//! What a format could not hold.

use std::fmt;

use super::fields::known;
use super::tags::Tag;

/// A file may have another tag in each game. Neither memory nor the message grows with them.
const MOST_NAMES: usize = 40;
const LONGEST_NAME: usize = 40;

/// The kinds of things that were left out in [writing](super::Record::write), each named once. It
/// prints as a list: `comments, variations, Site`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dropped {
    names: Vec<String>,
}

impl Dropped {
    /// Whether everything was written.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Adds what `other` names.
    pub fn merge(&mut self, other: &Self) {
        other.names.iter().for_each(|name| self.add_if(true, name));
    }

    /// Notes that `name` was left out, if it `is_there`.
    pub(super) fn add_if(&mut self, is_there: bool, name: &str) {
        if is_there && self.names.len() <= MOST_NAMES && !self.names.iter().any(|it| it == name) {
            self.names.push(name.to_owned());
        }
    }

    /// Notes that `tag` was left out, unless it only holds a place, as `[Site "?"]` does.
    pub(super) fn add_tag(&mut self, tag: &Tag) {
        let is_placeholder = |value: &String| !value.is_empty() && known(value).is_none();
        self.add_if(!matches!(&tag.values[..], [only] if is_placeholder(only)), &tag.name);
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |name: &String| name.escape_debug().take(LONGEST_NAME).collect::<String>();
        let names: Vec<_> = self.names.iter().take(MOST_NAMES).map(shown).collect();
        let more = if self.names.len() > MOST_NAMES { " and more" } else { "" };
        write!(f, "{}{more}", names.join(", "))
    }
}
