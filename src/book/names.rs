//! The names that players give to openings. Which line has which follows Robert Gatliff's catalogue.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::key::Key;
use crate::board::Game;

/// A transcript and a name on each line.
const OPENINGS: &str = include_str!("openings.txt");

static NAMES: LazyLock<HashMap<Key, &str>> = LazyLock::new(|| {
    named_openings().map(|(name, game)| (Key::of(game.position().board()), name)).collect()
});

/// Every opening that has a name, with its usual moves.
pub fn named_openings() -> impl Iterator<Item = (&'static str, Game)> {
    let read = |line: &'static str| {
        let (transcript, name) = line.split_once(' ')?;
        Some((name, transcript.parse().ok()?))
    };
    OPENINGS.lines().map(move |line| read(line).expect("every opening is legal"))
}

/// The moves of the opening called `name`. Case, spaces and punctuation make no difference, nor
/// does "the" before it or "opening" after it.
pub fn opening_named(name: &str) -> Option<Game> {
    let letters = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let wanted = letters(name);
    let wanted = wanted.trim_start_matches("the").trim_end_matches("opening");
    named_openings().find(|(name, _)| letters(name) == wanted).map(|(_, game)| game)
}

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
    fn every_name_leads_to_its_own_opening_however_it_is_typed() {
        for (name, game) in named_openings() {
            let typed = format!("The {} opening", name.to_uppercase().replace('-', " "));
            assert_eq!(
                [opening_named(name), opening_named(&typed)],
                [Some(game.clone()), Some(game)]
            );
        }
        assert_eq!([opening_named("tige"), opening_named("")], [None, None]);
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
