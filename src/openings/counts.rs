//! What people played, and how they fared.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::board::{Board, Color, Move, Position, Symmetry};
use crate::book::orientation;
use crate::formats::{GameResult, PlayerFilter, Record};

/// How many of a move's players are named.
const PLAYERS_SHOWN: usize = 5;

/// The games with one move, and their results for its player. Some may have no result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveCount {
    /// All of them.
    pub games: u64,
    /// Those that it won.
    pub wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that it lost.
    pub losses: u64,
    /// The five who played it most often, in that order.
    pub players: Vec<PlayerCount>,
}

/// How often one person played a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlayerCount {
    /// As the first of those games spells it.
    pub name: String,
    /// The games with that move.
    pub games: u64,
}

/// The moves of some games, by position in any orientation. The default counts every position,
/// which takes some 3 KB a game.
#[derive(Debug, Default)]
pub struct MoveCounts {
    only: Option<HashSet<Board>>,
    games: Vec<CountedGame>,
    /// By position and game. Each move is as it lies on that board, with the colour that played it.
    moves: BTreeMap<(Board, usize), (Move, Color)>,
}

#[derive(Debug)]
struct CountedGame {
    black: String,
    white: String,
    result: Option<GameResult>,
}

impl MoveCounts {
    /// Only these `positions` are counted, which saves nearly all of the memory.
    pub fn of(positions: impl Iterator<Item = Position>) -> Self {
        Self { only: Some(positions.map(key).collect()), ..Self::default() }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.only.is_none()
    }

    /// Adds a game, but for the moves of an opening that was drawn by lot.
    pub fn count(&mut self, record: &Record) {
        let (game, before) = (self.games.len(), self.moves.len());
        for &(position, choice) in record.game.plies().iter().skip(record.given) {
            let key = key(position);
            if self.only.as_ref().is_none_or(|only| only.contains(&key)) {
                self.moves
                    .insert((key, game), (image_of(position, choice), position.side_to_move()));
            }
        }
        if self.moves.len() > before {
            let (black, white) = (record.black.name.clone(), record.white.name.clone());
            self.games.push(CountedGame { black, white, result: record.result });
        }
    }

    /// The games with `choice` in `position`.
    ///
    /// A `filter` with only a name keeps that player's own moves. With a colour too it keeps all
    /// moves of the games in which the player had that colour, and so those of the opponents.
    pub fn get(&self, position: Position, choice: Move, filter: &PlayerFilter) -> MoveCount {
        let (mut count, mut players) = (MoveCount::default(), BTreeMap::new());
        let (key, image) = (key(position), image_of(position, choice));
        for (&(_, game), &(played, mover)) in self.moves.range((key, 0)..(key, usize::MAX)) {
            let (game, side) = (&self.games[game], filter.color.unwrap_or(mover));
            if played != image || !filter.picks_named(game.player(side), side) {
                continue;
            }
            count.games += 1;
            match game.result.map(GameResult::winner) {
                Some(Some(winner)) if winner == mover => count.wins += 1,
                Some(Some(_)) => count.losses += 1,
                Some(None) => count.draws += 1,
                None => {}
            }
            let name = game.player(mover);
            let new = || PlayerCount { name: name.to_owned(), games: 0 };
            players.entry(name.to_lowercase()).or_insert_with(new).games += 1;
        }
        count.players = players.into_values().filter(|player| !player.name.is_empty()).collect();
        count.players.sort_by_key(|player| Reverse(player.games));
        count.players.truncate(PLAYERS_SHOWN);
        count
    }

    /// The most played move of `position`, the most played one after that, and so on while two
    /// games agree. It follows the games of the `filter`'s player with one colour: by default the
    /// mover's.
    pub fn usual_line(&self, mut position: Position, filter: &PlayerFilter) -> Vec<Move> {
        let color = filter.color.or(Some(position.side_to_move()));
        let (filter, mut line) = (PlayerFilter { color, ..filter.clone() }, Vec::new());
        loop {
            let counted = |choice| (self.get(position, choice, &filter).games, choice);
            let moves = position.legal_moves().into_iter().map(counted);
            let Some((2.., choice)) = moves.min_by_key(|&(games, _)| Reverse(games)) else {
                return line;
            };
            line.push(choice);
            position = position.play(choice).expect("it is one of the legal moves");
        }
    }
}

impl CountedGame {
    fn player(&self, side: Color) -> &str {
        if side == Color::Black { &self.black } else { &self.white }
    }
}

fn key(position: Position) -> Board {
    Symmetry::canonical(position.board())
}

/// `choice` as it lies on the board that stands for all eight images of `position`.
pub(super) fn image_of(position: Position, choice: Move) -> Move {
    match choice {
        Move::Place(square) => Move::Place(orientation(position.board()).square(square)),
        Move::Pass => Move::Pass,
    }
}
