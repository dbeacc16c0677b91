//! `outflank compare`: what each search technique saves, with MCTS beside them.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;

use super::positions::{BuiltIn, PositionArgs};
use super::yardstick::{Answer, Grade, Yardstick, answers, at_confidence};
use crate::board::{Move, Position};
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::output::{Outcome, print_json, print_line, progress_bar, rounded, table, warn};
use crate::cli::plot::{self, Axis, Panel, Point, Series};
use crate::engine::{Algorithm, Engine, Instruments, Options};
use crate::eval::Evaluator;
use crate::kernel::{Kernel, KernelTask};
use crate::mcts::Policy;
use crate::score::{Confidence, Estimate};
use crate::search::Limits;
use crate::search::textbook::{Method, Reversi, Textbook};

/// The solves are small enough for plain minimax to finish.
const BUILT_IN: BuiltIn = BuiltIn { count: 62, solve_empties: 11 };
/// The budgets of the plot, as divisors of `--simulations`.
const PLOTTED_FRACTIONS: [u64; 5] = [256, 64, 16, 4, 1];

/// Measure what each search technique saves, from plain minimax to ProbCut and MCTS
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  outflank compare --depth 6 --plot compare.svg
  outflank compare endgames.obf --solve --json")]
pub(crate) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// The depth of every search but MCTS
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    /// The confidences of the ProbCut rows
    #[arg(
        long = "confidence",
        value_name = "P,P,..",
        value_delimiter = ',',
        default_value = "99,73"
    )]
    confidences: Vec<Confidence>,
    /// The simulations of MCTS for each position
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    simulations: u64,
    /// Leave out a row that needs more than this many nodes on one position; never the last exact row
    #[arg(long, value_name = "N", default_value_t = 100_000_000)]
    node_limit: u64,
    /// Draw the nodes of each technique, and how MCTS improves with its budget; an old picture is replaced
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    /// Print one JSON object for each technique
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::Compare>,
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

impl Technique {
    fn all(args: &Args) -> Vec<(String, Self)> {
        let exact = [
            ("minimax", Self::Textbook(Method::Minimax)),
            ("branch-and-bound", Self::Textbook(Method::BranchAndBound)),
            ("alphabeta", Self::Textbook(Method::AlphaBeta)),
            ("ordering", Self::Parts { table: false, stability: false }),
            ("table", Self::Parts { table: true, stability: false }),
            ("stability", Self::Parts { table: true, stability: true }),
        ];
        let sampled = [("mcts-flat", Policy::Flat), ("mcts-ucb1", Policy::Ucb1)];
        let mut all = exact.map(|(name, technique)| (name.to_owned(), technique)).to_vec();
        all.extend(args.confidences.iter().map(|&p| (format!("probcut-{p}"), Self::ProbCut(p))));
        all.extend(
            sampled.map(|(name, policy)| (name.to_owned(), Self::Mcts(policy, args.simulations))),
        );
        all
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let picture = args.plot.as_deref().map(plot::claim).transpose()?;
    let (problems, outcome) = args.positions.load(BUILT_IN)?;
    let positions = problems.iter().map(|problem| problem.position).collect();
    let options = args.engine.options();
    let yardstick = Yardstick::new((!args.positions.solve).then_some(args.depth), &options)?;
    let mut comparison = Comparison { options, positions, yardstick, node_limit: args.node_limit };

    let mut rows = Vec::new();
    for (name, technique) in Technique::all(&args) {
        let Some(grade) = comparison.grade(&name, technique)? else {
            warn(format_args!(
                "{name} is left out: it needs more than {} nodes on a position",
                args.node_limit
            ));
            continue;
        };
        if args.json {
            print_json(&Json {
                technique: &name,
                nodes: grade.nodes,
                seconds: rounded(grade.seconds, 6),
                same_score: rounded(grade.same_score, 1),
                same_move: rounded(grade.same_move, 1),
                mean_loss: rounded(grade.mean_loss, 4),
            })?;
        }
        rows.push((name, technique, grade));
    }
    if !args.json {
        print_table(&rows)?;
    }
    if let Some(picture) = picture {
        picture
            .write(plot::svg(&[nodes_panel(&rows), comparison.budget_panel(args.simulations)?])?)?;
    }
    Ok(outcome)
}

#[derive(Serialize)]
struct Json<'a> {
    technique: &'a str,
    nodes: u64,
    seconds: f64,
    same_score: f64,
    same_move: f64,
    mean_loss: f64,
}

struct Comparison {
    options: Options,
    positions: Vec<Position>,
    yardstick: Yardstick,
    node_limit: u64,
}

