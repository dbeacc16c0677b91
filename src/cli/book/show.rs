//! `book show`: what a book, and some games, say of each position.

use std::cmp::Reverse;
use std::io;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::{describe, open};
use crate::book::{Book, BookMove, opening_name};
use crate::book_tools::{MoveCount, MoveCounts};
use crate::cli::input::InputArgs;
use crate::cli::output::{Outcome, UsageError, print_json, print_line, table};
use crate::formats::Record;
use crate::{Move, Position, Score};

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
struct Shown {
    line: usize,
    position: Position,
    name: Option<&'static str>,
    score: Option<Score>,
    depth: Option<u32>,
    moves: Vec<ShownMove>,
    others_at_most: Option<Score>,
}

#[derive(Serialize)]
struct ShownMove {
    /// A [`BookMove`], or its keys without values.
    #[serde(flatten)]
    keys: Value,
    range: Option<(i32, i32)>,
    #[serde(flatten)]
    count: Option<MoveCount>,
    #[serde(skip)]
    known: Result<BookMove, Move>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Outcome> {
    let book = open(&args.book)?;
    if args.input.is_empty() {
        if args.json { print_json(&book.summary()) } else { print_line(describe(&book)) }?;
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
    let mut counts = None;
    if !args.games.is_empty() {
        let counts =
            counts.insert(MoveCounts::of(records.iter().map(|record| record.game.position())));
        let count = |_, record| {
            counts.count(&record);
            Ok(())
        };
        if args.input.text.open(&args.games)?.for_each_good(count)? == Outcome::Flawed {
            outcome = Outcome::Flawed;
        }
    }
    for record in &records {
        let entry = Shown::new(&book, record, counts.as_ref());
        if args.json { print_json(&entry) } else { entry.print() }?;
    }
    Ok(outcome)
}

impl Shown {
    fn new(book: &Book, record: &Record, counts: Option<&MoveCounts>) -> Self {
        let (position, name) = (record.game.position(), opening_name(&record.game));
        let (known, mut others) = (book.moves(position), position.legal_moves());
        let count = |choice| counts.map(|counts| counts.get(position, choice));
        let games = |&choice: &Move| count(choice).map_or(0, |count| count.games);
        others.retain(|other| games(other) > 0 && known.iter().all(|m| m.choice() != *other));
        others.sort_by_key(|other| Reverse(games(other)));

        let unscored = |choice: Move| json!({"move": choice, "score": null, "depth": null, "confidence": null, "exact": false});
        let shown = |known: Result<BookMove, Move>| ShownMove {
            keys: known.map_or_else(unscored, |known| json!(known)),
            range: known.ok().map(|known| book.range(position, known).into_inner()),
            count: count(known.map_or_else(|choice| choice, BookMove::choice)),
            known,
        };
        let moves =
            known.into_iter().map(Ok).chain(others.into_iter().map(Err)).map(shown).collect();
        let ((score, depth), others_at_most) =
            (book.score(position).unzip(), book.others_at_most(position));
        Self { line: record.line, position, name, score, depth, moves, others_at_most }
    }

    fn print(&self) -> io::Result<()> {
        let verdict = match self.score.zip(self.depth) {
            Some((score, depth)) => format!("{:+.2} at depth {depth}", score.discs()),
            None => "not in the book".into(),
        };
        let name = self.name.map(|name| format!("{name}: ")).unwrap_or_default();
        print_line(format_args!("{}\n{name}{verdict}", self.position))?;
        if let Some(first) = self.moves.first() {
            let played = first.count.map_or(&[][..], |_| &["games", "wins", "draws", "losses"]);
            let mut rows = table(&[&["move", "score", "range", "depth"], played].concat());
            rows.add_rows(self.moves.iter().map(ShownMove::cells));
            print_line(rows.trim_fmt())?;
        }
        if let Some(most) = self.others_at_most {
            print_line(format_args!("No other move scores more than {most}."))?;
        }
        print_line("")
    }
}

impl ShownMove {
    fn cells(&self) -> Vec<String> {
        let [choice, score, depth] = match self.known {
            Ok(known) => {
                let is_exact = known.score().is_exact();
                let depth = if is_exact { "exact".into() } else { known.depth().to_string() };
                [known.choice().to_string(), known.score().to_string(), depth]
            }
            Err(choice) => [choice.to_string(), String::new(), String::new()],
        };
        let range = self.range.map(|(low, high)| format!("{low:+}..{high:+}")).unwrap_or_default();
        let counts = self.count.into_iter().flat_map(|t| [t.games, t.wins, t.draws, t.losses]);
        [choice, score, range, depth].into_iter().chain(counts.map(|n| n.to_string())).collect()
    }
}
