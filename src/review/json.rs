//! The one serialised shape of a judgement and of a player's figures, which the program, Python and
//! the page all show. `docs/review.md` lists the keys.

use std::ops::Not;

use serde::{Serialize, Serializer};

use super::judgement::Judgement;
use super::summary::{Mistake, MoveStats, Phase, PlayerSummary};
use super::verdict::{Severity, Swing};
use crate::board::{Color, Move, Position};
use crate::json::{Number, serialize_as};
use crate::score::Score;

serialize_as! {
    Severity: |severity| severity.mark().symbol();
    Judgement: |judged| JudgementKeys {
        ply: judged.ply,
        side: judged.side(),
        played: judged.played,
        best: judged.best,
        score: judged.best_score,
        loss: Number(judged.loss()),
        exact: judged.is_exact(),
        played_score: judged.played_score,
        best_line: &judged.best_line,
        played_line: &judged.played_line,
        position: judged.position,
        mark: judged.severity(),
        swing: judged.swing,
        lesson: judged.lesson(),
        given: judged.is_given,
    };
    MoveStats: |stats| StatsKeys {
        moves: stats.moves,
        mean_loss: stats.mean_loss().map(Number),
        best_moves: stats.best_moves,
        mistakes: stats.mistakes,
        blunders: stats.blunders,
    };
    Mistake: |it| MistakeKeys { game: it.games[0], games: &it.games, judgement: &it.judgement };
    PlayerSummary: |player| PlayerKeys {
        player: &player.name,
        games: player.games,
        total: player.total,
        wins: player.wins,
        draws: player.draws,
        losses: player.losses,
        phases: Phase::ALL.map(|phase| PhaseKeys {
            phase: phase.to_string(),
            empties: [*phase.empties().end(), *phase.empties().start()],
            stats: player.in_phase(phase),
        }),
        worst: &player.worst,
        repeated: player.repeated(),
    };
}

#[derive(Serialize)]
struct JudgementKeys<'a> {
    ply: usize,
    side: Color,
    played: Move,
    best: Move,
    score: Score,
    loss: Number,
    exact: bool,
    played_score: Score,
    best_line: &'a [Move],
    played_line: &'a [Move],
    position: Position,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<Severity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    swing: Option<Swing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    given: bool,
}

#[derive(Serialize)]
struct StatsKeys {
    moves: u64,
    mean_loss: Option<Number>,
    best_moves: u64,
    mistakes: u64,
    blunders: u64,
}

#[derive(Serialize)]
struct MistakeKeys<'a> {
    game: u64,
    games: &'a [u64],
    #[serde(flatten)]
    judgement: &'a Judgement,
}

#[derive(Serialize)]
struct PlayerKeys<'a> {
    player: &'a str,
    games: u64,
    #[serde(flatten)]
    total: MoveStats,
    wins: u64,
    draws: u64,
    losses: u64,
    phases: [PhaseKeys; Phase::ALL.len()],
    worst: &'a [Mistake],
    repeated: Vec<&'a Mistake>,
}

#[derive(Serialize)]
struct PhaseKeys {
    phase: String,
    empties: [u32; 2],
    #[serde(flatten)]
    stats: MoveStats,
}
