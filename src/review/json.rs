//! The one serialised shape of a judgement and of a player's figures, which the program, Python and
//! the page all show. `docs/review.md` lists the keys.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::judgement::Judgement;
use super::summary::{Mistake, MoveStats, Phase, PlayerSummary};
use crate::json::{Number, serialize_as};

serialize_as! {
    Judgement: |judged| joined([scores(judged), verdict(judged)]);
    MoveStats: |stats| json!({
        "moves": stats.moves,
        "mean_loss": stats.mean_loss().map(Number),
        "best_moves": stats.best_moves,
        "mistakes": stats.mistakes,
        "blunders": stats.blunders,
    });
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
    })
}

/// The keys that are there only if they apply.
fn verdict(judged: &Judgement) -> Value {
    let keys = [
        ("mark", json!(judged.severity().map(|severity| severity.to_string()))),
        ("swing", json!(judged.swing)),
        ("lesson", json!(judged.lesson())),
        ("given", json!(judged.is_given.then_some(true))),
    ];
    keys.into_iter().filter(|(_, value)| !value.is_null()).collect()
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
