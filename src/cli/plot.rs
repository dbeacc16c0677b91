//! The `--plot` flag.

use std::path::{Path, PathBuf};

use crate::storage::Destination;

/// Insisting on the extension also keeps a slip of the hand from overwriting the input.
pub(crate) fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = Path::new(text).extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(text.into()) } else { Err("the picture is SVG, so its name must end in .svg") }
}

/// A picture is soon drawn again, so an old one is replaced unasked.
pub(crate) fn claim(path: &Path) -> anyhow::Result<Destination> {
    Ok(Destination::claim(path, true)?)
}
