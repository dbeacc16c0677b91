//! The one serialised shape of a judgement, a puzzle and a player's figures, which the program,
//! Python and the page all show. `docs/review.md` lists the keys.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Value, json};

use super::judgement::Judgement;
use super::puzzle::Puzzle;
use super::reason::Reason;
use super::summary::{Mistake, MoveStats, Overview, Phase, PlayerSummary};
use super::verdict::{Severity, Swing};
use crate::board::{Game, Move, Position};
use crate::json::{Number, serialize_as};
use crate::score::{Estimate, Score};

serialize_as! {
    Judgement: |judged| joined([scores(judged), verdict(judged)]);
    MoveStats: |stats| json!({
        "moves": stats.moves,
        "loss": Number(stats.loss),
        "mean_loss": stats.mean_loss().map(Number),
        "best_moves": stats.best_moves,
        "inaccuracies": stats.inaccuracies,
        "mistakes": stats.mistakes,
        "blunders": stats.blunders,
    });
    Overview: |it| json!({ "black": it.black, "white": it.white, "deciding_ply": it.deciding_ply });
    Puzzle: |puzzle| present(json!({
        "ply": puzzle.ply,
        "position": puzzle.position,
        "side": puzzle.position.side_to_move(),
        "solution": puzzle.solution,
        "score": puzzle.score,
        "exact": puzzle.score.is_exact(),
        "margin": Number(puzzle.margin),
        "played": puzzle.played,
        "loss": Number(puzzle.loss),
        "reason": puzzle.reason,
    }));
    Mistake: |it| joined([json!({ "game": it.games[0], "games": it.games }), json!(it.judgement)]);
    PlayerSummary: |it| {
        joined([json!({ "player": it.name, "games": it.games }), json!(it.total), details(it)])
    };
}

fn scores(judged: &Judgement) -> Value {
    json!({
        "ply": judged.ply,
        "side": judged.side(),
        "played": judged.played,
        "best": judged.best,
        "score": judged.best_score,
        "loss": Number(judged.loss()),
        "exact": judged.is_exact(),
        "played_score": judged.played_score,
        "best_line": judged.best_line,
        "played_line": judged.played_line,
        "position": judged.position,
        "depth": judged.depth,
    })
}

/// The keys that are there only if they apply.
fn verdict(judged: &Judgement) -> Value {
    present(json!({
        "mark": judged.severity().map(|severity| severity.to_string()),
        "swing": judged.swing,
        "lesson": judged.lesson(),
        "reason": judged.reason(),
        "given": judged.is_given.then_some(true),
    }))
}

/// `object` without its keys that are null.
fn present(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    object
}

fn details(player: &PlayerSummary) -> Value {
    let in_phase = |phase: Phase| {
        let (last, first) = phase.empties().into_inner();
        let name = json!({ "phase": phase.to_string(), "empties": [first, last] });
        joined([name, json!(player.in_phase(phase))])
    };
    json!({
        "wins": player.wins,
        "draws": player.draws,
        "losses": player.losses,
        "phases": Phase::ALL.map(in_phase),
        "worst": player.worst,
        "repeated": player.repeated(),
    })
}

/// One object with the keys of all `objects`.
fn joined<const N: usize>(objects: [Value; N]) -> Value {
    objects
        .iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(key, it)| (key, it.clone()))
        .collect()
}

/// A client that keeps only the serialised shape can hand a judgement back. Its scores are then
/// exact only if both were.
impl<'de> Deserialize<'de> for Judgement {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Keys {
            ply: usize,
            position: Position,
            score: f64,
            played_score: f64,
            exact: bool,
            best_line: Vec<Move>,
            played_line: Vec<Move>,
            #[serde(default)]
            depth: u32,
            #[serde(default)]
            given: bool,
            mark: Option<String>,
            swing: Option<Swing>,
        }
        let keys = Keys::deserialize(deserializer)?;
        Ok(Self {
            ply: keys.ply,
            position: keys.position,
            played: first_of(keys.position, &keys.played_line)?,
            played_score: score(keys.played_score, keys.exact),
            best: first_of(keys.position, &keys.best_line)?,
            best_score: score(keys.score, keys.exact),
            played_line: keys.played_line,
            best_line: keys.best_line,
            is_given: keys.given,
            swing: keys.swing,
            depth: keys.depth,
            severity: Severity::ALL.into_iter().find(|it| keys.mark == Some(it.to_string())),
        })
    }
}

impl<'de> Deserialize<'de> for Puzzle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Keys {
            ply: usize,
            position: Position,
            solution: Vec<Move>,
            score: f64,
            exact: bool,
            margin: f64,
            played: Move,
            loss: f64,
            reason: Option<Reason>,
        }
        let Keys { ply, position, solution, score: discs, exact, margin, played, loss, reason } =
            Keys::deserialize(deserializer)?;
        first_of(position, &solution)?;
        let score = score(discs, exact);
        Ok(Self { ply, position, solution, score, margin, played, loss, reason })
    }
}

fn score(discs: f64, is_exact: bool) -> Score {
    let value = Estimate::from_discs(discs);
    if is_exact { Score::exact(value.result_at_most()) } else { Score::estimated(value) }
}

/// The first move of a `line`, all of which must be legal from `position`.
fn first_of<E: de::Error>(position: Position, line: &[Move]) -> Result<Move, E> {
    let is_legal = Game::new(position).with_legal(line).moves().eq(line.iter().copied());
    line.first().copied().filter(|_| is_legal).ok_or_else(|| E::custom("expected a legal line"))
}
