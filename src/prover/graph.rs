//! The top of the game tree, with all that the jobs have found. Transpositions share a vertex.

use std::collections::{HashMap, HashSet};
use std::ops::Index;

use super::bounds::Bounds;
use super::error::ProverError;
use crate::board::{Move, Position};
use crate::score::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct VertexId(u32);

impl VertexId {
    pub(super) const ROOT: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A position. Its scores are for its mover.
#[derive(Debug)]
pub(super) struct Vertex {
    pub position: Position,
    /// Each with the move that leads here.
    pub parents: Vec<(VertexId, Move)>,
    /// In reading order. None until it is split.
    pub children: Vec<(VertexId, Move)>,
    /// By its own exact jobs, or by the rules.
    pub solved: Bounds,
    /// By those or by its children.
    pub proven: Bounds,
    /// By pruned solves too. Always within `proven`.
    pub predicted: Bounds,
    /// The likeliest score. Always within `predicted`.
    pub guess: Estimate,
    /// A job here has met its limit.
    pub has_overrun: bool,
}

impl Vertex {
    fn new(position: Position, estimate: Estimate) -> Self {
        let result = position.is_over().then(|| position.final_score(position.side_to_move()));
        let solved = result.map_or(Bounds::ANY, Bounds::exactly);
        Self {
            position,
            parents: Vec::new(),
            children: Vec::new(),
            solved,
            proven: solved,
            predicted: solved,
            guess: solved.nearest(estimate),
            has_overrun: false,
        }
    }

    pub(super) fn is_split(&self) -> bool {
        !self.children.is_empty()
    }
}

#[derive(Debug)]
pub(super) struct Graph {
    vertices: Vec<Vertex>,
    ids: HashMap<Position, VertexId>,
}

impl Graph {
    pub(super) fn new(root: Position) -> Self {
        let ids = HashMap::from([(root, VertexId::ROOT)]);
        Self { vertices: vec![Vertex::new(root, Estimate::ZERO)], ids }
    }

    pub(super) fn len(&self) -> usize {
        self.vertices.len()
    }

    pub(super) fn find(&self, position: Position) -> Result<VertexId, ProverError> {
        self.ids.get(&position).copied().ok_or(ProverError::ForeignJob)
    }

    /// Gives `id` its children, with the `estimates` of the moves that lead to them.
    pub(super) fn split(
        &mut self,
        id: VertexId,
        estimates: &[(Move, f64)],
    ) -> Result<(), ProverError> {
        if self[id].is_split() {
            return Ok(());
        }
        let position = self[id].position;
        let child = |choice| {
            let &(_, discs) = estimates.iter().find(|&&(listed, _)| listed == choice)?;
            Some((choice, position.play(choice).ok()?, -Estimate::from_discs(discs)))
        };
        let children: Option<Vec<_>> = position.legal_moves().into_iter().map(child).collect();
        for (choice, position, estimate) in children.ok_or(ProverError::ForeignJob)? {
            let child = *self.ids.entry(position).or_insert_with(|| {
                self.vertices.push(Vertex::new(position, estimate));
                VertexId(self.vertices.len() as u32 - 1)
            });
            self.vertices[child.index()].parents.push((id, choice));
            self.vertices[id.index()].children.push((child, choice));
        }
        self.back_up(id)
    }

    /// Where two pruned solves disagree the first one stands, so that bounds only ever narrow.
    pub(super) fn predict(&mut self, id: VertexId, bounds: Bounds) -> Result<(), ProverError> {
        let vertex = &mut self.vertices[id.index()];
        if !vertex.is_split() {
            vertex.predicted = bounds.within(vertex.predicted);
        }
        self.back_up(id)
    }

    pub(super) fn prove(&mut self, id: VertexId, bounds: Bounds) -> Result<(), ProverError> {
        let vertex = &mut self.vertices[id.index()];
        if !bounds.overlap(vertex.proven) {
            return Err(ProverError::Contradiction(vertex.position));
        }
        vertex.solved = bounds.within(vertex.solved);
        self.back_up(id)
    }

    pub(super) fn note_overrun(&mut self, id: VertexId) {
        self.vertices[id.index()].has_overrun = true;
    }

    /// `id` and all that lead to it, each before its parents.
    pub(super) fn ancestry(&self, id: VertexId) -> Vec<VertexId> {
        let (mut found, mut seen, mut done) = (vec![id], HashSet::from([id]), 0);
        while let Some(&id) = found.get(done) {
            let parents = self[id].parents.iter().map(|&(parent, _)| parent);
            found.extend(parents.filter(|&parent| seen.insert(parent)));
            done += 1;
        }
        // A pass leaves as many empty squares.
        found
            .sort_by_cached_key(|&id| (self[id].position.empties(), self[id].position.must_pass()));
        found
    }

    /// Negamax from `changed` up to the root.
    fn back_up(&mut self, changed: VertexId) -> Result<(), ProverError> {
        for id in self.ancestry(changed) {
            let vertex = &self[id];
            let moves = vertex.children.iter().map(|&(child, _)| &self[child]);
            let (proven, predicted, guess) = moves
                .map(|child| (-child.proven, -child.predicted, -child.guess))
                .reduce(|a, b| (a.0.max(b.0), a.1.max(b.1), a.2.max(b.2)))
                .unwrap_or((Bounds::ANY, vertex.predicted, vertex.guess));
            if !proven.overlap(vertex.solved) {
                return Err(ProverError::Contradiction(vertex.position));
            }
            let vertex = &mut self.vertices[id.index()];
            vertex.proven = proven.within(vertex.solved);
            vertex.predicted = predicted.within(vertex.proven);
            vertex.guess = vertex.predicted.nearest(guess);
        }
        Ok(())
    }
}

impl Index<VertexId> for Graph {
    type Output = Vertex;

    fn index(&self, id: VertexId) -> &Vertex {
        &self.vertices[id.index()]
    }
}
