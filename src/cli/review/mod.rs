//! `outflank review`: what each move of each game lost.

mod chart;
mod given;
mod items;
mod json;
mod saving;
mod summary;
pub(super) mod table;

use self::given::GivenArgs;
use self::items::{Entry, Skipped};
use self::saving::{SaveArgs, Saving};
use super::batch::progress::Progress;
use super::flags::{EngineFlags, usage};
use super::input::InputArgs;
use super::interrupt;
use super::output::{Outcome, print_json, print_verbatim, warn};
use super::pick::PickArgs;
use crate::Engine;
use crate::formats::{Dropped, Format, Place};
use crate::problem::Prefetch;
use crate::review::{self, Finding, Judgement, Summary};

const EXAMPLES: &str = "\
Examples:
  outflank review f5d6c3d3c4f4c5b3c2e6                   a game typed as its moves
  outflank review samples/game.sgf --plot game.svg       draw the score as the game went
  outflank review samples/game.sgf --out reviewed.sgf    save the review for a GUI
  outflank review samples/games.pgn --summary            each player's figures and worst moves
  outflank review samples/games.pgn --game 3 --level 16  a closer look at the third game
  outflank review samples/games.pgn --depth 6 --json     one JSON object for each move";

/// Show the best move and the discs lost for each move of each game
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    pick: PickArgs,
    #[command(flatten)]
    given: GivenArgs,
    /// Give each player's figures over all games, in place of the moves
    #[arg(long)]
    summary: bool,
    /// Print one JSON object for each move, or with --summary for each player
    #[arg(long)]
    json: bool,
    /// Print the annotated games in this format, in place of the table
    #[arg(long, value_name = "FORMAT", value_parser = saving::formats(), ignore_case = true)]
    #[arg( conflicts_with_all = ["json", "summary"])]
    to: Option<Format>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Review>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let (options, limits) = (args.engine.options(), args.engine.limits());
    let picked = args.pick.of(args.input.open()?);
    let given = args.given.read(args.input.text)?;
    let others = options.files().chain(args.given.openings.as_deref().map(AsRef::as_ref));
    let saving = args.save.claim(&args.input.words, &Vec::from_iter(others))?;
    let items = items::all(picked, given, saving.is_in_place());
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
        |game: &Entry, ply| progress.observer(format!("game {}, ply {ply}", game.place.number));
    let mut reviewed = review::games(&mut engine, &mut items, limits, &control, observe, |found| {
        if matches!(found, Finding::Skipped(_)) {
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
                Ok(game) => review.take(Finding::Game(&game, &[])),
                Err(skipped) => review.take(Finding::Skipped(skipped)),
            })
        });
    }
    review.saving.finish(reviewed, is_interrupted)?;
    if let Some(format) = args.to.filter(|_| !review.dropped.is_empty()) {
        warn(format_args!("{format} cannot hold: {}", review.dropped));
    }
    match &review.summary {
        Some(summary) if args.json => {
            summary.players().into_iter().try_for_each(|it| print_json(&json::Player::new(it)))?;
        }
        Some(summary) => summary::print(summary)?,
        None => {}
    }
    Ok(if is_interrupted { Outcome::Interrupted } else { review.outcome })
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
    fn take(&mut self, finding: Finding<'_, Entry, Skipped>) -> anyhow::Result<()> {
        match finding {
            Finding::Ply(game, judged) if self.shows_moves() => self.show_ply(game, judged),
            Finding::Ply(..) => Ok(()),
            Finding::Game(game, judgements) => self.finish_game(game, judgements),
            Finding::Skipped(Skipped::Kept(record)) => self.saving.add(&record, &[]),
            Finding::Skipped(Skipped::Bad(place, error)) => self.refuse(&place, &error),
            Finding::Skipped(Skipped::Lost(what)) => self.saving.forbid_loss(what),
            Finding::Skipped(Skipped::Missing(error)) => Err(error),
        }
    }

    fn shows_moves(&self) -> bool {
        self.summary.is_none() && self.to.is_none()
    }

    fn show_ply(&mut self, game: &Entry, judged: &Judgement) -> anyhow::Result<()> {
        if self.json {
            return Ok(print_json(&json::Ply::new(game, judged))?);
        }
        if judged.ply == 1 {
            table::print_heading(&game.title(), std::mem::take(&mut self.is_first))?;
        }
        Ok(table::print_row(judged)?)
    }

    fn finish_game(&mut self, game: &Entry, judgements: &[Judgement]) -> anyhow::Result<()> {
        let record = &game.as_read();
        self.saving.add(record, judgements)?;
        if judgements.is_empty() {
            return Ok(());
        }
        self.saving.draw(game.title(), judgements)?;
        if let Some(summary) = &mut self.summary {
            summary.add(game.place.number, record, judgements);
        } else if let Some(format) = self.to {
            let text = saving::annotated(record, judgements, format, &mut self.dropped);
            print_verbatim(text.strip_suffix('\n').unwrap_or(&text))?;
        } else if !self.json {
            table::print_lessons(record, judgements)?;
        }
        Ok(())
    }

    fn refuse(&mut self, place: &Place, error: &str) -> anyhow::Result<()> {
        let Place { ref file, line, number: game, .. } = *place;
        self.outcome = Outcome::Flawed;
        if self.json {
            print_json(&json::Refusal { game, place, error })?;
        } else if line as u64 == game || line == 0 {
            warn(format_args!("{file}: game {game}: {error}"));
        } else {
            warn(format_args!("{file}: game {game}, line {line}: {error}"));
        }
        Ok(())
    }
}
