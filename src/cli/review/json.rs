//! A review for scripts. `docs/review.md` lists the keys.

use std::ops::Not;

use serde::Serialize;

use super::items::Entry;
use crate::cli::output::Number;
use crate::formats::Place;
use crate::review::{self, Judgement, Phase, PlayerSummary, Swing, Tally};

#[derive(Serialize)]
pub(super) struct Ply<'a> {
    game: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(flatten)]
    judged: Judged,
    player: Option<&'a str>,
    #[serde(skip_serializing_if = "Not::not")]
    given: bool,
}

#[derive(Serialize)]
struct Judged {
    ply: usize,
    side: String,
    played: String,
    best: String,
    score: Number,
    loss: Number,
    exact: bool,
    played_score: Number,
    best_line: Vec<String>,
    played_line: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    swing: Option<Swing>,
}

#[derive(Serialize)]
pub(super) struct Refusal<'a> {
    pub game: u64,
    #[serde(flatten)]
    pub place: &'a Place,
    pub error: &'a str,
}

#[derive(Serialize)]
pub(super) struct Player<'a> {
    player: &'a str,
    games: u64,
    #[serde(flatten)]
    total: Figures,
    wins: u64,
    draws: u64,
    losses: u64,
    phases: [InPhase; Phase::ALL.len()],
    worst: Vec<Mistake<'a>>,
    repeated: Vec<Mistake<'a>>,
}

#[derive(Serialize)]
struct Figures {
    moves: u64,
    mean_loss: Option<Number>,
    best_moves: u64,
    mistakes: u64,
    blunders: u64,
}

#[derive(Serialize)]
struct InPhase {
    phase: String,
    empties: [u32; 2],
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Mistake<'a> {
    game: u64,
    games: &'a [u64],
    position: String,
    #[serde(flatten)]
    judged: Judged,
}

impl<'a> Ply<'a> {
    pub(super) fn new(Entry { place, record, .. }: &'a Entry, judged: &Judgement) -> Self {
        let player = Some(record.player(judged.side()).name.as_str()).filter(|it| !it.is_empty());
        let file = place.is_one_of_several.then_some(&*place.file);
        Self { game: place.number, file, judged: judged.into(), player, given: judged.is_given }
    }
}

impl From<&Judgement> for Judged {
    fn from(judged: &Judgement) -> Self {
        Self {
            ply: judged.ply,
            side: judged.side().to_string(),
            played: judged.played.to_string(),
            best: judged.best.to_string(),
            score: Number(judged.best_score.discs()),
            loss: Number(judged.loss()),
            exact: judged.is_exact(),
            played_score: Number(judged.played_score.discs()),
            best_line: names(&judged.best_line),
            played_line: names(&judged.played_line),
            mark: judged.severity().map(|severity| severity.mark().symbol()),
            swing: judged.swing,
        }
    }
}

impl<'a> Player<'a> {
    pub(super) fn new(player: &'a PlayerSummary) -> Self {
        let in_phase = |phase: Phase| InPhase {
            phase: phase.to_string(),
            empties: [*phase.empties().end(), *phase.empties().start()],
            figures: player.in_phase(phase).into(),
        };
        Self {
            player: &player.name,
            games: player.games,
            total: player.total.into(),
            wins: player.wins,
            draws: player.draws,
            losses: player.losses,
            phases: Phase::ALL.map(in_phase),
            worst: player.worst.iter().map(Mistake::new).collect(),
            repeated: player.repeated().into_iter().map(Mistake::new).collect(),
        }
    }
}

impl From<Tally> for Figures {
    fn from(tally: Tally) -> Self {
        let Tally { moves, best_moves, mistakes, blunders, .. } = tally;
        Self { moves, mean_loss: tally.mean_loss().map(Number), best_moves, mistakes, blunders }
    }
}

impl<'a> Mistake<'a> {
    fn new(review::Mistake { games, judgement }: &'a review::Mistake) -> Self {
        let position = judgement.position.to_string();
        Self { game: games[0], games, position, judged: judgement.into() }
    }
}

fn names(moves: &[crate::Move]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}
