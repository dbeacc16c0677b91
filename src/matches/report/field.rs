//! The players of a report, and their games.

use std::collections::HashMap;

use crate::board::{ByColor, Color, Move, Position};
use crate::formats::Record;
use crate::matches::rating_list::{RatingRow, dial_rating, key_of};

/// So many players are in the crosstable, and have their time and their moves looked at.
pub(super) const MOST_FEATURED: usize = 16;

/// A game in some hundred bytes.
pub(super) struct KeptGame {
    pub number: u64,
    /// At first places among the spellings, and in a [`Field`] among its rows.
    pub players: ByColor<usize>,
    /// Black's.
    points: f64,
    start: Position,
    moves: Vec<Move>,
    given: usize,
    /// One for each ply, unless the last ones have none.
    seconds: Vec<Option<f32>>,
}

/// A move that a player was asked for.
pub(super) struct Turn {
    pub player: usize,
    pub position: Position,
    pub choice: Move,
    pub seconds: Option<f64>,
}

impl KeptGame {
    /// None unless it has a result.
    pub(super) fn new(number: u64, players: [usize; 2], record: &Record) -> Option<Self> {
        let recorded = record.result.map(|result| match result.winner() {
            Some(Color::Black) => 1,
            Some(Color::White) => -1,
            None => 0,
        });
        let margin = recorded.or(record.game.position().margin())?;
        Some(Self {
            number,
            players: ByColor(players),
            points: f64::from(margin.signum() + 1) / 2.0,
            start: record.game.start(),
            moves: record.game.moves().collect(),
            given: record.given,
            seconds: record.notes.iter().map(|it| Some(it.time?.as_secs_f32())).collect(),
        })
    }

    /// Black and White, each with its opponent and its points.
    pub(super) fn sides(&self) -> [(usize, usize, f64); 2] {
        let [black, white] = self.players.0;
        [(black, white, self.points), (white, black, 1.0 - self.points)]
    }

    pub(super) fn has_moves(&self) -> bool {
        self.moves.len() > self.given
    }

    pub(super) fn thinking_seconds(&self) -> f64 {
        self.seconds.iter().flatten().copied().map(f64::from).sum()
    }

    pub(super) fn turns(&self) -> impl Iterator<Item = Turn> {
        let turns = self.moves.iter().enumerate().scan(self.start, |next, (index, &choice)| {
            let position = std::mem::replace(next, next.play(choice).ok()?);
            let seconds = self.seconds.get(index).copied().flatten().map(f64::from);
            Some(Turn { player: self.players[position.side_to_move()], position, choice, seconds })
        });
        turns.skip(self.given).filter(|turn| turn.choice != Move::Pass)
    }
}

pub(super) struct Field<'a> {
    /// Best first. A player is its place here.
    pub rows: &'a [RatingRow],
    /// In the order of their numbers.
    pub games: Vec<KeptGame>,
    /// Those whose time and moves are looked at.
    pub featured: Vec<usize>,
}

impl<'a> Field<'a> {
    /// Keeps the games between two of the `rows`.
    pub(super) fn new(
        rows: &'a [RatingRow],
        spellings: &HashMap<String, usize>,
        mut games: Vec<KeptGame>,
    ) -> Self {
        // Two engines of a match may differ only in the case of a letter.
        let exact = HashMap::<_, _>::from_iter(rows.iter().map(|row| &row.name).zip(0..));
        let loose = HashMap::<_, _>::from_iter(rows.iter().map(|row| key_of(&row.name)).zip(0..));
        let mut places = vec![None; spellings.len()];
        for (name, &spelling) in spellings {
            places[spelling] = exact.get(name).or_else(|| loose.get(&key_of(name))).copied();
        }
        games.retain_mut(|game| match game.players.0.map(|spelling| places[spelling]) {
            [Some(black), Some(white)] if black != white => {
                game.players = ByColor([black, white]);
                true
            }
            _ => false,
        });
        games.sort_by_key(|game| game.number);
        let mut field = Self { rows, games, featured: Vec::new() };
        field.featured = field.studied(MOST_FEATURED);
        field
    }

    /// The one player that is measured against the dial, if that is what the games are.
    pub(super) fn rated(&self) -> Option<usize> {
        let is_dial = |row: &RatingRow| row.anchor && dial_rating(&row.name).is_some();
        let mut others = (0..self.rows.len()).filter(|&player| !is_dial(&self.rows[player]));
        others.next().filter(|_| others.next().is_none())
    }

    pub(super) fn studied(&self, count: usize) -> Vec<usize> {
        self.rated().map_or_else(|| self.leaders(count), |player| vec![player])
    }

    /// The first `count` players. One who is in every game is what the games are about, and takes
    /// the last place if it has none.
    pub(super) fn leaders(&self, count: usize) -> Vec<usize> {
        let mut leaders = Vec::from_iter(0..count.min(self.rows.len()));
        let mut candidates = self.games.first().into_iter().flat_map(|game| game.players.0);
        let is_in_all = |player: &usize| self.games_of(*player).count() == self.games.len();
        if let Some(subject) = candidates.find(is_in_all).filter(|&player| player >= count) {
            leaders[count - 1] = subject;
        }
        leaders
    }

    pub(super) fn games_of(&self, player: usize) -> impl Iterator<Item = &KeptGame> {
        self.games.iter().filter(move |game| game.players.0.contains(&player))
    }

    /// The place of `player` among the featured.
    pub(super) fn place(&self, player: usize) -> Option<usize> {
        self.featured.iter().position(|&featured| featured == player)
    }
}
