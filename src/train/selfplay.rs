//! Games of the engine against itself, with a score for each position.
//!
//! A game depends only on the recipe and its own number, so any shard, thread or resumed run plays
//! the same one.

use std::path::PathBuf;

use anyhow::Context;
use clap::value_parser;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::data::{GameRecord, Recipe, Turn, VERSION, Writer, next_board};
use super::{Out, name};
use crate::board::{Board, Color, Move, Position, Square, SquareSet};
use crate::engine::{Engine, Options};
use crate::kernel::Portable;
use crate::score::Estimate;
use crate::search::Limits;
use crate::tools::output::progress_bar;
use crate::tools::shard::Shard;

/// Games open with up to this many random moves.
const LONGEST_RANDOM_OPENING: usize = 12;
/// Searches mostly visit positions a bad move away from good play, so games stray on purpose.
/// Each game draws its chance of a random move from this range.
const DEVIATION_CHANCE: std::ops::Range<f64> = 0.01..0.16;
/// In this share of games mostly the leader strays, which keeps the score close. The rest get lopsided.
const CLOSE_GAME_SHARE: f64 = 0.8;
const TRAILING_DEVIATION_FACTOR: f64 = 0.15;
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
    /// Label nothing before this many empty squares; earlier moves are played quickly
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
    let (mut writer, first) = if args.resume {
        Writer::resume(&args.out.path, recipe)?
    } else {
        (Writer::start(args.out.create()?, recipe)?, 0)
    };
    let bar = progress_bar(args.games.into());
    for number in (first..args.games).filter(|&number| args.shard.holds(number.into())) {
        writer
            .append(&play_game(&mut engine, &recipe, number))
            .with_context(|| name(&args.out.path))?;
        bar.set_position(number.into());
    }
    bar.finish_and_clear();
    Ok(())
}

fn play_game(engine: &mut Engine, recipe: &Recipe, number: u32) -> GameRecord {
    engine.new_game();
    let mut rng = Pcg64Mcg::seed_from_u64(u64::from(recipe.seed) << 32 | u64::from(number));
    let random_moves = rng.random_range(1..=LONGEST_RANDOM_OPENING);
    let chance = rng.random_range(DEVIATION_CHANCE);
    let trailing_chance =
        if rng.random_bool(CLOSE_GAME_SHARE) { TRAILING_DEVIATION_FACTOR * chance } else { chance };

    let (mut board, mut turns) = (Board::START, Vec::new());
    let last_empties = if number.is_multiple_of(WHOLE_GAME_EVERY) { 0 } else { LAST_EMPTIES };
    while board.empties().len() >= last_empties
        && let Some(random) = random_square(board.moves(Portable), &mut rng)
    {
        let turn = if turns.len() < random_moves {
            Turn { board, label: None, square: random, deviates: true }
        } else {
            let (best, score) = consult(engine, recipe, board);
            let strays =
                rng.random_bool(if score > Estimate::ZERO { chance } else { trailing_chance });
            let square = if strays { random } else { best };
            let label = (board.empties().len() <= recipe.label_from).then_some(score);
            Turn { board, label, square, deviates: square != best }
        };
        turns.push(turn);
        board = next_board(board, turn.square);
    }
    GameRecord { number, turns }
}

fn random_square(squares: SquareSet, rng: &mut Pcg64Mcg) -> Option<Square> {
    squares.nth(rng.random_range(0..squares.len().max(1)))
}

/// The best move and the score of a board whose mover has a move.
fn consult(engine: &mut Engine, recipe: &Recipe, board: Board) -> (Square, Estimate) {
    let limits = match board.empties().len() {
        empties if empties > recipe.label_from => return engine.glance(board),
        empties if empties > recipe.exact_from => Limits::default().depth(recipe.depth),
        _ => Limits::solve(),
    };
    let report = engine.search(Position::new(board, Color::Black), limits);
    let Some(Move::Place(best)) = report.best_move() else { unreachable!("the mover has a move") };
    (best, report.score().value)
}
