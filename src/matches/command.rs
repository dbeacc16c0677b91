//! The text of `cmd=` as a program and its arguments.

use std::path::{Path, is_separator};

use super::error::ensure;

/// Splits `text` as a shell would, unless it begins with the whole path of a file: the user's own
/// shell has often taken the quotes off a path with spaces, and its first word is another program.
pub(super) fn split_command(text: &str, folder: Option<&Path>) -> Result<Vec<String>, String> {
    let text = text.trim();
    let places = |path: &str| {
        [Some(Path::new(path).to_owned()), folder.map(|it| it.join(path))].into_iter().flatten()
    };
    let ends = text.match_indices(' ').map(|(end, _)| end).chain([text.len()]);
    let mut splits = ends.rev().map(|end| text.split_at(end));
    let file = splits.find(|(start, _)| places(start).any(|path| path.is_file()));
    // A folder whose name runs on past that file shows that another program was meant.
    let mut folders = text.rmatch_indices(is_separator).map(|(end, _)| &text[..end]);
    let spaced =
        folders.find(|start| start.contains(' ') && places(start).any(|path| path.is_dir()));
    if let Some(spaced) = spaced.filter(|it| file.is_none_or(|(start, _)| start.len() < it.len())) {
        return Err(format!(
            "the folder {spaced} has no such program; if a shorter path is meant, put it in quotes"
        ));
    }
    if let Some((program, arguments)) = file {
        return Ok([vec![program.into()], split_quoted(arguments)?].concat());
    }
    let command = split_quoted(text)?;
    ensure!(!command.is_empty(), "expected a program and its arguments");
    Ok(command)
}

pub(super) fn split_quoted(text: &str) -> Result<Vec<String>, String> {
    // On Windows a backslash separates folders and escapes nothing.
    let text = if cfg!(windows) { text.replace('\\', r"\\") } else { text.into() };
    Ok(shlex::split(&text).ok_or("a quote is not closed")?)
}
