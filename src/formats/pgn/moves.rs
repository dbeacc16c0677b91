//! Plays what a game's move text holds.

use std::mem;

use super::comment::{self, IN_COMMENT};
use crate::board::{Game, Move};
use crate::formats::builder::{Builder, LineId, MAIN_LINE};
use crate::formats::error::FormatError;
use crate::formats::note::{GLYPH, Mark, append_line};
use crate::formats::tags::Tag;

/// What stands among the moves of the main line.
pub(super) enum Annotation {
    Comment(String),
    /// Such as `?!`.
    Symbol(String),
    /// Such as `$4`.
    Glyph(u8),
    Open,
    /// One of a variation's words: a move, its number, or prose.
    Word(String),
    Close,
}

/// `game` continued by `transcript`, with each annotation at its place in that.
pub(super) fn play(
    game: Game,
    transcript: &str,
    annotations: Vec<(usize, Annotation)>,
) -> Result<Builder, FormatError> {
    let mut builder = Builder::new(game);
    let (mut line, mut outer_lines, mut played) = (MAIN_LINE, Vec::new(), 0);
    let mut play_to = |builder: &mut Builder, end: usize| -> Result<(), FormatError> {
        let game = &mut builder.line(MAIN_LINE).game;
        let moves = &transcript[mem::replace(&mut played, end)..end];
        *game = mem::take(game).followed_by(super::without_start(moves))?;
        Ok(())
    };
    for (place, annotation) in annotations {
        play_to(&mut builder, place)?;
        let length = builder.length(line);
        let has_move = length > 0 && !builder.is_broken(line);
        match annotation {
            Annotation::Comment(text) if has_move => {
                let mover = !builder.line(line).game.position().side_to_move();
                comment::read(&text, mover, builder.note(line));
            }
            Annotation::Comment(text) => {
                append_line(builder.comment(line), &IN_COMMENT.read(&text))
            }
            Annotation::Symbol(symbol) => match Mark::from_symbol(&symbol).filter(|_| has_move) {
                Some(mark) if builder.note(line).mark.is_none() => {
                    builder.note(line).mark = Some(mark)
                }
                _ => builder.keep(line, &symbol),
            },
            Annotation::Glyph(glyph) if has_move => {
                let note = builder.note(line);
                note.mark = note.mark.or(Mark::from_glyph(glyph.into()));
                note.tags.push(Tag::new(GLYPH, glyph.to_string()));
            }
            Annotation::Glyph(glyph) => builder.keep(line, &format!("${glyph}")),
            // Brackets after no move, or within what cannot be played, hold only words.
            Annotation::Open => {
                outer_lines.push(line);
                if has_move {
                    line = builder.branch(line, length - 1);
                }
            }
            Annotation::Word(word) if outer_lines.last() == Some(&line) => {
                builder.keep(line, &word)
            }
            Annotation::Word(word) => play_word(&mut builder, line, &word)?,
            Annotation::Close => line = outer_lines.pop().unwrap_or(MAIN_LINE),
        }
    }
    play_to(&mut builder, transcript.len())?;
    Ok(builder)
}

fn play_word(builder: &mut Builder, line: LineId, word: &str) -> Result<(), FormatError> {
    if !builder.is_broken(line) {
        if word.parse::<Move>().is_ok_and(|choice| builder.is_past(line, choice)) {
            return Ok(());
        }
        match builder.line(line).game.clone().followed_by(word) {
            Ok(game) => builder.line(line).game = game,
            Err(fault) => builder.break_off(line, fault.into())?,
        }
    }
    if builder.is_broken(line) {
        builder.keep(line, word);
    }
    Ok(())
}
