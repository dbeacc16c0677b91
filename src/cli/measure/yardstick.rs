//! Runs a search over a set of positions, and holds its answers against the unpruned ones.

use std::collections::hash_map::{Entry, HashMap};

use crate::board::{Move, Position};
use crate::cli::interrupt;
use crate::cli::output::progress_bar;
use crate::engine::{Engine, Options};
use crate::score::{Confidence, Estimate};
use crate::search::{Control, Limits, Report};

#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub choice: Move,
    pub score: Estimate,
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
}

impl From<Report> for Answer {
    fn from(report: Report) -> Self {
        let choice = report.best_move().expect("finished games are not measured");
        Self {
            choice,
            score: report.score().value,
            depth: report.depth(),
            nodes: report.nodes(),
            seconds: report.elapsed().as_secs_f64(),
        }
    }
}

/// An answer beside the unpruned one, in discs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    answer: Answer,
    /// How much worse its move is than the best.
    pub loss: f64,
    /// How far off its score is, either way.
    pub error: f64,
}

/// Totals, shares in percent, and means in discs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grade {
    pub nodes: u64,
    pub seconds: f64,
    pub same_score: f64,
    /// A move that ties with the unpruned choice counts as the same.
    pub same_move: f64,
    pub mean_loss: f64,
}

impl Grade {
    pub(super) fn of(marks: &[Mark]) -> Self {
        let mean =
            |value: fn(&Mark) -> f64| marks.iter().map(value).sum::<f64>() / marks.len() as f64;
        Self {
            nodes: marks.iter().map(|mark| mark.answer.nodes).sum(),
            seconds: marks.iter().map(|mark| mark.answer.seconds).sum(),
            same_score: 100.0 * mean(|mark| (mark.error == 0.0).into()),
            same_move: 100.0 * mean(|mark| (mark.loss == 0.0).into()),
            mean_loss: mean(|mark| mark.loss),
        }
    }
}

/// The unpruned search. Each method that searches gives none if the user interrupts it.
pub(super) struct Yardstick {
    /// None for a solve.
    pub depth: Option<u32>,
    engine: Engine,
    truths: HashMap<Position, Answer>,
    losses: HashMap<(Position, Move), f64>,
}

impl Yardstick {
    /// `options` are those of the searches to be measured. Here they are made to prune nothing.
    pub(super) fn new(depth: Option<u32>, options: &Options) -> anyhow::Result<Self> {
        let engine = Engine::new(at_confidence(options, Confidence::CERTAIN))?;
        Ok(Self { depth, engine, truths: HashMap::new(), losses: HashMap::new() })
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(super) fn limits(&self) -> Limits {
        limits(self.depth)
    }

    pub(super) fn truth(&mut self, position: Position) -> Option<Answer> {
        Some(match self.truths.entry(position) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                *new.insert(answer(&mut self.engine, position, limits(self.depth))?)
            }
        })
    }

    pub(super) fn mark(&mut self, position: Position, answer: Answer) -> Option<Mark> {
        let truth = self.truth(position)?;
        let loss = match self.losses.get(&(position, answer.choice)) {
            _ if answer.choice == truth.choice => 0.0,
            Some(&known) => known,
            None => (truth.score + self.reply_to(position, answer.choice)?).as_discs(),
        };
        self.losses.insert((position, answer.choice), loss);
        Some(Mark { answer, loss, error: (answer.score - truth.score).as_discs().abs() })
    }

    /// The opponent's score after `choice`.
    fn reply_to(&mut self, position: Position, choice: Move) -> Option<Estimate> {
        let child = position.play(choice).expect("searches choose legal moves");
        self.engine.new_game();
        Some(match self.depth.map(|depth| depth - choice.discs_placed()) {
            Some(0) => self.engine.estimate(child.board()),
            depth => search(&mut self.engine, child, limits(depth))?.score().value,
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

/// None if the user interrupts it.
pub(super) fn search(engine: &mut Engine, position: Position, limits: Limits) -> Option<Report> {
    let control = Control::new();
    let report = engine.search_with(position, limits, &control, |_| {
        if interrupt::is_requested() {
            control.stop();
        }
    });
    (!interrupt::is_requested()).then_some(report)
}

/// Like [`search`], by an engine that has forgotten all earlier ones.
pub(super) fn answer(engine: &mut Engine, position: Position, limits: Limits) -> Option<Answer> {
    engine.new_game();
    search(engine, position, limits).map(Answer::from)
}

pub(super) fn answers(
    engine: &mut Engine,
    positions: &[Position],
    limits: Limits,
    label: &str,
) -> Vec<Answer> {
    engine.warm_up();
    let bar = progress_bar(positions.len() as u64).with_message(label.to_owned());
    let each = bar.wrap_iter(positions.iter());
    let answers = each.map_while(|&position| answer(engine, position, limits)).collect();
    bar.finish_and_clear();
    answers
}

fn limits(depth: Option<u32>) -> Limits {
    depth.map_or(Limits::solve(), |depth| Limits::default().depth(depth))
}
