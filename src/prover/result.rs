//! What a finished plan has shown: as a report, and as the proof that `docs/proofs.md` describes.

use std::collections::HashSet;
use std::fmt::{self, Write};

use super::bounds::{Bounds, Claim, WIPE_OUT};
use super::dealer::Spent;
use super::graph::{Graph, VertexId};
use super::planner::RootClaim;
use crate::board::Move;
use crate::eval::error_model::{ErrorFeatures, Spread};
use crate::eval::uncertainty::Uncertainty;
use crate::score::{Confidence, Discs, Estimate, Score};
use crate::search::{Bound, Line, Report};

const VERSION: u32 = 1;

/// The claims about all moves of the root, once they are proven.
pub(super) struct Conclusion<'a> {
    pub graph: &'a Graph,
    /// Best first.
    pub moves: Vec<RootClaim>,
    /// How many of them are reported.
    pub lines: usize,
}

impl Conclusion<'_> {
    pub(super) fn report(&self, spent: Spent) -> Report {
        let position = self.graph[VertexId::ROOT].position;
        if position.is_over() {
            return Report::finished_game(position);
        }
        Report {
            position,
            lines: self.listed().map(|listed| self.line(listed)).collect(),
            depth: position.empties(),
            confidence: Confidence::CERTAIN,
            nodes: spent.nodes,
            elapsed: spent.time,
        }
    }

    fn listed(&self) -> impl Iterator<Item = &RootClaim> {
        self.moves.iter().take(self.lines)
    }

    fn line(&self, listed: &RootClaim) -> Line {
        let position = self.graph[VertexId::ROOT].position;
        let (discs, bound) = stated(listed.score);
        let mut moves = vec![listed.choice];
        let (mut id, mut score) = (listed.child, -discs);
        // Where the score is exact, a move that reaches it is a best one.
        while bound.is_none()
            && let Some((child, choice)) = self.sufficient_move(id, score)
        {
            moves.push(choice);
            (id, score) = (child, -score);
        }
        let error_features = ErrorFeatures {
            board: position.board(),
            score: discs.into(),
            depth: position.empties(),
            confidence: Confidence::CERTAIN,
            uncertainties: [Uncertainty::USUAL; 2],
            volatility: Estimate::ZERO,
        };
        let score =
            if bound.is_none() { Score::exact(discs) } else { Score::estimated(discs.into()) };
        Line { moves, score, bound, samples: None, spread: Spread::default(), error_features }
    }

    /// One that is proven to score at least `score`.
    fn sufficient_move(&self, id: VertexId, score: Discs) -> Option<(VertexId, Move)> {
        let mut children = self.graph[id].children.iter().copied();
        children.find(|&(child, _)| self.graph[child].proven.support(-Claim::at_least(score)))
    }

    pub(super) fn proof(&self) -> String {
        let mut writer =
            ProofWriter { conclusion: self, text: String::new(), shown: HashSet::new() };
        writer.whole().expect("a string takes all that is written");
        writer.text
    }
}

/// A listed move has an exact score, or one bound.
fn stated(Bounds { lower, upper }: Bounds) -> (Discs, Option<Bound>) {
    if lower == upper {
        (lower, None)
    } else if upper == WIPE_OUT {
        (lower, Some(Bound::AtLeast))
    } else {
        (upper, Some(Bound::AtMost))
    }
}

fn sign(bound: Bound) -> &'static str {
    if bound == Bound::AtLeast { ">=" } else { "<=" }
}

struct ProofWriter<'a> {
    conclusion: &'a Conclusion<'a>,
    text: String,
    shown: HashSet<(VertexId, (bool, i32))>,
}

impl ProofWriter<'_> {
    fn whole(&mut self) -> fmt::Result {
        let (conclusion, root) = (self.conclusion, &self.conclusion.graph[VertexId::ROOT]);
        writeln!(self.text, "outflank proof {VERSION}\nposition {}", root.position)?;
        for listed in conclusion.listed() {
            let (Discs(score), bound) = stated(listed.score);
            writeln!(self.text, "result {} {}{score:+}", listed.choice, bound.map_or("", sign))?;
        }
        for &(child, choice) in &root.children {
            let claims = conclusion.moves.iter().filter(|it| it.choice == choice);
            for claim in claims.flat_map(|it| it.claims()).filter(|&it| !Bounds::ANY.support(it)) {
                self.step(&choice.to_string(), child, claim)?;
            }
        }
        writeln!(self.text, "end")
    }

    /// The lines that show `claim` of the position after `path`.
    fn step(&mut self, path: &str, id: VertexId, claim: Claim) -> fmt::Result {
        let vertex = &self.conclusion.graph[id];
        let (reason, children) = if vertex.position.is_over() {
            ("over".into(), Vec::new())
        } else if !self.shown.insert((id, claim.key())) {
            ("seen".into(), Vec::new())
        } else if vertex.solved.support(claim) {
            ("leaf".into(), Vec::new())
        } else if claim.bound == Bound::AtMost {
            ("all".into(), vertex.children.clone())
        } else {
            let best =
                self.conclusion.sufficient_move(id, claim.score).expect("the claim is proven");
            (best.1.to_string(), vec![best])
        };
        writeln!(self.text, "{path} {}{:+} {reason}", sign(claim.bound), claim.score.0)?;
        let mut children = children.into_iter();
        children
            .try_for_each(|(child, choice)| self.step(&format!("{path}{choice}"), child, -claim))
    }
}
