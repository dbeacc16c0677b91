//! `outflank review`: what each move of each game lost.

mod chart;
mod judge;
mod table;

use std::path::PathBuf;

use serde_json::{Value, json};

use self::judge::{Judge, Judgement};
use super::batch::input::{Input, InputArgs};
use super::flags::{EngineFlags, LimitFlags};
use super::output::{Outcome, print_json, warn};
use super::plot;
use crate::engine::Options;
use crate::formats::{self, Record};
use crate::search::{Level, Limits};

/// Quick enough for a file of games, and exact from 17 empty squares on.
const DEFAULT_LEVEL: u32 = 10;

const EXAMPLES: &str = "\
Without a limit, review searches at level 10.

Examples:
  outflank review f5d6c3d3c4f4c5b3c2e6            a game typed as its moves
  outflank review game.sgf --plot game.svg        draw the score as the game went
  outflank review games.pgn --game 3 --level 18   a closer look at the third game
  outflank review games.wtb --depth 6 --json      one JSON object for each move";

/// Show the best move and the discs lost for each move of each game
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Review only the Nth game of the input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Draw the score of the first game that is reviewed
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    /// Print one JSON object for each move
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let input = Input::open(&args.input.text())?;
    let defaults = Options { level: Level::new(DEFAULT_LEVEL), ..Options::on_all_cores() };
    let mut review = Review {
        judge: Judge::new(args.engine.over(defaults), args.limits.over(Limits::default()))?,
        source: input.name().to_owned(),
        json: args.json,
        plot: args.plot,
        reviewed: 0,
        outcome: Outcome::Done,
    };

    let mut games = (1..).zip(input);
    if let Some(wanted) = args.game {
        let Some((number, record)) = games.find(|&(number, _)| number == wanted) else {
            anyhow::bail!("{} has no game {wanted}", review.source);
        };
        review.take(number, record)?;
    } else {
        games.try_for_each(|(number, record)| review.take(number, record))?;
    }
    Ok(review.outcome)
}

struct Review {
    judge: Judge,
    source: String,
    json: bool,
    plot: Option<PathBuf>,
    reviewed: u64,
    outcome: Outcome,
}

impl Review {
    fn take(
        &mut self,
        number: u64,
        record: Result<Record, formats::RecordError>,
    ) -> anyhow::Result<()> {
        match record {
            Ok(record) if record.game.plies().is_empty() => {
                self.refuse(number, record.line, "there are no moves to review")
            }
            Ok(record) => self.review_game(number, &record),
            Err(error) => self.refuse(number, error.line, &error.cause.to_string()),
        }
    }

    fn review_game(&mut self, number: u64, record: &Record) -> anyhow::Result<()> {
        let title = title(number, record);
        if !self.json {
            table::print_heading(&title, self.reviewed == 0)?;
        }
        self.judge.new_game();
        let mut judgements = Vec::new();
        for (ply, &(position, played)) in (1..).zip(record.game.plies()) {
            let judgement = self.judge.judge(number, ply, position, played)?;
            if self.json {
                print_json(&as_json(number, &judgement))?;
            } else {
                table::print_row(&judgement)?;
            }
            judgements.push(judgement);
        }
        self.judge.rest();
        if !self.json {
            table::print_summary(record, &judgements)?;
        }
        self.reviewed += 1;
        self.draw(title, &judgements)
    }

    fn draw(&self, title: String, judgements: &[Judgement]) -> anyhow::Result<()> {
        match (&self.plot, self.reviewed) {
            (Some(path), 1) => plot::save(path, &[chart::panel(title, judgements)])?,
            (Some(path), 2) => {
                warn(format_args!(
                    "{} shows only the first game; --game picks another",
                    path.display()
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn refuse(&mut self, number: u64, line: usize, cause: &str) -> anyhow::Result<()> {
        self.outcome = Outcome::Flawed;
        if self.json {
            print_json(&json!({"game": number, "line": line, "error": cause}))?;
        } else if line as u64 == number {
            warn(format_args!("{}: game {number}: {cause}", self.source));
        } else {
            warn(format_args!("{}: game {number}, line {line}: {cause}", self.source));
        }
        Ok(())
    }
}

fn title(number: u64, record: &Record) -> String {
    if record.black.name.is_empty() && record.white.name.is_empty() {
        return format!("Game {number}");
    }
    // A name comes from a file, and must not send commands to the terminal.
    let [black, white] =
        [&record.black.name, &record.white.name].map(|name| name.replace(char::is_control, " "));
    format!("Game {number}: {black} (black) against {white} (white)")
}

fn number(value: f64) -> super::output::Number {
    super::output::Number(value)
}

fn as_json(game: u64, judgement: &Judgement) -> Value {
    json!({
        "game": game,
        "ply": judgement.ply,
        "side": judgement.side.to_string(),
        "played": judgement.played.to_string(),
        "best": judgement.best.to_string(),
        "score": number(judgement.best_score.discs()),
        "loss": number(judgement.loss().as_discs()),
        "exact": judgement.is_exact(),
        "played_score": number(judgement.played_score.discs()),
    })
}
