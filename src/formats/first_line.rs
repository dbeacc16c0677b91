//! How PGN and JSON are known by a line. Other readers ask too, to find where their record ends.

pub(super) fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The name of the PGN tag, if `line` starts like `[Name "`.
pub(super) fn tag_name(line: &str) -> Option<&str> {
    let inside = line.trim_start().strip_prefix('[')?.trim_start();
    let (name, rest) = inside.split_at(inside.find(|character| !is_in_name(character))?);
    (!name.is_empty() && rest.trim_start().starts_with('"')).then_some(name)
}

pub(super) fn is_tag(line: &str) -> bool {
    tag_name(line).is_some()
}

/// `line` from its first JSON object on, if it starts with one.
pub(super) fn object_start(line: &str) -> Option<&str> {
    let text = line.trim_start_matches(is_array_punctuation);
    let inside = text.strip_prefix('{')?.trim_start();
    (inside.is_empty() || inside.starts_with('"')).then_some(text)
}

pub(super) fn is_array_punctuation(character: char) -> bool {
    character.is_whitespace() || "[],".contains(character)
}
