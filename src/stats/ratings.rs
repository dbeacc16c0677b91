//! Ratings on one scale, from the results among any number of players.
//!
//! The model is Bradley and Terry's, with a draw as half a win, and the fit is by maximum
//! likelihood. So two players who met only each other differ by the Elo of their score.
//!
//! That maximum is at infinity if some players never dropped a point against the others. Only then
//! is anything added: one virtual draw for such a set, shared among its results by how likely an
//! upset was in each. It so falls on the nearest opponents, and leaves other differences alone.
//!
//! Anchors are players whose ratings are given. The fit takes them all for one player, who has a
//! known handicap in each result.
//!
//! The intervals come from the Fisher information. They are scaled by the variance that the
//! results show (quasi-likelihood), which draws and paired openings make smaller than a coin's.

use std::f64::consts::LN_10;

use super::graph::components;
use super::laplacian::Laplacian;
use super::pentanomial::Pentanomial;
use super::student::student_t_95;

/// The fit works in logits.
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Newton's method ends when no difference moves by more than this many logits.
const PRECISION: f64 = 1e-6;
const MOST_ITERATIONS: usize = 200;
/// The variance of four games that are decided by a coin. It is added to what the results show and
/// to what the model expects, so that uniform results claim no certainty.
const PRIOR_VARIANCE: f64 = 1.0;
/// What that is worth in pairs of games.
const PRIOR_DEGREES: f64 = 2.0;

/// What one or more games between two players came to. Two players may have several of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeadToHead {
    players: [usize; 2],
    games: f64,
    /// The first player's.
    points: f64,
    /// How many independent samples the games are, and the sum of the squares of their points.
    samples: f64,
    squares: f64,
    /// The logits that the first player leads by if both have the same rating.
    handicap: f64,
}

impl HeadToHead {
    /// Independent games, with the results of the first of the `players`.
    pub fn games(players: [usize; 2], wins: u64, draws: u64, losses: u64) -> Self {
        let [games, wins, draws] = [wins + draws + losses, wins, draws].map(|count| count as f64);
        let (points, squares) = (wins + draws / 2.0, wins + draws / 4.0);
        Self { players, games, points, samples: games, squares, handicap: 0.0 }
    }

    /// Pairs of games, with the results of the first of the `players`. Repeats add no weight.
    pub fn pairs(players: [usize; 2], pairs: Pentanomial) -> Self {
        let samples = pairs.distinct();
        let weight = samples / pairs.pairs().max(1) as f64;
        let sum = |power| {
            pairs.outcomes().map(|(score, count)| weight * count * (2.0 * score).powi(power)).sum()
        };
        Self {
            players,
            games: 2.0 * samples,
            points: sum(1),
            samples,
            squares: sum(2),
            handicap: 0.0,
        }
    }

    /// The first player's, in logits.
    fn lead(&self, logits: &[f64]) -> f64 {
        logits[self.players[0]] - logits[self.players[1]] + self.handicap
    }

    /// The first player's expected score.
    fn expected(&self, logits: &[f64]) -> f64 {
        1.0 / (1.0 + (-self.lead(logits)).exp())
    }

    /// The variance of the points, if each game is a toss of a coin: `games p (1 - p)`.
    fn information(&self, logits: &[f64]) -> f64 {
        let p = self.expected(logits);
        self.games * p * (1.0 - p)
    }

    /// `Σ (points of a sample - its expected points)²`.
    fn squared_error(&self, logits: &[f64]) -> f64 {
        let mean = self.expected(logits) * self.games / self.samples;
        self.squares - 2.0 * mean * self.points + self.samples * mean * mean
    }

    /// `[a, b]` for each player `a` who scored against the other.
    fn scorers(&self) -> impl Iterator<Item = [usize; 2]> {
        let [first, second] = self.players;
        let scored = [self.points > 0.0, self.points < self.games];
        [[first, second], [second, first]].into_iter().zip(scored).filter(|it| it.1).map(|it| it.0)
    }
}

