//! The flags that pick games out of an input.

use std::collections::BTreeSet;

use anyhow::ensure;

use super::input::Input;
use crate::cli::output::warn;
use crate::formats::{Record, RecordError};

#[derive(Debug, clap::Args)]
pub(crate) struct PickArgs {
    /// Take only the Nth game of the input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Take only the games of this player; the name must be whole, in any case
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
}

impl PickArgs {
    /// Gives `take` each picked record with its number in the input. A bad record may be the
    /// player's, and so is always given.
    pub(crate) fn for_each(
        &self,
        input: Input,
        mut take: impl FnMut(u64, Result<Record, RecordError>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let source = input.name().to_owned();
        let mut player = self.player.as_deref().map(Wanted::new);
        let mut last = 0;
        for (number, record) in (1..=self.game.unwrap_or(u64::MAX)).zip(input) {
            last = number;
            let is_players = |record| player.as_mut().is_none_or(|player| player.is_in(record));
            if self.game.is_none_or(|game| game == number)
                && record.as_ref().ok().is_none_or(is_players)
            {
                take(number, record)?;
            }
        }
        if let Some(game) = self.game {
            ensure!(game == last, "{source} has no game {game}");
        }
        if let Some(Wanted { name, is_found: false, similar }) = player {
            let hint = if similar.is_empty() {
                String::new()
            } else {
                format!("; it has {:?}", Vec::from_iter(similar))
            };
            warn(format_args!("{source} has no game of {name:?}{hint}"));
        }
        Ok(())
    }
}

struct Wanted {
    /// In lower case.
    name: String,
    is_found: bool,
    /// Some names that have it in them.
    similar: BTreeSet<String>,
}

impl Wanted {
    fn new(name: &str) -> Self {
        Self { name: name.trim().to_lowercase(), is_found: false, similar: BTreeSet::new() }
    }

    fn is_in(&mut self, record: &Record) -> bool {
        const MOST_HINTS: usize = 5;
        for name in [&record.black.name, &record.white.name] {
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
