//! What each search technique saves, with MCTS beside them.

use std::time::Instant;

use serde::Serialize;

use super::baseline::{Answer, Baseline, Judged, answer, at_confidence, limits};
use super::error::Error;
use super::positions::Positions;
use crate::board::{Move, Position};
use crate::engine::{Algorithm, Engine, Options};
use crate::json::rounded;
use crate::kernel::{Kernel, KernelTask};
use crate::mcts::Policy;
use crate::plot::{Axis, Panel, Point, Series};
use crate::progress::{Observer, Stopped};
use crate::score::{Confidence, Estimate};
use crate::search::Limits;
use crate::search::textbook::{Method, Reversi, Textbook};

const BUILT_IN: usize = 62;
/// These solves are small enough for plain minimax to finish.
const SOLVE_EMPTIES: u32 = 11;
/// The budgets of MCTS's curve, as divisors of the simulations.
const PLOTTED_FRACTIONS: [u64; 5] = [256, 64, 16, 4, 1];

/// A comparison of techniques, from plain minimax to ProbCut and MCTS.
#[derive(Clone, Debug)]
pub struct Compare {
    /// What every technique searches.
    pub positions: Positions,
    /// Of every search but MCTS, unless the positions are solved.
    pub depth: u32,
    /// ProbCut gets a row for each.
    pub confidences: Vec<Confidence>,
    /// Of MCTS, for each position.
    pub simulations: u64,
    /// A technique that needs more on one position is left out, unless it is the whole search.
    pub node_limit: u64,
    /// Whether to make the charts, for which MCTS runs on smaller budgets too.
    pub charts: bool,
    /// Of the engines.
    pub options: Options,
}

/// One technique on all positions, beside the unpruned search.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CompareRow {
    /// Such as `alphabeta` or `probcut-73`.
    pub technique: String,
    /// In all.
    pub nodes: u64,
    /// In all.
    pub seconds: f64,
    /// In percent of the positions.
    pub same_score: f64,
    /// Likewise. A move that ties with the unpruned choice counts as the same.
    pub same_move: f64,
    /// In discs a move.
    pub mean_loss: f64,
}

/// The result of [`Compare`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// Each exact technique adds to the one before it.
    pub rows: Vec<CompareRow>,
    /// The nodes of each technique, and how MCTS improves with its budget.
    pub charts: Vec<Panel>,
}

#[derive(Clone, Copy)]
enum Technique {
    Textbook(Method),
    /// The real search without pruning, and without the parts that are not named.
    Parts {
        table: bool,
        stability: bool,
    },
    ProbCut(Confidence),
    Mcts(Policy, u64),
}

impl Compare {
    /// Measures the techniques in turn, and shows `on_row` each as it ends.
    pub fn run(
        &self,
        observer: &Observer,
        mut on_row: impl FnMut(&CompareRow),
    ) -> Result<Comparison, Error> {
        let listed = self.positions.list(BUILT_IN, SOLVE_EMPTIES, observer);
        let positions = Vec::from_iter(listed.iter().map(|it| it.position));
        let depth = (!self.positions.solve).then_some(self.depth);
        let mut baseline = Baseline::new(depth, &self.options, observer)?;
        let mut row = |name: &str, it| self.measure(name, it, &positions, &mut baseline, observer);

        let (mut result, mut nodes) = (Comparison::default(), Vec::new());
        for (name, technique) in self.techniques() {
            let Some(row) = row(&name, technique)? else {
                let limit = self.node_limit;
                observer.warn(format!(
                    "{name} is left out: it needs more than {limit} nodes on a position"
                ));
                continue;
            };
            if !matches!(technique, Technique::Mcts(..)) {
                nodes.push(Point::at(row.nodes as f64, nodes.len() as f64 + 1.0).labelled(name));
            }
            on_row(&row);
            result.rows.push(row);
        }
        if self.charts {
            let mut curves = Vec::new();
            for policy in [Policy::Flat, Policy::Ucb1, Policy::Ucb1Tuned] {
                let (name, mut points) = (policy.to_string(), Vec::new());
                for budget in PLOTTED_FRACTIONS.map(|fraction| self.simulations.div_ceil(fraction))
                {
                    let row = row(&name, Technique::Mcts(policy, budget))?;
                    points.extend(row.map(|row| Point::at(budget as f64, row.same_move)));
                }
                curves.push(Series::line(&name, points));
            }
            let [x, budget] = ["nodes", "simulations"].map(Axis::log);
            let (y, nodes) = (Axis::linear("techniques"), vec![Series::line("", nodes)]);
            let share = Axis { includes: vec![0.0, 100.0], ..Axis::linear("a best move found, %") };
            result.charts.push(Panel::new("Each technique added in turn", x, y, nodes));
            result.charts.push(Panel::new("MCTS as its budget grows", budget, share, curves));
        }
        Ok(result)
    }

