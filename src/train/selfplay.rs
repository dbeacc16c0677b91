//! Games of the engine against itself, with a score for each position.
//!
//! A game depends only on the settings and its own number, so any shard, thread or resumed run plays
//! the same one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Error;
use super::exploration::Exploration;
use super::games::{GameReader, HEADER_BYTES, Header, LabelledGame, Ply, VERSION, next_board};
use crate::board::{Board, Color, Move, Position, Square};
use crate::engine::{Engine, Options};
use crate::kernel::Portable;
use crate::parallel::map_in_order;
use crate::progress::{Observer, Stopped};
use crate::score::Estimate;
use crate::search::{Control, Limits};
use crate::shard::Shard;
use crate::storage::{self, Journal, ensure_same_settings};

/// So near the end the evaluation is rarely asked, and a few games teach it enough. The others
/// stop here.
const LAST_EMPTIES: u32 = 7;
const WHOLE_GAME_EVERY: u32 = 8;
/// Searches this small run faster with a table that fits the CPU's cache.
const HASH_MB: usize = 1;

/// A run of self-play.
#[derive(Clone, Debug)]
pub struct SelfPlay {
    /// In the whole run, over all shards.
    pub games: u32,
    /// It decides the openings and the exploration.
    pub seed: u32,
    /// Of the searches that label positions.
    pub depth: u32,
    /// Labels are exact from this many empty squares on.
    pub exact: u32,
    /// Positions with more empty squares get no label, and their moves take no search.
    pub label_from: u32,
    /// The file of the weights to play with; none for the embedded ones.
    pub weights: Option<PathBuf>,
    /// The part of the games to play.
    pub shard: Shard,
    /// How many games are played at a time. It changes none of them.
    pub threads: usize,
}

impl Default for SelfPlay {
    fn default() -> Self {
        Self {
            games: 100_000,
            seed: 1,
            depth: 6,
            exact: 14,
            label_from: 60,
            weights: None,
            shard: Shard::default(),
            threads: 1,
        }
    }
}

impl SelfPlay {
    /// Plays the games, and adds each to the file `out` as it ends. If that exists, it is refused;
    /// or with `overwrite`, replaced once the new one is finished.
    pub fn run(&self, out: &Path, overwrite: bool, observer: &Observer) -> Result<(), Error> {
        self.play(|_| Ok((Journal::start(out, overwrite)?, 0)), observer)
    }

    /// Plays the games that the file `out` lacks. One of other settings is refused.
    pub fn resume(&self, out: &Path, observer: &Observer) -> Result<(), Error> {
        self.play(|header| Journal::resume(out, |path| examine(path, header, observer)), observer)
    }

    /// `open` gives the file, and the number of the first game to play.
    fn play(
        &self,
        open: impl FnOnce(Header) -> Result<(Journal, u32), storage::Error>,
        observer: &Observer,
    ) -> Result<(), Error> {
        let Self { seed, depth, exact, label_from, .. } = *self;
        let options =
            Options { hash_mb: HASH_MB, weights: self.weights.clone(), ..Options::default() };
        let weights = Arc::clone(Engine::new(options.clone())?.weights());
        let engine = |_| Engine::with_weights(options.clone(), Arc::clone(&weights));
        let mut engines: Vec<_> = (0..self.threads.max(1)).map(engine).collect::<Result<_, _>>()?;
        let (weights_checksum, shard) = (weights.checksum(), self.shard.numbers());
        let header =
            Header { version: VERSION, seed, weights_checksum, depth, exact, label_from, shard };
        let (journal, first) = open(header)?;
        let mut journal = journal.apart_from(&self.weights)?;
        if first > self.games {
            observer.warn(format!("the file already goes up to game {first}, and keeps them all"));
        }
        journal.notice().into_iter().for_each(|notice| observer.warn(notice));
        if journal.is_empty() {
            journal.append(&header.encode())?;
        }
        let numbers = (first..self.games).filter(|&number| self.shard.holds(number.into()));
        let play = |engine: &mut Engine, number| self.play_game(engine, number, observer);
        let played = map_in_order(&mut engines, numbers, &Control::new(), play, |game| {
            let game @ LabelledGame { number, .. } = &game?;
            journal.append(&game.encode()).map_err(|cause| Error::Dropped(*number, cause))?;
            Ok::<_, Error>(observer.progress("games", u64::from(*number) + 1, self.games.into())?)
        });
        if played.is_err() {
            journal.whereabouts().into_iter().for_each(|news| observer.warn(news));
        }
        played.and_then(|()| Ok(journal.finish()?))
    }

    fn play_game(
        &self,
        engine: &mut Engine,
        number: u32,
        observer: &Observer,
    ) -> Result<LabelledGame, Stopped> {
        engine.new_game();
        let mut exploration = Exploration::new(u64::from(self.seed) << 32 | u64::from(number));
        let (mut board, mut plies) = (Board::START, Vec::new());
        let last_empties = if number.is_multiple_of(WHOLE_GAME_EVERY) { 0 } else { LAST_EMPTIES };
        while board.empties().len() >= last_empties && !board.moves(Portable).is_empty() {
            let unlabelled = |square| Ply { board, label: None, square, explores: true };
            let ply = if plies.len() < exploration.random_opening {
                unlabelled(exploration.random_move(board))
            } else if board.empties().len() > self.label_from {
                unlabelled(exploration.noisy_move(engine, board))
            } else {
                let (best, score) = self.label(engine, board, observer)?;
                let square = exploration.other_move(engine, board, score).unwrap_or(best);
                Ply { board, label: Some(score), square, explores: square != best }
            };
            plies.push(ply);
            board = next_board(board, ply.square);
        }
        Ok(LabelledGame { number, plies })
    }

    /// The best move and the score of a board whose mover has a move.
    fn label(
        &self,
        engine: &mut Engine,
        board: Board,
        observer: &Observer,
    ) -> Result<(Square, Estimate), Stopped> {
        let limits = if board.empties().len() > self.exact {
            Limits::default().depth(self.depth)
        } else {
            Limits::solve()
        };
        let report = observer.search(engine, Position::new(board, Color::Black), limits)?;
        let Some(Move::Place(best)) = report.best_move() else { unreachable!("it has a move") };
        Ok((best, report.score().value))
    }
}

/// The number after that of the last whole game of `path`, and the length up to that game's end.
fn examine(
    path: &Path,
    header: Header,
    observer: &Observer,
) -> Result<(u32, u64), Box<dyn std::error::Error + Send + Sync>> {
    let is_short = fs::metadata(path)?.len() < HEADER_BYTES as u64;
    if is_short && header.encode().starts_with(&fs::read(path)?) {
        return Ok((0, 0));
    }
    let (mut reader, mut next) = (GameReader::open(path, observer)?, 0);
    ensure_same_settings(&reader.header, &header)?;
    while let Some(game) = reader.read_game()? {
        next = game.number.saturating_add(1);
    }
    Ok((next, reader.sound_bytes))
}
