//! Openings that are given by their names.

use std::path::Path;

use anyhow::anyhow;

use crate::book::{named_openings, opening_named};
use crate::formats::Reader;

/// The `words` of an INPUT, or the opening's moves if they are a name and no file's.
pub(super) fn resolved(words: Vec<String>) -> anyhow::Result<Vec<String>> {
    let is_name = |word: &String| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|it| it.is_alphabetic() || " -'’".contains(it))
            && !Path::new(word).exists()
    };
    // The shell splits a name that is typed without quotes.
    let name = words.join(" ");
    if words.is_empty() || !words.iter().all(is_name) || Reader::typed(&name).is_some() {
        return Ok(words);
    }
    let no_file = || unknown(&name).context(format!("cannot open {name}"));
    let game = opening_named(&name).ok_or_else(no_file)?;
    Ok(vec![game.to_string()])
}

/// The error for a `name` that no opening has.
pub(super) fn unknown(name: &str) -> anyhow::Error {
    let mut names: Vec<_> = named_openings().map(|(name, _)| name).collect();
    names.sort_unstable();
    anyhow!("no opening is called {name:?}; the names are {}", names.join(", "))
}
