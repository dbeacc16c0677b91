//! Runs a search over a set of positions, and holds its answers against the unpruned ones.

use std::collections::HashMap;

use crate::board::{Move, Position};
use crate::cli::output::progress_bar;
use crate::engine::{Engine, Options};
use crate::score::{Confidence, Estimate};
use crate::search::{Limits, Report};

#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub choice: Move,
    pub score: Estimate,
    pub nodes: u64,
    pub seconds: f64,
}

impl From<Report> for Answer {
    fn from(report: Report) -> Self {
        let choice = report.best_move().expect("finished games are not measured");
        Self {
            choice,
            score: report.score().value,
            nodes: report.nodes,
            seconds: report.elapsed.as_secs_f64(),
        }
    }
}

/// Totals, shares in percent, and means in discs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grade {
    pub nodes: u64,
    pub seconds: f64,
    pub same_score: f64,
    /// A move that ties with the unpruned choice counts as the same.
    pub same_move: f64,
    pub mean_loss: f64,
    pub mean_error: f64,
}

pub(super) struct Yardstick {
    pub positions: Vec<Position>,
    /// None for a solve.
    pub depth: Option<u32>,
    /// The unpruned answers.
    pub truths: Vec<Answer>,
    engine: Engine,
    losses: HashMap<(Position, Move), Estimate>,
}

impl Yardstick {
    /// `options` are those of the searches to be measured. Here they are made to prune nothing.
    pub(super) fn new(
        positions: Vec<Position>,
        depth: Option<u32>,
        options: &Options,
    ) -> anyhow::Result<Self> {
        let mut engine = Engine::new(at_confidence(options, Confidence::CERTAIN))?;
        let truths = answers(&mut engine, &positions, limits(depth), "unpruned");
        Ok(Self { positions, depth, truths, engine, losses: HashMap::new() })
    }

    pub(super) fn limits(&self) -> Limits {
        limits(self.depth)
    }

    pub(super) fn grade(&mut self, answers: &[Answer]) -> Grade {
        let share = 1.0 / answers.len() as f64;
        let mut grade = Grade::default();
        for (index, answer) in answers.iter().enumerate() {
            let (loss, error) =
                (self.loss(index, answer.choice), answer.score - self.truths[index].score);
            grade.nodes += answer.nodes;
            grade.seconds += answer.seconds;
            grade.same_score += 100.0 * share * f64::from(error == Estimate::ZERO);
            grade.same_move += 100.0 * share * f64::from(loss == Estimate::ZERO);
            grade.mean_loss += share * loss.as_discs();
            grade.mean_error += share * error.as_discs().abs();
        }
        grade
    }

    /// How much worse than the best move `choice` is, by the unpruned search.
    fn loss(&mut self, index: usize, choice: Move) -> Estimate {
        let (position, truth) = (self.positions[index], self.truths[index]);
        if choice == truth.choice {
            return Estimate::ZERO;
        }
        *self.losses.entry((position, choice)).or_insert_with(|| {
            let child = position.play(choice).expect("searches choose legal moves");
            let depth = self.depth.map(|depth| depth - choice.discs_placed());
            self.engine.new_game();
            let reply = match depth {
                Some(0) => self.engine.estimate(child.board()),
                _ => self.engine.search(child, limits(depth)).score().value,
            };
            truth.score + reply
        })
    }
}

/// `options` for one line of alpha-beta at `confidence`, in the midgame and the endgame.
pub(super) fn at_confidence(options: &Options, confidence: Confidence) -> Options {
    let Options { threads, hash_mb, seed, kernel, exploration, mcts_leaf, .. } = *options;
    let (weights, endgame_confidence) = (options.weights.clone(), Some(confidence));
    Options {
        threads,
        hash_mb,
        seed,
        kernel,
        exploration,
        mcts_leaf,
        weights,
        confidence,
        endgame_confidence,
        ..Options::default()
    }
}

/// Searches each position afresh.
pub(super) fn answers(
    engine: &mut Engine,
    positions: &[Position],
    limits: Limits,
    label: &str,
) -> Vec<Answer> {
    engine.warm_up();
    let bar = progress_bar(positions.len() as u64).with_message(label.to_owned());
    let search = |&position: &Position| {
        engine.new_game();
        engine.search(position, limits).into()
    };
    let answers = bar.wrap_iter(positions.iter()).map(search).collect();
    bar.finish_and_clear();
    answers
}

fn limits(depth: Option<u32>) -> Limits {
    depth.map_or(Limits::solve(), |depth| Limits::default().depth(depth))
}
