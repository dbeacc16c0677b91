//! Reading the words of a command, with errors that say what was expected.

use std::str::FromStr;
use std::time::Duration;

use super::error::{CommandError, Result};
use crate::board::{Color, Game, Position};

/// Longer times are cut to this, so that no sum of them overflows.
pub(super) const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The first word and the rest, without the spaces around either.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// The first word in lower case, and the rest as it is.
pub(super) fn split_command(text: &str) -> (String, &str) {
    let (word, rest) = split_word(text);
    (word.to_ascii_lowercase(), rest)
}

/// What stands before and after the word `keyword`; all of it is before if there is no such word.
pub(super) fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let text = text.trim();
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim_end(), after);
        }
        rest = after;
    }
    (text, "")
}

/// Reads `startpos` or `[fen] POSITION`, then perhaps `moves` and a transcript.
pub(super) fn read_game(text: &str) -> Result<Game> {
    let (first, rest) = split_command(text);
    let (start, mut moves) = split_at_keyword(if first == "fen" { rest } else { text }, "moves");
    if start.is_empty() {
        return Err(CommandError::Plain("expected startpos, or 64 cells and the side to move"));
    }
    let is_standard = start.eq_ignore_ascii_case("startpos");
    let mut game = Game::new(if is_standard { Position::START } else { start.parse()? });
    // cutegames pastes a whole opening line after `fen`, so `moves` may come twice.
    while !moves.is_empty() {
        let (transcript, more) = split_at_keyword(moves, "moves");
        game = game.followed_by(transcript)?;
        moves = more;
    }
    Ok(game)
}

/// `seconds` as a time. A clock that has run below zero has none.
fn time_of(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(LONGEST_TIME.as_secs_f64())).unwrap_or_default()
}

/// The arguments of a command. Each method takes the next one; `what` names it in an error.
pub(super) struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    pub(super) fn optional(&mut self) -> Option<&'a str> {
        let (word, rest) = split_word(self.0);
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        Self(self.0).optional()
    }

    /// Takes the next word only if it is a `T`.
    pub(super) fn next_if<T: FromStr>(&mut self) -> Option<T> {
        self.peek()?.parse().ok().inspect(|_| self.0 = split_word(self.0).1)
    }

    pub(super) fn word(&mut self, what: &str) -> Result<&'a str> {
        self.optional().ok_or_else(|| CommandError::Missing(what.into()))
    }

    pub(super) fn integer<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let word = self.word(what)?;
        word.parse().map_err(|_| CommandError::invalid(what, word, "a whole number"))
    }

    pub(super) fn number(&mut self, what: &str) -> Result<f64> {
        let word = self.word(what)?;
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| CommandError::invalid(what, word, "a number"))
    }

    pub(super) fn seconds(&mut self, what: &str) -> Result<Duration> {
        self.number(what).map(time_of)
    }

    pub(super) fn milliseconds(&mut self, what: &str) -> Result<Duration> {
        self.number(what).map(|count| time_of(count / 1000.0))
    }

    pub(super) fn color(&mut self) -> Result<Color> {
        let word = self.word("the colour")?;
        match word.to_ascii_lowercase().as_str() {
            "b" | "black" => Ok(Color::Black),
            "w" | "white" => Ok(Color::White),
            _ => Err(CommandError::NoColor(word.into())),
        }
    }

    /// Fails if any word is left.
    pub(super) fn finish(mut self) -> Result<()> {
        self.optional().map_or(Ok(()), |word| Err(CommandError::Unexpected(word.into())))
    }
}
