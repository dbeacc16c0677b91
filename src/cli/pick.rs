//! The flags that pick games out of an input.

use std::collections::BTreeSet;

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::input::Input;
use super::output::warn;
use crate::Color;
use crate::formats::{Place, PlayerFilter, ReadError, Record};

#[derive(Debug, clap::Args)]
pub(crate) struct PickArgs {
    /// Take only the Nth game of the input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Take only the games of this player; the name must be whole, in any case
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
}

/// Reads the value of `--color`.
pub(crate) fn colors() -> impl TypedValueParser<Value = Color> {
    PossibleValuesParser::new(["black", "white"]).try_map(|name| name.parse::<Color>())
}

impl PickArgs {
    pub(crate) fn of_player(player: Option<String>) -> Self {
        Self { game: None, player }
    }

    /// The player's own side of each game, if that has `color`.
    pub(crate) fn filter(&self, color: Option<Color>) -> PlayerFilter {
        PlayerFilter { player: self.player.clone(), color }
    }

    pub(crate) fn of(&self, input: Input) -> Picked {
        self.of_color(input, None)
    }

    /// Like [`of`](Self::of), but the player must have had `color`.
    pub(crate) fn of_color(&self, input: Input, color: Option<Color>) -> Picked {
        let player = self.player.as_deref().map(|name| Wanted::new(name, color));
        Picked { input, game: self.game, player, last: 0 }
    }

    /// Gives `take` each record of [`Picked`].
    pub(crate) fn for_each(
        &self,
        input: Input,
        mut take: impl FnMut(Place, Result<Record, ReadError>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut picked = self.of(input);
        picked.try_for_each(|(place, record)| take(place, record))?;
        picked.finish()
    }
}

/// Each picked record with its place. A bad record may be the player's, and so is
/// always given.
pub(crate) struct Picked {
    input: Input,
    game: Option<u64>,
    player: Option<Wanted>,
    /// The number of the last record that was read.
    last: u64,
}

impl Iterator for Picked {
    type Item = (Place, Result<Record, ReadError>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.game != Some(self.last) {
            if let (place, record, true) = self.next_of_all()? {
                return Some((place, record));
            }
        }
        None
    }
}

impl Picked {
    /// The next record of the input, and whether it is picked.
    pub(crate) fn next_of_all(&mut self) -> Option<(Place, Result<Record, ReadError>, bool)> {
        let (place, record) = self.input.next()?;
        self.last = place.number;
        let is_players = |record| self.player.as_mut().is_none_or(|it| it.is_in(record));
        let is_picked = self.game.is_none_or(|game| game == self.last)
            && record.as_ref().ok().is_none_or(is_players);
        Some((place, record, is_picked))
    }

    pub(crate) fn input(&self) -> &Input {
        &self.input
    }

    /// After the last record: tells of a game or a player that was not there.
    pub(crate) fn finish(self) -> anyhow::Result<()> {
        let Self { player, last, .. } = self;
        let source = self.input.name();
        if let Some(game) = self.game {
            ensure!(game <= last, "{source} has no game {game}");
        }
        if let Some(Wanted { name, color, is_found: false, similar }) = player {
            let hint = if similar.is_empty() {
                String::new()
            } else {
                format!("; it has {:?}", Vec::from_iter(similar))
            };
            let color = color.map(|color| format!(" as {color}")).unwrap_or_default();
            warn(format_args!("{source} has no game of {name:?}{color}{hint}"));
        }
        Ok(())
    }
}

struct Wanted {
    /// In lower case.
    name: String,
    color: Option<Color>,
    is_found: bool,
    /// Some names that have it in them.
    similar: BTreeSet<String>,
}

impl Wanted {
    fn new(name: &str, color: Option<Color>) -> Self {
        Self { name: name.trim().to_lowercase(), color, is_found: false, similar: BTreeSet::new() }
    }

    fn is_in(&mut self, record: &Record) -> bool {
        const MOST_HINTS: usize = 5;
        for side in [Color::Black, Color::White] {
            if self.color == Some(!side) {
                continue;
            }
            let name = &record.player(side).name;
            let lower = name.to_lowercase();
            if lower == self.name {
                self.is_found = true;
                return true;
            }
            if lower.contains(&self.name) && self.similar.len() < MOST_HINTS {
                self.similar.insert(name.clone());
            }
        }
        false
    }
}
