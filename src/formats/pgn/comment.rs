//! What stands between braces. After a move it may hold commands, such as `[%clk 0:14:50]`.

use std::time::Duration;

use crate::board::Color;
use crate::formats::dropped::Dropped;
use crate::formats::escape::{Escapes, printable};
use crate::formats::figures::{for_black, parse_time, score_text, seconds_text};
use crate::formats::first_line::{is_in_name, is_tag};
use crate::formats::note::{Note, append_line};
use crate::formats::tags::Tag;

/// A `[` needs its code only where it would start a command, or the next game's tags.
pub(super) const IN_COMMENT: Escapes = Escapes("}[");
const IN_COMMAND: Escapes = Escapes("}[],\n");

/// The name of the command that starts `text`, its operands, and the rest.
fn split_command(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let inside = text.strip_prefix("[%")?;
    let (inside, rest) = inside.split_at(inside.find(['[', ']'])?);
    let (name, operands) = inside.split_once([' ', '\n']).unzip();
    let name =
        Some(name.unwrap_or(inside)).filter(|it| !it.is_empty() && it.chars().all(is_in_name));
    Some((name?, operands, rest.strip_prefix(']')?))
}

/// Adds the comment on a move by `mover` to its note.
pub(super) fn read(mut rest: &str, mover: Color, note: &mut Note) {
    let mut words = String::new();
    while let Some(at) = rest.find("[%") {
        let Some((name, operands, after)) = split_command(&rest[at..]) else {
            words.push_str(&rest[..at + 1]);
            rest = &rest[at + 1..];
            continue;
        };
        words.push_str(if after.trim_start().is_empty() {
            rest[..at].trim_end()
        } else {
            &rest[..at]
        });
        rest = after.strip_prefix(' ').unwrap_or(after);
        if operands.and_then(|operand| read_figure(name, operand, mover, note)).is_none() {
            let values = operands.into_iter().flat_map(|it| it.split(','));
            note.tags.push(Tag::with_values(name, values.map(|it| IN_COMMAND.read(it)).collect()));
        }
    }
    append_line(&mut note.comment, &IN_COMMENT.read(&(words + rest)));
}

/// None if this is no figure that `note` still lacks.
fn read_figure(name: &str, operand: &str, mover: Color, note: &mut Note) -> Option<()> {
    match name {
        "clk" if note.time_left.is_none() => note.time_left = Some(parse_time(operand)?),
        "emt" if note.time.is_none() => note.time = Some(parse_time(operand)?),
        "eval" if note.score.is_none() => {
            let score = operand.trim().parse().ok().filter(|score: &f64| score.is_finite())?;
            note.score = Some(for_black(score, mover));
        }
        _ => return None,
    }
    Some(())
}

/// The commands for the figures of `note` and for `tags`, each with a space after it.
pub(super) fn commands<'a>(
    note: &Note,
    tags: impl Iterator<Item = &'a Tag>,
    mover: Color,
    dropped: &mut Dropped,
) -> String {
    let mut text = String::new();
    for (name, operand) in [
        ("eval", note.score.map(|score| score_text(for_black(score, mover)))),
        ("emt", note.time.map(time_text)),
        ("clk", note.time_left.map(time_text)),
    ] {
        operand.inspect(|operand| text.extend(["[%", name, " ", operand, "] "]));
    }
    for tag in tags {
        if tag.name.is_empty() || !tag.name.chars().all(is_in_name) {
            dropped.add_tag(tag);
            continue;
        }
        text.extend(["[%", &tag.name]);
        for (index, value) in tag.values.iter().enumerate() {
            text.push(if index == 0 { ' ' } else { ',' });
            IN_COMMAND.push(&mut text, &printable(value));
        }
        text.push_str("] ");
    }
    text
}

fn time_text(time: Duration) -> String {
    let minutes = time.as_secs() / 60;
    let seconds = time - Duration::from_secs(60 * minutes);
    let zero = if seconds.as_secs() < 10 { "0" } else { "" };
    format!("{}:{:02}:{zero}{}", minutes / 60, minutes % 60, seconds_text(seconds))
}

/// Adds `words` in braces, if there is anything to say. Only a move's comment has `commands`.
pub(super) fn push(text: &mut String, commands: Option<&str>, words: &str) {
    let (words, before) = (printable(words), commands.unwrap_or_default());
    if words.is_empty() && before.is_empty() {
        return;
    }
    text.extend([" {", if words.is_empty() { before.trim_end() } else { before }]);
    IN_COMMENT.push_where(text, &words, |at, character| {
        // A `}` will start with a percent sign too.
        let is_command = commands.is_some() && words[at + 1..].starts_with(['%', '}']);
        let starts_line = words[..at].trim_end_matches(is_blank).ends_with('\n');
        character == '}' || is_command || starts_line && is_tag(&words[at..])
    });
    text.push('}');
}

fn is_blank(character: char) -> bool {
    character != '\n' && (character.is_whitespace() || character == '\u{feff}')
}