impl Comparison {
    /// None if the technique could not finish.
    fn grade(&mut self, name: &str, technique: Technique) -> anyhow::Result<Option<Grade>> {
        let unpruned = at_confidence(&self.options, Confidence::CERTAIN);
        let (positions, limits) = (&self.positions, self.yardstick.limits());
        let found = match technique {
            Technique::Textbook(method) => self.textbook_answers(&Engine::new(unpruned)?, method),
            Technique::Parts { table, stability } => {
                self.partial_answers(Engine::new(unpruned)?, table, stability)
            }
            Technique::ProbCut(confidence) => Some(answers(
                &mut Engine::new(at_confidence(&self.options, confidence))?,
                positions,
                limits,
                name,
            )),
            Technique::Mcts(mcts_policy, simulations) => {
                let mut engine =
                    Engine::new(Options { algorithm: Algorithm::Mcts, mcts_policy, ..unpruned })?;
                Some(answers(&mut engine, positions, Limits::default().nodes(simulations), name))
            }
        };
        Ok(found.and_then(|found| self.mark(found)))
    }

    fn mark(&mut self, found: Vec<Answer>) -> Option<Grade> {
        let bar = progress_bar(found.len() as u64).with_message("unpruned");
        let answers = bar.wrap_iter(self.positions.iter().zip(found));
        let marks: Option<Vec<_>> =
            answers.map(|(&position, answer)| self.yardstick.mark(position, answer)).collect();
        bar.finish_and_clear();
        Some(Grade::of(&marks?))
    }

    fn textbook_answers(&self, engine: &Engine, method: Method) -> Option<Vec<Answer>> {
        let (evaluator, depth) =
            (&engine.weights().evaluator(), self.yardstick.depth.unwrap_or(u32::MAX));
        let search = |&position: &Position| {
            engine.kernel().run(TextbookSearch {
                textbook: Textbook::new(method, self.node_limit),
                evaluator,
                position,
                depth,
            })
        };
        self.positions.iter().map(search).collect()
    }

    /// A solve is asked for as a depth, since a requested solve would warm up with pruned searches.
    fn partial_answers(
        &self,
        mut engine: Engine,
        table: bool,
        stability: bool,
    ) -> Option<Vec<Answer>> {
        engine.instruments =
            Instruments { cut_log: None, without_table: !table, without_stability: !stability };
        engine.warm_up();
        let node_limit = if stability { u64::MAX } else { self.node_limit };
        let search = |&position: &Position| {
            let depth = self.yardstick.depth.unwrap_or(u32::MAX).min(position.empties());
            engine.new_game();
            let report = engine.search(position, Limits::default().depth(depth).nodes(node_limit));
            (report.depth() == depth).then(|| report.into())
        };
        self.positions.iter().map(search).collect()
    }

    fn budget_panel(&mut self, simulations: u64) -> anyhow::Result<Panel> {
        let mut series = Vec::new();
        for (name, policy) in
            [("flat", Policy::Flat), ("ucb1", Policy::Ucb1), ("ucb1-tuned", Policy::Ucb1Tuned)]
        {
            let mut points = Vec::new();
            for budget in PLOTTED_FRACTIONS.map(|fraction| simulations.div_ceil(fraction)) {
                let grade = self.grade(name, Technique::Mcts(policy, budget))?;
                points.extend(grade.map(|grade| Point::at(budget as f64, grade.same_move)));
            }
            series.push(Series::line(name, points));
        }
        Ok(Panel {
            title: "MCTS as its budget grows".into(),
            x: Axis { is_log: true, ..Axis::linear("simulations") },
            y: Axis { includes: vec![0.0, 100.0], ..Axis::linear("a best move found, %") },
            series,
        })
    }
}

struct TextbookSearch<'a> {
    textbook: Textbook,
    evaluator: &'a Evaluator<'a>,
    position: Position,
    depth: u32,
}

impl KernelTask for TextbookSearch<'_> {
    type Output = Option<Answer>;

    fn run<K: Kernel>(mut self, kernel: K) -> Option<Answer> {
        let began = Instant::now();
        let Self { evaluator, position, depth, .. } = self;
        let root =
            Reversi { kernel, evaluator, board: position.board(), depth, choice: Move::Pass };
        let (score, best) = self.textbook.search(&root)?;
        let (nodes, seconds) = (self.textbook.nodes, began.elapsed().as_secs_f64());
        Some(Answer { choice: best?.choice, score: Estimate(score), depth, nodes, seconds })
    }
}

type Row = (String, Technique, Grade);

fn print_table(rows: &[Row]) -> std::io::Result<()> {
    let mut table =
        table(&["technique", "nodes", "seconds", "same score", "same move", "discs lost"]);
    for (name, _, grade) in rows {
        table.add_row([
            name.clone(),
            indicatif::HumanCount(grade.nodes).to_string(),
            format!("{:.3}", grade.seconds),
            format!("{:.1}%", grade.same_score),
            format!("{:.1}%", grade.same_move),
            format!("{:.3}", grade.mean_loss),
        ]);
    }
    print_line(table)
}

fn nodes_panel(rows: &[Row]) -> Panel {
    let searches =
        rows.iter().filter(|(_, technique, _)| !matches!(technique, Technique::Mcts(..)));
    let points = (1..)
        .zip(searches)
        .map(|(step, (name, _, grade))| Point::at(grade.nodes as f64, step.into()).labelled(name));
    Panel {
        title: "Each technique added in turn".into(),
        x: Axis { is_log: true, ..Axis::linear("nodes") },
        y: Axis::linear("techniques"),
        series: vec![Series::line("", points)],
    }
}