/// One player's place in a fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The lead over the mean of its group, unless that has the anchors.
    pub elo: f64,
    /// How far its 95% interval reaches either way.
    pub margin: f64,
    /// Players whom no chain of games links are in different groups, and cannot be compared. The
    /// groups are numbered from 0, the anchors' first and then the largest.
    pub group: usize,
}

/// The rating of each of the `players`, or none for one without a game against another.
///
/// ```
/// use outflank::stats::{HeadToHead, ratings};
///
/// let results = [HeadToHead::games([0, 1], 30, 0, 10), HeadToHead::games([1, 2], 30, 0, 10)];
/// let elo = ratings(3, &results).into_iter().flatten().map(|rating| rating.elo.round());
/// assert!(elo.eq([191.0, 0.0, -191.0]));
/// ```
///
/// # Panics
/// If a result names a player beyond their number.
pub fn ratings(players: usize, results: &[HeadToHead]) -> Vec<Option<Rating>> {
    fit(players, results, None)
}

/// Like [`ratings`], for as many players as `anchors` has. Those that have an Elo there keep it,
/// with no margin, and fix the scale of all who are linked to any of them.
///
/// ```
/// use outflank::stats::{HeadToHead, anchored_ratings};
///
/// let fitted = anchored_ratings(&[None, Some(1000.0)], &[HeadToHead::games([0, 1], 30, 0, 10)]);
/// assert_eq!(fitted[0].unwrap().elo.round(), 1191.0);
/// ```
pub fn anchored_ratings(anchors: &[Option<f64>], results: &[HeadToHead]) -> Vec<Option<Rating>> {
    let ground = anchors.iter().position(Option::is_some);
    let merged = |result: &HeadToHead| {
        let [first, second] = result.players.map(|player| anchors[player].unwrap_or(0.0));
        let players = result.players.map(|player| anchors[player].and(ground).unwrap_or(player));
        HeadToHead { players, handicap: (first - second) / ELO_PER_LOGIT, ..*result }
    };
    let fitted = fit(anchors.len(), &Vec::from_iter(results.iter().map(merged)), ground);
    let fixed = anchors.iter().map(|elo| elo.map(|elo| Rating { elo, margin: 0.0, group: 0 }));
    fixed.zip(fitted).map(|(fixed, fitted)| fixed.or(fitted)).collect()
}

/// The player who is the `ground` gets the rating 0.
fn fit(players: usize, results: &[HeadToHead], ground: Option<usize>) -> Vec<Option<Rating>> {
    let results = results.iter().filter(|it| it.games > 0.0 && it.players[0] != it.players[1]);
    let meetings = results.clone().flat_map(|it| [it.players, [it.players[1], it.players[0]]]);
    let group_of = components(players, meetings);

    // Each group numbers its members from 0.
    let (mut groups, mut places) = (vec![(Vec::new(), Vec::new()); players], Vec::new());
    for (player, &group) in group_of.iter().enumerate() {
        places.push(groups[group].0.len());
        groups[group].0.push(player);
    }
    for result in results {
        let players = result.players.map(|player| places[player]);
        groups[group_of[result.players[0]]].1.push(HeadToHead { players, ..*result });
    }
    let ground_in = |members: &[usize]| members.iter().position(|&player| Some(player) == ground);
    groups.retain(|(members, _)| members.len() > 1 || ground_in(members).is_some());
    groups.sort_by_cached_key(|(members, _)| {
        (ground_in(members).is_none(), players - members.len(), members[0])
    });

    let mut ratings = vec![None; players];
    for (group, (members, results)) in groups.iter().enumerate() {
        let fitted = fit_group(members.len(), results, ground_in(members));
        for (&player, (elo, margin)) in members.iter().zip(fitted) {
            ratings[player] = Some(Rating { elo, margin, group });
        }
    }
    ratings
}

