//! `outflank review`: what each move of each game lost.

mod items;
mod saving;
mod summary;

use anyhow::Result;
use serde::Serialize;

use self::items::{InputGame, Skipped};
use self::saving::{SaveArgs, Saving};
use super::batch::progress::Progress;
use super::flags::{EngineFlags, usage};
use super::input::InputArgs;
use super::interrupt;
use super::output::{Outcome, print_json, print_line, print_verbatim, warn};
use super::pick::PickArgs;
use crate::Engine;
use crate::formats::{Dropped, Format, Place, Record};
use crate::problem::Prefetch;
use crate::review::{self, GivenOpenings, Judgement, ReviewEvent, Summary};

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
    input: InputArgs,
    #[command(flatten)]
    pick: PickArgs,
    /// Count the first N plies of each game as given [default: as many as it says, 8 for XOT]
    #[arg(long, value_name = "N")]
    given: Option<usize>,
    /// Count a game as given up to the end of an opening in this file, such as the XOT list
    #[arg(long, value_name = "FILE", conflicts_with = "given", value_hint = clap::ValueHint::FilePath)]
    openings: Option<String>,
    /// Give each player's figures over all games, in place of the moves
    #[arg(long)]
    summary: bool,
    /// Print one JSON object for each move, or with --summary for each player
    #[arg(long)]
    json: bool,
    /// Print the annotated games in this format, in place of the table
    #[arg(long, value_name = "FORMAT", value_parser = saving::formats(), ignore_case = true)]
    #[arg(conflicts_with_all = ["json", "summary"])]
    to: Option<Format>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Review>,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let (options, limits) = (args.engine.options(), args.engine.limits());
    let picked = args.pick.of(args.input.open()?);
    let listed = args.openings.clone().map(|path| args.input.text.open(&[path])).transpose()?;
    let listed = listed.into_iter().flat_map(|input| input.strict());
    let openings = listed.map(|it| Ok(it?.1.game.position())).collect::<Result<GivenOpenings>>()?;
    let given = move |record: &Record| args.given.or_else(|| openings.plies_in(&record.game));
    let others = options.files().chain(args.openings.as_deref().map(AsRef::as_ref));
    let saving = args.save.claim(&args.input.words, &Vec::from_iter(others))?;
    let items = items::all(picked, given, saving.games.iter().any(|it| it.is_in_place()));
    let (control, is_stream) = (interrupt::control()?, args.input.is_stream());
    let mut items: Box<dyn Iterator<Item = _> + Send> = match is_stream {
        // An interrupt must not wait for the next line.
        true => Box::new(Prefetch::new(items, true, 1, &control)?),
        false => Box::new(items),
    };
    let mut engine = Engine::new(options)?;
    let mut review = Review {
        saving,
        summary: args.summary.then(Summary::default),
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

/// A line of `--json`.
#[derive(Serialize)]
struct PlyRow<'a> {
    game: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(flatten)]
    judged: &'a Judgement,
    player: Option<&'a str>,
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
            ReviewEvent::Skipped(Skipped::Bad(place, error)) => self.refuse(&place, &error),
            ReviewEvent::Skipped(Skipped::Lost(what)) => {
                Ok(self.saving.games.iter().try_for_each(|games| games.forbid_loss(&what))?)
            }
            ReviewEvent::Skipped(Skipped::Missing(error)) => Err(error),
        }
    }

    fn show_ply(&mut self, game: &InputGame, judged: &Judgement) -> Result<()> {
        if self.json {
            let InputGame { place, record, .. } = game;
            let player =
                Some(record.player(judged.side()).name.as_str()).filter(|it| !it.is_empty());
            let file = place.is_one_of_several.then_some(&*place.file);
            return Ok(print_json(&PlyRow { game: place.number, file, judged, player })?);
        }
        if judged.ply == 1 {
            let gap = if std::mem::take(&mut self.is_first) { "" } else { "\n" };
            print_line(format_args!("{gap}{}\n{}", game.title(), Judgement::HEADING))?;
        }
        Ok(print_line(judged)?)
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
            print_line(format_args!("\n{}", review::conclusion(record, judgements)))?;
        }
        Ok(())
    }

    fn refuse(&mut self, place: &Place, error: &str) -> Result<()> {
        let Place { ref file, line, number: game, .. } = *place;
        self.outcome = Outcome::Flawed;
        if self.json {
            print_json(&ErrorRow { game, place, error })?;
        } else if line as u64 == game || line == 0 {
            warn(format_args!("{file}: game {game}: {error}"));
        } else {
            warn(format_args!("{file}: game {game}, line {line}: {error}"));
        }
        Ok(())
    }
}
