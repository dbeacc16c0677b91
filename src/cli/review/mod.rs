//! `outflank review`: what each move of each game lost.

mod chart;
mod given;
mod json;
mod saving;
mod summary;
pub(super) mod table;

use self::given::{Given, GivenArgs};
use self::saving::{Notation, SaveArgs, Saving};
use super::batch::input::{Input, InputArgs};
use super::batch::pick::PickArgs;
use super::batch::progress::Progress;
use super::flags::{EngineFlags, LimitFlags, usage};
use super::output::{Outcome, print_json, print_line, warn};
use crate::engine::Engine;
use crate::formats::{Record, RecordError};
use crate::review::{self, Judgement, Summary};
use crate::search::Limits;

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
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags<usage::Review>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let input = Input::open(&args.input.text())?;
    let mut review = Review {
        source: input.name().to_owned(),
        given: args.given.read()?,
        saving: args.save.claim()?,
        judge: Judge::new(Engine::new(args.engine.options())?, args.limits.over(Limits::default())),
        summary: args.summary.then(Summary::default),
        json: args.json,
        to: args.to,
        is_first: true,
        outcome: Outcome::Done,
    };
    let reviewed = args.pick.for_each(input, |number, record| review.take(number, record));
    review.saving.finish(reviewed)?;
    match &review.summary {
        Some(summary) if args.json => {
            summary.players().into_iter().try_for_each(|it| print_json(&json::Player::new(it)))?;
        }
        Some(summary) => summary::print(summary)?,
        None => {}
    }
    Ok(review.outcome)
}

/// Reviews games, with a line of progress meanwhile.
pub(super) struct Judge {
    engine: Engine,
    limits: Limits,
    progress: Progress,
}

impl Judge {
    pub(super) fn new(engine: Engine, limits: Limits) -> Self {
        Self { engine, limits, progress: Progress::new() }
    }

    /// Gives each judgement to `show`, if there is one, as soon as it is ready.
    pub(super) fn review(
        &mut self,
        number: u64,
        record: &Record,
        mut show: Option<impl FnMut(&Judgement) -> std::io::Result<()>>,
    ) -> std::io::Result<Vec<Judgement>> {
        self.engine.new_game();
        let mut judgements = Vec::new();
        for ply in 1..=record.game.plies().len() {
            let observer = self.progress.observer(format!("game {number}, ply {ply}"));
            let judged = review::judge(&mut self.engine, record, ply, self.limits, observer);
            if let (Some(show), Some(judged)) = (&mut show, &judged) {
                self.progress.make_way_for_output();
                show(judged)?;
            }
            judgements.extend(judged);
        }
        self.progress.hide();
        Ok(judgements)
    }
}

struct Review {
    source: String,
    given: Given,
    saving: Saving,
    judge: Judge,
    summary: Option<Summary>,
    json: bool,
    to: Option<Notation>,
    is_first: bool,
    outcome: Outcome,
}

impl Review {
    fn take(&mut self, number: u64, record: Result<Record, RecordError>) -> anyhow::Result<()> {
        match record {
            Ok(record) if record.game.plies().is_empty() => {
                self.refuse(number, record.line, "there are no moves to review")
            }
            Ok(record) => self.review_game(number, self.given.mark(record)),
            Err(error) => self.refuse(number, error.line, &error.cause.to_string()),
        }
    }

    fn review_game(&mut self, number: u64, mut record: Record) -> anyhow::Result<()> {
        let title = table::title(number, &record);
        let shows_moves = self.summary.is_none() && self.to.is_none();
        let is_table = shows_moves && !self.json;
        if is_table {
            table::print_heading(&title, std::mem::take(&mut self.is_first))?;
        }
        let show = |judged: &Judgement| match is_table {
            true => table::print_row(judged),
            false => print_json(&json::Ply::new(number, &record, judged)),
        };
        let judgements = self.judge.review(number, &record, shows_moves.then_some(show))?;
        if is_table {
            table::print_lessons(&record, &judgements)?;
        }
        if let Some(summary) = &mut self.summary {
            summary.add(number, &record, &judgements);
        }
        review::annotate(&mut record, &judgements);
        if let Some(notation) = self.to {
            print_line(notation.text(&record))?;
        }
        self.saving.add(title, &record, &judgements)
    }

    fn refuse(&mut self, game: u64, line: usize, error: &str) -> anyhow::Result<()> {
        self.outcome = Outcome::Flawed;
        if self.json {
            print_json(&json::Refusal { game, line, error })?;
        } else if line as u64 == game {
            warn(format_args!("{}: game {game}: {error}", self.source));
        } else {
            warn(format_args!("{}: game {game}, line {line}: {error}", self.source));
        }
        Ok(())
    }
}
