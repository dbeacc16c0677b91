//! Scores a played move beside the best one.

use anyhow::Context;

use crate::board::{Color, Move, Position};
use crate::cli::batch::progress::Progress;
use crate::engine::{Algorithm, Engine, Options};
use crate::score::{Estimate, Score};
use crate::search::{Limits, Line, Report};

/// How many moves to score, until the played one is among them. It is usually among the first,
/// and the scores of bad moves are the dearest.
const WIDTHS: [usize; 3] = [1, 3, Options::ALL_MOVES];

/// One ply of a game. Both scores are the mover's, and come from one search.
pub(super) struct Judgement {
    pub ply: usize,
    pub side: Color,
    pub played: Move,
    pub played_score: Score,
    pub best: Move,
    pub best_score: Score,
}

impl Judgement {
    /// None if `report` gives no score for `played`.
    fn from_report(ply: usize, played: Move, report: &Report) -> Option<Self> {
        let played_line = report.lines().iter().find(|line| line.first_move() == played)?;
        // MCTS ranks by visits, so its first line may score below the played move.
        let first = &report.lines()[0];
        let value = |line: &Line| line.score().value;
        let best = if value(first) > value(played_line) { first } else { played_line };
        Some(Self {
            ply,
            side: report.position.side_to_move(),
            played,
            played_score: played_line.score(),
            best: best.first_move(),
            best_score: best.score(),
        })
    }

    /// Never negative.
    pub(super) fn loss(&self) -> Estimate {
        self.best_score.value - self.played_score.value
    }

    pub(super) fn is_exact(&self) -> bool {
        self.best_score.is_exact() && self.played_score.is_exact()
    }

    /// The loss with no more decimals than its scores have.
    pub(super) fn loss_text(&self) -> String {
        let decimals = if self.is_exact() { 0 } else { 2 };
        format!("{:.decimals$}", self.loss().as_discs())
    }
}

/// The moves of `side` that lost most, worst first.
pub(super) fn worst_mistakes(judgements: &[Judgement], side: Color) -> Vec<&Judgement> {
    const SHOWN: usize = 3;
    /// Less than this is within the error of an estimate.
    const SMALLEST_MISTAKE: Estimate = Estimate::discs(1);

    let is_mistake = |judged: &&Judgement| judged.side == side && judged.loss() >= SMALLEST_MISTAKE;
    let mut mistakes: Vec<_> = judgements.iter().filter(is_mistake).collect();
    mistakes.sort_by_key(|mistake| -mistake.loss());
    mistakes.truncate(SHOWN);
    mistakes
}

pub(super) struct Judge {
    engine: Engine,
    options: Options,
    limits: Limits,
    progress: Progress,
}

impl Judge {
    pub(super) fn new(options: Options, limits: Limits) -> anyhow::Result<Self> {
        Ok(Self {
            engine: Engine::new(options.clone())?,
            options,
            limits,
            progress: Progress::new(),
        })
    }

    pub(super) fn new_game(&mut self) {
        self.engine.new_game();
    }

    /// Leaves the terminal free for other messages.
    pub(super) fn rest(&mut self) {
        self.progress.clear();
    }

    pub(super) fn judge(
        &mut self,
        game: u64,
        ply: usize,
        position: Position,
        played: Move,
    ) -> anyhow::Result<Judgement> {
        let mut judgement = None;
        for (options, limits) in self.attempts() {
            self.engine.configure(options)?;
            let label = format_args!("game {game}, ply {ply}");
            let report = self.progress.search(&mut self.engine, position, limits, label);
            judgement = Judgement::from_report(ply, played, &report);
            if judgement.is_some() {
                break;
            }
        }
        self.progress.make_way_for_output();
        judgement.with_context(|| format!("game {game}, ply {ply}: {played} got no score"))
    }

    /// The searches to try in turn. A budget of time or nodes is spent on one search of every move.
    /// If it is too small to score them all, a search of one ply stands in.
    fn attempts(&self) -> Vec<(Options, Limits)> {
        let Limits { nodes, move_time, .. } = self.limits;
        let has_budget =
            nodes.is_some() || move_time.is_some() || self.options.algorithm == Algorithm::Mcts;
        let widths: &[usize] = if has_budget { &[Options::ALL_MOVES] } else { &WIDTHS };
        let scoring = |multipv| Options { multipv, ..self.options.clone() };

        let one_ply = Options { algorithm: Algorithm::Alphabeta, ..scoring(Options::ALL_MOVES) };
        let attempts = widths.iter().map(|&width| (scoring(width), self.limits));
        attempts.chain([(one_ply, Limits::default().depth(1))]).collect()
    }
}
