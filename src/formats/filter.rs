//! Whose moves are wanted.

use serde::Deserialize;

use super::record::Record;
use crate::board::Color;

/// Picks the sides of games by their player's name, their colour, or both. The default picks all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct PlayerFilter {
    /// The whole name, in any case.
    pub player: Option<String>,
    /// The discs that the player had.
    pub color: Option<Color>,
}

impl PlayerFilter {
    /// Whether it picks `side` of `record`.
    pub fn picks(&self, record: &Record, side: Color) -> bool {
        self.picks_named(&record.player(side).name, side)
    }

    pub(crate) fn picks_named(&self, name: &str, side: Color) -> bool {
        let is_named = |wanted: &String| wanted.trim().to_lowercase() == name.to_lowercase();
        self.color.is_none_or(|color| color == side) && self.player.as_ref().is_none_or(is_named)
    }
}
