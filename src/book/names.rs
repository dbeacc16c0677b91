//! The names that players give to openings. Which line has which follows Robert Gatliff's catalogue.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::key::Key;
use crate::board::Game;

/// A transcript and a name on each line.
const OPENINGS: &str = include_str!("openings.txt");

static NAMES: LazyLock<HashMap<Key, &str>> = LazyLock::new(|| {
    let read = |line: &'static str| {
        let (transcript, name) = line.split_once(' ')?;
        Some((Key::of(transcript.parse::<Game>().ok()?.position().board()), name))
    };
    OPENINGS.lines().map(|line| read(line).expect("every opening is legal")).collect()
});

/// The usual name of the last position of `game` that has one, in any order of moves and any
/// orientation. [`Game::new`] asks about a single position.
pub fn opening_name(game: &Game) -> Option<&'static str> {
    let positions = game.positions();
    positions.rev().find_map(|position| NAMES.get(&Key::of(position.board())).copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_fifty_names_and_no_position_has_two() {
        assert!(NAMES.len() >= 50);
        assert_eq!(NAMES.len(), OPENINGS.lines().count());
    }

    #[test]
    fn a_name_holds_in_any_orientation_until_the_next() {
        let name = |transcript: &str| opening_name(&transcript.parse().unwrap());
        assert_eq!(name("f5"), None);
        assert_eq!(name("c4e3f6e6f5"), Some("Tiger"));
        assert_eq!(name("f5d6c3d3c4f4"), Some("Tiger"));
        assert_eq!(name("f5d6c3d3c4f4f6"), Some("Stephenson"));
    }
}
