//! The unpruned search, against which other searches are held.

use std::collections::HashMap;

use crate::board::{Move, Position};
use crate::engine::{Engine, EngineError, Options};
use crate::progress::{Observer, Stopped};
use crate::score::{Confidence, Estimate};
use crate::search::Limits;

/// What one search found, and what it took.
#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub choice: Move,
    pub score: Estimate,
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
}

/// An answer beside the baseline's, in discs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Judged {
    pub answer: Answer,
    /// How much worse its move is than the best.
    pub loss: f64,
    /// How far off its score is, either way.
    pub error: f64,
}

pub(super) struct Baseline<'a> {
    /// None for a solve.
    pub depth: Option<u32>,
    pub engine: Engine,
    answers: HashMap<Position, Answer>,
    losses: HashMap<(Position, Move), f64>,
    observer: &'a Observer<'a>,
}

impl<'a> Baseline<'a> {
    /// `options` are those of the searches to be measured. Here they are made to prune nothing.
    pub(super) fn new(
        depth: Option<u32>,
        options: &Options,
        observer: &'a Observer,
    ) -> Result<Self, EngineError> {
        let engine = Engine::new(at_confidence(options, Confidence::CERTAIN))?;
        Ok(Self { depth, engine, answers: HashMap::new(), losses: HashMap::new(), observer })
    }

    pub(super) fn answer(&mut self, position: Position) -> Result<Answer, Stopped> {
        if !self.answers.contains_key(&position) {
            let found = answer(&mut self.engine, position, limits(self.depth), self.observer)?;
            self.answers.insert(position, found);
        }
        Ok(self.answers[&position])
    }

    pub(super) fn judge(&mut self, position: Position, answer: Answer) -> Result<Judged, Stopped> {
        let best = self.answer(position)?;
        let loss = match self.losses.get(&(position, answer.choice)) {
            _ if answer.choice == best.choice => 0.0,
            Some(&known) => known,
            None => (best.score + self.reply_to(position, answer.choice)?).as_discs(),
        };
        self.losses.insert((position, answer.choice), loss);
        Ok(Judged { answer, loss, error: (answer.score - best.score).as_discs().abs() })
    }

    /// The opponent's score after `choice`.
    fn reply_to(&mut self, position: Position, choice: Move) -> Result<Estimate, Stopped> {
        let child = position.play(choice).expect("searches choose legal moves");
        self.engine.new_game();
        Ok(match self.depth.map(|depth| depth.max(1) - choice.discs_placed()) {
            Some(0) => self.engine.estimate(child.board()),
            depth => self.observer.search(&mut self.engine, child, limits(depth))?.score().value,
        })
    }
}

/// `options` for one line of alpha-beta at `confidence`, in the midgame and the endgame.
pub(super) fn at_confidence(options: &Options, confidence: Confidence) -> Options {
    let Options { threads, hash_mb, seed, kernel, exploration, mcts_leaf, .. } = *options;
    let (weights, endgame_confidence) = (options.weights.clone(), Some(confidence));
    let pruning = Options { confidence, endgame_confidence, ..Options::default() };
    Options { threads, hash_mb, seed, kernel, exploration, mcts_leaf, weights, ..pruning }
}

/// A search by an engine that has forgotten all earlier ones.
pub(super) fn answer(
    engine: &mut Engine,
    position: Position,
    limits: Limits,
    observer: &Observer,
) -> Result<Answer, Stopped> {
    engine.new_game();
    let report = observer.search(engine, position, limits)?;
    let choice = report.best_move().expect("finished games are not measured");
    let (score, seconds) = (report.score().value, report.elapsed().as_secs_f64());
    Ok(Answer { choice, score, depth: report.depth(), nodes: report.nodes(), seconds })
}

/// To `depth`, or else to the end.
pub(super) fn limits(depth: Option<u32>) -> Limits {
    depth.map_or(Limits::solve(), |depth| Limits::default().depth(depth))
}
