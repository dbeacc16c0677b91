//! `book show`: what a book, and some games, say of each position.

use std::cmp::Reverse;
use std::io;
use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use serde_json::{Value, json};

use super::{describe, open};
use crate::book::{Book, BookMove, opening_name};
use crate::book_tools::{MoveCount, MoveCounts};
use crate::cli::input::InputArgs;
use crate::cli::output::{Outcome, UsageError, print_json, print_line, table};
use crate::formats::{Place, Record};
use crate::storage::ensure_stdout_apart_from;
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
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<String>,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
}

/// All that is kept of a record.
#[derive(Serialize)]
struct Query {
    #[serde(flatten)]
    place: Place,
    position: Position,
    name: Option<&'static str>,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    query: Query,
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

pub(super) fn run(mut args: Args) -> anyhow::Result<Outcome> {
    // In `--games FILE INPUT` the flag has taken both.
    if args.input.is_empty() && !args.games.is_empty() {
        args.input.words = args.games.split_off(1);
        ensure!(!args.input.is_empty(), UsageError("--games needs an INPUT to show".into()));
    }
    ensure_stdout_apart_from(&args.input.words)?;
    let book = open(&args.book)?;
    if args.input.is_empty() {
        if args.json { print_json(&book.summary()) } else { print_line(describe(&book)) }?;
        return Ok(Outcome::Done);
    }
    if args.input.has_stdin() && args.games.iter().any(|word| word == "-") {
        return Err(UsageError("standard input cannot be both INPUT and --games".into()).into());
    }

    let show = |query: Query, counts: Option<&MoveCounts>| {
        let shown = Shown::new(&book, query, counts);
        anyhow::Ok(if args.json { print_json(&shown) } else { shown.print() }?)
    };
    if args.games.is_empty() {
        let input = args.input.open_live()?;
        return input.for_each_good(|place, record| show(Query::new(place, &record), None));
    }

    // The games are read once, after the positions in which their moves are to be counted.
    let mut queries = Vec::new();
    let outcome = args.input.open()?.for_each_good(|place, record| {
        queries.push(Query::new(place, &record));
        Ok(())
    })?;
    let mut counts = MoveCounts::of(queries.iter().map(|query| query.position));
    let games_outcome = args.input.text.open(&args.games)?.for_each_good(|_, record| {
        counts.count(&record);
        Ok(())
    })?;
    queries.into_iter().try_for_each(|query| show(query, Some(&counts)))?;
    Ok(if outcome == Outcome::Done { games_outcome } else { outcome })
}

impl Query {
    fn new(place: Place, record: &Record) -> Self {
        Self { place, position: record.game.position(), name: opening_name(&record.game) }
    }
}

impl Shown {
    fn new(book: &Book, query: Query, counts: Option<&MoveCounts>) -> Self {
        let position = query.position;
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
        Self { query, score, depth, moves, others_at_most }
    }

    fn print(&self) -> io::Result<()> {
        let verdict = match self.score.zip(self.depth) {
            Some((score, depth)) => format!("{:+.2} at depth {depth}", score.discs()),
            None => "not in the book".into(),
        };
        let Query { place, position, name } = &self.query;
        if place.is_one_of_several {
            print_line(place)?;
        }
        let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
        print_line(format_args!("{position}\n{name}{verdict}"))?;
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
