//! `book show`: what a book, and some games, say of each position.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde::Serialize;

use super::{describe, named, open};
use crate::book::opening_name;
use crate::cli::input::InputArgs;
use crate::cli::output::{Outcome, UsageError, cell, print_json, print_line, table, warn};
use crate::cli::pick::{PickArgs, colors};
use crate::formats::{Place, Record};
use crate::openings::{Continuation, Continuations, MoveCounts};
use crate::storage::ensure_stdout_apart_from;
use crate::{Color, Move, Position};

const INPUT_HELP: &str = "An opening's name, a transcript, a position, files or folders of those, \
    or - for standard input [default: describe the whole book]";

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
    /// Count only this player's moves; the name must be whole, in any case
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Option<String>,
    /// Count both sides' moves in the games in which that player had this colour
    #[arg(long, value_name = "COLOR", value_parser = colors(), ignore_case = true, requires = "player")]
    color: Option<Color>,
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
    #[serde(flatten)]
    known: Continuations,
}

pub(super) fn run(mut args: Args) -> anyhow::Result<Outcome> {
    // In `--games FILE INPUT` the flag has taken both.
    if args.input.is_empty() && !args.games.is_empty() {
        // A player's games are mostly looked at from the start, so there every file is one of games.
        let is_games = |word: &&String| args.player.is_some() && Path::new(word).exists();
        let files = 1 + args.games[1..].iter().take_while(is_games).count();
        args.input.words = args.games.split_off(files);
        if args.input.is_empty() && args.player.is_some() {
            args.input.words.push("startpos".into());
        }
        ensure!(!args.input.is_empty(), UsageError("--games needs an INPUT to show".into()));
    }
    args.input.words = named::resolved(args.input.words)?;
    ensure_stdout_apart_from(&args.input.words)?;
    let book = open(&args.book)?;
    if args.input.is_empty() {
        if args.json { print_json(&book.summary()) } else { print_line(describe(&book)) }?;
        return Ok(Outcome::Done);
    }
    if args.input.has_stdin() && args.games.iter().any(|word| word == "-") {
        return Err(UsageError("standard input cannot be both INPUT and --games".into()).into());
    }

    let pick = PickArgs::of_player(args.player);
    let filter = pick.filter(args.color);
    let show = |query: Query, counts: Option<&MoveCounts>| {
        let shown =
            Shown { known: Continuations::of(&book, query.position, counts, &filter), query };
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
    // One player's games are few enough to be counted whole, which their usual line needs.
    let mut counts = match filter.player {
        Some(_) => MoveCounts::default(),
        None => MoveCounts::of(queries.iter().map(|query| query.position)),
    };
    let mut games_outcome = Outcome::Done;
    let mut games = pick.of_color(args.input.text.open(&args.games)?, args.color);
    for (place, record) in &mut games {
        match record {
            Ok(record) => counts.count(&record),
            Err(error) => {
                games_outcome = Outcome::Flawed;
                warn(format_args!("{place}: {error}"));
            }
        }
    }
    games.finish()?;
    queries.into_iter().try_for_each(|query| show(query, Some(&counts)))?;
    Ok(if outcome == Outcome::Done { games_outcome } else { outcome })
}

impl Query {
    fn new(place: Place, record: &Record) -> Self {
        Self { place, position: record.game.position(), name: opening_name(&record.game) }
    }
}

impl Shown {
    fn print(&self) -> io::Result<()> {
        let known = &self.known;
        let verdict = match known.score.zip(known.depth) {
            Some((score, depth)) => format!("{:+.2} at depth {depth}", score.discs()),
            None => "not in the book".into(),
        };
        let Query { place, position, name } = &self.query;
        if place.is_one_of_several {
            print_line(place)?;
        }
        let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
        print_line(format_args!("{position}\n{name}{verdict}"))?;
        if !known.moves.is_empty() {
            let rows: Vec<_> = known.moves.iter().map(cells).collect();
            // The book's columns are always there.
            let is_used =
                |&column: &usize| column < 4 || rows.iter().any(|row| !row[column].is_empty());
            let used: Vec<_> = (0..COLUMNS.len()).filter(is_used).collect();
            let mut shown = table(&Vec::from_iter(used.iter().map(|&column| COLUMNS[column])));
            shown.add_rows(rows.iter().map(|row| Vec::from_iter(used.iter().map(|&it| &row[it]))));
            print_line(shown.trim_fmt())?;
        }
        if let Some(most) = known.others_at_most {
            print_line(format_args!("No other move scores more than {most}."))?;
        }
        if let Some(line) = known.usual_line.as_ref().filter(|line| !line.is_empty()) {
            let moves = Vec::from_iter(line.iter().map(Move::to_string));
            print_line(format_args!("The usual line in these games: {}", moves.join(" ")))?;
        }
        print_line("")
    }
}

const COLUMNS: [&str; 10] = [
    "move",
    "score",
    "range",
    "depth",
    "games",
    "wins",
    "draws",
    "losses",
    "most often by",
    "opening",
];

fn cells(next: &Continuation) -> Vec<String> {
    let [score, depth] = next.known.map_or_else(Default::default, |known| {
        let depth =
            if known.score().is_exact() { "exact".into() } else { known.depth().to_string() };
        [known.score().to_string(), depth]
    });
    let range = next.range.map(|(low, high)| format!("{low:+}..{high:+}")).unwrap_or_default();
    let mut cells = vec![next.choice.to_string(), score, range, depth];
    if let Some(count) = &next.count {
        cells.extend([count.games, count.wins, count.draws, count.losses].map(|n| n.to_string()));
        let most = count.players.first();
        cells.push(most.map(|it| format!("{} ({})", cell(&it.name), it.games)).unwrap_or_default());
    }
    cells.resize(COLUMNS.len() - 1, String::new());
    cells.push(next.name.unwrap_or_default().into());
    cells
}