/// The Elo and the margin of players who are all linked by `results`.
fn fit_group(
    players: usize,
    results: &[HeadToHead],
    ground: Option<usize>,
) -> impl Iterator<Item = (f64, f64)> {
    let tiers = components(players, results.iter().flat_map(HeadToHead::scorers));
    let (mut logits, mut padded) = (vec![0.0; players], Vec::new());
    // The first fit tells which upsets were likely.
    for _ in 0..2 {
        padded = with_virtual_draws(results, &tiers, &logits);
        maximise_likelihood(&mut logits, &padded);
    }

    let sum = |term: &dyn Fn(&HeadToHead) -> f64| results.iter().map(term).sum::<f64>();
    let samples = sum(&|result| result.samples);
    let degrees = (samples - (players - 1) as f64).max(0.0);
    let shown = sum(&|result| result.squared_error(&logits));
    let expected = sum(&|result| result.information(&logits)) * degrees / samples;
    let dispersion = (shown + PRIOR_VARIANCE) / (expected + PRIOR_VARIANCE);
    let scale = ELO_PER_LOGIT * dispersion.sqrt() * student_t_95(degrees + PRIOR_DEGREES);

    let mean = logits.iter().sum::<f64>() / players as f64;
    let zero = ground.map_or(mean, |ground| logits[ground]);
    let variances = information(&padded, &logits).variances(ground);
    let pairs = logits.into_iter().zip(variances);
    pairs.map(move |(logit, variance)| (ELO_PER_LOGIT * (logit - zero), scale * variance.sqrt()))
}

/// Within a tier, a chain of points leads from any player to any other. So a result between two
/// tiers is a whitewash. It gets its share of the winners' draw or the losers', whichever is more.
fn with_virtual_draws(results: &[HeadToHead], tiers: &[usize], logits: &[f64]) -> Vec<HeadToHead> {
    let whitewash = |result: &HeadToHead| {
        let [winner, loser] = result.scorers().next()?;
        let lead = if result.points > 0.0 { result.lead(logits) } else { -result.lead(logits) };
        let upsets = result.games / (1.0 + lead.exp());
        (tiers[winner] != tiers[loser]).then_some((tiers[winner], tiers[loser], upsets))
    };
    let mut totals = vec![[f64::MIN_POSITIVE; 2]; tiers.len()];
    for (winners, losers, upsets) in results.iter().filter_map(whitewash) {
        totals[winners][0] += upsets;
        totals[losers][1] += upsets;
    }
    let padded = |result: &HeadToHead| {
        let share = |(winners, losers, upsets): (usize, usize, f64)| {
            upsets / f64::min(totals[winners][0], totals[losers][1])
        };
        let draws = whitewash(result).map_or(0.0, share);
        HeadToHead { games: result.games + draws, points: result.points + draws / 2.0, ..*result }
    };
    results.iter().map(padded).collect()
}

/// Newton's method. A step that would move a difference by `d` is cut to `ln(1 + d)`, with which it
/// cannot overshoot.
fn maximise_likelihood(logits: &mut [f64], results: &[HeadToHead]) {
    for _ in 0..MOST_ITERATIONS {
        let mut gradient = vec![0.0; logits.len()];
        for result in results {
            let surplus = result.points - result.games * result.expected(logits);
            gradient[result.players[0]] += surplus;
            gradient[result.players[1]] -= surplus;
        }
        let step = information(results, logits).solve(gradient);
        let moves = results.iter().map(|it| (step[it.players[0]] - step[it.players[1]]).abs());
        let largest = moves.fold(0.0, f64::max);
        if largest < PRECISION {
            return;
        }
        let damping = largest.ln_1p() / largest;
        logits.iter_mut().zip(step).for_each(|(logit, step)| *logit += damping * step);
    }
}

