//! `outflank review`: what each move of each game lost.

mod chart;
mod given;
mod json;
mod judging;
mod saving;
mod summary;
pub(super) mod table;

use self::given::{Given, GivenArgs};
pub(super) use self::judging::Judge;
use self::judging::{Finding, Numbered, Refusal};
use self::saving::{Notation, SaveArgs, Saving};
use super::flags::{EngineFlags, usage};
use super::input::InputArgs;
use super::output::{Outcome, print_json, print_verbatim, warn};
use super::pick::PickArgs;
use crate::engine::Engine;
use crate::formats::{Place, ReadError, Record};
use crate::review::{self, Judgement, Summary};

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
    #[arg(long, value_name = "FORMAT", ignore_case = true, conflicts_with_all = ["json", "summary"])]
    to: Option<Notation>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    engine: EngineFlags<usage::Review>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let input = args.input.open()?;
    let given = args.given.read(args.input.text)?;
    let mut review = Review {
        saving: args.save.claim()?,
        summary: args.summary.then(Summary::default),
        json: args.json,
        to: args.to,
        judgements: Vec::new(),
        is_first: true,
        outcome: Outcome::Done,
    };
    let mut judge = Judge::new(Engine::new(args.engine.options())?, args.engine.limits());
    let mut picked = args.pick.of(input);
    let games = picked.by_ref().map(|(place, record)| admit(place, record, &given));
    let reviewed = judge.review_all(games, !args.summary, |finding| review.take(finding));
    review.saving.finish(reviewed.and_then(|()| picked.finish()))?;
    match &review.summary {
        Some(summary) if args.json => {
            summary.players().into_iter().try_for_each(|it| print_json(&json::Player::new(it)))?;
        }
        Some(summary) => summary::print(summary)?,
        None => {}
    }
    Ok(review.outcome)
}

fn admit(
    place: Place,
    record: Result<Record, ReadError>,
    given: &Given,
) -> Result<Numbered, Refusal> {
    let error = match record {
        Ok(record) if record.game.plies().is_empty() => "there are no moves to review".into(),
        Ok(record) => return Ok(Numbered { number: place.number, record: given.mark(record) }),
        Err(error) => error.to_string(),
    };
    Err(Refusal { place, error })
}

struct Review {
    saving: Saving,
    summary: Option<Summary>,
    json: bool,
    to: Option<Notation>,
    /// Of the current game, so far.
    judgements: Vec<Judgement>,
    is_first: bool,
    outcome: Outcome,
}

impl Review {
    fn take(&mut self, finding: Finding) -> anyhow::Result<()> {
        match finding {
            Ok((game, judgements)) => self.take_plies(&game, judgements),
            Err(Refusal { place, error }) => self.refuse(&place, &error),
        }
    }

    fn shows_moves(&self) -> bool {
        self.summary.is_none() && self.to.is_none()
    }

    fn is_table(&self) -> bool {
        self.shows_moves() && !self.json
    }

    fn take_plies(&mut self, game: &Numbered, judgements: Vec<Judgement>) -> anyhow::Result<()> {
        let Numbered { number, ref record } = *game;
        if self.is_table() && self.judgements.is_empty() {
            table::print_heading(
                &table::title(number, record),
                std::mem::take(&mut self.is_first),
            )?;
        }
        for judged in judgements {
            if self.is_table() {
                table::print_row(&judged)?;
            } else if self.shows_moves() {
                print_json(&json::Ply::new(number, record, &judged))?;
            }
            self.judgements.push(judged);
        }
        if self.judgements.len() == record.game.plies().len() {
            self.finish_game(number, record.clone())?;
        }
        Ok(())
    }

    fn finish_game(&mut self, number: u64, mut record: Record) -> anyhow::Result<()> {
        let judgements = std::mem::take(&mut self.judgements);
        if self.is_table() {
            table::print_lessons(&record, &judgements)?;
        }
        if let Some(summary) = &mut self.summary {
            summary.add(number, &record, &judgements);
        }
        review::annotate(&mut record, &judgements);
        if let Some(notation) = self.to {
            print_verbatim(&notation.text(&record))?;
        }
        self.saving.add(table::title(number, &record), &record, &judgements)
    }

    fn refuse(&mut self, place: &Place, error: &str) -> anyhow::Result<()> {
        let Place { ref file, line, number: game, .. } = *place;
        self.outcome = Outcome::Flawed;
        if self.json {
            print_json(&json::Refusal { game, line, error })?;
        } else if line as u64 == game {
            warn(format_args!("{file}: game {game}: {error}"));
        } else {
            warn(format_args!("{file}: game {game}, line {line}: {error}"));
        }
        Ok(())
    }
}
