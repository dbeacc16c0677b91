//! Chooses the cheapest proof of the likeliest result, and the next job toward it.
//!
//! The *plan* is never stored. It follows from the graph: an upper bound needs every move, and a
//! lower bound the one move with the best [`Prospect`]. So a result that goes against a prediction
//! changes the plan by itself, and the same results always give the same plan.

use std::collections::HashSet;

use super::bounds::{Bounds, Claim, STEP, rounded};
use super::graph::{Graph, VertexId};
use super::size::proof_nodes;
use crate::board::Move;
use crate::score::Discs;
use crate::search::Bound;

/// A claim that is expected to hold by `margin` discs fails with odds of
/// `ODDS * exp(-margin / ERROR_DISCS)`,
const ERROR_DISCS: f64 = 2.0;
const UNTESTED_ODDS: f64 = 0.6;
/// or these once a pruned solve has agreed.
const PREDICTED_ODDS: f64 = 0.1;

/// What is asked of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Aim {
    /// How many of the best moves get a score.
    pub lines: usize,
    /// Scores at or beyond its ends are not told apart.
    pub window: Bounds,
}

impl Aim {
    pub(super) fn new(lines: usize, is_win_loss_draw: bool) -> Self {
        let window =
            if is_win_loss_draw { Bounds { lower: -STEP, upper: STEP } } else { Bounds::ANY };
        Self { lines: lines.max(1), window }
    }
}

/// A move of the root, and what is to be shown of its score.
#[derive(Clone, Copy, Debug)]
pub(super) struct RootClaim {
    pub choice: Move,
    pub child: VertexId,
    pub score: Bounds,
}

impl RootClaim {
    /// About the position after the move. They may be trivial.
    pub(super) fn claims(self) -> [Claim; 2] {
        [-Claim::at_least(self.score.lower), -Claim::at_most(self.score.upper)]
    }
}

/// All predictions come before any proof, since one that fails may make many proofs needless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Predict,
    Prove,
}

/// A claim about a vertex that is not split, which needs a job.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenClaim {
    pub stage: Stage,
    pub id: VertexId,
    pub claim: Claim,
}

/// What remains to be done for a claim.
#[derive(Clone, Copy, Debug, Default)]
struct Prospect {
    /// A transposition counts each time.
    nodes: f64,
    /// None if all that remains is being worked on.
    next: Option<OpenClaim>,
}

impl Prospect {
    /// Of both, with the jobs of `self` first in each stage.
    fn and(self, other: Self) -> Self {
        let next = self.next.into_iter().chain(other.next).min_by_key(|open| open.stage);
        Self { nodes: self.nodes + other.nodes, next }
    }
}

#[derive(Debug)]
pub(super) struct Planner {
    graph: Graph,
    pub aim: Aim,
    /// Those with a job under way.
    busy: HashSet<VertexId>,
    /// For each vertex, until it or one below it changes.
    prospects: Vec<Vec<(Claim, Prospect)>>,
}

impl Planner {
    pub(super) fn new(graph: Graph, aim: Aim) -> Self {
        Self { prospects: vec![Vec::new(); graph.len()], graph, aim, busy: HashSet::new() }
    }

    pub(super) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Ends the job on `id` with what `change` does to it.
    pub(super) fn update<T>(&mut self, id: VertexId, change: impl FnOnce(&mut Graph) -> T) -> T {
        let outcome = change(&mut self.graph);
        self.prospects.resize(self.graph.len(), Vec::new());
        self.busy.remove(&id);
        self.forget(id);
        outcome
    }

    /// The claim that is most in need of a job, which it is then taken to have.
    pub(super) fn take_next(&mut self) -> Option<OpenClaim> {
        let root = &self.graph[VertexId::ROOT];
        let whole = if root.is_split() {
            let prospects = self.claims().into_iter().map(|(id, claim)| self.prospect(id, claim));
            prospects.fold(Prospect::default(), Prospect::and)
        } else {
            self.prospect(VertexId::ROOT, Claim::at_most(rounded(root.guess)))
        };
        let open = whole.next?;
        self.busy.insert(open.id);
        self.forget(open.id);
        Some(open)
    }

    pub(super) fn is_done(&mut self) -> bool {
        let (claims, root) = (self.claims(), &self.graph[VertexId::ROOT]);
        let is_proven = |&(id, claim): &(VertexId, Claim)| self.graph[id].proven.support(claim);
        root.position.is_over() || root.is_split() && claims.iter().all(is_proven)
    }

