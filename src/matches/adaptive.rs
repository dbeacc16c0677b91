//! A match that rates one engine, against the dial at the engine's own strength.

use super::config::EngineConfig;
use super::game::PlayedGame;
use super::rating_list::{RatingList, RatingRow, Ratings, dial_rating};
use crate::engine::Elo;
use crate::stats::Staircase;

/// The two engines of such a match. The second gets its rating and its name before each game.
pub(super) fn with_dial(engine: &EngineConfig) -> Vec<EngineConfig> {
    let mut engine = engine.clone();
    if dial_rating(&engine.name).is_some() {
        // It would else be taken for one of its opponents.
        engine.name += " (rated)";
    }
    vec![engine, "name=dial elo=0 hash=1".parse().expect("these words are valid")]
}

/// What the games so far say of the first engine.
pub(super) struct AdaptiveRating {
    staircase: Staircase,
    list: RatingList,
}

impl AdaptiveRating {
    pub(super) fn new() -> Self {
        Self { staircase: Staircase::new(Elo::highest().number()), list: RatingList::default() }
    }

    /// The dial's rating in `pair`; none until more of the earlier games have ended.
    pub(super) fn opponent(&self, pair: u64) -> Option<u32> {
        self.staircase.opponent(pair)
    }

    pub(super) fn add(&mut self, game: &PlayedGame) {
        let is_black = game.index().is_multiple_of(2);
        let (opponent, score) =
            if is_black { (&game.white, game.score) } else { (&game.black, -game.score) };
        let opponent = dial_rating(opponent).unwrap_or_default();
        self.staircase.record(game.index() / 2, opponent, (score.signum() + 1) as usize);
        self.list.add(&game.record().expect("a game is checked as it is read"));
    }

    /// The engine among its opponents, just as a list of these games would have it.
    pub(super) fn ratings(&self) -> Ratings {
        self.list.fit(&[]).expect("only an anchor that is given can be refused")
    }

    /// What the user must know if the dial had no even opponent.
    pub(super) fn warning(&self) -> Option<String> {
        let RatingRow { name, elo_95: [low, high], games, wins, losses, .. } =
            self.ratings().rows.into_iter().find(|row| !row.anchor)?;
        let highest = Elo::highest();
        let why = match () {
            () if wins == games => "won every game, so its rating may be any amount higher".into(),
            () if losses == games => {
                "lost every game, so its rating may be any amount lower".into()
            }
            () if low > highest.number().into() => {
                format!("is above the dial's {highest}, so uneven games rate it, and less surely")
            }
            () if high < 0.0 => "is weaker than a random mover".into(),
            () => return None,
        };
        Some(format!("{name} {why}"))
    }
}
