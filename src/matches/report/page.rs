//! Collects the games, and puts the page together.

use std::collections::HashMap;

use super::field::{Field, KeptGame};
use super::losses::Losses;
use super::markup::{count, figure, name, text};
use crate::engine::{Engine, Options};
use crate::formats::Record;
use crate::matches::error::MatchError;
use crate::matches::rating_list::RatingRow;
use crate::matches::result::{ForfeitCount, MatchResult, SprtState};
use crate::search::Control;
use crate::stats::Hypothesis;

const STYLE: &str = include_str!("style.css");
const JUDGE_HASH_MB: usize = 32;

/// A page to publish, with standings, a crosstable, Elo over time, the use of the clock, and the
/// discs that each player lost. A match writes one to [`MatchFiles::report`].
///
/// ```
/// use outflank::matches::{RatingList, ReportPage};
///
/// let (mut list, mut page) = (RatingList::default(), ReportPage::default());
/// let record = "(;GM[2]PB[One]PW[Two]RE[B+R];B[fe];W[df])".parse()?;
/// list.add(&record);
/// page.add(1, &record);
/// let html = page.html(&list.fit(&[])?.rows, None, &outflank::Control::new())?;
/// assert!(html.contains("<title>One against Two</title>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// [`MatchFiles::report`]: crate::matches::MatchFiles::report
#[derive(Default)]
pub struct ReportPage {
    /// Each spelling of a name has a number.
    spellings: HashMap<String, usize>,
    games: Vec<KeptGame>,
}

impl ReportPage {
    /// Takes in the game that the page will call `number`, if it has a result. No two may have
    /// the same.
    pub fn add(&mut self, number: u64, record: &Record) {
        let players = [&record.black, &record.white].map(|player| {
            let next = self.spellings.len();
            *self.spellings.entry(player.name.clone()).or_insert(next)
        });
        self.games.extend(KeptGame::new(number, players, record));
    }

    /// The page for these ratings, best first, and for the `result` if the games are a match.
    /// If `control` stops the look at the moves, it goes without that.
    ///
    /// # Errors
    /// If there is no memory for the engine that looks.
    pub fn html(
        self,
        rows: &[RatingRow],
        result: Option<&MatchResult>,
        control: &Control,
    ) -> Result<String, MatchError> {
        let field = Field::new(rows, &self.spellings, self.games);
        let mut engine = Engine::new(Options { hash_mb: JUDGE_HASH_MB, ..Options::default() })
            .map_err(|cause| MatchError::Engine("the report".into(), cause.to_string()))?;
        let moves = match Losses::of(&field, &mut engine, control) {
            Some(losses) => field.discs_lost(&losses) + &field.worst_positions(&losses),
            None => "<p class=note>The look at the moves was interrupted.</p>".into(),
        };
        let title = |spell: fn(&str) -> String| match rows {
            _ if let Some(it) = field.rated() => format!("The rating of {}", spell(&rows[it].name)),
            [one, other] => format!("{} against {}", spell(&one.name), spell(&other.name)),
            _ => format!("Ratings of {} players", count(rows.len())),
        };
        let (title, heading, facts) = (title(text), title(name), facts(&field, result));
        let sections = [
            field.standings(),
            field.crosstable(),
            field.elo_over_time(),
            field.clock(result),
            moves,
        ];
        Ok(format!(
            "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n\
             <meta name=viewport content='width=device-width,initial-scale=1'>\n\
             <meta http-equiv=Content-Security-Policy \
             content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style></head>\n\
             <body><header><h1>{heading}</h1><ul class=facts>{facts}</ul></header>\n\
             <main>{}</main>\n<footer>Made by Outflank {}</footer></body></html>\n",
            sections.concat(),
            env!("CARGO_PKG_VERSION")
        ))
    }
}

/// What a reader should know before any figure.
fn facts(field: &Field<'_>, result: Option<&MatchResult>) -> String {
    let games = field.games.len() as u64;
    let mut facts = vec![format!("{} game{}", count(games), if games == 1 { "" } else { "s" })];
    let rated = field.rows.iter().map(|row| row.games).sum::<u64>() / 2;
    if let repeats @ 1.. = games.saturating_sub(rated) {
        facts.push(format!("The standings leave out {} that repeat another", count(repeats)));
    }
    if let Some(result) = result {
        facts.extend((!result.complete).then(|| "The match is not finished".into()));
        if let duplicates @ 1.. = result.pairings.iter().map(|row| row.duplicates).sum::<u64>() {
            facts.push(format!("Duplicates: {}", count(duplicates)));
        }
        facts.extend(result.forfeits_by.iter().map(|ForfeitCount { name: who, reason, games }| {
            format!("{} forfeited {}: {reason}", name(who), count(games))
        }));
        facts.extend(result.sprt.map(|SprtState { sprt, llr, accepted, .. }| {
            let verdict = match accepted {
                Some(Hypothesis::H0) => "H0 accepted",
                Some(Hypothesis::H1) => "H1 accepted",
                None => "undecided",
            };
            let (first, llr) = (name(&result.first.name), figure(llr, 2));
            format!("SPRT of {first}, {} or {} Elo: {verdict}, LLR {llr}", sprt.elo0, sprt.elo1)
        }));
    }
    facts.iter().map(|fact| format!("<li>{fact}</li>")).collect()
}