    /// The nodes that the plan still needs, by the model of [`proof_nodes`].
    pub(super) fn nodes_left(&mut self) -> f64 {
        let (mut open, root) = (self.claims(), &self.graph[VertexId::ROOT]);
        if !root.is_split() {
            open.push((VertexId::ROOT, Claim::at_most(rounded(root.guess))));
        }
        let (mut nodes, mut seen) = (0.0, HashSet::new());
        while let Some((id, claim)) = open.pop() {
            let vertex = &self.graph[id];
            if vertex.proven.support(claim) || !seen.insert((id, claim.key())) {
                continue;
            }
            if !vertex.is_split() {
                nodes += proof_nodes(vertex.position, vertex.guess, claim);
            }
            open.extend(self.needed_children(id, claim).into_iter().map(|child| (child, -claim)));
        }
        nodes
    }

    /// The likeliest result: the root's moves, best first. Those beyond the aim's lines need only be
    /// no better than the last of these.
    pub(super) fn root_claims(&mut self) -> Vec<RootClaim> {
        let Aim { lines, window } = self.aim;
        let mut ranked: Vec<(Discs, f64, VertexId, Move)> = Vec::new();
        for (child, choice) in self.graph[VertexId::ROOT].children.clone() {
            let guess = -self.graph[child].guess;
            let score = window.nearest(rounded(guess));
            // Of equal moves, the one that is the cheapest to prove. If all lose, the best.
            let cost = if score > window.lower {
                self.cost(child, -Claim::at_least(score))
            } else {
                -guess.as_discs()
            };
            ranked.push((score, cost, child, choice));
        }
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1)));
        let claim = |(rank, &(score, _, child, choice)): (usize, &(Discs, f64, VertexId, Move))| {
            let is_listed = rank < lines;
            let upper = if is_listed { score } else { ranked[lines - 1].0 };
            let score = Bounds {
                lower: if is_listed && score > window.lower { score } else { Bounds::ANY.lower },
                upper: if upper < window.upper { upper } else { Bounds::ANY.upper },
            };
            RootClaim { choice, child, score }
        };
        ranked.iter().enumerate().map(claim).collect()
    }

    fn claims(&mut self) -> Vec<(VertexId, Claim)> {
        let claims = |root: RootClaim| root.claims().map(|claim| (root.child, claim));
        self.root_claims().into_iter().flat_map(claims).collect()
    }

    fn forget(&mut self, changed: VertexId) {
        for id in self.graph.ancestry(changed) {
            self.prospects[id.index()] = Vec::new();
        }
    }

    fn prospect(&mut self, id: VertexId, claim: Claim) -> Prospect {
        let vertex = &self.graph[id];
        if vertex.proven.support(claim) || vertex.position.is_over() {
            return Prospect::default();
        }
        if let Some(&(_, known)) = self.prospects[id.index()].iter().find(|it| it.0 == claim) {
            return known;
        }
        let prospect = if vertex.is_split() {
            let children = self.needed_children(id, claim).into_iter();
            children
                .map(|child| self.prospect(child, -claim))
                .fold(Prospect::default(), Prospect::and)
        } else {
            let is_ready = vertex.predicted.support(claim) && !vertex.has_overrun;
            let stage = if is_ready { Stage::Prove } else { Stage::Predict };
            let next = (!self.busy.contains(&id)).then_some(OpenClaim { stage, id, claim });
            Prospect { nodes: proof_nodes(vertex.position, vertex.guess, claim), next }
        };
        self.prospects[id.index()].push((claim, prospect));
        prospect
    }

    /// Those that `claim` is to rest on. The likeliest to upset it comes first.
    fn needed_children(&mut self, id: VertexId, claim: Claim) -> Vec<VertexId> {
        let mut children = Vec::from_iter(self.graph[id].children.iter().map(|&(child, _)| child));
        if claim.bound == Bound::AtMost {
            children.sort_by_key(|&child| self.graph[child].guess);
            return children;
        }
        children.retain(|&child| !self.graph[child].predicted.refute(-claim));
        let costs = children.into_iter().map(|child| (self.cost(child, -claim), child));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, child)| child).into_iter().collect()
    }

    /// The nodes that remain for a claim, divided by its chance to hold.
    fn cost(&mut self, id: VertexId, claim: Claim) -> f64 {
        let vertex = &self.graph[id];
        let odds = if vertex.predicted.support(claim) { PREDICTED_ODDS } else { UNTESTED_ODDS };
        let odds = odds * (-claim.margin(vertex.guess) / ERROR_DISCS).exp();
        self.prospect(id, claim).nodes * (1.0 + odds)
    }
}
