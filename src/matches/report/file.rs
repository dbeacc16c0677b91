//! The report of a match that is being played or merged.

use super::page::ReportPage;
use crate::matches::error::MatchError;
use crate::matches::files::MatchFiles;
use crate::matches::game::PlayedGame;
use crate::matches::rating_list::RatingRow;
use crate::matches::result::{MatchResult, ResultRow};
use crate::matches::standings::Standings;
use crate::search::Control;
use crate::storage::Destination;

/// It does nothing unless the match has a report.
pub(in crate::matches) struct ReportFile(Option<(Destination, ReportPage)>);

impl ReportFile {
    /// A page is soon made again, so an old one is replaced unasked.
    pub(in crate::matches) fn claim(files: &MatchFiles) -> Result<Self, MatchError> {
        let Some(path) = &files.report else { return Ok(Self(None)) };
        let file = Destination::claim(path, true)?.apart_from(&files.inputs)?;
        Ok(Self(Some((file, ReportPage::default()))))
    }

    pub(in crate::matches) fn add(&mut self, game: &PlayedGame) {
        if let Some((_, page)) = &mut self.0 {
            page.add(game.game, &game.record().expect("a game is checked as it is read"));
        }
    }

    pub(in crate::matches) fn write(
        self,
        standings: &Standings,
        result: &MatchResult,
        control: &Control,
        mut warn: impl FnMut(&str),
    ) -> Result<(), MatchError> {
        let Some((file, page)) = self.0 else { return Ok(()) };
        let row = |row: &ResultRow| {
            let ResultRow { elo, elo_95, games, wins, draws, losses, group, .. } = *row;
            let name = row.name.clone();
            RatingRow { name, elo, elo_95, games, wins, draws, losses, group, anchor: false }
        };
        let rows = match &standings.rating {
            Some(rating) => rating.ratings().rows,
            None => result.standings.iter().map(row).collect(),
        };
        let html = page.html(&rows, Some(result), control)?;
        // What Ctrl-C has cut short is not worth an old page.
        if control.is_stopped() && file.holds_data() {
            warn(&format!("{} stays as it was", file.name().display()));
            return Ok(());
        }
        Ok(file.write(html)?)
    }
}
