//! Games of the engine against itself, with a score for each position.
//!
//! A game depends only on the recipe and its own number, so any shard, thread or resumed run plays
//! the same one.

use std::path::PathBuf;

use clap::value_parser;

use super::Out;
use super::data::{GameRecord, Recipe, Turn, VERSION, Writer, next_board};
use super::straying::Straying;
use crate::Shard;
use crate::board::{Board, Color, Move, Position, Square};
use crate::cli::output::progress_bar;
use crate::engine::{Engine, Options};
use crate::kernel::Portable;
use crate::score::Estimate;
use crate::search::Limits;

/// So near the end the evaluation is rarely asked, and a few games teach it enough. The others
/// stop here.
const LAST_EMPTIES: u32 = 7;
const WHOLE_GAME_EVERY: u32 = 8;
/// Searches this small run faster with a table that fits the CPU's cache.
const HASH_MB: usize = 1;

/// Play games against itself and label their positions, on one thread
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Games in the whole run, over all shards
    #[arg(long, value_name = "N")]
    games: u32,
    /// The seed that decides the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// The depth of the searches that label positions
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u32).range(1..=60))]
    depth: u32,
    /// Label by exact solves from this many empty squares on
    #[arg(long, value_name = "EMPTIES", default_value_t = 14, value_parser = value_parser!(u32).range(..=60))]
    exact: u32,
    /// Label nothing before this many empty squares; earlier moves take no search
    #[arg(long, value_name = "EMPTIES", default_value_t = 60, value_parser = value_parser!(u32).range(..=60))]
    label_from: u32,
    /// The weights to play with [default: embedded]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Play only part I of N of the games; `train merge` joins the parts
    #[arg(long, value_name = "I/N", default_value_t)]
    shard: Shard,
    #[command(flatten)]
    out: Out,
    /// Go on with the file if it exists; each game is added to it as it ends
    #[arg(long, conflicts_with = "overwrite")]
    resume: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(Options {
        hash_mb: HASH_MB,
        weights: args.weights.clone(),
        ..Options::default()
    })?;
    let recipe = Recipe {
        version: VERSION,
        seed: args.seed,
        weights_checksum: engine.weights().checksum(),
        depth: args.depth,
        exact_from: args.exact,
        label_from: args.label_from,
        shard: args.shard.numbers(),
    };
    let (mut writer, first) = Writer::open(&args.out, args.resume, recipe)?;
    let bar = progress_bar(args.games.into());
    for number in (first..args.games).filter(|&number| args.shard.holds(number.into())) {
        writer.append(&play_game(&mut engine, &recipe, number))?;
        bar.set_position(number.into());
    }
    bar.finish_and_clear();
    writer.finish()
}

fn play_game(engine: &mut Engine, recipe: &Recipe, number: u32) -> GameRecord {
    engine.new_game();
    let mut straying = Straying::new(u64::from(recipe.seed) << 32 | u64::from(number));
    let (mut board, mut turns) = (Board::START, Vec::new());
    let last_empties = if number.is_multiple_of(WHOLE_GAME_EVERY) { 0 } else { LAST_EMPTIES };
    while board.empties().len() >= last_empties && !board.moves(Portable).is_empty() {
        let unlabelled = |square| Turn { board, label: None, square, deviates: true };
        let turn = if turns.len() < straying.random_opening {
            unlabelled(straying.random_move(board))
        } else if board.empties().len() > recipe.label_from {
            unlabelled(straying.casual_move(engine, board))
        } else {
            let (best, score) = consult(engine, recipe, board);
            let square = straying.stray(engine, board, score).unwrap_or(best);
            Turn { board, label: Some(score), square, deviates: square != best }
        };
        turns.push(turn);
        board = next_board(board, turn.square);
    }
    GameRecord { number, turns }
}

/// The best move and the score of a board whose mover has a move.
fn consult(engine: &mut Engine, recipe: &Recipe, board: Board) -> (Square, Estimate) {
    let limits = if board.empties().len() > recipe.exact_from {
        Limits::default().depth(recipe.depth).aggressive()
    } else {
        Limits::solve()
    };
    let report = engine.search(Position::new(board, Color::Black), limits);
    let Some(Move::Place(best)) = report.best_move() else { unreachable!("the mover has a move") };
    (best, report.score().value)
}