fn information(results: &[HeadToHead], logits: &[f64]) -> Laplacian {
    let edges = results.iter().map(|result| (result.players, result.information(logits)));
    Laplacian { nodes: logits.len(), edges: edges.collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From rows of two players, the wins and the losses.
    fn fit(players: usize, rows: &[(usize, usize, u64, u64)]) -> Vec<Option<Rating>> {
        let result = |&(a, b, wins, losses)| HeadToHead::games([a, b], wins, 0, losses);
        ratings(players, &Vec::from_iter(rows.iter().map(result)))
    }

    /// Each player's lead over the next.
    fn gaps(players: usize, rows: &[(usize, usize, u64, u64)]) -> Vec<f64> {
        let elo = Vec::from_iter(fit(players, rows).into_iter().map(|it| it.unwrap().elo));
        elo.windows(2).map(|pair| (pair[0] - pair[1]).round()).collect()
    }

    #[test]
    fn a_score_that_is_not_perfect_is_not_shrunk() {
        assert_eq!(gaps(2, &[(0, 1, 39, 1)]), [636.0]);
        assert_eq!(gaps(3, &[(0, 1, 39, 1), (2, 1, 1, 39), (0, 2, 40, 0)]), [641.0, 641.0]);
    }

    #[test]
    fn a_perfect_score_counts_one_more_draw_and_hardly_moves_the_others() {
        assert_eq!(gaps(2, &[(0, 1, 40, 0)]), [763.0]);
        assert_eq!(gaps(4, &[(0, 1, 40, 0), (1, 2, 40, 0), (3, 2, 0, 40)]), [763.0; 3]);
        let found = gaps(3, &[(0, 1, 39, 1), (1, 2, 40, 0), (0, 2, 40, 0)]);
        assert!((630.0..=636.0).contains(&found[0]) && found[1] > 750.0, "{found:?}");
    }

    #[test]
    fn a_long_ladder_of_whitewashes_stays_finite_and_in_order() {
        let players = 60;
        let rows = (0..players).flat_map(|a| (a + 1..players).map(move |b| (a, b, 10, 0)));
        let rows = Vec::from_iter(rows);
        assert!(gaps(players, &rows).iter().all(|gap| (400.0..700.0).contains(gap)));
        assert!(fit(players, &rows).iter().all(|rating| rating.unwrap().margin.is_finite()));
    }

    #[test]
    fn groups_that_never_met_are_told_apart() {
        let found = fit(7, &[(0, 5, 3, 1), (1, 2, 5, 5), (2, 3, 4, 0), (4, 4, 9, 0), (4, 0, 0, 0)]);
        let groups = found.iter().map(|rating| rating.map(|rating| rating.group));
        assert!(groups.eq([Some(1), Some(0), Some(0), Some(0), None, Some(1), None]));
        assert_eq!([0, 5].map(|player| found[player].unwrap().elo.round()), [95.0, -95.0]);
    }

    #[test]
    fn anchors_keep_their_ratings_and_join_their_groups() {
        let anchors = [Some(1000.0), None, Some(3000.0), None, None, None, None];
        let rows =
            [([1, 0], 30, 10), ([2, 3], 30, 10), ([0, 2], 9, 0), ([4, 5], 1, 1), ([6, 0], 40, 0)];
        let results =
            rows.map(|(players, wins, losses)| HeadToHead::games(players, wins, 0, losses));
        let found = Vec::from_iter(anchored_ratings(&anchors, &results).into_iter().flatten());
        let elo = found.iter().map(|rating| rating.elo.round());
        assert!(elo.eq([1000.0, 1191.0, 3000.0, 2809.0, 0.0, 0.0, 1763.0]), "{found:?}");
        assert!(found.iter().map(|rating| rating.group).eq([0, 0, 0, 0, 1, 1, 0]));
        // 40 games at 75% have a standard error of 63 Elo.
        assert!(found[0].margin == 0.0 && (115.0..135.0).contains(&found[1].margin), "{found:?}");
    }

    #[test]
    fn two_players_get_the_interval_of_their_pairs() {
        let mut pairs = Pentanomial::default();
        (0..1000).for_each(|index| pairs.record([0, 1, 2, 2, 2, 3, 4, 4][index % 8], false));
        let first = ratings(2, &[HeadToHead::pairs([0, 1], pairs)])[0].unwrap();
        let [low, high] = pairs.elo_95();
        assert!((2.0 * first.elo - pairs.elo()).abs() < 0.01);
        assert!((4.0 * first.margin / (high - low) - 1.0).abs() < 0.01, "{first:?}");
    }
}
