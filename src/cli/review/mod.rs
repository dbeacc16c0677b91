//! `outflank review`: what each move of each game lost.

mod items;
pub(super) mod puzzles;
mod saving;
mod summary;

use anyhow::Result;
use serde::Serialize;

use self::items::{GameArgs, InputGame, Skipped};
use self::saving::{SaveArgs, Saving};
use super::batch::progress::Progress;
use super::flags::{EngineFlags, usage};
use super::interrupt;
use super::output::{Outcome, print_json, print_line, print_verbatim, warn};
use crate::Engine;
use crate::formats::{Dropped, Format, Place, PlayerFilter};
use crate::review::{self, Judgement, ReviewEvent, Summary};

const EXAMPLES: &str = "\
Examples:
  outflank review f5d6c3d3c4f4c5b3c2e6                   a game typed as its moves
  outflank review samples/game.sgf --plot game.svg       draw the score as the game went
  outflank review samples/game.sgf --out reviewed.sgf    save the review for a GUI
  outflank review samples/games.pgn --summary            each player's figures and worst moves
  outflank review samples/games.pgn --game 3 --level 16  the third game, searched deeper
  outflank review samples/games.pgn --depth 6 --json     one JSON object for each move";

/// Show the best move and the discs lost for each move of each game
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    games: GameArgs,
    /// Give each player's figures over all games, in place of the moves
    #[arg(long, conflicts_with = "color")]
    summary: bool,
    /// Print one JSON object for each move, or with --summary for each player
    #[arg(long)]
    json: bool,
    /// Print the annotated games in this format, in place of the table
    #[arg(long, value_name = "FORMAT", value_parser = saving::formats(), ignore_case = true)]
    #[arg(conflicts_with_all = ["json", "summary", "color"])]
    to: Option<Format>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Review>,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let (options, limits) = (args.engine.options(), args.engine.limits());
    let games = args.games.open()?;
    let others = options.files().chain(args.games.openings.as_deref().map(AsRef::as_ref));
    let saving = args.save.claim(&args.games.input.words, &Vec::from_iter(others))?;
    let control = interrupt::control()?;
    let mut items = games.items(saving.games.iter().any(|it| it.is_in_place()), &control)?;
    let mut engine = Engine::new(options)?;
    let mut review = Review {
        saving,
        summary: args.summary.then(Summary::default),
        filter: args.games.filter(),
        json: args.json,
        to: args.to,
        dropped: Dropped::default(),
        is_first: true,
        outcome: Outcome::Done,
    };

    let progress = Progress::new();
    let observe =
        |game: &InputGame, ply| progress.observer(format!("game {}, ply {ply}", game.place.number));
    let mut reviewed = review::games(&mut engine, &mut items, limits, &control, observe, |found| {
        if matches!(found, ReviewEvent::Skipped(_)) {
            progress.clear();
        } else if !args.summary {
            progress.make_way_for_output();
        }
        review.take(found)
    });
    progress.clear();
    let is_interrupted = interrupt::is_requested();
    if is_interrupted && args.save.out.is_some() {
        // The file gets the games that were not reached too.
        reviewed = reviewed.and_then(|()| {
            items.try_for_each(|item| match item {
                Ok(game) => review.take(ReviewEvent::Game(&game, &[])),
                Err(skipped) => review.take(ReviewEvent::Skipped(skipped)),
            })
        });
    }
    review.saving.finish(reviewed, is_interrupted)?;
    if let Some(format) = args.to.filter(|_| !review.dropped.is_empty()) {
        warn(format_args!("{format} cannot hold: {}", review.dropped));
    }
    match &review.summary {
        Some(summary) if args.json => summary.players().into_iter().try_for_each(print_json)?,
        Some(summary) => summary::print(summary)?,
        None => {}
    }
    Ok(if is_interrupted { Outcome::Interrupted } else { review.outcome })
}

#[derive(Serialize)]
struct ErrorRow<'a> {
    game: u64,
    #[serde(flatten)]
    place: &'a Place,
    error: &'a str,
}

struct Review {
    saving: Saving,
    summary: Option<Summary>,
    filter: PlayerFilter,
    json: bool,
    to: Option<Format>,
    /// What `to` could not hold.
    dropped: Dropped,
    is_first: bool,
    outcome: Outcome,
}

impl Review {
    fn take(&mut self, event: ReviewEvent<'_, InputGame, Skipped>) -> Result<()> {
        match event {
            ReviewEvent::Ply(game, judged) if self.summary.is_none() && self.to.is_none() => {
                self.show_ply(game, judged)
            }
            ReviewEvent::Ply(..) => Ok(()),
            ReviewEvent::Game(game, judgements) => self.finish_game(game, judgements),
            ReviewEvent::Skipped(Skipped::Kept(record)) => self.saving.add("", &record, &[]),
            ReviewEvent::Skipped(Skipped::Bad(place, error)) => {
                refuse(&place, &error, self.json).map(|outcome| self.outcome = outcome)
            }
            ReviewEvent::Skipped(Skipped::Lost(what)) => {
                Ok(self.saving.games.iter().try_for_each(|games| games.forbid_loss(&what))?)
            }
            ReviewEvent::Skipped(Skipped::Missing(error)) => Err(error),
        }
    }

    fn show_ply(&mut self, game: &InputGame, judged: &Judgement) -> Result<()> {
        let is_shown = self.filter.color.is_none_or(|color| color == judged.side());
        if self.json {
            return if is_shown {
                Ok(print_json(&game.row(judged.side(), judged))?)
            } else {
                Ok(())
            };
        }
        if judged.ply == 1 {
            let gap = if std::mem::take(&mut self.is_first) { "" } else { "\n" };
            print_line(format_args!("{gap}{}\n{}", game.title(), Judgement::HEADING))?;
        }
        if is_shown { Ok(print_line(judged)?) } else { Ok(()) }
    }

    fn finish_game(&mut self, game: &InputGame, judgements: &[Judgement]) -> Result<()> {
        let record = &game.as_read();
        self.saving.add(&game.title(), record, judgements)?;
        if judgements.is_empty() {
            return Ok(());
        }
        if let Some(summary) = &mut self.summary {
            summary.add(game.place.number, record, judgements);
        } else if let Some(format) = self.to {
            let text = review::annotated_text(record, judgements, format, &mut self.dropped);
            print_verbatim(text.strip_suffix('\n').unwrap_or(&text))?;
        } else if !self.json {
            print_line(format_args!("\n{}", review::conclusion(record, judgements, &self.filter)))?;
        }
        Ok(())
    }
}

/// Tells of a record that cannot be reviewed.
fn refuse(place: &Place, error: &str, json: bool) -> Result<Outcome> {
    let Place { ref file, line, number: game, .. } = *place;
    if json {
        print_json(&ErrorRow { game, place, error })?;
    } else if line as u64 == game || line == 0 {
        warn(format_args!("{file}: game {game}: {error}"));
    } else {
        warn(format_args!("{file}: game {game}, line {line}: {error}"));
    }
    Ok(Outcome::Flawed)
}
