//! `book show`: what a book, and some games, say of each position.

use std::cmp::Reverse;
use std::io;
use std::path::PathBuf;

use serde::Serialize;

use super::games::{Tallies, Tally};
use super::open;
use super::summary::Summary;
use crate::board::Move;
use crate::book::{Book, BookMove, opening_name};
use crate::cli::input::InputArgs;
use crate::cli::output::{Number, Outcome, UsageError, print_json, print_line, table};
use crate::eval::Weights;
use crate::formats::Record;
use crate::score::Estimate;

const INPUT_HELP: &str = "A transcript, a position, files or folders of either, or - for standard \
    input [default: describe the whole book]";

/// Show the book's moves with their scores and depths, and the opening's name
#[derive(Debug, clap::Args)]
#[command(mut_arg("input", |input| input.help(INPUT_HELP)))]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs<false>,
    /// A book's file, or builtin
    #[arg(long, value_name = "FILE", default_value = "builtin")]
    book: PathBuf,
    /// Add how often each move was played in these games, and how they ended
    #[arg(long, value_name = "FILE", requires = "input", num_args = 1..)]
    games: Vec<String>,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    line: usize,
    position: String,
    name: Option<&'static str>,
    score: Option<Number>,
    depth: Option<u32>,
    moves: Vec<Row>,
    /// None if every move has a score, or if nothing is known of the others.
    others_at_most: Option<Number>,
}

#[derive(Serialize)]
struct Row {
    #[serde(rename = "move")]
    choice: String,
    score: Option<Number>,
    depth: Option<u32>,
    confidence: Option<Number>,
    exact: bool,
    range: Option<[i32; 2]>,
    #[serde(flatten)]
    tally: Option<Tally>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Outcome> {
    let book = open(&args.book)?;
    if args.input.is_empty() {
        let summary = Summary::of(&book);
        if args.json { print_json(&summary) } else { print_line(summary) }?;
        return Ok(Outcome::Done);
    }
    if args.input.has_stdin() && args.games.iter().any(|word| word == "-") {
        return Err(UsageError("standard input cannot be both INPUT and --games".into()).into());
    }

    let mut records = Vec::new();
    let mut outcome = args.input.open()?.for_each_good(|_, record| {
        records.push(record);
        Ok(())
    })?;
    let mut tallies = None;
    if !args.games.is_empty() {
        let tallies =
            tallies.insert(Tallies::of(records.iter().map(|record| record.game.position())));
        let count = |_, record| {
            tallies.count(&record);
            Ok(())
        };
        if args.input.text.open(&args.games)?.for_each_good(count)? == Outcome::Flawed {
            outcome = Outcome::Flawed;
        }
    }
    for record in &records {
        let entry = Entry::new(&book, record, tallies.as_ref());
        if args.json { print_json(&entry) } else { entry.print() }?;
    }
    Ok(outcome)
}

impl Entry {
    fn new(book: &Book, record: &Record, tallies: Option<&Tallies>) -> Self {
        let position = record.game.position();
        let (known, mut others) = (book.moves(position), position.legal_moves());
        let tally = |choice| tallies.map(|tallies| tallies.get(position, choice));
        let games = |&choice: &Move| tally(choice).map_or(0, |tally| tally.games);
        others.retain(|other| games(other) > 0 && known.iter().all(|m| m.choice() != *other));
        others.sort_by_key(|other| Reverse(games(other)));

        let row = |choice: Move, known: Option<BookMove>| Row {
            choice: choice.to_string(),
            score: known.map(|known| Number(known.score().discs())),
            depth: known.map(BookMove::depth),
            confidence: known.map(|known| Number(known.confidence().percent())),
            exact: known.is_some_and(|known| known.score().is_exact()),
            range: known.map(|known| {
                book.report(position, known, &Weights::embedded()).range().into_inner().into()
            }),
            tally: tally(choice),
        };
        let scored = known.iter().map(|&known| row(known.choice(), Some(known)));
        let own = book.score(position);
        let ceiling = book.ceiling(position).filter(|ceiling| ceiling.value < Estimate::MAX);
        Self {
            line: record.line,
            position: position.to_string(),
            name: opening_name(&record.game),
            score: own.map(|(score, _)| Number(score.discs())),
            depth: own.map(|(_, depth)| depth),
            moves: scored.chain(others.iter().map(|&other| row(other, None))).collect(),
            others_at_most: ceiling.map(|ceiling| Number(ceiling.discs())),
        }
    }

    fn print(&self) -> io::Result<()> {
        let verdict = match self.score.zip(self.depth) {
            Some((Number(score), depth)) => format!("{score:+.2} at depth {depth}"),
            None => "not in the book".into(),
        };
        let name = self.name.map(|name| format!("{name}: ")).unwrap_or_default();
        print_line(format_args!("{}\n{name}{verdict}", self.position))?;
        if let Some(first) = self.moves.first() {
            let played = first.tally.map_or(&[][..], |_| &["games", "wins", "draws", "losses"]);
            let mut rows = table(&[&["move", "score", "range", "depth"], played].concat());
            rows.add_rows(self.moves.iter().map(Row::cells));
            print_line(rows.trim_fmt())?;
        }
        if let Some(Number(ceiling)) = self.others_at_most {
            print_line(format_args!("No other move scores more than {ceiling:+.2}."))?;
        }
        print_line("")
    }
}

impl Row {
    fn cells(&self) -> Vec<String> {
        let [score, depth] = match self.score.zip(self.depth) {
            Some((Number(score), _)) if self.exact => [format!("{score:+}"), "exact".into()],
            Some((Number(score), depth)) => [format!("{score:+.2}"), depth.to_string()],
            None => Default::default(),
        };
        let range = self.range.map(|[low, high]| format!("{low:+}..{high:+}")).unwrap_or_default();
        let counts = self.tally.into_iter().flat_map(|t| [t.games, t.wins, t.draws, t.losses]);
        let counts = counts.map(|count| count.to_string());
        [self.choice.clone(), score, range, depth].into_iter().chain(counts).collect()
    }
}
