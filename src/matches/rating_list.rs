//! A rating list from the records of any games.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use serde::Serialize;

use super::error::MatchError;
use crate::board::{Color, Position};
use crate::formats::Record;
use crate::json::rounded;
use crate::stats::{HeadToHead, Pentanomial, anchored_ratings};

/// Far beyond any scale, and far from where the odds overflow.
const FARTHEST_ANCHOR: f64 = 10_000.0;

/// Collects games, in some 50 bytes each, and [fits](Self::fit) their players' ratings.
///
/// ```
/// use outflank::formats::Reader;
/// use outflank::matches::RatingList;
///
/// let mut list = RatingList::default();
/// for record in Reader::open("samples/games.pgn")? {
///     list.add(&record?);
/// }
/// for row in list.fit(&[])?.rows {
///     println!("{} {:.0}", row.name, row.elo);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RatingList {
    /// As each was first spelled.
    names: Vec<String>,
    /// The players' places in `names`, by [`key_of`] their names.
    places: HashMap<String, usize>,
    games: Vec<RatedGame>,
    unrated: u64,
    hasher: RandomState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct RatedGame {
    /// Black and White.
    players: [usize; 2],
    /// Black's.
    half_points: usize,
    /// A hash of the moves, if it has any.
    moves: Option<u64>,
    /// A hash of the position that the players were given, unless that is the usual one.
    opening: Option<u64>,
}

/// A fitted [`RatingList`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ratings {
    /// Group by group, and in each the best first.
    pub rows: Vec<RatingRow>,
    /// The games that were left out for repeating an earlier one.
    pub duplicates: u64,
    /// The records that were left out for lack of a result or of two players.
    pub unrated: u64,
}

/// One player's rating and results.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the manual's JSON keys")]
pub struct RatingRow {
    pub name: String,
    pub elo: f64,
    pub elo_95: [f64; 2],
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub anchor: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
}

impl RatingList {
    /// Counts the game of `record`, if it has a result and two players with different names.
    pub fn add(&mut self, record: &Record) {
        let Record { game, black, white, given, .. } = record;
        let keys = [black, white].map(|player| key_of(&player.name));
        let margin = record.result.map(|result| match result.winner() {
            Some(Color::Black) => 1,
            Some(Color::White) => -1,
            None => 0,
        });
        let has_players = keys[0] != keys[1] && keys.iter().all(|key| !key.is_empty());
        let Some(margin) = margin.or(game.position().margin()).filter(|_| has_players) else {
            return self.unrated += 1;
        };
        let opening = game.plies().get(*given).map_or(game.position(), |&(position, _)| position);
        let game = RatedGame {
            players: [0, 1].map(|side| self.place(&keys[side], &[black, white][side].name)),
            half_points: (margin.signum() + 1) as usize,
            moves: (!game.plies().is_empty()).then(|| self.hasher.hash_one(game.plies())),
            opening: (opening != Position::START).then(|| self.hasher.hash_one(opening)),
        };
        self.games.push(game);
    }

    fn place(&mut self, key: &str, name: &str) -> usize {
        *self.places.entry(key.into()).or_insert_with(|| {
            self.names.push(name.trim().into());
            self.names.len() - 1
        })
    }

    /// Every player's rating, from one [fit](crate::stats::anchored_ratings) of all games.
    ///
    /// Each of `anchors` fixes a player's rating. Without any, a player named `elo=N` is fixed at
    /// N. But if nobody else plays, the games are about the dial, and only the lowest is.
    ///
    /// # Errors
    /// If an anchor is none of the players, has two ratings, or is beyond ±10,000.
    pub fn fit(&self, anchors: &[(String, f64)]) -> Result<Ratings, MatchError> {
        let fixed = if anchors.is_empty() { self.dial_anchors() } else { self.anchors(anchors)? };
        let games = self.distinct_games();
        let mut counts = vec![[0; 3]; self.names.len()];
        for &RatedGame { players: [black, white], half_points, .. } in &games {
            counts[black][half_points] += 1;
            counts[white][2 - half_points] += 1;
        }
        let fitted = anchored_ratings(&fixed, &samples(&games));
        let has_groups = fitted.iter().flatten().any(|rating| rating.group > 0);
        let row = |player: usize| {
            let (rating, [losses, draws, wins]) = (fitted[player]?, counts[player]);
            Some(RatingRow {
                name: self.names[player].clone(),
                elo: rounded(rating.elo, 1),
                elo_95: [-rating.margin, rating.margin].map(|it| rounded(rating.elo + it, 1)),
                games: wins + draws + losses,
                wins,
                draws,
                losses,
                anchor: fixed[player].is_some(),
                group: has_groups.then_some(rating.group + 1),
            })
        };
        let mut rows = Vec::from_iter((0..self.names.len()).filter_map(row));
        rows.sort_by(|a, b| a.group.cmp(&b.group).then(b.elo.total_cmp(&a.elo)));
        let duplicates = (self.games.len() - games.len()) as u64;
        Ok(Ratings { rows, duplicates, unrated: self.unrated })
    }