    fn techniques(&self) -> impl Iterator<Item = (String, Technique)> {
        let exact = [
            ("minimax", Technique::Textbook(Method::Minimax)),
            ("branch-and-bound", Technique::Textbook(Method::BranchAndBound)),
            ("alphabeta", Technique::Textbook(Method::AlphaBeta)),
            ("ordering", Technique::Parts { table: false, stability: false }),
            ("table", Technique::Parts { table: true, stability: false }),
            ("stability", Technique::Parts { table: true, stability: true }),
        ];
        let pruned =
            self.confidences.iter().map(|&p| (format!("probcut-{p}"), Technique::ProbCut(p)));
        let sampled = [Policy::Flat, Policy::Ucb1]
            .map(|policy| (format!("mcts-{policy}"), Technique::Mcts(policy, self.simulations)));
        exact.map(|(name, it)| (name.to_owned(), it)).into_iter().chain(pruned).chain(sampled)
    }

    /// None if the technique could not finish.
    fn measure(
        &self,
        name: &str,
        technique: Technique,
        positions: &[Position],
        baseline: &mut Baseline,
        observer: &Observer,
    ) -> Result<Option<CompareRow>, Error> {
        let unpruned = at_confidence(&self.options, Confidence::CERTAIN);
        let mut engine = Engine::new(match technique {
            Technique::ProbCut(confidence) => at_confidence(&self.options, confidence),
            Technique::Mcts(mcts_policy, _) => {
                Options { algorithm: Algorithm::Mcts, mcts_policy, ..unpruned }
            }
            _ => unpruned,
        })?;
        engine.warm_up();
        let mut answers = Vec::new();
        for position in observer.track(name, positions) {
            let found = self.answer(technique, &mut engine, position, baseline.depth, observer)?;
            let Some(found) = found else { return Ok(None) };
            answers.push((position, found));
        }
        // The baseline searches only now, so as not to take the CPU's caches from what is timed.
        let judged = observer.track("unpruned", &answers).map(|(at, it)| baseline.judge(at, it));
        let judged: Vec<_> = judged.collect::<Result<_, _>>()?;
        observer.check()?;
        let mean =
            |of: fn(&Judged) -> f64| judged.iter().map(of).sum::<f64>() / judged.len() as f64;
        Ok(Some(CompareRow {
            technique: name.to_owned(),
            nodes: judged.iter().map(|it| it.answer.nodes).sum(),
            seconds: rounded(judged.iter().map(|it| it.answer.seconds).sum(), 6),
            same_score: rounded(100.0 * mean(|it| (it.error == 0.0).into()), 1),
            same_move: rounded(100.0 * mean(|it| (it.loss == 0.0).into()), 1),
            mean_loss: rounded(mean(|it| it.loss), 4),
        }))
    }

    /// None if it meets the limit of nodes.
    fn answer(
        &self,
        technique: Technique,
        engine: &mut Engine,
        position: Position,
        depth: Option<u32>,
        observer: &Observer,
    ) -> Result<Option<Answer>, Stopped> {
        let (limits, depth) = (limits(depth), depth.unwrap_or(u32::MAX).max(1));
        match technique {
            Technique::Textbook(method) => {
                let mut textbook = Textbook::new(method, self.node_limit);
                textbook.control = observer.control.clone();
                let found =
                    engine.kernel().run(TextbookSearch { textbook, engine, position, depth });
                observer.check().map(|()| found)
            }
            Technique::Parts { table, stability } => {
                engine.instruments.without_table = !table;
                engine.instruments.without_stability = !stability;
                // A solve is asked for as a depth, or it would warm up with pruned searches.
                let depth = depth.min(position.empties());
                let nodes = if stability { u64::MAX } else { self.node_limit };
                let limits = Limits::default().depth(depth).nodes(nodes);
                let found = answer(engine, position, limits, observer)?;
                Ok((found.depth == depth).then_some(found))
            }
            Technique::ProbCut(_) => answer(engine, position, limits, observer).map(Some),
            Technique::Mcts(_, simulations) => {
                answer(engine, position, Limits::default().nodes(simulations), observer).map(Some)
            }
        }
    }
}

struct TextbookSearch<'a> {
    textbook: Textbook,
    engine: &'a Engine,
    position: Position,
    depth: u32,
}

impl KernelTask for TextbookSearch<'_> {
    type Output = Option<Answer>;

    fn run<K: Kernel>(self, kernel: K) -> Option<Answer> {
        let Self { mut textbook, engine, position, depth } = self;
        let (evaluator, began) = (&engine.weights().evaluator(), Instant::now());
        let root =
            Reversi { kernel, evaluator, board: position.board(), depth, choice: Move::Pass };
        let (score, best) = textbook.search(&root)?;
        let (nodes, seconds) = (textbook.nodes, began.elapsed().as_secs_f64());
        Some(Answer { choice: best?.choice, score: Estimate(score), depth, nodes, seconds })
    }
}
