//! Elo over time, without a fit for each moment.
//!
//! A player's rating after some games is its performance in them against its opponents' final
//! ratings. That is the equation which the joint fit solves, so the curve ends at its rating.

use std::collections::BTreeMap;

use super::field::Field;

/// A curve has about so many points.
const POINTS: usize = 120;
/// Before a player has so many games, or a twentieth of its own, its rating is only noise.
const LEAST_GAMES: usize = 4;
/// No performance is sought further than this from the final rating.
const REACH: f64 = 2000.0;

pub(super) struct Moment {
    /// Of all players.
    pub games: usize,
    pub elo: f64,
    /// The share of the player's own games that it has played.
    pub share: f64,
}

pub(super) fn history(field: &Field<'_>, player: usize) -> Vec<Moment> {
    let sides = (1..).zip(&field.games).flat_map(|(games, it)| it.sides().map(|it| (games, it)));
    let is_rated = |player: usize| field.rows[player].elo.is_finite();
    let own =
        Vec::from_iter(sides.filter(|(_, it)| it.0 == player && is_rated(it.0) && is_rated(it.1)));
    let (mut opponents, mut points, mut moments) = (BTreeMap::new(), 0.0, Vec::new());
    for (played, &(games, (_, opponent, won))) in (1_usize..).zip(&own) {
        *opponents.entry(opponent).or_insert(0.0) += 1.0;
        points += won;
        let is_due = played.is_multiple_of(own.len().div_ceil(POINTS)) || played == own.len();
        if is_due && played >= LEAST_GAMES.max(own.len() / 20) {
            let met = Vec::from_iter(opponents.iter().map(|(&it, &n)| (field.rows[it].elo, n)));
            let elo = performance(&met, points, field.rows[player].elo);
            moments.push(Moment { games, elo, share: played as f64 / own.len() as f64 });
        }
    }
    moments
}

/// The rating that expects `points` from so many games against each of these ratings.
fn performance(met: &[(f64, f64)], points: f64, near: f64) -> f64 {
    let games: f64 = met.iter().map(|it| it.1).sum();
    // As in the fit, a perfect score is given one more game, a draw.
    let is_perfect = points == 0.0 || points == games;
    let points = if is_perfect { games * (points + 0.5) / (games + 1.0) } else { points };
    let (mut low, mut high) = (near - REACH, near + REACH);
    while high - low > 0.05 {
        let elo = f64::midpoint(low, high);
        let expected = met.iter().map(|(other, n)| n / (1.0 + 10_f64.powf((other - elo) / 400.0)));
        *(if expected.sum::<f64>() < points { &mut low } else { &mut high }) = elo;
    }
    f64::midpoint(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_performance_is_the_elo_of_its_score() {
        for (points, elo) in [(30.0, 291.0), (20.0, 100.0), (40.0, 863.0), (0.0, -663.0)] {
            assert_eq!(performance(&[(100.0, 40.0)], points, 0.0).round(), elo);
        }
        assert_eq!(performance(&[(0.0, 9.0), (600.0, 9.0)], 9.0, 0.0).round(), 300.0);
    }
}