    fn anchors(&self, anchors: &[(String, f64)]) -> Result<Vec<Option<f64>>, MatchError> {
        let mut fixed = vec![None; self.names.len()];
        for &(ref name, elo) in anchors {
            let refusal = |cause: &str| MatchError::Config(format!("the anchor {name:?} {cause}"));
            let place = self.places.get(&key_of(name));
            let place = *place.ok_or_else(|| refusal("played none of the games"))?;
            if !(-FARTHEST_ANCHOR..=FARTHEST_ANCHOR).contains(&elo) {
                return Err(refusal(&format!("needs a rating within {FARTHEST_ANCHOR} of 0")));
            }
            if fixed[place].replace(elo).is_some_and(|earlier| earlier != elo) {
                return Err(refusal("has two ratings"));
            }
        }
        Ok(fixed)
    }

    fn dial_anchors(&self) -> Vec<Option<f64>> {
        let ratings = Vec::from_iter(self.names.iter().map(|name| dial_rating(name)));
        // It is `None` if anybody else plays.
        let lowest = ratings.iter().min().copied().flatten();
        let is_fixed = |elo: &u32| lowest.is_none_or(|lowest| *elo == lowest);
        ratings.into_iter().map(|elo| elo.filter(is_fixed).map(f64::from)).collect()
    }

    /// Without the games that repeat an earlier one of the same players. But if the same few moves
    /// come with all kinds of players and results, they only stand in for the real ones.
    fn distinct_games(&self) -> Vec<RatedGame> {
        let mut unseen = HashSet::<_>::from_iter(self.games.iter().copied());
        unseen.retain(|game| game.moves.is_some());
        let move_lists = HashSet::<_>::from_iter(unseen.iter().map(|game| game.moves)).len();
        let are_real = 2 * move_lists > unseen.len();
        let counts = |game: &RatedGame| !are_real || game.moves.is_none() || unseen.remove(game);
        self.games.iter().copied().filter(counts).collect()
    }
}

/// Two games of one opening with the colours swapped are one sample, and so is any other game.
fn samples(games: &[RatedGame]) -> Vec<HeadToHead> {
    let (mut samples, mut waiting) = (Vec::new(), HashMap::<_, Vec<usize>>::new());
    for (index, &RatedGame { players, half_points, opening, .. }) in games.iter().enumerate() {
        let [wins, draws, losses] = [2, 1, 0].map(|result| u64::from(half_points == result));
        samples.push(Some(HeadToHead::games(players, wins, draws, losses)));
        let Some(opening) = opening else { continue };
        match waiting.get_mut(&(opening, [players[1], players[0]])).and_then(Vec::pop) {
            None => waiting.entry((opening, players)).or_default().push(index),
            Some(partner) => {
                let mut pair = Pentanomial::default();
                pair.record(half_points + 2 - games[partner].half_points, false);
                (samples[partner], samples[index]) = (None, Some(HeadToHead::pairs(players, pair)));
            }
        }
    }
    samples.into_iter().flatten().collect()
}

/// Letter case and spacing do not make another player.
pub(super) fn key_of(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase()
}

/// The N of a player that a match names `elo=N`, perhaps among words that leave its strength alone.
pub(super) fn dial_rating(name: &str) -> Option<u32> {
    const HARMLESS: [&str; 5] = [env!("CARGO_PKG_NAME"), "hash=", "threads=", "seed=", "#"];
    let name = name.to_lowercase();
    let is_telling = |word: &&str| !HARMLESS.iter().any(|start| word.starts_with(start));
    let [word] = Vec::from_iter(name.split_whitespace().filter(is_telling))[..] else {
        return None;
    };
    let number: f64 = word.strip_prefix("elo=")?.parse().ok()?;
    (0.0..=FARTHEST_ANCHOR).contains(&number).then(|| number.round() as u32)
}
