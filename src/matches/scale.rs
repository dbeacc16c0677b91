//! Measures the scale of the dial, which `engine/dial/scale.jsonl` keeps.

use super::error::MatchError;
use super::plan::Match;
use super::rating_list::{RatingList, RatingRow};
use super::runner::MatchEvent;
use crate::engine::{Elo, rung_nodes};
use crate::search::{Control, Level};

/// About what a move costs beside its limit of nodes, most of it for the last moves' solves.
const BASE_NODES: f64 = 1500.0;
/// A level plays up to this many short matches, each against the rung that is then nearest to it.
const MATCHES_OF_A_LEVEL: u64 = 6;
/// Each of those is this many times shorter than that rung's own. Nothing is built on a level's
/// rating, and the dear levels would else take most of the time.
const LEVEL_MATCH_DIVISOR: u64 = 60;

/// Rates the rungs of the [dial](Elo), and the levels up to the first above it, by one fit in
/// which the random mover is 0. None if `control` stops it.
///
/// Neighbouring rungs play `games` games, and the dearer ones fewer: by the root of their cost,
/// which gives the least error for the time. `on_event` hears of each match.
pub fn measure_scale(
    games: u64,
    concurrency: usize,
    control: &Control,
    mut on_event: impl FnMut(MatchEvent<'_>),
) -> Result<Option<Vec<RatingRow>>, MatchError> {
    let rungs = Vec::from_iter((0..Elo::rungs().len()).map(Elo::rung_name));
    let words = |rung: usize| format!("name='{}' elo={}", rungs[rung], Elo::rungs()[rung]);
    let share = |rung| (games as f64 / (1.0 + rung_nodes(rung) as f64 / BASE_NODES).sqrt()) as u64;
    let (mut list, mut seed, mut rows) = (RatingList::default(), 0, Vec::new());
    let mut play = |engine: &str, rung: usize, games: u64| {
        seed += 1;
        let engines = vec![engine.parse()?, words(rung).parse()?];
        let games = Some(games.max(1).next_multiple_of(2));
        let asked = Match { engines, games, seed, concurrency, ..Match::default() };
        let result = asked.play(control, |event| {
            if let MatchEvent::Game(game, _) = event {
                list.add(&game.record().expect("the referee has checked the moves"));
            }
            on_event(event);
        })?;
        result.complete.then(|| Ok(list.fit(&[(rungs[0].clone(), 0.0)])?.rows)).transpose()
            as Result<_, MatchError>
    };

    for rung in 1..rungs.len() {
        let Some(fitted) = play(&words(rung), rung - 1, share(rung))? else { return Ok(None) };
        rows = fitted;
    }
    let elo = |rows: &[RatingRow], name: &str| {
        rows.iter().find(|row| row.name == name).map_or(0.0, |row| row.elo)
    };
    let mut guess = 0.0;
    for level in (1..).map_while(Level::new).map(|level| format!("level={level}")) {
        for _ in 0..MATCHES_OF_A_LEVEL.min(games) {
            let distance = |&rung: &usize| (elo(&rows, &rungs[rung]) - guess).abs() as u64;
            let nearest = (0..rungs.len()).min_by_key(distance).unwrap_or_default();
            let games = share(nearest) / LEVEL_MATCH_DIVISOR;
            let Some(fitted) = play(&level, nearest, games)? else { return Ok(None) };
            (guess, rows) = (elo(&fitted, &level), fitted);
        }
        if guess > elo(&rows, &rungs[rungs.len() - 1]) {
            break;
        }
    }
    Ok(Some(rows))
}
